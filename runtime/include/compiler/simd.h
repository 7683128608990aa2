/* The vector types and intrinsics of SW64 core3. What C's operators can say is written with them,
   so that the optimizer sees it. The rest is one instruction each. */
#pragma once

#ifndef __sw_64__
#error "<simd.h> is for Sunway"
#else

#include <stdio.h>

typedef int intv8 __attribute__((__vector_size__(32)));
typedef unsigned uintv8 __attribute__((__vector_size__(32)));
typedef long longv4 __attribute__((__vector_size__(32)));
typedef unsigned long ulongv4 __attribute__((__vector_size__(32)));
typedef float floatv4 __attribute__((__vector_size__(16)));
typedef double doublev4 __attribute__((__vector_size__(32)));
typedef longv4 int256;
typedef ulongv4 uint256;

#define __SIMD static __inline __attribute__((__always_inline__, __unused__))

/* Memory. A load takes (variable, pointer), and a store (vector, pointer). */

#define __SIMD_AT(vector, address, align) \
  (*({ \
    typedef __typeof__(+(vector)) __Vector __attribute__((__aligned__(align), __may_alias__)); \
    (__Vector *)(address); \
  }))
#define __SIMD_ALIGNED(vector, address) __SIMD_AT(vector, address, sizeof(vector))
#define __SIMD_UNALIGNED(vector, address) __SIMD_AT(vector, address, sizeof((vector)[0]))
#define __SIMD_BLOCK(vector, address) \
  __SIMD_ALIGNED(vector, (unsigned long)(address) & -sizeof(vector))

#define simd_load(variable, pointer) __extension__((variable) = __SIMD_ALIGNED(variable, pointer))
#define simd_loadu(variable, pointer) __extension__((variable) = __SIMD_UNALIGNED(variable, pointer))
#define simd_load_u(variable, pointer) __extension__((variable) = __SIMD_BLOCK(variable, pointer))
#define simd_store(vector, pointer) ((void)__extension__(__SIMD_ALIGNED(vector, pointer) = (vector)))
#define simd_storeu(vector, pointer) \
  ((void)__extension__(__SIMD_UNALIGNED(vector, pointer) = (vector)))
#define simd_store_u(vector, pointer) ((void)__extension__(__SIMD_BLOCK(vector, pointer) = (vector)))
/* Subtracting zero is exact, even for -0.0. */
#define simd_loade(variable, pointer) ((variable) = *(pointer) - (__typeof__(+(variable))){0})

#define __SIMD_STORE(text, vector, pointer) \
  __asm__ volatile(text " %0,0(%1)" : : "f"(vector), "r"(pointer) : "memory")
#define __SIMD_STORE_PART(part, vector, pointer, blocks) \
  __extension__({ \
    __auto_type __vector = (vector); \
    char *__at = (char *)(pointer) + blocks * sizeof __vector; \
    if (sizeof __vector == 16) __SIMD_STORE("vsts_" part, __vector, __at); \
    else if (sizeof __vector[0] == 4) __SIMD_STORE("vstw_" part, __vector, __at); \
    else __SIMD_STORE("vstd_" part, __vector, __at); \
  })
#define simd_storeul(vector, pointer) __SIMD_STORE_PART("ul", vector, pointer, 0)
#define simd_storeuh(vector, pointer) __SIMD_STORE_PART("uh", vector, pointer, 1)

#define simd_vload_nc(variable, pointer) \
  __extension__({ \
    __typeof__(+(variable)) __vector; \
    _Static_assert(sizeof __vector == 32, "simd_vload_nc needs a vector of 32 bytes"); \
    __asm__ volatile("vldd_nc %0,0(%1)" : "=f"(__vector) : "r"(pointer) : "memory"); \
    (variable) = __vector; \
  })
#define simd_vstore_nc(vector, pointer) \
  __extension__({ \
    _Static_assert(sizeof(vector) == 32, "simd_vstore_nc needs a vector of 32 bytes"); \
    __SIMD_STORE("vstd_nc", vector, pointer); \
  })

/* The shapes of the other functions. A word in a float register has the format of a float. */

