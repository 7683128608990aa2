// Conditions, as branches or as i1 values, and short-circuit evaluation of `&&`, `||` and `?:`.
#include "frontend/irgen/function_emitter.h"
#include "ir/branch_weights.h"
#include "ir/fold.h"
#include "support/bits.h"

namespace dagcc::frontend {
namespace {

using ir::Predicate;

Predicate predicateOf(Operator op, const Type* type) {
  using enum Predicate;
  // In the order of Operator: ==, !=, <, >, <=, >=.
  constexpr Predicate kFloating[] = {FOEq, FUNe, FOLt, FOGt, FOLe, FOGe};
  constexpr Predicate kSigned[] = {Eq, Ne, SLt, SGt, SLe, SGe};
  const size_t row = static_cast<size_t>(op) - static_cast<size_t>(Operator::Equal);
  if (type->isFloating()) return kFloating[row];
  return type->isSigned ? kSigned[row] : ir::asUnsigned(kSigned[row]);
}

// Looks through `!`, and through what does not change whether a value is zero.
const Expr* simplified(const Expr* expr, bool& isNegated) {
  while (true) {
    if (expr->op == Operator::Not) {
      isNegated = !isNegated;
      expr = operandOf(expr);
    } else if (expr->is(ExprKind::Convert) && expr->type->isInteger()) {
      const Expr* operand = operandOf(expr);
      const bool widens = operand->type->isInteger() && operand->type->size <= expr->type->size;
      if (!widens && !expr->type->is(TypeKind::Bool) && !isTruthValue(operand)) return expr;
      expr = operand;
    } else {
      return expr;
    }
  }
}

// What `__builtin_expect` says of a value.
struct Expectation {
  uint64_t expected;
  double probability;
};

// The checker writes the builtin as `(hint, value)`.
std::optional<Expectation> expectationOf(const Expr* expr) {
  while (expr->is(ExprKind::Convert) && expr->type->isInteger() && !expr->type->is(TypeKind::Bool))
    expr = operandOf(expr);
  if (!expr->is(ExprKind::Comma)) return std::nullopt;
  const Expr* hint = expr->as<BinaryExpr>().left;
  if (!hint->is(ExprKind::Builtin) || hint->as<BuiltinExpr>().builtin != Primitive::None)
    return std::nullopt;
  const ExprList arguments = hint->as<BuiltinExpr>().arguments;
  return Expectation{asConstant(arguments[0])->bits, asConstant(arguments[1])->real()};
}

// The probability that a condition holds, if it is `__builtin_expect` or compares that with a
// constant.
std::optional<double> expectedProbability(const Expr* condition) {
  const bool compares = isComparison(condition->op);
  const Expr* tested = compares ? condition->as<BinaryExpr>().left : condition;
  const std::optional<Expectation> hint = expectationOf(tested);
  if (!hint) return std::nullopt;
  bool holds = hint->expected != 0;
  if (compares) {
    const ConstantExpr* bound = asConstant(condition->as<BinaryExpr>().right);
    if (!bound) return std::nullopt;
    holds =
        ir::foldCompare(predicateOf(condition->op, tested->type), 64, hint->expected, bound->bits);
  }
  return holds ? hint->probability : 1 - hint->probability;
}

}  // namespace

// Afterwards the current block is closed. `probability` is that of going to `ifTrue`.
void FunctionEmitter::branch(const Expr* expr, Target& ifTrue, Target& ifFalse,
                             std::optional<double> probability) {
  if (!isLive_) return;
  bool isNegated = false;
  expr = simplified(expr, isNegated);
  Target& yes = isNegated ? ifFalse : ifTrue;
  Target& no = isNegated ? ifTrue : ifFalse;
  if (probability && isNegated) probability = 1 - *probability;
  if (const std::optional<double> own = expectedProbability(expr)) probability = own;

  if (const ConstantExpr* known = asConstant(expr); known && !known->formula)
    return jumpTo(known->isZero() ? no : yes);
  if (expr->is(ExprKind::Comma)) {
    effects(expr->as<BinaryExpr>().left);
    return branch(expr->as<BinaryExpr>().right, yes, no, probability);
  }
  if (expr->is(ExprKind::Logical)) {
    const bool isAnd = expr->op == Operator::LogicalAnd;
    const auto [left, right] = ir::splitProbability(isAnd, probability);
    Target next = target(isAnd ? "and" : "or");
    branch(expr->as<BinaryExpr>().left, isAnd ? next : yes, isAnd ? no : next, left);
    land(next);
    return branch(expr->as<BinaryExpr>().right, yes, no, right);
  }
  const ValueId bit = truth(expr);
  build_.branch(bit, blockOf(yes), blockOf(no));
  if (probability) ir::setEdgeProbability(function_, build_.block(), 0, *probability);
  isLive_ = false;
}

void FunctionEmitter::weightSwitch(ValueId instruction, const Expr* control) {
  if (const std::optional<Expectation> hint = expectationOf(control))
    ir::expectOperand(function_, instruction, truncateTo(hint->expected, control->type->bits()),
                      hint->probability);
}

ir::ValueId FunctionEmitter::truth(const Expr* expr, bool isNegated) {
  expr = simplified(expr, isNegated);
  if (isComparison(expr->op)) return comparison(expr->as<BinaryExpr>(), isNegated);
  if (!expr->is(ExprKind::Logical)) return isNonzero(value(expr), expr->type, isNegated);
  const ValueId bit = logical(expr->as<BinaryExpr>());
  return isNegated ? build_.binary(ir::Op::Xor, bit, build_.constant(ir::kI1, 1)) : bit;
}

ir::ValueId FunctionEmitter::isNonzero(ValueId value, const Type* type, bool isNegated) {
  if (type->isWide())
    return wideBinary(isNegated ? Operator::Equal : Operator::NotEqual, type, value,
                      pairOf(typeOf(value), word(0), word(0)));
  if (const auto bits = function_.constantBits(value); bits && !type->isFloating())
    return build_.constant(ir::kI1, (*bits != 0) != isNegated);
  return build_.compare(predicateOf(isNegated ? Operator::Equal : Operator::NotEqual, type), value,
                        build_.constant(typeOf(value), 0));
}

ir::ValueId FunctionEmitter::comparison(const BinaryExpr& expr, bool isNegated) {
  const ValueId left = value(expr.left);
  const ValueId right = value(expr.right);
  Predicate predicate = predicateOf(expr.op, expr.left->type->lane());
  if (isNegated) predicate = ir::negated(predicate);
  build_.loc = expr.loc;
  if (expr.left->type->isWide()) {
    const ValueId holds = wideBinary(expr.op, expr.left->type, left, right);
    return isNegated ? build_.binary(ir::Op::Xor, holds, build_.constant(ir::kI1, 1)) : holds;
  }
  if (has(predicate, ir::kOnIntegers)) return build_.compare(predicate, left, right);
  const ValueId test = build_.compare(predicate, pinned(left), right);
  if (options_.fastMath) build_.function[test].flags = ir::kFastMath;
  return pinned(test);
}

ir::ValueId FunctionEmitter::logical(const BinaryExpr& expr) {
  const bool isAnd = expr.op == Operator::LogicalAnd;
  const ValueId shortcut = build_.constant(ir::kI1, !isAnd);
  Target next = target(isAnd ? "and" : "or");
  Target end = target(isAnd ? "and.end" : "or.end");
  branch(expr.left, isAnd ? next : end, isAnd ? end : next);
  land(next);
  const bool reachesRight = isLive_;
  const ValueId right = reachesRight ? truth(expr.right) : shortcut;
  if (!end.block) return right;
  SmallVector<ValueId> incoming(function_[end.block].preds.size(), shortcut);
  land(end);
  if (!reachesRight) return shortcut;
  incoming.push_back(right);
  return build_.phi(end.block, ir::kI1, incoming);
}

// Runs `emitArm` on each arm that can be reached, and merges the values that it gives, if any.
template <class EmitArm>
ir::ValueId FunctionEmitter::choose(const ConditionalExpr& expr, EmitArm emitArm) {
  Target arms[] = {target("cond.true"), target("cond.false")};
  Target end = target("cond.end");
  branch(expr.condition, arms[0], arms[1]);
  SmallVector<ValueId, 2> incoming;
  for (Target& arm : arms) {
    land(arm);
    if (!isLive_) continue;
    incoming.push_back(emitArm(&arm == arms ? expr.ifTrue : expr.ifFalse));
    jumpTo(end);
  }
  land(end);
  if (incoming.size() == 1 || !incoming[0]) return incoming[0];
  build_.loc = expr.loc;
  return build_.phi(end.block, typeOf(incoming[0]), incoming);
}

ir::ValueId FunctionEmitter::conditionalValue(const ConditionalExpr& expr) {
  const auto isPlain = [](const Expr* arm) { return asConstant(arm) && !asConstant(arm)->formula; };
  if (!isPlain(expr.ifTrue) || !isPlain(expr.ifFalse))
    return choose(expr, [&](const Expr* arm) { return value(arm); });
  const ValueId bit = truth(expr.condition);
  const ValueId ifTrue = value(expr.ifTrue);
  return build_.select(bit, ifTrue, value(expr.ifFalse));
}

void FunctionEmitter::conditionalInto(const ConditionalExpr& expr, const Place& to) {
  choose(expr, [&](const Expr* arm) {
    evaluateInto(arm, to);
    return ValueId();
  });
}

// Evaluates `?:`, `&&` or `||` for its side effects only.
void FunctionEmitter::conditionalEffects(const Expr* expr) {
  if (expr->is(ExprKind::Conditional)) {
    choose(expr->as<ConditionalExpr>(), [&](const Expr* arm) {
      effects(arm);
      return ValueId();
    });
    return;
  }
  const bool isAnd = expr->op == Operator::LogicalAnd;
  Target next = target(isAnd ? "and" : "or");
  Target end = target(isAnd ? "and.end" : "or.end");
  branch(expr->as<BinaryExpr>().left, isAnd ? next : end, isAnd ? end : next);
  land(next);
  if (isLive_) effects(expr->as<BinaryExpr>().right);
  land(end);
}

}  // namespace dagcc::frontend
