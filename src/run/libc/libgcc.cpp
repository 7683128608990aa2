// The compiler's support routines, under libgcc's names: 128-bit integers, -ftrapv and `powi`. A
// name has the machine modes of its operands: `si`, `di` and `ti` are integers of 32, 64 and 128
// bits, and `sf`, `df` and `tf` the floats of those sizes.
#include "run/libc/library.h"

namespace dagcc::sim {
namespace {

template <class T, bool WantsRemainder>
T divide(T dividend, T divisor) {
  if (divisor == 0) stop(Signal::Arithmetic, "division by zero");
  return WantsRemainder ? dividend % divisor : dividend / divisor;
}

template <class From, class To>
To convert(From value) {
  return static_cast<To>(value);
}

template <class Real>
Real power(Real base, int exponent) {
  Real result = 1;
  for (auto rest = static_cast<uint64_t>(std::abs(int64_t{exponent})); rest != 0; rest >>= 1) {
    if (rest % 2 != 0) result *= base;
    if (rest > 1) base *= base;
  }
  return exponent < 0 ? 1 / result : result;
}

template <class Real>
void addReal(Library& library, const std::array<std::string_view, 5>& names) {
  library.add(names[0], convert<Real, Int128>);
  library.add(names[1], convert<Real, UInt128>);
  library.add(names[2], convert<Int128, Real>);
  library.add(names[3], convert<UInt128, Real>);
  library.add(names[4], power<Real>);
}

template <class T, char Operator>
T trapping(T a, T b) {
  T result = 0;
  const bool overflows = Operator == '+'   ? __builtin_add_overflow(a, b, &result)
                         : Operator == '-' ? __builtin_sub_overflow(a, b, &result)
                                           : __builtin_mul_overflow(a, b, &result);
  if (overflows) stop(Signal::Abort, "signed overflow");
  return result;
}

template <class T>
void addTrapping(Library& library, const std::array<std::string_view, 4>& names) {
  library.add(names[0], trapping<T, '+'>);
  library.add(names[1], trapping<T, '-'>);
  library.add(names[2], trapping<T, '*'>);
  library.add(names[3], [](T a) { return trapping<T, '-'>(0, a); });
}

}  // namespace

void addLibgcc(Library& library) {
  library.add("__divti3", divide<Int128, false>);
  library.add("__modti3", divide<Int128, true>);
  library.add("__udivti3", divide<UInt128, false>);
  library.add("__umodti3", divide<UInt128, true>);
  addReal<float>(library,
                 {"__fixsfti", "__fixunssfti", "__floattisf", "__floatuntisf", "__powisf2"});
  addReal<double>(library,
                  {"__fixdfti", "__fixunsdfti", "__floattidf", "__floatuntidf", "__powidf2"});
  addReal<Quad>(library,
                {"__fixtfti", "__fixunstfti", "__floattitf", "__floatuntitf", "__powitf2"});
  addTrapping<int32_t>(library, {"__addvsi3", "__subvsi3", "__mulvsi3", "__negvsi2"});
  addTrapping<int64_t>(library, {"__addvdi3", "__subvdi3", "__mulvdi3", "__negvdi2"});
  addTrapping<Int128>(library, {"__addvti3", "__subvti3", "__mulvti3", "__negvti2"});
}

}  // namespace dagcc::sim
