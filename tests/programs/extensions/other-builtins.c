/* Builtins that have no better home. */
#ifdef __arm__
#include <arm_acle.h>
#endif

#include "../language/check.h"

static void *buffer[5];

__attribute__((noinline)) static void jump(void) { __builtin_longjmp(buffer, 1); }

static __thread int local;

int main(void) {
  char *room = __builtin_alloca_with_align(HIDE(24), 64);
  CHECK((__UINTPTR_TYPE__)room % 8 == 0);
  CHECK(__builtin_add_overflow_p(HIDE(100), 28, (signed char)0) && !__builtin_sub_overflow_p(1, 2, 0));
  CHECK(__builtin_mul_overflow_p(HIDE(1 << 16), 1 << 16, 0u));
#ifdef __SIZEOF_INT128__
  CHECK(__builtin_bswap128(HIDE(0x102)) >> 112 == 0x201);
#endif
  _Complex double z = __builtin_conj(__builtin_complex(1.0, HIDE(2.0)));
  CHECK(__builtin_creal(z) == 1 && __builtin_cimag(z) == -2 && __builtin_powi(HIDE(2.0), -3) == 0.125);

  size_t size = HIDE(24);
  CHECK(__builtin___memset_chk(room, 'x', 24, size) == room && __builtin___memcpy_chk(room, "ab", 2, size));
  CHECK(__builtin___memmove_chk(room + 1, room, 2, size) && __builtin___mempcpy_chk(room + 3, "", 1, size) == room + 4);
  CHECK(strcmp(__builtin___strcat_chk(__builtin___strncat_chk(room, "cd", 1, size), "e", size), "aabce") == 0);
  CHECK(__builtin___stpcpy_chk(room, "fg", size) == room + 2 && *__builtin___strcpy_chk(room, "h", size) == 'h');
  CHECK(__builtin___stpncpy_chk(room, "i", 4, size) == room + 1 && room[3] == 0 && room[4] == 'e');
  CHECK(__builtin___strncpy_chk(room, "jk", 1, size) == room && strcmp(room, "j") == 0);

  CHECK(__builtin_frob_return_addr(__builtin_extract_return_addr(room)) == room);
  CHECK((size_t)((char *)&local - (char *)__builtin_thread_pointer()) < 4096);
  CHECK(__builtin_classify_type(1) == 1 && __builtin_classify_type(room) == 5 && __builtin_classify_type(1.0) == 8);
  CHECK(__builtin_LINE() == __LINE__);
  CHECK(strcmp(__builtin_FILE(), __FILE__) == 0 && strcmp(__builtin_FUNCTION(), "main") == 0);

  volatile int passes = 0;
  if (__builtin_setjmp(buffer) == 0) {
    passes++;
    jump();
  }
  CHECK(passes == 1);

#ifdef __arm__
  CHECK(__qadd(HIDE(INT32_MAX), 1) == INT32_MAX && __saturation_occurred() && __ssat(HIDE(300), 8) == 127);
  CHECK(__uqadd8(0x01ff, 0x0102) == 0x02ff && __smlad(0x20003, 0x40005, 1) == 24 && __smlald(2, 3, 1LL << 40) == (1LL << 40) + 6);
#endif
  return failures;
}
