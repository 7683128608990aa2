// The cases in which integer arithmetic is more than the processor's.
//
// Under -ftrapv a signed operation calls a routine of libgcc's, which aborts if it overflows. And
// GCC computes with a bit-field of 33 to 63 bits in its own width, so an unsigned one wraps there.
// The overflow builtins of 128 bits have no wider type to compute in.

#include "frontend/check/checker.h"
#include "frontend/check/fold.h"
#include "frontend/check/machine_mode.h"
#include "support/bits.h"

namespace dagcc::frontend {
namespace {

std::string_view trappingRoutine(Operator op) {
  switch (op) {
    case Operator::Add: return "addv";
    case Operator::Subtract: return "subv";
    case Operator::Multiply: return "mulv";
    case Operator::Negate: return "negv";
    default: return {};
  }
}

}  // namespace

const Expr* Checker::withOverflowRules(const Expr* node) {
  const Type* type = node->type;
  if (type->precision != 0 && !type->isSigned)
    return makeBinary(ExprKind::Binary, Operator::And, type, node,
                      constant(type, lowBits(type->precision), node->loc), node->loc);

  const bool isOperator = node->is(ExprKind::Binary) || node->is(ExprKind::Unary);
  if (!context.code.trapv || !isOperator || !type->isInteger() || !type->isSigned ||
      trappingRoutine(node->op).empty())
    return node;
  // What can be a constant expression stays one.
  if (const std::optional<StaticValue> known = evaluate(node))
    return known->base ? node : constant(type, known->bits, node->loc, nullptr, true);
  SmallVector<const Expr*> operands;
  if (node->is(ExprKind::Unary)) {
    operands = {operandOf(node)};
  } else {
    operands = {node->as<BinaryExpr>().left, node->as<BinaryExpr>().right};
  }
  const char mode = modeLetter(type->size);
  return runtimeCall(fmt::format("__{}{}i{}", trappingRoutine(node->op), mode, operands.size() + 1),
                     type, operands, node->loc);
}

// The exact result is a sign, a magnitude and a carry. It fits if the stored result has the same.
const Expr* Checker::wideOverflow(Operator op, ExprList arguments, SourceLoc loc) {
  using enum Operator;
  const Type* wide = types[TypeKind::UInt128];
  const Expr* zero = integer(0, loc);
  const auto apply = [&](Operator which, const Expr* x, const Expr* y) {
    return binary(which, x, y, loc);
  };
  // What is used twice is evaluated first, in order.
  SmallVector<const Expr*> steps;
  const auto let = [&](const Expr* value) {
    steps.push_back(share(value));
    return steps.back();
  };
  const auto isNegative = [&](const Expr* x) {
    return x->type->isSigned ? apply(Less, x, zero) : zero;
  };
  const auto magnitude = [&](const Expr* x) {
    return let(
        conditional(isNegative(x), unary(Negate, convert(x, wide), loc), convert(x, wide), loc));
  };

  const Expr* a = let(arguments[0]);
  const Expr* b = let(arguments[1]);
  const Expr* stored = let(convert(apply(op, convert(a, wide), convert(b, wide)),
                                   arguments[2]->type->element->unqualified));
  steps.push_back(assign(dereference(arguments[2], loc), stored, loc));
  const Expr* x = magnitude(a);
  const Expr* y = magnitude(b);
  const Expr* signsDiffer = apply(op == Subtract ? Equal : NotEqual, isNegative(a), isNegative(b));
  const Expr *size, *sign, *carry;
  if (op == Multiply) {
    size = let(apply(Multiply, x, y));
    sign = signsDiffer;
    carry = apply(LogicalAnd, x, apply(NotEqual, apply(Divide, size, x), y));
  } else {
    const Expr* secondWins = apply(LogicalAnd, signsDiffer, apply(Less, x, y));
    const Expr* distance =
        conditional(secondWins, apply(Subtract, y, x), apply(Subtract, x, y), loc);
    size = let(conditional(signsDiffer, distance, apply(Add, x, y), loc));
    sign = apply(NotEqual, isNegative(a), secondWins);
    carry = apply(LogicalAnd, unary(Not, signsDiffer, loc), apply(Less, size, x));
  }
  const Expr* wrongSign = apply(LogicalAnd, size, apply(NotEqual, isNegative(stored), sign));
  const Expr* wrongSize = apply(NotEqual, magnitude(stored), size);
  const Expr* result = convert(apply(LogicalOr, carry, apply(LogicalOr, wrongSize, wrongSign)),
                               types[TypeKind::Bool]);
  return sequence(steps, result, loc);
}

}  // namespace dagcc::frontend
