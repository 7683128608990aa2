/* The floating-point environment (C17 7.6). Code that depends on it needs
   #pragma STDC FENV_ACCESS ON, or -frounding-math. */
#pragma once

#include <features.h>

typedef __GENERIC_OR_SUNWAY(unsigned, unsigned long) fexcept_t;
#ifdef __riscv
typedef unsigned fenv_t;
#else
typedef struct {
  fexcept_t __control;
} fenv_t;
#endif

#define FE_INVALID __BY_TARGET(1, (1 << 17), 16)
#define FE_DIVBYZERO __BY_TARGET(2, (1 << 18), 8)
#define FE_OVERFLOW __BY_TARGET(4, (1 << 19), 4)
#define FE_UNDERFLOW __BY_TARGET(8, (1 << 20), 2)
#define FE_INEXACT __BY_TARGET(16, (1 << 21), 1)
#define FE_ALL_EXCEPT __GENERIC_OR_SUNWAY(31, (0x3f << 17))
#define FE_TONEAREST __GENERIC_OR_SUNWAY(0, 2)
#define FE_UPWARD __BY_TARGET(0x400000, 3, 3)
#define FE_DOWNWARD __BY_TARGET(0x800000, 1, 2)
#define FE_TOWARDZERO __BY_TARGET(0xc00000, 0, 1)
#define FE_DFL_ENV ((const fenv_t *)__GENERIC_OR_SUNWAY(-1L, 0x8800000000000000UL))

int feclearexcept(int);
int fegetexceptflag(fexcept_t *, int);
int feraiseexcept(int);
int fesetexceptflag(const fexcept_t *, int);
int fetestexcept(int);
int fegetround(void);
int fesetround(int);
int fegetenv(fenv_t *);
int feholdexcept(fenv_t *);
int fesetenv(const fenv_t *);
int feupdateenv(const fenv_t *);
