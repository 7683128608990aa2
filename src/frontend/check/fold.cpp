#include "frontend/check/fold.h"

#include <cmath>

#include "frontend/check/fold_operators.h"
#include "support/bits.h"

namespace dagcc::frontend {
namespace {

using enum Operator;

double toReal(uint64_t bits) { return std::bit_cast<double>(bits); }

uint64_t fromReal(double value, const Type* type) {
  return std::bit_cast<uint64_t>(type->is(TypeKind::Float) ? static_cast<float>(value) : value);
}

uint64_t wrap(uint64_t value, const Type* type) {
  return type->isSigned ? signExtend(value, type->bits()) : truncateTo(value, type->bits());
}

// Double rounding is harmless here: a double has over twice a float's precision, so rounding the
// double result to float gives the correctly rounded float result.
uint64_t foldReals(Operator op, const Type* type, double a, double b) {
  if (isComparison(op)) return compare(op, a, b);
  return fromReal(realArithmetic(op, a, b), type);
}

// An out-of-range conversion is undefined in C. Like GCC, this saturates.
uint64_t truncateReal(double value, const Type* to) {
  if (std::isnan(value)) return 0;
  const unsigned valueBits = to->bits() - to->isSigned;
  const double limit = std::ldexp(1, static_cast<int>(valueBits));
  if (value >= limit) return lowBits(valueBits);
  if (value >= 0) return static_cast<uint64_t>(value);
  return to->isSigned ? static_cast<int64_t>(std::max(value, -limit)) : 0;
}

template <class Integer>
uint64_t roundInteger(Integer value, const Type* to) {
  // Straight to float: going through double would round twice.
  return fromReal(to->is(TypeKind::Float) ? static_cast<float>(value) : static_cast<double>(value),
                  to);
}

}  // namespace

std::optional<uint64_t> foldBinary(Operator op, const Type* type, uint64_t left, uint64_t right) {
  if (type->isFloating()) return foldReals(op, type, toReal(left), toReal(right));
  const std::optional<uint64_t> result = foldIntegers<int64_t>(op, type->isSigned, left, right);
  if (!result) return std::nullopt;
  return wrap(*result, type);
}

uint64_t foldUnary(Operator op, const Type* type, uint64_t operand) {
  if (op == Not) return type->isFloating() ? toReal(operand) == 0 : operand == 0;
  if (type->isFloating()) return operand ^ signBit(64);
  return wrap(op == Negate ? -operand : ~operand, type);
}

uint64_t foldConversion(const Type* from, const Type* to, uint64_t bits) {
  if (to->is(TypeKind::Bool)) return foldUnary(Not, from, bits) ^ 1;
  if (from->isFloating())
    return to->isFloating() ? fromReal(toReal(bits), to) : truncateReal(toReal(bits), to);
  if (to->isFloating())
    return from->isSigned ? roundInteger(static_cast<int64_t>(bits), to) : roundInteger(bits, to);
  // GCC sign-extends a pointer that is converted to a wider integer.
  return wrap(from->isPointer() ? signExtend(bits, from->bits()) : bits, to);
}

uint64_t foldReinterpretation(const Type* from, const Type* to, uint64_t bits) {
  if (from->is(TypeKind::Float)) bits = std::bit_cast<uint32_t>(static_cast<float>(toReal(bits)));
  if (to->is(TypeKind::Float))
    return fromReal(std::bit_cast<float>(static_cast<uint32_t>(bits)), to);
  return wrap(bits, to);
}

std::optional<uint64_t> foldBuiltin(Primitive builtin, const Type* type, uint64_t operand) {
  const unsigned width = type->bits();
  switch (builtin) {
    case Primitive::CountLeadingZeros: return std::countl_zero(operand) - (64 - width);
    case Primitive::CountTrailingZeros: return operand ? std::countr_zero(operand) : width;
    case Primitive::CountOnes: return std::popcount(operand);
    case Primitive::SwapBytes: return __builtin_bswap64(operand) >> (64 - width);
    case Primitive::AbsoluteValue: return operand & ~signBit(64);
    default: return std::nullopt;
  }
}

}  // namespace dagcc::frontend
