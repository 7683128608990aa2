// `long double`, which is IEEE binary128: the routines that do its arithmetic, which are glibc's
// `_Ots` ones on Sunway and libgcc's on RISC-V, and its share of <math.h>, by the host's functions
// for `_Float128`.
#include <cfenv>
#include <climits>
#include <functional>

#include "run/libc/library.h"
#include "support/text.h"

namespace dagcc::sim {

// clang-format off
#define FOR_UNARY(X) \
  X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atanh) X(cbrt) X(ceil) X(cos) X(cosh) X(erf) X(erfc) \
  X(exp) X(exp10) X(exp2) X(expm1) X(fabs) X(floor) X(j0) X(j1) X(log) X(log10) X(log1p) X(log2) \
  X(logb) X(rint) X(round) X(sin) X(nearbyint) X(sinh) X(sqrt) X(tan) X(tanh) X(tgamma) X(trunc) \
  X(y0) X(y1)
#define FOR_BINARY(X) \
  X(atan2) X(copysign) X(fdim) X(fmax) X(fmin) X(fmod) X(hypot) X(pow) X(nextafter) X(remainder)
#define FOR_OTHERS(X) \
  X(Quad, fma, Quad, Quad, Quad) X(Quad, frexp, Quad, int*) X(Quad, ldexp, Quad, int) \
  X(Quad, scalbn, Quad, int) X(Quad, scalbln, Quad, long) X(Quad, modf, Quad, Quad*) \
  X(Quad, remquo, Quad, Quad, int*) X(void, sincos, Quad, Quad*, Quad*) X(Quad, nan, const char*) \
  X(long, lrint, Quad) X(long, llrint, Quad) X(long, lround, Quad) X(long, llround, Quad)
// clang-format on

// glibc declares them only to some C++ compilers.
namespace quad {

#define DECLARE(Result, name, ...) Result name(__VA_ARGS__) __asm__(#name "f128");
#define DECLARE_UNARY(name) DECLARE(Quad, name, Quad)
#define DECLARE_BINARY(name) DECLARE(Quad, name, Quad, Quad)
FOR_UNARY(DECLARE_UNARY)
FOR_BINARY(DECLARE_BINARY)
FOR_OTHERS(DECLARE)
DECLARE(int, ilogb, Quad)
Quad logGamma(Quad, int* sign) __asm__("lgammaf128_r");

}  // namespace quad

namespace {

// The routines' last argument, which may also ask for the current mode.
constexpr int kRoundingModes[] = {FE_TOWARDZERO, FE_DOWNWARD, FE_TONEAREST, FE_UPWARD};

template <class Compute>
auto rounded(unsigned mode, Compute compute) {
  if (mode >= std::size(kRoundingModes)) return compute();
  const int current = std::fegetround();
  std::fesetround(kRoundingModes[mode]);
  const volatile auto result = compute();  // Computed before the mode goes back.
  std::fesetround(current);
  return result;
}

bool isNan(Quad x) { return __builtin_isnan(x); }

// Hosts disagree on the sign of the NaN that an invalid operation makes. Here it is positive.
template <class Operation>
QuadPair operate(QuadPair a, QuadPair b, unsigned mode) {
  const volatile Quad left = a.value;
  const Quad result = rounded(mode, [&] { return Operation()(+left, b.value); });
  return {isNan(result) && !isNan(a.value) && !isNan(b.value) ? quad::fabs(result) : result};
}

template <class Comparison>
int64_t compare(QuadPair a, QuadPair b) {
  return isNan(a.value) || isNan(b.value) ? -1 : Comparison()(a.value, b.value);
}

// Out of range, the result is the low 64 bits of the exact one.
uint64_t toInteger(QuadPair x, unsigned mode) {
  const Quad whole = rounded(mode, [&] { return quad::rint(x.value); });
  return __builtin_isfinite(whole)
             ? static_cast<uint64_t>(static_cast<Int128>(quad::fmod(whole, 0x1p64)))
             : 0;
}

void addOtsArithmetic(Library& library) {
  library.add("_OtsAddX", operate<std::plus<>>);
  library.add("_OtsSubX", operate<std::minus<>>);
  library.add("_OtsMulX", operate<std::multiplies<>>);
  library.add("_OtsDivX", operate<std::divides<>>);
  library.add("_OtsEqlX", compare<std::equal_to<>>);
  library.add("_OtsNeqX", compare<std::not_equal_to<>>);
  library.add("_OtsLssX", compare<std::less<>>);
  library.add("_OtsLeqX", compare<std::less_equal<>>);
  library.add("_OtsGtrX", compare<std::greater<>>);
  library.add("_OtsGeqX", compare<std::greater_equal<>>);
  library.add("_OtsCvtQX", [](int64_t x) { return QuadPair{static_cast<Quad>(x)}; });
  library.add("_OtsCvtQUX", [](uint64_t x) { return QuadPair{static_cast<Quad>(x)}; });
  library.add("_OtsCvtXQ", toInteger);
  library.add("_OtsConvertFloatTX", [](double x) { return QuadPair{x}; });
  library.add("_OtsConvertFloatXT", [](QuadPair x, unsigned mode) {
    const volatile Quad value = x.value;
    return rounded(mode, [&] { return static_cast<double>(value); });
  });
}

template <class Operation>
QuadPair operateInCurrentMode(QuadPair a, QuadPair b) {
  return operate<Operation>(a, b, std::size(kRoundingModes));
}

// Less than, equal to or greater than 0, as `a` is to `b`.
template <int IfUnordered>
int64_t order(Quad a, Quad b) {
  return a == b ? 0 : a < b ? -1 : a > b ? 1 : IfUnordered;
}

void addLibgccArithmetic(Library& library) {
  library.add("__addtf3", operateInCurrentMode<std::plus<>>);
  library.add("__subtf3", operateInCurrentMode<std::minus<>>);
  library.add("__multf3", operateInCurrentMode<std::multiplies<>>);
  library.add("__divtf3", operateInCurrentMode<std::divides<>>);
  library.add("__eqtf2 __netf2 __lttf2 __letf2", order<2>);
  library.add("__gttf2 __getf2", order<-2>);
  library.add("__floatditf", [](int64_t x) { return static_cast<Quad>(x); });
  library.add("__floatunditf", [](uint64_t x) { return static_cast<Quad>(x); });
  library.add("__fixtfdi", [](Quad x) { return static_cast<int64_t>(x); });
  library.add("__fixunstfdi", [](Quad x) { return static_cast<uint64_t>(x); });
  library.add("__extenddftf2", [](double x) { return static_cast<Quad>(x); });
  library.add("__trunctfdf2", [](Quad x) { return static_cast<double>(x); });
}

template <class Real>
Real nextToward(Real from, Quad to) {
  if (isNan(to) || from == to) return static_cast<Real>(to);
  return std::nextafter(from, static_cast<Real>(from < to ? HUGE_VAL : -HUGE_VAL));
}

template <class Char>
Quad parse(Process& p, const Char* text, Pointer endPointer) {
  std::string narrow;
  for (const Char* c = text; *c > 0 && *c < 0x7f && (*c != ',' && *c != ';'); ++c) {
    if (std::isspace(*c) && !narrow.empty() && !std::isspace(narrow.back())) break;
    narrow += static_cast<char>(*c);
  }
  char* end = nullptr;
  const Quad value = parseQuad(narrow.c_str(), &end);
  if (endPointer != 0)
    p.memory.storePointer(endPointer, p.memory.addressOf(text + (end - narrow.c_str())));
  return value;
}

}  // namespace

