/* Lays pixels with an alpha channel over others. */
#include <arm_neon.h>

#include "../loops/rounds.h"

KERNEL void blend(uint8_t *to, const uint8_t *from, int n) {
  for (; n >= 8; n -= 8, to += 32, from += 32) {
    const uint8x8x4_t over = vld4_u8(from);
    uint8x8x4_t under = vld4_u8(to);
    const uint8x8_t rest = vmvn_u8(over.val[3]);
    for (int i = 0; i < 3; i++) {
      const uint16x8_t sum = vmlal_u8(vmull_u8(over.val[i], over.val[3]), under.val[i], rest);
      under.val[i] = vraddhn_u16(sum, vrshrq_n_u16(sum, 8));
    }
    under.val[3] = vmax_u8(under.val[3], over.val[3]);
    vst4_u8(to, under);
  }
}

ROUNDS(uint8_t, blend(to, from, n / 4))
