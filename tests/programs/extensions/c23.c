/* What C23 adds to the language and its headers. */
#include <stdarg.h>
#include <stdbit.h>
#include <stdckdint.h>
#include <stddef.h>

#include "../language/check.h"

constexpr int kSize = 1'000 / 0x1'0;
constexpr double kHalf = 0.5;
static int table[kSize];
enum Small : unsigned char { kLow = 1, kHigh = 255 };
enum Wide : long long;

static const unsigned char self[] = {
#embed "c23.c" limit(2 + 2) prefix('[', ) suffix(, 0)
};
static const int none =
#embed "c23.c" limit(0) if_empty(-1)
    ;

#if __has_embed("c23.c") != __STDC_EMBED_FOUND__ || __has_embed("absent") || \
    __has_embed("c23.c" limit(0)) != __STDC_EMBED_EMPTY__ || __has_embed("c23.c" acme::fast(1))
#error "__has_embed"
#endif
#if !true || 1'0 != 10 || u8'a' != 97
#error "C23's constants in #if"
#endif

static int first(...) {
  va_list list;
  va_start(list);
  int value = va_arg(list, int);
  va_end(list);
  return value;
}

int main(void) {
  auto ratio = kHalf * 3;
  auto cursor = table;
  CHECK(HAS_TYPE(ratio, double) && HAS_TYPE(cursor, int *) && sizeof table == 62 * sizeof(int));
  CHECK(sizeof(enum Small) == 1 && sizeof(enum Wide) == 8 && HAS_TYPE(kHigh, unsigned char));
  nullptr_t nothing = nullptr;
  cursor = nothing;
  CHECK(!cursor && cursor == nullptr && HAS_TYPE(nullptr, nullptr_t) && !HAS_TYPE(nothing, void *));
  CHECK(HAS_TYPE(u8'a', unsigned char) && 0b1'01 == 5 && 1'0.2'5 == 10.25 && first(7) == 7);
  CHECK(strcmp((const char *)self, "[/* W") == 0 && none == -1);

  signed char small;
  CHECK(ckd_add(&small, HIDE(100), 28) && small == -128 && !ckd_sub(&small, 0u, HIDE(5u)));
  CHECK(ckd_mul(&small, HIDE(16), 8));

  unsigned char byte = HIDE(0x2c);
  CHECK(stdc_leading_zeros(byte) == 2 && stdc_trailing_zeros(byte) == 2);
  CHECK(stdc_leading_ones_uc(0xe0) == 3 && stdc_trailing_ones(7ull) == 3);
  CHECK(stdc_first_leading_one(byte) == 3 && stdc_first_trailing_one(0u) == 0);
  CHECK(stdc_first_leading_zero(~0ul) == 0 && stdc_first_trailing_zero(byte) == 1);
  CHECK(stdc_count_ones(byte) == 3 && stdc_count_zeros(byte) == 5 && stdc_bit_width(byte) == 6);
  CHECK(stdc_bit_floor(byte) == 32 && stdc_bit_ceil(byte) == 64 && stdc_bit_ceil(0u) == 1);
  CHECK(stdc_has_single_bit(1ull << 40) && !stdc_has_single_bit(byte));
  return failures;
}
