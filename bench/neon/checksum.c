/* The two sums of an Adler checksum. */
#include <arm_neon.h>

#include "../loops/rounds.h"

KERNEL unsigned checksum(const uint8_t *bytes, int n) {
  static const uint8_t weights[] = {16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1};
  const uint8x16_t weight = vld1q_u8(weights);
  uint32x4_t sums = vdupq_n_u32(0), earlier = sums, weighted = sums;
  for (int i = 0; i + 16 <= n; i += 16) {
    const uint8x16_t block = vld1q_u8(bytes + i);
    earlier = vaddq_u32(earlier, sums);
    sums = vpadalq_u16(sums, vpaddlq_u8(block));
    const uint16x8_t low = vmull_u8(vget_low_u8(block), vget_low_u8(weight));
    weighted = vpadalq_u16(weighted, vmlal_u8(low, vget_high_u8(block), vget_high_u8(weight)));
  }
  weighted = vaddq_u32(weighted, vshlq_n_u32(earlier, 4));
  const uint32x2_t both = vpadd_u32(vadd_u32(vget_low_u32(sums), vget_high_u32(sums)),
                                    vadd_u32(vget_low_u32(weighted), vget_high_u32(weighted)));
  return vget_lane_u32(both, 0) ^ vget_lane_u32(both, 1) << 16;
}

ROUNDS(uint8_t, total += checksum(from + round % 2, n))
