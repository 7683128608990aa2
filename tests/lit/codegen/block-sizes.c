// A copy or a fill of any small size touches its own bytes and no others.
// RUN: %dagcc run -O2 --verify --target=riscv64 -mno-strict-align %s
// RUN: %dagcc run -O2 --verify --target=riscv64 %s
// RUN: %dagcc run -O2 --verify --target=armv7 %s
// RUN: %dagcc run -O2 --verify --target=sunway %s
#include <string.h>

static char from[64], to[64];
static char *volatile source = from + 8, *volatile target = to + 8;

__attribute__((noinline)) static int is_wrong(int size, int filler) {
  int wrong = 0;
  for (int i = 0; i < 64; i++) {
    wrong |= to[i] != (i < 8 || i >= 8 + size ? 0 : filler);
    to[i] = 0;
  }
  return wrong;
}

#define TRY(n)                 \
  memcpy(target, source, n);   \
  if (is_wrong(n, 1)) return n; \
  memset(target, 2, n);        \
  if (is_wrong(n, 2)) return n;
#define TRY4(n) TRY(n) TRY(n + 1) TRY(n + 2) TRY(n + 3)

int main(void) {
  memset(from, 1, sizeof from);
  TRY4(1) TRY4(5) TRY4(9) TRY4(13) TRY4(17) TRY4(21) TRY4(25) TRY4(29) TRY4(33)
  return 0;
}
