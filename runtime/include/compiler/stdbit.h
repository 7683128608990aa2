/* Bit and byte utilities (C23 7.18). They are all inline, since older C libraries lack them. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define __STDC_VERSION_STDBIT_H__ 202311L
#define __STDC_ENDIAN_LITTLE__ __ORDER_LITTLE_ENDIAN__
#define __STDC_ENDIAN_BIG__ __ORDER_BIG_ENDIAN__
#define __STDC_ENDIAN_NATIVE__ __BYTE_ORDER__

#define __BIT_FUNCTION(Result, name, Type, value) \
  static __inline Result stdc_##name(Type __x) { return value; }

/* `ll` is the suffix of the builtins that take a `Wide`. */
#define __BIT_FUNCTIONS(s, T, Wide, ll) \
  __BIT_FUNCTION(unsigned, bit_width_##s, T, __x ? 8 * sizeof(Wide) - __builtin_clz##ll(__x) : 0) \
  __BIT_FUNCTION(unsigned, leading_zeros_##s, T, 8 * sizeof(T) - stdc_bit_width_##s(__x)) \
  __BIT_FUNCTION(unsigned, leading_ones_##s, T, stdc_leading_zeros_##s(~__x)) \
  __BIT_FUNCTION(unsigned, trailing_zeros_##s, T, __x ? __builtin_ctz##ll(__x) : 8 * sizeof(T)) \
  __BIT_FUNCTION(unsigned, trailing_ones_##s, T, stdc_trailing_zeros_##s(~__x)) \
  __BIT_FUNCTION(unsigned, first_leading_one_##s, T, __x ? stdc_leading_zeros_##s(__x) + 1 : 0) \
  __BIT_FUNCTION(unsigned, first_leading_zero_##s, T, stdc_first_leading_one_##s(~__x)) \
  __BIT_FUNCTION(unsigned, first_trailing_one_##s, T, __x ? __builtin_ctz##ll(__x) + 1 : 0) \
  __BIT_FUNCTION(unsigned, first_trailing_zero_##s, T, stdc_first_trailing_one_##s(~__x)) \
  __BIT_FUNCTION(unsigned, count_ones_##s, T, __builtin_popcount##ll(__x)) \
  __BIT_FUNCTION(unsigned, count_zeros_##s, T, stdc_count_ones_##s(~__x)) \
  __BIT_FUNCTION(_Bool, has_single_bit_##s, T, __x && !(__x & (__x - 1))) \
  __BIT_FUNCTION(T, bit_floor_##s, T, __x ? (Wide)1 << (stdc_bit_width_##s(__x) - 1) : 0) \
  __BIT_FUNCTION(T, bit_ceil_##s, T, __x > 1 ? stdc_bit_floor_##s(__x - 1) * 2 : 1)

__BIT_FUNCTIONS(uc, unsigned char, unsigned, )
__BIT_FUNCTIONS(us, unsigned short, unsigned, )
__BIT_FUNCTIONS(ui, unsigned, unsigned, )
__BIT_FUNCTIONS(ul, unsigned long, unsigned long, l)
__BIT_FUNCTIONS(ull, unsigned long long, unsigned long long, ll)

#define __BIT_GENERIC(name, x) \
  _Generic((x), unsigned char: name##_uc, unsigned short: name##_us, unsigned: name##_ui, \
           unsigned long: name##_ul, unsigned long long: name##_ull)(x)

#define stdc_leading_zeros(x) __BIT_GENERIC(stdc_leading_zeros, x)
#define stdc_leading_ones(x) __BIT_GENERIC(stdc_leading_ones, x)
#define stdc_trailing_zeros(x) __BIT_GENERIC(stdc_trailing_zeros, x)
#define stdc_trailing_ones(x) __BIT_GENERIC(stdc_trailing_ones, x)
#define stdc_first_leading_zero(x) __BIT_GENERIC(stdc_first_leading_zero, x)
#define stdc_first_leading_one(x) __BIT_GENERIC(stdc_first_leading_one, x)
#define stdc_first_trailing_zero(x) __BIT_GENERIC(stdc_first_trailing_zero, x)
#define stdc_first_trailing_one(x) __BIT_GENERIC(stdc_first_trailing_one, x)
#define stdc_count_zeros(x) __BIT_GENERIC(stdc_count_zeros, x)
#define stdc_count_ones(x) __BIT_GENERIC(stdc_count_ones, x)
#define stdc_has_single_bit(x) __BIT_GENERIC(stdc_has_single_bit, x)
#define stdc_bit_width(x) __BIT_GENERIC(stdc_bit_width, x)
#define stdc_bit_floor(x) __BIT_GENERIC(stdc_bit_floor, x)
#define stdc_bit_ceil(x) __BIT_GENERIC(stdc_bit_ceil, x)
