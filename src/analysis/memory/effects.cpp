#include "analysis/memory/effects.h"

#include <algorithm>

#include "support/bits.h"

namespace dagcc::ir {

bool matchesCallee(const Module& module, const Value& call, GlobalId callee) {
  if (call.signature() == module[callee].signature) return true;
  const Signature& given = module[call.signature()];
  const Signature& wanted = module[module[callee].signature];
  const auto isAlike = [](const Parameter& a, const Parameter& b) {
    return a.type == b.type && a.byValue == b.byValue;
  };
  return given.result.type == wanted.result.type && given.isVariadic == wanted.isVariadic &&
         std::ranges::equal(given.parameters, wanted.parameters, isAlike);
}

bool isSpeculatable(const Function& function, ValueId id) {
  const Op op = function[id].op;
  if (op == Op::Phi || op == Op::Alloca || is(op, kReadsMemory | kWritesMemory | kTerminator))
    return false;
  if (!is(op, kMayTrap)) return true;
  const uint64_t divisor = function.constantBits(function.operand(id, 1)).value_or(0);
  return divisor != 0 && divisor != lowBits(function.typeOf(id).bits);
}

Effects::Effects(const Module& module, bool knowsLibrary)
    : module_(module), traits_(module.globalCount()) {
  if (!knowsLibrary) return;
  for (const GlobalId id : module.globals()) {
    if (const LibraryFunction* known = libraryFunctionOf(module, id)) traits_[id] = known->traits;
  }
}

LibraryTraits Effects::traits(const Function& function, ValueId id) const {
  const GlobalId callee = directCallee(module_, function, id);
  if (!traits_.contains(callee) || traits_[callee] == 0) return 0;
  // Through a cast, or without a prototype, a call can pass anything.
  const Signature& given = module_[function[id].signature()];
  const Signature& wanted = module_[module_[callee].signature];
  const bool fits = wanted.isVariadic ? given.isVariadic && given.namedCount == wanted.namedCount
                                      : matchesCallee(module_, function[id], callee);
  return fits ? traits_[callee] : 0;
}

AttributeSet Effects::attributes(const Function& function, ValueId id) const {
  if (isAsmCall(function, id)) {
    const InlineAsm& statement = module_[function[function.operand(id, 0)].inlineAsm()];
    if (statement.hasSideEffects || statement.touchesMemory()) return 0;
    return kReadsNothing;
  }
  const GlobalId callee = directCallee(module_, function, id);
  if (!callee) return 0;
  // Whatever a function is said to leave alone, it reads a `byval` copy and writes an `sret`
  // result.
  for (const Parameter& parameter : module_[function[id].signature()].parameters) {
    if (parameter.byValue || parameter.structReturn)
      return module_[callee].attributes & ~(kReadsNothing | kOnlyReads);
  }
  return module_[callee].attributes;
}

bool Effects::mayRead(const Function& function, ValueId id) const {
  if (function[id].op != Op::Call) return is(function[id].op, kReadsMemory);
  if ((traits(function, id) & (kComputes | kSetsErrno)) != 0) return false;
  return (attributes(function, id) & kReadsNothing) == 0;
}

bool Effects::mayWrite(const Function& function, ValueId id) const {
  const Value& value = function[id];
  if (value.op != Op::Call) return is(value.op, kWritesMemory) || value.has(kVolatile);
  const LibraryTraits known = traits(function, id);
  if ((known & (kComputes | kReadsArguments)) != 0) return (known & kWritesFirst) != 0;
  return (attributes(function, id) & (kReadsNothing | kOnlyReads)) == 0;
}

bool Effects::mayStop(const Function& function, ValueId id) const {
  const Value& value = function[id];
  if (value.op != Op::Call) return value.op == Op::Trap || value.has(kVolatile);
  if ((traits(function, id) & (kComputes | kReadsArguments | kSetsErrno)) != 0) return false;
  const AttributeSet known = attributes(function, id);
  return (known & (kReadsNothing | kOnlyReads)) == 0 || (known & (kMayLoop | kNoReturn)) != 0;
}

bool Effects::neverReturns(const Function& function, ValueId id) const {
  if (function[id].op != Op::Call) return function[id].op == Op::Trap;
  if (function[id].has(kHasLandingPad)) return false;
  return (attributes(function, id) & kNoReturn) != 0 || (traits(function, id) & kNeverReturns) != 0;
}

bool Effects::isRemovableCall(const Function& function, ValueId id) const {
  return (traits(function, id) & kAllocates) != 0 ||
         (!mayWrite(function, id) && !mayStop(function, id));
}

}  // namespace dagcc::ir
