/* What each atomic operation computes, at every size. */
#include <stdatomic.h>
#include <stdint.h>

#include "../language/check.h"

/* The neighbours show whether a narrow update keeps to its own bytes. */
#define BUILTINS(T) \
  do { \
    static T cells[3]; \
    T *cell = &cells[HIDE(1)], expected = 7; \
    cells[0] = cells[2] = 0x55; \
    __atomic_store_n(cell, (T)-1, __ATOMIC_RELEASE); \
    CHECK(__atomic_fetch_add(cell, 3, __ATOMIC_RELAXED) == (T)-1); \
    CHECK(__atomic_sub_fetch(cell, 4, __ATOMIC_ACQ_REL) == (T)-2); \
    CHECK(__atomic_and_fetch(cell, 0x3c, __ATOMIC_SEQ_CST) == 0x3c); \
    CHECK(__sync_fetch_and_or(cell, 3) == 0x3c && __sync_xor_and_fetch(cell, 0xf) == 0x30); \
    CHECK(__atomic_nand_fetch(cell, 0x10, HIDE(__ATOMIC_ACQUIRE)) == (T)~0x10); \
    CHECK(!__atomic_compare_exchange_n(cell, &expected, 1, 0, 5, 5) && expected == (T)~0x10); \
    CHECK(__atomic_compare_exchange_n(cell, &expected, 1, 0, 5, 5)); \
    CHECK(__sync_val_compare_and_swap(cell, 1, 2) == 1 && !__sync_bool_compare_and_swap(cell, 1, 3)); \
    CHECK(__atomic_exchange_n(cell, 9, __ATOMIC_ACQUIRE) == 2); \
    CHECK(__atomic_load_n(cell, __ATOMIC_ACQUIRE) == 9 && cells[0] == 0x55 && cells[2] == 0x55); \
  } while (0)

struct Pair {
  short first, second;
};
struct Large {
  int words[5];
};

int main(void) {
  BUILTINS(int8_t);
  BUILTINS(uint8_t);
  BUILTINS(int16_t);
  BUILTINS(int32_t);
  BUILTINS(uint32_t);
  BUILTINS(uint64_t);

  atomic_int count = 5;
  CHECK(count++ == 5 && (count *= 3) == 18 && (count >>= 1) == 9 && --count == 8);
  _Atomic double real = 1.5;
  CHECK((real += 1) == 2.5 && atomic_exchange(&real, 4) == 2.5 && real == 4);
  atomic_bool flag = 0;
  CHECK((flag += 2) == 1 && flag);

  long numbers[4];
  _Atomic(long *) cursor = numbers;
  CHECK(atomic_fetch_add(&cursor, 2) == numbers && ++cursor == numbers + 3);

  _Atomic struct Pair pair = (struct Pair){1, 2};
  struct Pair seen = atomic_load(&pair);
  CHECK(atomic_compare_exchange_strong(&pair, &seen, ((struct Pair){3, 4})));
  CHECK(!atomic_compare_exchange_strong(&pair, &seen, seen) && seen.second == 4);
  CHECK(atomic_is_lock_free(&pair) && _Alignof(_Atomic struct Pair) == 4);

  atomic_flag lock = ATOMIC_FLAG_INIT;
  CHECK(!atomic_flag_test_and_set(&lock) && atomic_flag_test_and_set(&lock));
  atomic_flag_clear(&lock);
  atomic_thread_fence(memory_order_seq_cst);
  CHECK(!atomic_flag_test_and_set_explicit(&lock, memory_order_acquire));

  static _Atomic struct Large large;
  struct Large value = {{1, 2, 3, 4, 5}}, old = atomic_exchange(&large, value);
  CHECK(old.words[4] == 0 && !atomic_compare_exchange_strong(&large, &old, old));
  value = large;
  CHECK(old.words[4] == 5 && value.words[3] == 4);
  return failures;
}
