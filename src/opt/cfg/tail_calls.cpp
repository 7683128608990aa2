// Tail call optimization and tail recursion elimination (Steele, 1977; LLVM's TailCallElim). A tail
// call is one after which the function only returns.
//
//     int sum(int n) { return n ? n + sum(n - 1) : 0; }    =>    for (t = 0; n; n--) t += n;
//
// `tail-recursion` turns recursive tail calls into a loop, with an accumulator if the result is
// still added or multiplied. `tail-calls` marks the others for the back end, each directly before a
// `ret`. Neither applies if the callee could access this function's stack frame.
#include <algorithm>

#include "analysis/control/call_graph.h"
#include "analysis/memory/aliasing.h"
#include "ir/builder.h"
#include "ir/edit/cfg.h"
#include "opt/passes.h"

namespace dagcc::ir {
namespace {

// A block that returns, at once or by jumping to one that does nothing else.
struct Ending {
  BlockId block;
  ValueId result;
};

std::optional<Ending> endingOf(const Function& function, BlockId block) {
  const bool jumps = function[function.terminator(block)].op == Op::Jump;
  const BlockId last = jumps ? function[block].succs[0] : block;
  const ValueId ret = jumps ? function.firstNonPhi(last) : function.terminator(block);
  if (function[ret].op != Op::Return) return std::nullopt;
  if (function[ret].operandCount == 0) return Ending{block};
  const ValueId result = function.operand(ret, 0);
  return Ending{
      block, jumps && function[result].block == last ? function.incoming(result, block) : result};
}

// Decides whether a callee could access this function's stack frame.
class Frame {
 public:
  explicit Frame(Unit& unit)
      : function_(unit.function), module_(unit.module), aliasing_(unit.aliasing()) {
    // A callee may come back into the frame by `longjmp`.
    isPrivate_ =
        !module_[module_[unit.id].signature].isVariadic && !callsReturnsTwice(module_, function_);
    for (const ValueId argument : function_.arguments()) note(argument);
    for (const BlockId block : function_.blocks()) {
      for (const ValueId id : function_.instructions(block)) {
        if (function_[id].op != Op::Alloca) continue;
        isPrivate_ &= isFixedAlloca(function_[id]);
        note(id);
      }
    }
  }

  bool isHiddenFrom(ValueId call) {
    const auto& parameters = module_[function_[call].signature()].parameters;
    if (!isPrivate_ || std::ranges::any_of(parameters, [](const Parameter& p) {
          return static_cast<bool>(p.byValue);
        }))
      return false;
    return isEmpty_ || std::ranges::none_of(function_.operands(call), [&](ValueId argument) {
             if (function_[argument].type != kPtr) return false;
             const ValueId object = aliasing_.objectOf(argument);
             return !object || aliasing_.isOnStack(object);
           });
  }

 private:
  void note(ValueId object) {
    if (!aliasing_.isOnStack(object)) return;
    isEmpty_ = false;
    isPrivate_ = isPrivate_ && !aliasing_.escapes(object);
  }