#define __SIMD_BINARY(Type, name, expression) \
  __SIMD Type simd_##name(Type __a, Type __b) { return expression; }
#define __SIMD_WITH_CONSTANT(Type, name) \
  __SIMD Type simd_##name##i(Type __a, int __b) { return simd_##name(__a, __b - (Type){0}); }
#define __SIMD_INSTRUCTION(Type, name, parameters, text, ...) \
  __SIMD Type name parameters { \
    Type __result; \
    __asm__(text : "=&f"(__result) : __VA_ARGS__); \
    return __result; \
  }
#define __SIMD_OF_TWO(Type, name, mnemonic) \
  __SIMD_INSTRUCTION(Type, simd_##name, (Type __a, Type __b), #mnemonic " %1,%2,%0", "f"(__a), \
                     "f"(__b))
#define __SIMD_OF_THREE(Type, name, mnemonic, Last, last) \
  __SIMD_INSTRUCTION(Type, simd_##name, (Type __a, Type __b, Last __c), #mnemonic " %1,%2,%3,%0", \
                     "f"(__a), "f"(__b), "f"(last))

__SIMD float __simd_to_word(int __n) { return ((union { int __i; float __f; }){__n}).__f; }
__SIMD int __simd_from_word(float __w) { return ((union { float __f; int __i; }){__w}).__i; }
__SIMD double __simd_to_bits(unsigned long __n) {
  return ((union { unsigned long __l; double __d; }){__n}).__d;
}

/* Integers. */

#define __SIMD_WRAPPING(Type, Unsigned, name, op) \
  __SIMD_BINARY(Type, name, (Type)((Unsigned)__a op (Unsigned)__b)) __SIMD_WITH_CONSTANT(Type, name)
__SIMD_WRAPPING(intv8, uintv8, vaddw, +) __SIMD_WRAPPING(intv8, uintv8, vsubw, -)
__SIMD_WRAPPING(int256, uint256, vaddl, +) __SIMD_WRAPPING(int256, uint256, vsubl, -)

/* `repeat` puts a constant in each lane of a word. */
#define __SIMD_SATURATING(name, Lane, repeat) \
  __SIMD_OF_TWO(intv8, name, name) \
  __SIMD intv8 simd_##name##i(intv8 __a, int __b) { \
    return simd_##name(__a, (int)((Lane)__b * repeat) - (intv8){0}); \
  }
__SIMD_SATURATING(vucaddw, unsigned, 1u) __SIMD_SATURATING(vucsubw, unsigned, 1u)
__SIMD_SATURATING(vucaddh, unsigned short, 0x10001u)
__SIMD_SATURATING(vucsubh, unsigned short, 0x10001u)
__SIMD_SATURATING(vucaddb, unsigned char, 0x1010101u)
__SIMD_SATURATING(vucsubb, unsigned char, 0x1010101u)

#define __SIMD_SHIFT(Type, name, by_constant) \
  __SIMD_INSTRUCTION(Type, simd_##name, (Type __a, int __n), #name " %1,%2,%0", "f"(__a), \
                     "f"(__simd_to_word(__n))) \
  __SIMD Type simd_##name##i(Type __a, int __n) { return by_constant; }
__SIMD_SHIFT(uintv8, vsllw, __a << (__n & 31)) __SIMD_SHIFT(uintv8, vsrlw, __a >> (__n & 31))
__SIMD_SHIFT(intv8, vsraw, __a >> (__n & 31)) __SIMD_SHIFT(intv8, vrolw, simd_vrolw(__a, __n))
__SIMD_SHIFT(int256, sllow, simd_sllow(__a, __n)) __SIMD_SHIFT(int256, srlow, simd_srlow(__a, __n))

__SIMD_BINARY(intv8, vandw, __a & __b) __SIMD_BINARY(intv8, vbicw, __a & ~__b)
__SIMD_BINARY(intv8, vbisw, __a | __b) __SIMD_BINARY(intv8, vxorw, __a ^ __b)
__SIMD_OF_TWO(intv8, vornotw, vornotw) __SIMD_OF_TWO(intv8, veqvw, veqvw)

