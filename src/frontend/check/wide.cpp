// `__int128` and a `long double` of 128 bits, as far as the checker takes them: it folds their
// constants, and turns into calls of libgcc what is too long to do in line. The rest is in
// irgen/wide.cpp.
//
// While folding, an integer of any type is extended to 128 bits, and a real number is a Quad.

#include <bit>

#include "frontend/ast/exposures.h"
#include "frontend/check/checker.h"
#include "frontend/check/fold.h"
#include "frontend/check/fold_operators.h"
#include "frontend/check/machine_mode.h"
#include "support/bits.h"

namespace dagcc::frontend {
namespace {

using enum Operator;

constexpr UInt128 kSignBit = UInt128{1} << 127;

Quad toReal(UInt128 bits) { return std::bit_cast<Quad>(bits); }
UInt128 fromReal(Quad value) { return std::bit_cast<UInt128>(value); }

std::optional<UInt128> valueOf(const Expr* expr) {
  const Type* type = expr->type;
  if (type->isWide()) {
    if (expr->is(ExprKind::Shared) && expr->as<SharedExpr>().operand)
      expr = expr->as<SharedExpr>().operand;
    if (const Expr* initial = initialValueOf(expr)) expr = initial;
    if (!expr->is(ExprKind::WideConstant)) return std::nullopt;
    return joinWords(expr->as<WideExpr>().low, expr->as<WideExpr>().high);
  }
  const std::optional<StaticValue> known = type->isArithmetic() ? evaluate(expr) : std::nullopt;
  if (!known || known->base) return std::nullopt;
  if (type->isFloating()) return fromReal(std::bit_cast<double>(known->bits));
  return type->isSigned ? UInt128(Int128{static_cast<int64_t>(known->bits)}) : known->bits;
}

template <class Real>
Real roundInteger(UInt128 bits, bool isSigned) {
  return isSigned ? static_cast<Real>(static_cast<Int128>(bits)) : static_cast<Real>(bits);
}

// As for the narrower types, a value that is out of range saturates.
UInt128 truncateReal(Quad value, const Type* to) {
  const UInt128 greatest = ~UInt128{0} >> (128 - to->bits() + to->isSigned);
  const Quad limit = static_cast<Quad>((greatest >> 1) + 1) * 2;
  if (value >= limit) return greatest;
  if (value >= 0) return static_cast<UInt128>(value);
  if (!to->isSigned || !(value < 0)) return 0;
  return value <= -limit ? ~greatest : static_cast<UInt128>(static_cast<Int128>(value));
}

UInt128 convertValue(UInt128 bits, const Type* from, const Type* to) {
  if (to->is(TypeKind::Bool)) return from->isFloating() ? toReal(bits) != 0 : bits != 0;
  if (from->isFloating()) return to->isFloating() ? bits : truncateReal(toReal(bits), to);
  if (!to->isFloating()) return bits;
  // Straight to the type: going through a wider one would round twice.
  return fromReal(to->size == 4   ? roundInteger<float>(bits, from->isSigned)
                  : to->size == 8 ? roundInteger<double>(bits, from->isSigned)
                                  : roundInteger<Quad>(bits, from->isSigned));
}

UInt128 foldReals(Operator op, Quad a, Quad b) {
  return isComparison(op) ? compare(op, a, b) : fromReal(realArithmetic(op, a, b));
}

std::optional<UInt128> fold(const Expr* node) {
  const bool isBinary = node->is(ExprKind::Binary);
  const Expr* first = isBinary ? node->as<BinaryExpr>().left : operandOf(node);
  const Type* type = first->type;
  const std::optional<UInt128> a = valueOf(first);
  if (!a || node->is(ExprKind::Reinterpret)) return a;
  if (node->is(ExprKind::Convert)) return convertValue(*a, type, node->type);
  if (node->op == Not) return type->isFloating() ? toReal(*a) == 0 : *a == 0;
  if (!isBinary) return type->isFloating() ? *a ^ kSignBit : node->op == Negate ? -*a : ~*a;
  const std::optional<UInt128> b = valueOf(node->as<BinaryExpr>().right);
  if (!b) return std::nullopt;
  return type->isFloating() ? foldReals(node->op, toReal(*a), toReal(*b))
                            : foldIntegers<Int128>(node->op, type->isSigned, *a, *b);
}

// Empty if the node is done in line.
std::string routineFor(const Expr* node) {
  const Type* to = node->type;
  if (node->is(ExprKind::Binary) && to->isInteger() &&
      (node->op == Divide || node->op == Remainder))
    return fmt::format("__{}{}ti3", to->isSigned ? "" : "u", node->op == Divide ? "div" : "mod");
  if (!node->is(ExprKind::Convert)) return {};
  const Type* from = operandOf(node)->type;
  if (from->isWide() && from->isInteger() && to->isFloating())
    return fmt::format("__float{}ti{}f", from->isSigned ? "" : "un", modeLetter(to->size));
  if (from->isFloating() && to->isWide() && to->isInteger())
    return fmt::format("__fix{}{}fti", to->isSigned ? "" : "uns", modeLetter(from->size));
  return {};
}

}  // namespace

const Expr* Checker::wideConstant(const Type* type, UInt128 bits, SourceLoc loc) {
  return make<WideExpr>(Expr{.kind = ExprKind::WideConstant, .loc = loc, .type = type->unqualified},
                        static_cast<uint64_t>(bits), static_cast<uint64_t>(bits >> 64));
}

std::optional<Quad> Checker::realValueOf(const Expr* expr) {
  const std::optional<UInt128> bits = valueOf(expr);
  if (!bits) return std::nullopt;
  return expr->type->isFloating() ? toReal(*bits) : roundInteger<Quad>(*bits, expr->type->isSigned);
}

const Expr* Checker::realConstant(const Type* type, Quad value, SourceLoc loc) {
  if (type->isWide()) return wideConstant(type, fromReal(value), loc);
  return real(type, type->size == 4 ? static_cast<float>(value) : static_cast<double>(value), loc);
}

const Expr* Checker::lowerWide(const Expr* node) {
  const Type* type = node->type;
  const bool isBinary = node->is(ExprKind::Binary);
  const Expr* first = isBinary ? node->as<BinaryExpr>().left : operandOf(node);
  const bool mayRound = type->isFloating() && (isBinary || (node->is(ExprKind::Convert) &&
                                                            first->type->size >= type->size &&
                                                            first->type->kind != type->kind));
  if (const std::optional<UInt128> bits =
          mayRound && roundsAtRunTime() ? std::nullopt : fold(node)) {
    if (type->isWide()) return wideConstant(type, *bits, node->loc);
    if (type->isFloating()) return realConstant(type, toReal(*bits), node->loc);
    const auto low = static_cast<uint64_t>(*bits);
    return constant(type, foldConversion(types[TypeKind::ULongLong], type, low), node->loc, nullptr,
                    first->type->isFloating());
  }
  if (type->isPointer() || first->type->isPointer()) exposeConversion(first->type, type, node->loc);
  const std::string routine = routineFor(node);
  if (routine.empty()) return node;
  const Expr* operands[] = {first, isBinary ? node->as<BinaryExpr>().right : nullptr};
  return runtimeCall(routine, type, {operands, isBinary ? 2U : 1U}, node->loc);
}

}  // namespace dagcc::frontend
