/* NEON's types. Its functions are built into the compiler, and the pragma makes them known. */
#pragma once

#ifndef __ARM_NEON
#error "<arm_neon.h> is for ARM, without -mno-simd"
#else

#include <stdint.h>

typedef float float32_t;
/* GCC's are signed, which shows in how they are passed. */
typedef int8_t poly8_t;
typedef int16_t poly16_t;

#define __NEON_TUPLES(name) \
  typedef struct name##x2_t { name##_t val[2]; } name##x2_t; \
  typedef struct name##x3_t { name##_t val[3]; } name##x3_t; \
  typedef struct name##x4_t { name##_t val[4]; } name##x4_t;
#define __NEON_VECTOR(lane, count) \
  typedef lane##_t lane##x##count##_t __attribute__((__vector_size__(count * sizeof(lane##_t)))); \
  __NEON_TUPLES(lane##x##count)

__NEON_VECTOR(int8, 8)    __NEON_VECTOR(int8, 16)
__NEON_VECTOR(int16, 4)   __NEON_VECTOR(int16, 8)
__NEON_VECTOR(int32, 2)   __NEON_VECTOR(int32, 4)   __NEON_VECTOR(int64, 2)
__NEON_VECTOR(uint8, 8)   __NEON_VECTOR(uint8, 16)
__NEON_VECTOR(uint16, 4)  __NEON_VECTOR(uint16, 8)
__NEON_VECTOR(uint32, 2)  __NEON_VECTOR(uint32, 4)  __NEON_VECTOR(uint64, 2)
__NEON_VECTOR(poly8, 8)   __NEON_VECTOR(poly8, 16)
__NEON_VECTOR(poly16, 4)  __NEON_VECTOR(poly16, 8)
__NEON_VECTOR(float32, 2) __NEON_VECTOR(float32, 4)

/* These two are scalars in GCC, and so are passed in core registers. */
typedef int64_t int64x1_t;
typedef uint64_t uint64x1_t;
__NEON_TUPLES(int64x1)
__NEON_TUPLES(uint64x1)

#undef __NEON_VECTOR
#undef __NEON_TUPLES

#pragma dagcc intrinsics
#endif