  const Function& function_;
  const Module& module_;
  AliasAnalysis& aliasing_;
  bool isEmpty_ = true;
  bool isPrivate_ = true;
};

void removeTerminator(Function& function, BlockId block) {
  function.removeEdges(block);
  function.erase(function.terminator(block));
}

struct Recursion {
  ValueId call;
  ValueId accumulation;  // The `add` or `mul` of its result that is returned, if any.
};

std::optional<Recursion> findRecursion(const Unit& unit, const Ending& ending) {
  const Function& function = unit.function;
  ValueId call = function[function.terminator(ending.block)].previous;
  while (call && (isSpeculatable(function, call) || function[call].op == Op::LifetimeEnd))
    call = function[call].previous;
  if (!call || directCallee(unit.module, function, call) != unit.id ||
      !matchesCallee(unit.module, function[call], unit.id))
    return std::nullopt;
  if (!ending.result) return Recursion{call};
  if (!function.hasOneUse(call)) return std::nullopt;
  if (ending.result == call) return Recursion{call};
  const Op op = function[ending.result].op;
  const bool accumulates = (op == Op::Add || op == Op::Mul) &&
                           (*function.uses(call)).user == ending.result &&
                           function.hasOneUse(ending.result);
  return accumulates ? std::optional(Recursion{call, ending.result}) : std::nullopt;
}

// Splits the entry block after its allocas, and returns the new loop header.
BlockId addLoopHeader(Function& function) {
  const BlockId entry = function.entry();
  const ValueId jump = Builder(function, function[entry].first).add({.op = Op::Jump}, {});
  const BlockId header = function.splitAfter(jump);
  function.addEdge(entry, header);
  for (const ValueId id : function.instructions(header)) {
    if (isFixedAlloca(function[id])) function.placeBefore(id, jump);
  }
  return header;
}

// `op` is that of the accumulations, or Undef if there are none.
void makeLoop(Function& function, std::span<const Recursion> recursions, Op op, TypeId resultType) {
  const BlockId header = addLoopHeader(function);
  Builder build(function, function[header].first);
  SmallVector<ValueId> phis;
  for (const ValueId argument : function.arguments()) {
    phis.push_back(build.phi(header, function[argument].type));
    function[phis.back()].name = function[argument].name;
    function.replaceAllUses(argument, phis.back());
    function.addOperand(phis.back(), argument);
  }
  const ValueId total = op == Op::Undef ? ValueId() : build.phi(header, resultType);
  if (total) function.addOperand(total, function.constant(resultType, op == Op::Mul ? 1 : 0));
  for (const auto [call, accumulation] : recursions) {
    const BlockId block = function[call].block;
    removeTerminator(function, block);
    build.moveToEnd(block);
    build.jump(header);
    for (unsigned i = 0; i < phis.size(); ++i)
      function.addOperand(phis[i], function.operand(call, i + 1));
    if (accumulation) function[accumulation].flags = 0;  // The terms are reassociated.
    if (total) function.addOperand(total, accumulation ? accumulation : total);
    function.replace(call, total ? total : function.undef(resultType));
  }
  for (const BlockId block : function.blocks()) {
    const ValueId ret = function.terminator(block);
    if (total && function[ret].op == Op::Return)
      function.setOperand(ret, 0,
                          Builder(function, ret).binary(op, total, function.operand(ret, 0)));
  }
}

}  // namespace

bool eliminateTailRecursion(Unit& unit) {
  Function& function = unit.function;
  const Global& self = unit.module[unit.id];
  const auto isSelf = [&](ValueId address) { return function[address].global() == unit.id; };
  if (self.linkage == Linkage::Weak || std::ranges::none_of(function.globalAddresses(), isSelf))
    return false;
  Frame frame(unit);
  std::vector<Recursion> recursions;
  Op op = Op::Undef;
  for (const BlockId block : function.blocks()) {
    const auto ending = endingOf(function, block);
    const auto recursion = ending ? findRecursion(unit, *ending) : std::nullopt;
    if (!recursion || !frame.isHiddenFrom(recursion->call)) continue;
    if (recursion->accumulation) {
      if (op != Op::Undef && op != function[recursion->accumulation].op) continue;
      op = function[recursion->accumulation].op;
    }
    unit.remark(recursion->call, "turned this recursive call into a loop");
    recursions.push_back(*recursion);
  }
  if (!recursions.empty())
    makeLoop(function, recursions, op, unit.module[self.signature].result.type);
  return !recursions.empty();
}

bool markTailCalls(Unit& unit) {
  Function& function = unit.function;
  const Parameter& result = unit.module[unit.module[unit.id].signature].result;
  std::optional<Frame> frame;
  bool changed = false;
  for (const BlockId block : function.blocks()) {
    ValueId call = function[function.terminator(block)].previous;
    while (call && function[call].op == Op::LifetimeEnd) call = function[call].previous;
    if (!call || function[call].op != Op::Call || function[call].has(kTailCall) ||
        isAsmCall(function, call) || intrinsicOf(unit.module, function, call) != Intrinsic::None)
      continue;
    const auto ending = endingOf(function, block);
    if (!ending || (ending->result && ending->result != call)) continue;
    if (ending->result &&
        unit.module[function[call].signature()].result.extension != result.extension)
      continue;
    if (!frame) frame.emplace(unit);
    if (!frame->isHiddenFrom(call)) {
      unit.missed(call, "not a tail call: the callee may use this function's stack frame");
      continue;
    }
    unit.remark(call, "marked a tail call");
    function[call].flags |= kTailCall;
    removeTerminator(function, block);
    Builder build(function, call);
    build.moveToEnd(block);
    build.ret(ending->result);
    changed = true;
  }
  return changed;
}

}  // namespace dagcc::ir