std::string_view doubleFormOf(std::string_view name) {
  constexpr std::pair<std::string_view, std::string_view> kIrregular[] = {
      {"strtold", "strtod"},
      {"wcstold", "wcstod"},
      {"nexttoward", "nextafter"},
      {"nexttowardl", "nextafter"}};
#define NAME(name) #name "l "
#define NAME_OF_OTHER(Result, name, ...) NAME(name)
  constexpr std::string_view kRegular = FOR_UNARY(NAME) FOR_BINARY(NAME) FOR_OTHERS(
      NAME_OF_OTHER) "ilogbl lgammal __fpclassifyl __isnanl __isinfl __finitel __signbitl";
  for (const auto& [own, plain] : kIrregular) {
    if (name == own) return plain;
  }
  const bool hasSuffix = listsWord(kRegular, name) || isComplexOfLongDouble(name);
  return hasSuffix ? name.substr(0, name.size() - 1) : name;
}

void addLongDouble(Library& library, const Platform& platform) {
  platform.genericOrSunway(addLibgccArithmetic, addOtsArithmetic)(library);
#define ADD(name) library.add(#name "l", quad::name);
#define ADD_OTHER(Result, name, ...) ADD(name)
  FOR_UNARY(ADD)
  FOR_BINARY(ADD)
  FOR_OTHERS(ADD_OTHER)
  library.add("nexttowardl", quad::nextafter);
  library.add("nexttoward", nextToward<double>);
  library.add("nexttowardf", nextToward<float>);
  library.add("ilogbl", [](Quad x) {
    return x == 0 ? -INT_MAX : isNan(x) ? INT_MAX : quad::ilogb(x);
  });
  library.add("lgammal", [](Process& p, Quad x) {
    int sign = 0;
    const Quad result = quad::logGamma(x, &sign);
    p.memory.store(p.addressOf(kSignOfGamma), sign);
    return result;
  });
  library.add("__fpclassifyl", [](Quad x) { return __builtin_fpclassify(0, 1, 4, 3, 2, x); });
  library.add("__isnanl", isNan);
  library.add("__isinfl", [](Quad x) { return __builtin_isinf_sign(x); });
  library.add("__finitel", [](Quad x) { return __builtin_isfinite(x) != 0; });
  library.add("__signbitl", [](Quad x) { return std::bit_cast<Int128>(x) < 0; });
  library.add("strtold", parse<char>);
  library.add("wcstold", parse<wchar_t>);
}

}  // namespace dagcc::sim
