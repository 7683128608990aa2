/* Structs and unions with members of variable size. */
#include <stdarg.h>
#include <stddef.h>

#include "../language/check.h"

static int lastOf(int n, ...) {
  struct {
    char bytes[n];
  } copy;
  va_list list;
  va_start(list, n);
  copy = va_arg(list, __typeof__(copy));
  va_end(list);
  return copy.bytes[n - 1];
}

#define SHAPE(n) \
  { \
    char first; \
    short numbers[n]; \
    char after; \
    double real; \
    unsigned low : 3, high : 9; \
    char text[n][3]; \
    union { \
      int whole; \
      char parts[n]; \
    } either; \
  }
#define SAME_OFFSET(member) (offsetof(struct Variable, member) == offsetof(struct Fixed, member))

int main(void) {
  int n = HIDE(5);
  struct Variable SHAPE(n);
  struct Fixed SHAPE(5);
  n = 100;
  CHECK(sizeof(struct Variable) == sizeof(struct Fixed));
  CHECK(_Alignof(struct Variable) == _Alignof(struct Fixed));
  CHECK(SAME_OFFSET(numbers) && SAME_OFFSET(after) && SAME_OFFSET(real));
  CHECK(SAME_OFFSET(text[2][1]) && SAME_OFFSET(either));

  struct Variable pair[2];
  memset(pair, 0, sizeof pair);
  pair[0].numbers[4] = 7;
  pair[0].real = 1.5;
  pair[0].low = 5;
  pair[0].high = 300;
  pair->either.parts[4] = 'e';
  pair[1] = pair[0];
  struct Fixed fixed;
  memcpy(&fixed, &pair[1], sizeof fixed);
  CHECK(fixed.numbers[4] == 7 && fixed.real == 1.5 && fixed.low == 5 && fixed.high == 300);
  CHECK(pair[1].high == 300 && &pair[1] - pair == 1 && lastOf(5, pair[1].either) == 'e');
  return failures;
}
