// The semantics of floating-point instructions on one 64-bit lane, shared by the scalar and vector
// forms. Each function takes the bits of the operands a, b and c, and returns the bits of the
// result.
#pragma once

#include <cmath>

#include "run/libc/nan.h"
#include "run/sunway/machine.h"
#include "support/bits.h"

namespace dagcc::sim {

namespace lane {

using Bits = uint64_t;

template <class Real>
struct Arithmetic {
  static Bits add(Bits a, Bits b, Bits /*c*/) { return result(real(a) + real(b), a, b); }
  static Bits subtract(Bits a, Bits b, Bits /*c*/) { return result(real(a) - real(b), a, b); }
  static Bits multiply(Bits a, Bits b, Bits /*c*/) { return result(real(a) * real(b), a, b); }
  static Bits divide(Bits a, Bits b, Bits /*c*/) { return result(real(a) / real(b), a, b); }
  static Bits root(Bits /*a*/, Bits b, Bits /*c*/) { return result(std::sqrt(real(b)), b); }
  template <int ProductSign, int AddendSign>
  static Bits fused(Bits a, Bits b, Bits c) {
    return result(std::fma(ProductSign * real(a), real(b), AddendSign * real(c)), a, b, c);
  }

 private:
  static Real real(Bits bits) { return fromRegister<Real>(bits); }
  static Bits result(Real value, auto... inputs) {
    return toRegister(withPositiveNan(value, real(inputs)...));
  }
};
using Single = Arithmetic<float>;
using Double = Arithmetic<double>;

inline double real(Bits bits) { return fromRegister<double>(bits); }
inline Bits truth(bool holds) { return toRegister(holds ? 2.0 : 0.0); }

inline Bits equal(Bits a, Bits b, Bits /*c*/) { return truth(real(a) == real(b)); }
inline Bits less(Bits a, Bits b, Bits /*c*/) { return truth(real(a) < real(b)); }
inline Bits lessOrEqual(Bits a, Bits b, Bits /*c*/) { return truth(real(a) <= real(b)); }
inline Bits unordered(Bits a, Bits b, Bits /*c*/) {
  return truth(std::isunordered(real(a), real(b)));
}

// Branches and selects look at the sign and at whether any other bit is set.
constexpr Bits kSign = Bits{1} << 63;
constexpr bool isZero(Bits a) { return (a & ~kSign) == 0; }
constexpr bool isNonzero(Bits a) { return !isZero(a); }
constexpr bool isNegative(Bits a) { return a > kSign; }
constexpr bool isNonnegative(Bits a) { return !isNegative(a); }
constexpr bool isNonpositive(Bits a) { return isNegative(a) || isZero(a); }
constexpr bool isPositive(Bits a) { return !isNonpositive(a); }

template <auto Holds>
Bits select(Bits a, Bits b, Bits c) {
  return Holds(a) ? b : c;
}

inline Bits copySign(Bits a, Bits b, Bits /*c*/) { return (a & kSign) | (b & ~kSign); }
inline Bits copyOppositeSign(Bits a, Bits b, Bits c) { return copySign(~a, b, c); }
inline Bits copySignAndExponent(Bits a, Bits b, Bits /*c*/) {
  return (a & ~lowBits(52)) | (b & lowBits(52));
}

}  // namespace lane
}  // namespace dagcc::sim
