// Side effects: what an instruction may do besides computing its result. For a call that depends on
// the callee.
#pragma once

#include <vector>

#include "ir/library.h"
#include "ir/module.h"

namespace dagcc::ir {

// The function that a call names, if it names one.
inline GlobalId directCallee(const Module& module, const Function& function, ValueId call) {
  if (function[call].op != Op::Call) return {};
  const Value& callee = function[function.operand(call, 0)];
  return callee.op == Op::Global && module[callee.global()].isFunction() ? callee.global()
                                                                         : GlobalId();
}
// Whether the call passes what the callee's own signature takes. Old-style C allows otherwise.
bool matchesCallee(const Module& module, const Value& call, GlobalId callee);
// Whether the instruction can be executed speculatively: it has no side effect and cannot trap.
bool isSpeculatable(const Function& function, ValueId id);
inline bool isAsmCall(const Function& function, ValueId id) {
  return function[id].op == Op::Call && function[function.operand(id, 0)].op == Op::InlineAsm;
}
// A static alloca, which has a fixed place in the stack frame.
inline bool isFixedAlloca(const Value& value) {
  return value.op == Op::Alloca && value.operandCount == 0;
}

class Effects {
 public:
  // Without `knowsLibrary`, a function called `strlen` is like any other.
  Effects(const Module& module, bool knowsLibrary);

  const Module& module() const { return module_; }
  // The callee's LibraryTraits; none for an instruction that is not a call.
  LibraryTraits traits(const Function& function, ValueId id) const;
  AttributeSet attributes(const Function& function, ValueId id) const;

  bool mayRead(const Function& function, ValueId id) const;
  // A volatile load counts, and so does whatever moves the stack pointer.
  bool mayWrite(const Function& function, ValueId id) const;
  // Whether the program may end, hang or show something before the next instruction runs.
  bool mayStop(const Function& function, ValueId id) const;
  bool neverReturns(const Function& function, ValueId id) const;
  // Whether the instruction is dead if nothing uses its result.
  bool isRemovable(const Function& function, ValueId id) const {
    const Value& value = function[id];
    if (value.op == Op::Call) return isRemovableCall(function, id);
    return !is(value.op, kWritesMemory | kTerminator) && !value.has(kVolatile);
  }

  // A global is confined if its address never escapes: the whole program only loads and stores it.
  bool isConfined(GlobalId id) const { return isConfined_.contains(id) && isConfined_[id]; }
  void markConfined(GlobalId id) {
    isConfined_.resize(module_.globalCount());
    isConfined_[id] = true;
  }

 private:
  bool isRemovableCall(const Function& function, ValueId id) const;

  const Module& module_;
  IdVector<GlobalId, LibraryTraits> traits_;
  IdVector<GlobalId, bool> isConfined_;
};

}  // namespace dagcc::ir
