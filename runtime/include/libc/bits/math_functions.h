/* The functions of <math.h>, for the type __REAL. */
#define __UNARY(name) __MATH(__REAL, name, (__REAL))
#define __BINARY(name) __MATH(__REAL, name, (__REAL, __REAL))

__UNARY(sin) __UNARY(cos) __UNARY(tan) __UNARY(asin) __UNARY(acos) __UNARY(atan) __BINARY(atan2)
__UNARY(sinh) __UNARY(cosh) __UNARY(tanh) __UNARY(exp) __UNARY(log) __UNARY(log10)
__UNARY(sqrt) __BINARY(pow) __UNARY(fabs) __UNARY(ceil) __UNARY(floor) __BINARY(fmod)
__MATH(__REAL, frexp, (__REAL, int *))
__MATH(__REAL, ldexp, (__REAL, int))
__MATH(__REAL, modf, (__REAL, __REAL *))

#if __DAGCC_ISO >= 1999 || __DAGCC_XOPEN
__BINARY(hypot) __UNARY(erf) __UNARY(erfc) __UNARY(lgamma)
#endif

#if __DAGCC_ISO >= 1999 || __DAGCC_XOPEN >= 420
__UNARY(asinh) __UNARY(acosh) __UNARY(atanh) __UNARY(expm1) __UNARY(log1p) __UNARY(logb)
__UNARY(cbrt) __UNARY(rint) __BINARY(remainder) __BINARY(nextafter)
__MATH(int, ilogb, (__REAL))
#endif

#if __DAGCC_ISO >= 1999
__UNARY(exp2) __UNARY(log2) __UNARY(tgamma) __UNARY(trunc) __UNARY(round) __UNARY(nearbyint)
__BINARY(copysign) __BINARY(fdim) __BINARY(fmax) __BINARY(fmin)
__MATH(long, lrint, (__REAL))
__MATH(long, lround, (__REAL))
__MATH(long long, llrint, (__REAL))
__MATH(long long, llround, (__REAL))
__MATH(__REAL, scalbn, (__REAL, int))
__MATH(__REAL, scalbln, (__REAL, long))
__MATH(__REAL, remquo, (__REAL, __REAL, int *))
__MATH(__REAL, fma, (__REAL, __REAL, __REAL))
__MATH(__REAL, nan, (const char *))
#endif

#undef __UNARY
#undef __BINARY
#undef __MATH
#undef __REAL
