/* Complex arithmetic (C17 7.3). */
#pragma once

#include <features.h>

#define complex _Complex
#define _Complex_I (__extension__ 1.0iF)
#define I _Complex_I

#if __DAGCC_ISO >= 2011
#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))
#define CMPLXF(x, y) __builtin_complex((float)(x), (float)(y))
#define CMPLXL(x, y) __builtin_complex((long double)(x), (long double)(y))
#endif

#define __COMPLEX_FUNCTIONS(T, s) \
  _Complex T cacos##s(_Complex T), casin##s(_Complex T), catan##s(_Complex T); \
  _Complex T ccos##s(_Complex T), csin##s(_Complex T), ctan##s(_Complex T); \
  _Complex T cacosh##s(_Complex T), casinh##s(_Complex T), catanh##s(_Complex T); \
  _Complex T ccosh##s(_Complex T), csinh##s(_Complex T), ctanh##s(_Complex T); \
  _Complex T cexp##s(_Complex T), clog##s(_Complex T), csqrt##s(_Complex T); \
  _Complex T conj##s(_Complex T), cproj##s(_Complex T), cpow##s(_Complex T, _Complex T); \
  T cabs##s(_Complex T), carg##s(_Complex T), creal##s(_Complex T), cimag##s(_Complex T);

__COMPLEX_FUNCTIONS(double, )
__COMPLEX_FUNCTIONS(float, f)
__COMPLEX_FUNCTIONS(long double, l)
