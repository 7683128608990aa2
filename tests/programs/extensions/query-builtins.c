/* The builtins that ask the optimizer or the frame. */
#include <stdlib.h>

#include "../language/check.h"

#define INLINE static inline __attribute__((always_inline))
#ifdef __OPTIMIZE__
enum { kOptimizes = 1 };
#else
enum { kOptimizes = 0 };
#endif

struct Record {
  char name[6];
  short rest[3];
};

INLINE int isConstant(int x) { return __builtin_constant_p(x); }
INLINE size_t roomAt(const void *pointer) { return __builtin_object_size(pointer, 0); }
INLINE int format(char *to, const char *text, ...) {
  return 100 * __builtin_va_arg_pack_len() + sprintf(to, text, __builtin_va_arg_pack());
}

__attribute__((noinline)) static void *caller(void) {
  __asm__ volatile("");
  return __builtin_return_address(0);
}

__attribute__((noinline)) static int isBelow(const char *outer) {
  const char *own = __builtin_frame_address(0);
  return own < outer && outer - own < 4096;
}

int main(void) {
  CHECK(isConstant(3 + 4) == kOptimizes && !isConstant(HIDE(7)));

  struct Record record;
  CHECK(!kOptimizes || __builtin_object_size(record.name + 1, 0) == 11);
  CHECK(!kOptimizes || __builtin_object_size(&record.name[1], 1) == 5);
  CHECK(roomAt(&record.rest[1]) == (kOptimizes ? 4 : (size_t)-1));
  CHECK(roomAt(HIDE(&record)) == (size_t)-1 && __builtin_object_size(HIDE(&record), 2) == 0);
  size_t size = HIDE(24);
  char *block = malloc(size);
  CHECK(!kOptimizes || __builtin_dynamic_object_size(block + 4, 0) == 20);
  free(block);

  char text[16];
  CHECK(format(text, "%d %.1f", 12, 0.5) == 206 && strcmp(text, "12 0.5") == 0);

  char *first = caller(), *second = caller();
  CHECK(first != second && labs(second - first) < 256);
  CHECK(isBelow(__builtin_frame_address(0)));

  __builtin_prefetch(HIDE((void *)0));
  __builtin_prefetch(text, 1, 0);
  _Alignas(16) char aligned[16];
  CHECK(__builtin_assume_aligned(aligned, 16) == aligned);
  return failures;
}
