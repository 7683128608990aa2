// Complex numbers (C17 6.2.5p11 and Annex G). Each operation is rewritten into real ones on the two
// parts, which then fold as usual. IR generation only has to join parts and take them apart.
//
//     z + w    =>    complex(real z + real w, imag z + imag w)
//
// A real operand is not made complex first, since that could turn an infinity into NaN. A product
// and a quotient can too, so the hard cases go to libgcc.

#include "frontend/check/checker.h"
#include "frontend/check/machine_mode.h"

namespace dagcc::frontend {
namespace {

using enum Operator;

const Type* partTypeOf(const Type* type) { return type->isComplex() ? type->element : type; }

bool isJoin(const Expr* expr) {
  return expr->is(ExprKind::Builtin) && expr->as<BuiltinExpr>().builtin == Primitive::Complex;
}

struct Number {
  const Expr* real;
  const Expr* imaginary = nullptr;  // None for a real number.
};

// One operation being rewritten. A part may be used twice, or under a condition, or not at all. So
// the operands are evaluated first, in a prelude.
class Rewrite {
 public:
  Rewrite(Checker& checker, SourceLoc loc) : checker_(checker), loc_(loc) {}

  const Expr* held(const Expr* value) {
    if (Checker::realValueOf(value)) return value;
    prelude_.push_back(checker_.share(value));
    return prelude_.back();
  }

  Number split(const Expr* value, const Type* part) {
    const auto as = [&](const Expr* each) { return held(checker_.convert(each, part)); };
    if (!value->type->isComplex()) return {as(value)};
    if (value->is(ExprKind::Shared) && isConstant(value->as<SharedExpr>().operand))
      value = value->as<SharedExpr>().operand;
    if (isJoin(value))
      return {as(value->as<BuiltinExpr>().arguments[0]), as(value->as<BuiltinExpr>().arguments[1])};
    const Expr* whole = held(value);
    return {as(checker_.complexPart(whole, false, loc_)),
            as(checker_.complexPart(whole, true, loc_))};
  }

  const Expr* finish(const Expr* result) { return checker_.sequence(prelude_, result, loc_); }

  const Expr* apply(Operator op, const Expr* a, const Expr* b) const {
    return checker_.binary(op, a, b, loc_);
  }
  const Expr* negate(const Expr* a) const { return checker_.unary(Negate, a, loc_); }
  const Expr* zero(const Type* part) const {
    return checker_.convert(checker_.integer(0, loc_), part);
  }
  Number complete(Number z) const {
    return {z.real, z.imaginary ? z.imaginary : zero(z.real->type)};
  }

  Number sum(Operator op, Number z, Number w) const {
    const Expr* imaginary = !w.imaginary  ? z.imaginary
                            : z.imaginary ? apply(op, z.imaginary, w.imaginary)
                            : op == Add   ? w.imaginary
                                          : negate(w.imaginary);
    return {apply(op, z.real, w.real), imaginary};
  }

  Number scaled(Operator op, Number z, const Expr* by) const {
    return {apply(op, z.real, by), apply(op, z.imaginary, by)};
  }

  Number product(Number z, Number w) const {
    return {
        apply(Subtract, apply(Multiply, z.real, w.real), apply(Multiply, z.imaginary, w.imaginary)),
        apply(Add, apply(Multiply, z.real, w.imaginary), apply(Multiply, z.imaginary, w.real))};
  }

  Number quotient(Number z, Number w) {
    const Expr* norm = held(
        apply(Add, apply(Multiply, w.real, w.real), apply(Multiply, w.imaginary, w.imaginary)));
    const auto times = [&](const Expr* a, const Expr* b) { return apply(Multiply, a, b); };
    return scaled(Divide,
                  {apply(Add, times(z.real, w.real), times(z.imaginary, w.imaginary)),
                   apply(Subtract, times(z.imaginary, w.real), times(z.real, w.imaginary))},
                  norm);
  }

  const Expr* floatingProductOrQuotient(Operator op, Number z, Number w, const Type* type) {
    if (const Expr* known = folded(op, z, w, type)) return known;
    const Expr* parts[] = {z.real, z.imaginary, w.real, w.imaginary};
    const Expr* careful = checker_.runtimeCall(
        fmt::format("__{}{}c3", op == Multiply ? "mul" : "div", modeLetter(type->element->size)),
        type, parts, loc_);
    if (op == Divide) return careful;
    const Number plain = product(z, w);
    if (checker_.context.code.fastMath)
      return checker_.complexNumber(plain.real, plain.imaginary, type);
    const Expr* real = held(plain.real);
    const Expr* imaginary = held(plain.imaginary);
    const Expr* isNumber =
        apply(LogicalOr, apply(Equal, real, real), apply(Equal, imaginary, imaginary));
    return checker_.conditional(isNumber, checker_.complexNumber(real, imaginary, type), careful,
                                loc_);
  }

 private:
  static bool isConstant(const Expr* value) {
    return value && isJoin(value) &&
           std::ranges::all_of(value->as<BuiltinExpr>().arguments, [](const Expr* part) {
             return Checker::realValueOf(part).has_value();
           });
  }

