/* Transposes a matrix of words, in tiles of 4 by 4. */
#include <arm_neon.h>

#include "../loops/rounds.h"

KERNEL void transpose(uint32_t *to, const uint32_t *from, int n) {
  for (int row = 0; row < n; row += 4) {
    for (int column = 0; column < n; column += 4) {
      const uint32_t *in = from + row * n + column;
      uint32_t *out = to + column * n + row;
      const uint32x4x2_t a = vtrnq_u32(vld1q_u32(in), vld1q_u32(in + n));
      const uint32x4x2_t b = vtrnq_u32(vld1q_u32(in + 2 * n), vld1q_u32(in + 3 * n));
      vst1q_u32(out, vcombine_u32(vget_low_u32(a.val[0]), vget_low_u32(b.val[0])));
      vst1q_u32(out + n, vcombine_u32(vget_low_u32(a.val[1]), vget_low_u32(b.val[1])));
      vst1q_u32(out + 2 * n, vcombine_u32(vget_high_u32(a.val[0]), vget_high_u32(b.val[0])));
      vst1q_u32(out + 3 * n, vcombine_u32(vget_high_u32(a.val[1]), vget_high_u32(b.val[1])));
    }
  }
}

ROUNDS(uint32_t, transpose(to, from, 28 + n % 2 * 4))