/* The table is part of the mnemonic. For a constant, the optimizer leaves only one case. */
#define __SIMD_TABLE(high, low) \
  case 0x##high##low: \
    __asm__("vlog" #high #low " %1,%2,%3,%0" : "=f"(__result) : "f"(__a), "f"(__b), "f"(__c)); \
    break;
#define __SIMD_EACH_DIGIT(each, high) \
  each(high, 0) each(high, 1) each(high, 2) each(high, 3) each(high, 4) each(high, 5) \
  each(high, 6) each(high, 7) each(high, 8) each(high, 9) each(high, a) each(high, b) \
  each(high, c) each(high, d) each(high, e) each(high, f)
#define __SIMD_TABLES(high) __SIMD_EACH_DIGIT(__SIMD_TABLE, high)
__SIMD intv8 simd_vlog(intv8 __a, intv8 __b, intv8 __c, int __table) {
  intv8 __result;
  switch (__table & 0xff) {
    __SIMD_TABLES(0) __SIMD_TABLES(1) __SIMD_TABLES(2) __SIMD_TABLES(3)
    __SIMD_TABLES(4) __SIMD_TABLES(5) __SIMD_TABLES(6) __SIMD_TABLES(7)
    __SIMD_TABLES(8) __SIMD_TABLES(9) __SIMD_TABLES(a) __SIMD_TABLES(b)
    __SIMD_TABLES(c) __SIMD_TABLES(d) __SIMD_TABLES(e) __SIMD_TABLES(f)
  }
  return __result;
}

__SIMD_INSTRUCTION(float, __simd_ctpopow, (int256 __a), "ctpopow %1,%0", "f"(__a))
__SIMD_INSTRUCTION(float, __simd_ctlzow, (int256 __a), "ctlzow %1,%0", "f"(__a))
__SIMD_INSTRUCTION(float, __simd_vcmpgew, (intv8 __a, intv8 __b), "vcmpgew %1,%2,%0", "f"(__a),
                   "f"(__b))
__SIMD int simd_ctpopow(int256 __a) { return __simd_from_word(__simd_ctpopow(__a)); }
__SIMD int simd_ctlzow(int256 __a) { return __simd_from_word(__simd_ctlzow(__a)); }
__SIMD int simd_vcmpgew(intv8 __a, intv8 __b) { return __simd_from_word(__simd_vcmpgew(__a, __b)); }
__SIMD int simd_vcmpgewi(intv8 __a, int __b) { return simd_vcmpgew(__a, __b - (intv8){0}); }

/* True is 1 here, and 2.0 for floats, where C's operators give all ones. */
#define __SIMD_COMPARE(name) __SIMD_OF_TWO(intv8, name, name) __SIMD_WITH_CONSTANT(intv8, name)
__SIMD_COMPARE(vcmpeqw) __SIMD_COMPARE(vcmplew) __SIMD_COMPARE(vcmpltw)
__SIMD_COMPARE(vcmpulew) __SIMD_COMPARE(vcmpultw)

#define __SIMD_SELECT(name) \
  __SIMD_OF_THREE(intv8, name, name, intv8, __c) \
  __SIMD intv8 simd_##name##i(intv8 __a, intv8 __b, int __c) { \
    return simd_##name(__a, __b, __c - (intv8){0}); \
  }
__SIMD_SELECT(vseleqw) __SIMD_SELECT(vsellbcw) __SIMD_SELECT(vselltw) __SIMD_SELECT(vsellew)

#define __SIMD_EXTREMES(Type, max, min, less) \
  __SIMD_BINARY(Type, max, (Type)simd_vseleqw(less((intv8)__a, (intv8)__b), (intv8)__a, (intv8)__b)) \
  __SIMD_BINARY(Type, min, (Type)simd_vseleqw(less((intv8)__a, (intv8)__b), (intv8)__b, (intv8)__a))
__SIMD_EXTREMES(intv8, vmaxw, vminw, simd_vcmpltw)
__SIMD_EXTREMES(uintv8, vumaxw, vuminw, simd_vcmpultw)

/* Floats. The fused forms fuse only where contraction is on. */

