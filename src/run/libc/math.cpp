// <math.h>, for `float` and `double`.
#include <algorithm>
#include <climits>
#include <cmath>

#include "run/libc/library.h"
#include "run/libc/nan.h"

namespace dagcc::sim {

namespace {

// Calls a function of one or two floating-point arguments, and makes the sign of a new NaN
// independent of the host.
template <class Real, class... Parameters>
Result invokeNumeric(Process& p, AnyFunction function) {
  const Result result = Library::invoke<Real, Parameters...>(p, function);
  const Real first = readParameter<Real>(p, 0);
  const Real last = readParameter<Real>(p, sizeof...(Parameters) - 1);
  return toResult(
      p, withPositiveNan(std::bit_cast<Real>(static_cast<BitsOf<Real>>(result.first.bits)), first,
                         last));
}

template <class Real, class... Parameters>
void addNumeric(Library& library, std::string_view names, Real (*function)(Parameters...)) {
  library.addRoutine(names, invokeNumeric<Real, Parameters...>,
                     reinterpret_cast<AnyFunction>(function));
}

template <class OfDoubles, class OfFloats>
struct Numeric {
  std::string_view doubleName;
  OfDoubles* ofDoubles;
  std::string_view floatName;
  OfFloats* ofFloats;
};

#define BOTH_SIZES(name) {#name, ::name, #name "f", ::name##f}

constexpr Numeric<double(double), float(float)> kUnary[] = {
    BOTH_SIZES(acos),      BOTH_SIZES(acosh),  BOTH_SIZES(asin),  BOTH_SIZES(asinh),
    BOTH_SIZES(atan),      BOTH_SIZES(atanh),  BOTH_SIZES(cbrt),  BOTH_SIZES(ceil),
    BOTH_SIZES(cos),       BOTH_SIZES(cosh),   BOTH_SIZES(erf),   BOTH_SIZES(erfc),
    BOTH_SIZES(exp),       BOTH_SIZES(exp10),  BOTH_SIZES(exp2),  BOTH_SIZES(expm1),
    BOTH_SIZES(fabs),      BOTH_SIZES(floor),  BOTH_SIZES(j0),    BOTH_SIZES(j1),
    BOTH_SIZES(log),       BOTH_SIZES(log10),  BOTH_SIZES(log1p), BOTH_SIZES(log2),
    BOTH_SIZES(logb),      BOTH_SIZES(rint),   BOTH_SIZES(round), BOTH_SIZES(sin),
    BOTH_SIZES(nearbyint), BOTH_SIZES(sinh),   BOTH_SIZES(sqrt),  BOTH_SIZES(tan),
    BOTH_SIZES(tanh),      BOTH_SIZES(tgamma), BOTH_SIZES(trunc), BOTH_SIZES(y0),
    BOTH_SIZES(y1),
};

constexpr Numeric<double(double, double), float(float, float)> kBinary[] = {
    BOTH_SIZES(atan2),     BOTH_SIZES(copysign),  BOTH_SIZES(fdim),  BOTH_SIZES(fmax),
    BOTH_SIZES(fmin),      BOTH_SIZES(fmod),      BOTH_SIZES(hypot), BOTH_SIZES(pow),
    BOTH_SIZES(nextafter), BOTH_SIZES(remainder),
};

#undef BOTH_SIZES

template <class Real>
Real logGamma(Process& p, Real x) {
  int sign = 0;
  const Real result = sizeof(Real) == sizeof(float) ? lgammaf_r(x, &sign) : lgamma_r(x, &sign);
  p.memory.store(p.addressOf(kSignOfGamma), sign);
  return result;
}

// FP_ILOGB0 and FP_ILOGBNAN differ from one machine to the next.
template <class Real>
int exponentOf(Real x) {
  const int exponent = std::ilogb(x);
  return x == 0 ? -INT_MAX : std::isnan(x) ? INT_MAX : exponent;
}

// In the order of the program's numbers for them.
constexpr int kClasses[] = {FP_NAN, FP_INFINITE, FP_ZERO, FP_SUBNORMAL, FP_NORMAL};

template <class Real>
void addClassifiers(Library& library, const std::array<std::string_view, 5>& names) {
  library.add(names[0],
              [](Real x) { return std::ranges::find(kClasses, std::fpclassify(x)) - kClasses; });
  library.add(names[1], [](Real x) { return std::isnan(x); });
  library.add(names[2], [](Real x) { return !std::isinf(x) ? 0 : x < 0 ? -1 : 1; });
  library.add(names[3], [](Real x) { return std::isfinite(x); });
  library.add(names[4], [](Real x) { return std::signbit(x); });
}

}  // namespace

void addMath(Library& library) {
  const auto addBothSizes = [&](const auto& row) {
    addNumeric(library, row.doubleName, row.ofDoubles);
    addNumeric(library, row.floatName, row.ofFloats);
  };
  std::ranges::for_each(kUnary, addBothSizes);
  std::ranges::for_each(kBinary, addBothSizes);

  library.add("fma", ::fma);
  library.add("fmaf", ::fmaf);
  library.add("frexp", ::frexp);
  library.add("frexpf", ::frexpf);
  library.add("ldexp scalbn", ::ldexp);
  library.add("ldexpf scalbnf", ::ldexpf);
  library.add("scalbln", ::scalbln);
  library.add("scalblnf", ::scalblnf);
  library.add("modf", ::modf);
  library.add("modff", ::modff);
  library.add("remquo", ::remquo);
  library.add("remquof", ::remquof);
  library.add("sincos", ::sincos);
  library.add("sincosf", ::sincosf);
  library.add("ilogb", exponentOf<double>);
  library.add("ilogbf", exponentOf<float>);
  library.add("lrint llrint", ::lrint);
  library.add("lrintf llrintf", ::lrintf);
  library.add("lround llround", ::lround);
  library.add("lroundf llroundf", ::lroundf);
  library.add("nan", ::nan);
  library.add("nanf", ::nanf);
  library.add("jn", ::jn);
  library.add("yn", ::yn);
  // Where `long double` is wider than `double`, long_double.cpp replaces this one.
  library.add("nexttowardf", [](float from, double to) { return std::nexttoward(from, to); });
  library.add("lgamma", logGamma<double>);
  library.add("lgammaf", logGamma<float>);

  addClassifiers<double>(
      library, {"__fpclassify", "__isnan isnan", "__isinf isinf", "__finite finite", "__signbit"});
  addClassifiers<float>(library, {"__fpclassifyf", "__isnanf isnanf", "__isinff isinff",
                                  "__finitef finitef", "__signbitf"});
}

}  // namespace dagcc::sim
