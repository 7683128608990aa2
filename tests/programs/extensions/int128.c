/* `__int128`, where the target has it. */
#include <stdarg.h>
#include <stdint.h>

#include "../language/check.h"

#ifdef __SIZEOF_INT128__
typedef unsigned __int128 U;
typedef __int128 S;
#define WIDE(high, low) ((U)(high) << 64 | (low))
#define LARGEST ((S)(~(U)0 >> 1))

static S table[] = {-1, (S)1 << 100};

__attribute__((noinline)) static S last(int first, S second, ...) {
  va_list list;
  va_start(list, second);
  S value = second;
  while (first-- > 0) value = va_arg(list, S);
  va_end(list);
  return value;
}

static void checkOverflow(void) {
  S s;
  U u;
  int small;
  CHECK(__builtin_add_overflow(HIDE(LARGEST), 1, &s) && s == -LARGEST - 1);
  CHECK(!__builtin_add_overflow(HIDE(LARGEST), 1, &u) && u == (U)1 << 127);
  CHECK(__builtin_add_overflow(HIDE(~(U)0), 1, &u) && u == 0);
  CHECK(!__builtin_add_overflow(HIDE(~(U)0), -LARGEST - 1, &s) && s == LARGEST);
  CHECK(__builtin_sub_overflow(HIDE((U)1), 2, &u) && !__builtin_sub_overflow((U)1, 2, &small));
  CHECK(!__builtin_sub_overflow(HIDE((S)-3), -3, &u) && u == 0 && small == -1);
  CHECK(!__builtin_mul_overflow(HIDE((S)1 << 126), -2, &s) && s == -LARGEST - 1);
  CHECK(__builtin_mul_overflow(HIDE((S)1 << 126), 2, &s) && __builtin_mul_overflow(s, 4, &u));
  CHECK(!__builtin_mul_overflow(HIDE(0), -LARGEST, &u) && u == 0);
}

int main(void) {
  U a = HIDE(WIDE(1, UINT64_MAX)), b = HIDE(WIDE(0, 3));
  CHECK(a + b == WIDE(2, 2) && b - a == WIDE(-2, 4) && a * b == WIDE(5, UINT64_MAX - 2));
  CHECK(a / b == WIDE(0, 0xaaaaaaaaaaaaaaaa) && a % b == 1 && -(S)a / 2 == -(S)UINT64_MAX);
  CHECK((U)HIDE(UINT64_MAX) * HIDE(UINT64_MAX) == WIDE(UINT64_MAX - 1, 1));
  U bit = 1;
  for (int i = 0; i < 128; i++, bit += bit) {
    CHECK((U)1 << HIDE(i) == bit && bit >> HIDE(i) == 1);
    CHECK((-LARGEST - 1) >> HIDE(127 - i) == (S)-bit);
  }
  CHECK(a > b && (S)-a < (S)b && -a > b && !(a <= b) && (a && !(a ^ a)));
  CHECK((double)a == 0x1p65 && (S)HIDE(-0x1p100) == -table[1] && (float)table[0] == -1);
  CHECK((U)(long double)a == a && (S)HIDE(-5) == -5 && (uint8_t)a == 255);
  CHECK(last(3, 0, (S)1, (S)2, table[1]) == table[1]);
  CHECK(_Alignof(S) == 16);
  checkOverflow();
  return failures;
}
#else
int main(void) {
  CHECK(sizeof(void *) == 4);
  return failures;
}
#endif
