// Answers `__builtin_constant_p` and `__builtin_object_size`, like LLVM's LowerConstantIntrinsics.
// A question stays open until inlining is over, since a caller may know more than its callee.
//
//     c = is.constant(n); br c, fast, general    =>    br general
//
// Headers rely on the arm that is not chosen going away: it may call a function that does not
// exist, or that has the `error` attribute. So this pass folds what follows from its answers, even
// in a function that no other pass may touch.

#include "analysis/control/call_graph.h"
#include "ir/edit/cfg.h"
#include "ir/fold.h"
#include "opt/lower/object_size.h"
#include "opt/passes.h"

namespace dagcc::ir {
namespace {

std::optional<uint64_t> foldIntegers(const Function& function, ValueId id) {
  const Value& value = function[id];
  const auto isNumber = [&](ValueId operand) {
    return function[operand].op == Op::Constant && function.typeOf(operand).isInteger();
  };
  if (value.operandCount == 0 || !function.typeOf(id).isInteger() ||
      !std::ranges::all_of(function.operands(id), isNumber))
    return std::nullopt;
  const auto operand = [&](unsigned i) { return function[function.operand(id, i)].payload; };
  const unsigned bits = function.typeOf(function.operand(id, 0)).bits;
  if (value.op == Op::ICmp) return foldCompare(value.predicate, bits, operand(0), operand(1));
  if (is(value.op, kBinary)) return foldBinary(value.op, bits, operand(0), operand(1));
  if (is(value.op, kCast)) return foldCast(value.op, bits, function.typeOf(id).bits, operand(0));
  return std::nullopt;
}

ValueId simplified(Function& function, ValueId id) {
  const Op op = function[id].op;
  if (op == Op::Phi) return onlyIncoming(function, id);
  const auto condition = op == Op::Select && function[function.operand(id, 0)].type == kI1
                             ? function.constantBits(function.operand(id, 0))
                             : std::nullopt;
  if (condition) return function.operand(id, *condition != 0 ? 1 : 2);
  const std::optional<uint64_t> bits = foldIntegers(function, id);
  return bits ? function.constant(function[id].type, *bits) : ValueId();
}

ValueId answerIsConstant(Function& function, ValueId query, bool isLastChance) {
  const bool isConstant = function[function.operand(query, 1)].op == Op::Constant;
  return isConstant || isLastChance ? function.constant(kI1, isConstant) : ValueId();
}

// One walk in reverse postorder, so that an answer is folded into the questions that depend on it.
bool answerAndFold(Unit& unit, bool isLastChance) {
  Function& function = unit.function;
  bool changed = false;
  for (const BlockId block : reversePostOrder(function)) {
    if (block != function.entry() && function[block].preds.empty()) {
      cutOffAt(function, function.terminator(block));
      continue;
    }
    for (const ValueId id : function.instructions(block)) {
      const Intrinsic query = intrinsicOf(unit.module, function, id);
      ValueId known;
      if (query == Intrinsic::IsConstant) {
        known = answerIsConstant(function, id, isLastChance);
      } else if (query == Intrinsic::ObjectSize || query == Intrinsic::SubobjectSize) {
        known = answerObjectSize(unit, id, isLastChance);
      } else {
        known = simplified(function, id);
      }
      if (known && query != Intrinsic::None) unit.remark(id, "answered a builtin's question");
      if (known) function.replace(id, known);
      changed |= static_cast<bool>(known);
    }
    const ValueId branch = function.terminator(block);
    if (!isConditional(function[branch].op) || !function.constantBits(function.operand(branch, 0)))
      continue;
    jumpOnlyTo(function, block, successorFor(function, block, function.operand(branch, 0)));
    changed = true;
  }
  return changed;
}

bool dependsOnFolding(const Unit& unit) {
  bool found = false;
  forEachGlobalUsed(unit.function, [&](GlobalId id, ValueId /*address*/) {
    const Global& used = unit.module[id];
    found |=
        used.errorIfCalled || used.warningIfCalled ||
        (used.intrinsic >= Intrinsic::IsConstant && used.intrinsic <= Intrinsic::SubobjectSize);
  });
  return found;
}

}  // namespace

bool answerSettledQueries(Unit& unit) {
  return dependsOnFolding(unit) && answerAndFold(unit, false);
}

bool answerAllQueries(Unit& unit) {
  if (!dependsOnFolding(unit) || !answerAndFold(unit, true)) return false;
  unit.needsCleanUp = true;
  return true;
}

}  // namespace dagcc::ir
