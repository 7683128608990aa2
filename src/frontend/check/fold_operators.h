// C's binary operators on the host's numbers. Constants of up to 64 bits (fold.cpp) and of 128
// (wide.cpp) are folded by the same rules.
#pragma once

#include <limits>
#include <optional>

#include "frontend/ast/expr.h"

namespace dagcc::frontend {

template <class Number>
bool compare(Operator op, Number a, Number b) {
  using enum Operator;
  switch (op) {
    case Equal: return a == b;
    case NotEqual: return a != b;
    case Less: return a < b;
    case Greater: return a > b;
    case LessEqual: return a <= b;
    default: return a >= b;
  }
}

template <class Real>
Real realArithmetic(Operator op, Real a, Real b) {
  using enum Operator;
  const Real result = op == Add ? a + b : op == Subtract ? a - b : op == Multiply ? a * b : a / b;
  // The sign of a new NaN would otherwise depend on the host.
  return __builtin_isnan(result) ? std::numeric_limits<double>::quiet_NaN() : result;
}

// Overflow wraps, and a shift may move all the bits out. Division by zero has no result.
template <class Signed, class Unsigned>
std::optional<Unsigned> foldIntegers(Operator op, bool isSigned, Unsigned a, Unsigned b) {
  using enum Operator;
  constexpr unsigned kBits = 8 * sizeof(Unsigned);
  const auto signedA = static_cast<Signed>(a);
  const auto signedB = static_cast<Signed>(b);
  if ((op == Divide || op == Remainder) && b == 0) return std::nullopt;
  switch (op) {
    case Add: return a + b;
    case Subtract: return a - b;
    case Multiply: return a * b;
    case Divide: return !isSigned ? a / b : signedB == -1 ? -a : Unsigned(signedA / signedB);
    case Remainder: return !isSigned ? a % b : signedB == -1 ? 0 : Unsigned(signedA % signedB);
    case ShiftLeft: return b < kBits ? a << b : 0;
    case ShiftRight:
      return isSigned ? Unsigned(signedA >> (b < kBits ? b : kBits - 1)) : b < kBits ? a >> b : 0;
    case And: return a & b;
    case Or: return a | b;
    case Xor: return a ^ b;
    default: return isSigned ? compare(op, signedA, signedB) : compare(op, a, b);
  }
}

}  // namespace dagcc::frontend
