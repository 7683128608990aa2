/* Seeded operands with edge values, and a checksum, for the programs that neon.py writes. */
#include <arm_neon.h>
#include <stdio.h>
#include <string.h>

#define ROUNDS 200
static uint64_t state, checksum;
static _Alignas(16) unsigned char memory[96];

static uint64_t next(void) {
  state ^= state << 13, state ^= state >> 7;
  return state ^= state << 17;
}

static uint64_t integer_lane(int bits) {
  const uint64_t top = 1ULL << (bits - 1);
  switch (next() % 6) {
    case 0: return top + next() % 3 - 1;
    case 1: return next() % 5 - 2;
    case 2: return next() % (2 * bits + 5) - bits - 2; /* A shift's count, or a table's index. */
    case 3: return (1ULL << next() % bits) - next() % 2;
    case 4: return next() % 36;
    default: return next();
  }
}

static uint32_t float_lane(void) {
  /* Zero, subnormals, the least and greatest normals, infinity, NaNs, one, 2^31 and 2^32. */
  static const uint32_t edges[] = {0,          1,          0x7fffff,   0x800000,
                                   0x7f7fffff, 0x7f800000, 0x7fc00001, 0x7fa00000,
                                   0x3f800000, 0x4f000000, 0x4f800000};
  const uint32_t sign = next() & 0x80000000;
  const int choice = next() % 3;
  return sign |
         (choice == 0 ? 0x3c000000 + next() % 0x14000000 : edges[next() % (choice == 1 ? 4 : 11)]);
}

static void fill(void* object, size_t size, int bits, int is_float) {
  for (size_t at = 0; at < size; at += bits / 8) {
    const uint64_t lane = is_float ? float_lane() : integer_lane(bits);
    memcpy((char*)object + at, &lane, bits / 8);
  }
}

static void mix(const void* object, size_t size) {
  for (size_t i = 0; i < size; i++)
    checksum = (checksum ^ ((const unsigned char*)object)[i]) * 0x100000001b3;
}