  // In 128 bits the plain formulas neither overflow nor lose much, for all but the widest type.
  const Expr* folded(Operator op, Number z, Number w, const Type* type) const {
    const auto a = Checker::realValueOf(z.real), b = Checker::realValueOf(z.imaginary);
    const auto c = Checker::realValueOf(w.real), d = Checker::realValueOf(w.imaginary);
    if (!a || !b || !c || !d || checker_.roundsAtRunTime()) return nullptr;
    const Quad norm = op == Multiply ? 1 : *c * *c + *d * *d;
    const Quad turn = op == Multiply ? *d : -*d;
    const Quad real = (*a * *c - *b * turn) / norm;
    const Quad imaginary = (*a * turn + *b * *c) / norm;
    const auto isFinite = [](Quad x) { return x * 0 == 0; };
    if (!isFinite(norm) || !isFinite(real) || !isFinite(imaginary)) return nullptr;
    return checker_.complexNumber(checker_.realConstant(type->element, real, loc_),
                                  checker_.realConstant(type->element, imaginary, loc_), type);
  }

  Checker& checker_;
  SourceLoc loc_;
  SmallVector<const Expr*, 8> prelude_;
};

}  // namespace

const Expr* Checker::complexNumber(const Expr* real, const Expr* imaginary, const Type* type) {
  const Expr* parts[] = {convert(real, type->element), convert(imaginary, type->element)};
  return builtin(Primitive::Complex, type->unqualified, parts, real->loc);
}

const Expr* Checker::imaginary(const Expr* part) {
  if (part->isError()) return part;
  return complexNumber(integer(0, part->loc), part, types.complexOf(part->type));
}

// GNU C's `__real__` and `__imag__`, which take a real number too.
const Expr* Checker::complexPart(const Expr* operand, bool isImaginary, SourceLoc loc) {
  if (!operand->isLvalue || operand->type->has(kAtomic)) operand = toRvalue(operand);
  const Type* type = operand->type;
  if (type->isError()) return operand;
  if (!isNumber(type)) return fail(loc, "cannot take a part of {}: it is not a number", show(type));
  if (!type->isComplex() && !isImaginary) return operand;
  if (!type->isComplex() || isJoin(operand)) {
    Rewrite rewrite(*this, loc);
    const Number z = rewrite.complete(rewrite.split(toRvalue(operand), partTypeOf(type)));
    return rewrite.finish(isImaginary ? z.imaginary : z.real);
  }
  return make<BinaryExpr>(Expr{.kind = ExprKind::Lane,
                               .isLvalue = operand->isLvalue,
                               .loc = loc,
                               .type = types.qualified(type->element, type->qualifiers)},
                          operand, constant(types.ptrdiffType(), isImaginary, loc));
}

const Expr* Checker::convertComplex(const Expr* expr, const Type* to) {
  if (areCompatible(expr->type, to)) return expr;
  if (to->is(TypeKind::Bool))
    return convert(complexBinary(NotEqual, expr, integer(0, expr->loc), expr->loc), to);
  if (!to->isComplex()) return convert(complexPart(expr, false, expr->loc), to);
  Rewrite rewrite(*this, expr->loc);
  const Number z = rewrite.complete(rewrite.split(expr, to->element));
  return rewrite.finish(complexNumber(z.real, z.imaginary, to));
}

// As in GCC, two complex integers of one type are not promoted.
const Type* Checker::commonComplexType(const Type* a, const Type* b) {
  if (areCompatible(a, b)) return a;
  return types.complexOf(types.usualArithmeticConversions(partTypeOf(a), partTypeOf(b)));
}

const Expr* Checker::complexUnary(Operator op, const Expr* operand, SourceLoc loc) {
  if (op == Plus) return operand;
  if (op == Not) return complexBinary(Equal, operand, integer(0, loc), loc);
  if (op == Complement) extension(loc, "'~' for the complex conjugate");
  Rewrite rewrite(*this, loc);
  const Number z = rewrite.split(operand, operand->type->element);
  return rewrite.finish(complexNumber(op == Negate ? rewrite.negate(z.real) : z.real,
                                      rewrite.negate(z.imaginary), operand->type));
}

const Expr* Checker::complexBinary(Operator op, const Expr* left, const Expr* right,
                                   SourceLoc loc) {
  const Type* type = commonComplexType(left->type, right->type);
  Rewrite rewrite(*this, loc);
  const Number z = rewrite.split(left, type->element);
  const Number w = rewrite.split(right, type->element);
  const auto joined = [&](Number n) {
    return rewrite.finish(complexNumber(n.real, n.imaginary, type));
  };
  if (isComparison(op)) {
    const Expr* imaginary =
        rewrite.apply(op, rewrite.complete(z).imaginary, rewrite.complete(w).imaginary);
    return rewrite.finish(rewrite.apply(op == Equal ? LogicalAnd : LogicalOr,
                                        rewrite.apply(op, z.real, w.real), imaginary));
  }
  if (op == Add || op == Subtract) return joined(rewrite.sum(op, z, w));
  if (!w.imaginary) return joined(rewrite.scaled(op, z, w.real));
  if (!z.imaginary && op == Multiply) return joined(rewrite.scaled(op, w, z.real));
  if (type->element->isFloating())
    return rewrite.finish(rewrite.floatingProductOrQuotient(op, rewrite.complete(z), w, type));
  return joined(op == Multiply ? rewrite.product(z, w) : rewrite.quotient(rewrite.complete(z), w));
}

}  // namespace dagcc::frontend
