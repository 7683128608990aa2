// <complex.h>, and libgcc's complex multiplication and division, by the host's own.
#include "run/libc/library.h"
#include "support/text.h"

namespace dagcc::sim {

// clang-format off
#define FOR_COMPLEX_FUNCTIONS(UNARY, BINARY, PART) \
  UNARY(cacos) UNARY(casin) UNARY(catan) UNARY(ccos) UNARY(csin) UNARY(ctan) UNARY(cacosh) \
  UNARY(casinh) UNARY(catanh) UNARY(ccosh) UNARY(csinh) UNARY(ctanh) UNARY(cexp) UNARY(clog) \
  UNARY(csqrt) UNARY(conj) UNARY(cproj) BINARY(cpow) PART(cabs) PART(carg) PART(creal) PART(cimag)
// clang-format on

// C++ has no declarations of them.
namespace host {

template <class Real>
using Unary = Complex<Real>(Complex<Real>);
template <class Real>
using Binary = Complex<Real>(Complex<Real>, Complex<Real>);
template <class Real>
using Part = Real(Complex<Real>);
template <class Real>
using OfParts = Complex<Real>(Real, Real, Real, Real);

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define DECLARE(Shape, name)               \
  Shape<float> name##f __asm__(#name "f"); \
  Shape<double> name __asm__(#name);       \
  Shape<Quad> name##l __asm__(#name "f128");
// NOLINTEND(bugprone-macro-parentheses)
#define DECLARE_UNARY(name) DECLARE(Unary, name)
#define DECLARE_BINARY(name) DECLARE(Binary, name)
#define DECLARE_PART(name) DECLARE(Part, name)
FOR_COMPLEX_FUNCTIONS(DECLARE_UNARY, DECLARE_BINARY, DECLARE_PART)

OfParts<float> multiplyFloats __asm__("__mulsc3"), divideFloats __asm__("__divsc3");
OfParts<double> multiplyDoubles __asm__("__muldc3"), divideDoubles __asm__("__divdc3");
OfParts<Quad> multiplyQuads __asm__("__multc3"), divideQuads __asm__("__divtc3");

}  // namespace host

bool isComplexOfLongDouble(std::string_view name) {
#define NAME(name) #name "l "
  return listsWord(FOR_COMPLEX_FUNCTIONS(NAME, NAME, NAME), name);
}

void addComplex(Library& library) {
#define ADD(name)                        \
  library.add(#name "f", host::name##f); \
  library.add(#name, host::name);        \
  library.add(#name "l", host::name##l);
  FOR_COMPLEX_FUNCTIONS(ADD, ADD, ADD)
  library.add("__mulsc3", host::multiplyFloats);
  library.add("__muldc3", host::multiplyDoubles);
  library.add("__multc3", host::multiplyQuads);
  library.add("__divsc3", host::divideFloats);
  library.add("__divdc3", host::divideDoubles);
  library.add("__divtc3", host::divideQuads);
}

}  // namespace dagcc::sim