#define __SIMD_FUSED(Type, name, expression) \
  __SIMD Type simd_##name(Type __a, Type __b, Type __c) { return expression; }
#define __SIMD_FLOATS(Type, s) \
  __SIMD_BINARY(Type, vadd##s, __a + __b) __SIMD_BINARY(Type, vsub##s, __a - __b) \
  __SIMD_BINARY(Type, vmul##s, __a * __b) __SIMD_BINARY(Type, vdiv##s, __a / __b) \
  __SIMD_INSTRUCTION(Type, simd_vsqrt##s, (Type __a), "vsqrt" #s " %1,%0", "f"(__a)) \
  __SIMD_FUSED(Type, vma##s, __a * __b + __c) __SIMD_FUSED(Type, vms##s, __a * __b - __c) \
  __SIMD_FUSED(Type, vnma##s, __c - __a * __b) __SIMD_FUSED(Type, vnms##s, -__c - __a * __b) \
  __SIMD_OF_TWO(Type, vcpys##s, vcpys) __SIMD_OF_TWO(Type, vcpyse##s, vcpyse) \
  __SIMD_OF_TWO(Type, vcpysn##s, vcpysn) \
  __SIMD_OF_TWO(Type, vfcmpeq##s, vfcmpeq) __SIMD_OF_TWO(Type, vfcmple##s, vfcmple) \
  __SIMD_OF_TWO(Type, vfcmplt##s, vfcmplt) __SIMD_OF_TWO(Type, vfcmpun##s, vfcmpun) \
  __SIMD_OF_THREE(Type, vfseleq##s, vfseleq, Type, __c) \
  __SIMD_OF_THREE(Type, vfsellt##s, vfsellt, Type, __c) \
  __SIMD_OF_THREE(Type, vfselle##s, vfselle, Type, __c) \
  __SIMD_BINARY(Type, vmax##s, simd_vfseleq##s(simd_vfcmplt##s(__a, __b), __a, __b)) \
  __SIMD_BINARY(Type, vmin##s, simd_vfseleq##s(simd_vfcmplt##s(__a, __b), __b, __a)) \
  __SIMD_MOVE_LANES(Type, s, 1) __SIMD_MOVE_LANES(Type, s, 2) __SIMD_MOVE_LANES(Type, s, 3)
#define __SIMD_MOVE_LANES(Type, s, n) \
  __SIMD Type simd_vsll##s##n(Type __a) { \
    return __builtin_shufflevector((Type){0}, __a, 4 - n, 5 - n, 6 - n, 7 - n); \
  } \
  __SIMD Type simd_vsrl##s##n(Type __a) { \
    return __builtin_shufflevector(__a, (Type){0}, n, n + 1, n + 2, n + 3); \
  }
__SIMD_FLOATS(floatv4, s)
__SIMD_FLOATS(doublev4, d)

/* Lanes. */

#define __SIMD_LANE(Type, Lane, s, n) \
  __SIMD Type simd_vins##s##n(Lane __x, Type __a) { return __a[n] = __x, __a; } \
  __SIMD Lane simd_vext##s##n(Type __a) { return __a[n]; }
#define __SIMD_LANES(Type, Lane, s) \
  __SIMD_LANE(Type, Lane, s, 0) __SIMD_LANE(Type, Lane, s, 1) \
  __SIMD_LANE(Type, Lane, s, 2) __SIMD_LANE(Type, Lane, s, 3) \
  __SIMD Type simd_vins##s(Lane __x, Type __a, int __n) { return __a[__n] = __x, __a; } \
  __SIMD Lane simd_vext##s(Type __a, int __n) { return __a[__n]; }
__SIMD_LANES(intv8, int, w) __SIMD_LANES(floatv4, float, fs) __SIMD_LANES(doublev4, double, fd)
__SIMD_LANE(intv8, int, w, 4) __SIMD_LANE(intv8, int, w, 5)
__SIMD_LANE(intv8, int, w, 6) __SIMD_LANE(intv8, int, w, 7)
__SIMD intv8 simd_vcpyw(int __x) { return __x - (intv8){0}; }
__SIMD floatv4 simd_vcpyfs(float __x) { return (floatv4){__x, __x, __x, __x}; }
__SIMD doublev4 simd_vcpyfd(double __x) { return (doublev4){__x, __x, __x, __x}; }

__SIMD_OF_THREE(intv8, vconw, vconw, const void *, __simd_to_bits((unsigned long)__c))
__SIMD_OF_THREE(floatv4, vcons, vcons, const void *, __simd_to_bits((unsigned long)__c))
__SIMD_OF_THREE(doublev4, vcond, vcond, const void *, __simd_to_bits((unsigned long)__c))
__SIMD_OF_THREE(intv8, vshfw, vshfw, int, __simd_to_bits((unsigned)__c))

/* Each step combines the lanes in pairs. */
#define __SIMD_REDUCE_WORDS(Type, Lane, name, combine) \
  __SIMD Lane simd_reduc_##name(Type __a) { \
    __a = combine(__a, __builtin_shufflevector(__a, __a, 4, 5, 6, 7, 8, 9, 10, 11)); \
    __a = combine(__a, __builtin_shufflevector(__a, __a, 2, 3, 4, 5, 6, 7, 8, 9)); \
    return combine(__a, __builtin_shufflevector(__a, __a, 1, 2, 3, 4, 5, 6, 7, 8))[0]; \
  }
#define __SIMD_REDUCE_FLOATS(Type, Lane, name, combine) \
  __SIMD Lane simd_reduc_##name(Type __a) { \
    __a = combine(__a, __builtin_shufflevector(__a, __a, 1, 2, 3, 4)); \
    return combine(__a, __builtin_shufflevector(__a, __a, 2, 3, 4, 5))[0]; \
  }
#define __SIMD_REDUCTIONS(each, Type, Lane, s) \
  each(Type, Lane, plus##s, simd_vadd##s) each(Type, Lane, smax##s, simd_vmax##s) \
  each(Type, Lane, smin##s, simd_vmin##s)
__SIMD_REDUCTIONS(__SIMD_REDUCE_WORDS, intv8, int, w)
__SIMD_REDUCTIONS(__SIMD_REDUCE_FLOATS, floatv4, float, s)
__SIMD_REDUCTIONS(__SIMD_REDUCE_FLOATS, doublev4, double, d)
__SIMD_REDUCE_WORDS(uintv8, unsigned, umaxw, simd_vumaxw)
__SIMD_REDUCE_WORDS(uintv8, unsigned, uminw, simd_vuminw)

/* Building takes lane 0 first, and printing shows it last. */

#define __SIMD_PRINT(Type, format) \
  static __inline void simd_fprint_##Type(FILE *__file, Type __a) { \
    fputs("[ ", __file); \
    for (int __i = sizeof __a / sizeof __a[0]; __i-- > 0;) \
      fprintf(__file, format "%s", __a[__i], __i ? ", " : " ]\n"); \
  } \
  static __inline void simd_print_##Type(Type __a) { simd_fprint_##Type(stdout, __a); }
#define __SIMD_FOUR(Type, L, format) \
  __SIMD Type simd_set_##Type(L __a, L __b, L __c, L __d) { return (Type){__a, __b, __c, __d}; } \
  __SIMD_PRINT(Type, format)
#define __SIMD_EIGHT(Type, L, format) \
  __SIMD Type simd_set_##Type(L __a, L __b, L __c, L __d, L __e, L __f, L __g, L __h) { \
    return (Type){__a, __b, __c, __d, __e, __f, __g, __h}; \
  } \
  __SIMD_PRINT(Type, format)
__SIMD_EIGHT(intv8, int, "%d") __SIMD_EIGHT(uintv8, unsigned, "%u")
__SIMD_FOUR(longv4, long, "%ld") __SIMD_FOUR(ulongv4, unsigned long, "%lu")
__SIMD_FOUR(int256, long, "0x%lx") __SIMD_FOUR(uint256, unsigned long, "0x%lx")
__SIMD_FOUR(floatv4, float, "%.8e") __SIMD_FOUR(doublev4, double, "%.16e")

/* Any other name that starts with `simd_` is now an error, even in the dialects that would declare
   it implicitly. */
#pragma dagcc intrinsics
#endif
