// What the files that expand builtins share.
#pragma once

#include "frontend/check/checker.h"

namespace dagcc::frontend {

// One call of a builtin, with shorthand for building its meaning.
struct BuiltinUse {
  Checker& checker;
  std::string_view name;
  ExprList arguments;
  SourceLoc loc;
  const Type* type;  // What the name or its suffix says that it works on.

  const Expr* argumentAs(size_t i, const Type* wanted) const {
    return checker.convertAsIfAssigned(arguments[i], wanted, {Purpose::Passing, i + 1});
  }
  const Expr* argument(size_t i) const { return argumentAs(i, type); }
  // An argument of any floating type, safe to use twice.
  const Expr* floating(size_t i) const {
    const Expr* x = checker.toRvalue(arguments[i]);
    if (x->type->isFloating()) return checker.share(x);
    return checker.fail(x->loc, "'{}' needs a floating value, not {}", name, checker.show(x->type));
  }
  const Expr* apply(Operator op, const Expr* a, const Expr* b) const {
    return checker.binary(op, a, b, loc);
  }
  const Expr* apply(Primitive builtin, const Expr* x) const {
    if (builtin == Primitive::AbsoluteValue && x->type->isWide())
      return checker.reinterpret(apply(Operator::And, bitsOf(x, false), signMask(x->type, false)),
                                 x->type);
    return checker.builtin(builtin, x->type, {&x, 1}, loc);
  }
  const Expr* choose(const Expr* test, const Expr* a, const Expr* b) const {
    return checker.conditional(test, a, b, loc);
  }
  const Expr* number(int value) const { return checker.integer(value, loc); }
  const Expr* toInt(const Expr* x) const {
    return checker.convert(x, checker.types[TypeKind::Int]);
  }
  const Expr* bitsOf(const Expr* x, bool isSigned) const {
    if (x->isError()) return x;
    return checker.reinterpret(x, checker.types.integer(x->type->size, isSigned));
  }
  // The sign bit of a floating type as an integer, or all its other bits.
  const Expr* signMask(const Type* real, bool isSign) const {
    const Expr* one = checker.convert(number(1), checker.types.integer(real->size, false));
    const Expr* sign = apply(Operator::ShiftLeft, one, number(static_cast<int>(real->bits()) - 1));
    return isSign ? sign : checker.unary(Operator::Complement, sign, loc);
  }
  const Expr* magnitudeIs(Operator op, const Expr* x, Quad limit) const {
    if (x->isError()) return x;
    return apply(op, apply(Primitive::AbsoluteValue, x), checker.realConstant(x->type, limit, loc));
  }
  // `result`, after the arguments from `first` on have had their effects.
  const Expr* ignoring(size_t first, const Expr* result) const {
    for (const Expr* extra : arguments.subspan(first)) {
      if (!asConstant(extra)) result = checker.comma(extra, result, loc);
    }
    return result;
  }
  const Expr* nothing() const { return checker.convert(number(0), checker.types[TypeKind::Void]); }
};

struct BuiltinRow {
  std::string_view name;  // After `__builtin_`. A star marks where a suffix goes.
  const Expr* (*expand)(const BuiltinUse&);
  uint8_t leastArguments, mostArguments;
  TypeKind type = TypeKind::Void;
};

// In query_builtins.cpp.
std::span<const BuiltinRow> queryBuiltins();

}  // namespace dagcc::frontend
