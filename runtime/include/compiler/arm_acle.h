/* The Arm C Language Extensions that ARMv7-A has, apart from NEON and the coprocessors. */
#pragma once

#ifndef __arm__
#error "<arm_acle.h> is for ARM"
#endif

#include <stdint.h>

typedef int32_t int8x4_t, int16x2_t;
typedef uint32_t uint8x4_t, uint16x2_t;

/* They are volatile because they set or read the GE and Q flags. */
#define __ACLE(Type, name, parameters, text, ...) \
  static __inline __attribute__((__always_inline__)) Type __##name parameters { \
    Type __result; \
    __asm__ volatile(#name " %0, " text : "=r"(__result) : __VA_ARGS__); \
    return __result; \
  }
#define __ACLE_1(T, name) __ACLE(T, name, (T __a), "%1", "r"(__a))
#define __ACLE_2(T, name) __ACLE(T, name, (T __a, T __b), "%1, %2", "r"(__a), "r"(__b))
#define __ACLE_3(T, name) \
  __ACLE(T, name, (T __a, T __b, T __c), "%1, %2, %3", "r"(__a), "r"(__b), "r"(__c))
#define __ACLE_LONG(name) \
  static __inline int64_t __##name(int32_t __a, int32_t __b, int64_t __sum) { \
    __asm__(#name " %Q0, %R0, %1, %2" : "+r"(__sum) : "r"(__a), "r"(__b)); \
    return __sum; \
  }

__ACLE_1(int32_t, sxtb16) __ACLE_1(uint32_t, uxtb16) __ACLE_1(uint32_t, rbit)
__ACLE_1(uint32_t, rev16)
__ACLE_2(int32_t, qadd8) __ACLE_2(int32_t, qsub8) __ACLE_2(int32_t, sadd8) __ACLE_2(int32_t, shadd8)
__ACLE_2(int32_t, shsub8) __ACLE_2(int32_t, ssub8) __ACLE_2(uint32_t, uadd8)
__ACLE_2(uint32_t, uhadd8) __ACLE_2(uint32_t, uhsub8) __ACLE_2(uint32_t, uqadd8)
__ACLE_2(uint32_t, uqsub8) __ACLE_2(uint32_t, usub8) __ACLE_2(uint32_t, usad8)
__ACLE_2(int32_t, qadd16) __ACLE_2(int32_t, qasx) __ACLE_2(int32_t, qsax) __ACLE_2(int32_t, qsub16)
__ACLE_2(int32_t, sadd16) __ACLE_2(int32_t, sasx) __ACLE_2(int32_t, shadd16)
__ACLE_2(int32_t, shasx) __ACLE_2(int32_t, shsax) __ACLE_2(int32_t, shsub16) __ACLE_2(int32_t, ssax)
__ACLE_2(int32_t, ssub16) __ACLE_2(uint32_t, uadd16) __ACLE_2(uint32_t, uasx)
__ACLE_2(uint32_t, uhadd16) __ACLE_2(uint32_t, uhasx) __ACLE_2(uint32_t, uhsax)
__ACLE_2(uint32_t, uhsub16) __ACLE_2(uint32_t, uqadd16) __ACLE_2(uint32_t, uqasx)
__ACLE_2(uint32_t, uqsax) __ACLE_2(uint32_t, uqsub16) __ACLE_2(uint32_t, usax)
__ACLE_2(uint32_t, usub16) __ACLE_2(int32_t, sxtab16) __ACLE_2(uint32_t, uxtab16)
__ACLE_2(int32_t, smuad) __ACLE_2(int32_t, smuadx) __ACLE_2(int32_t, smusd)
__ACLE_2(int32_t, smusdx) __ACLE_2(int32_t, qadd) __ACLE_2(int32_t, qsub) __ACLE_2(int32_t, smulbb)
__ACLE_2(int32_t, smulbt) __ACLE_2(int32_t, smultb) __ACLE_2(int32_t, smultt)
__ACLE_2(int32_t, smulwb) __ACLE_2(int32_t, smulwt) __ACLE_2(uint32_t, sel)
__ACLE_3(uint32_t, usada8) __ACLE_3(int32_t, smlad) __ACLE_3(int32_t, smladx)
__ACLE_3(int32_t, smlsd) __ACLE_3(int32_t, smlsdx) __ACLE_3(int32_t, smlabb)
__ACLE_3(int32_t, smlabt) __ACLE_3(int32_t, smlatb) __ACLE_3(int32_t, smlatt)
__ACLE_3(int32_t, smlawb) __ACLE_3(int32_t, smlawt)
__ACLE_LONG(smlald) __ACLE_LONG(smlaldx) __ACLE_LONG(smlsld) __ACLE_LONG(smlsldx)

/* The width must be a constant, so these are macros. */
#define __ACLE_SATURATE(Type, name, value, bits) \
  __extension__({ \
    Type __saturated; \
    __asm__ volatile(#name " %0, %1, %2" : "=r"(__saturated) : "n"(bits), "r"((int32_t)(value))); \
    __saturated; \
  })
#define __ssat(value, bits) __ACLE_SATURATE(int32_t, ssat, value, bits)
#define __usat(value, bits) __ACLE_SATURATE(uint32_t, usat, value, bits)
#define __ssat16(value, bits) __ACLE_SATURATE(int16x2_t, ssat16, value, bits)
#define __usat16(value, bits) __ACLE_SATURATE(int16x2_t, usat16, value, bits)

static __inline int32_t __qdbl(int32_t __a) { return __qadd(__a, __a); }
static __inline unsigned __clz(uint32_t __a) { return __a ? __builtin_clz(__a) : 32; }
static __inline uint32_t __rev(uint32_t __a) { return __builtin_bswap32(__a); }
static __inline uint32_t __ror(uint32_t __a, uint32_t __n) {
  return __a >> (__n & 31) | __a << (-__n & 31);
}

#define __ACLE_Q_FLAG 0x08000000u
static __inline int __saturation_occurred(void) {
  uint32_t __flags;
  __asm__ volatile("mrs %0, APSR" : "=r"(__flags));
  return (__flags & __ACLE_Q_FLAG) != 0;
}
static __inline void __set_saturation_occurred(int __occurred) {
  __asm__ volatile("msr APSR_nzcvq, %0" : : "r"(__occurred ? __ACLE_Q_FLAG : 0) : "cc");
}
#define __ignore_saturation() ((void)0)
