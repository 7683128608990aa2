/* Red, green and blue, weighed into one byte. */
#include <arm_neon.h>

#include "../loops/rounds.h"

KERNEL void grey(uint8_t *to, const uint8_t *rgb, int n) {
  const uint8x8_t red = vdup_n_u8(77), green = vdup_n_u8(150), blue = vdup_n_u8(29);
  for (int i = 0; i + 8 <= n; i += 8) {
    const uint8x8x3_t pixels = vld3_u8(rgb + 3 * i);
    uint16x8_t sum = vmull_u8(pixels.val[0], red);
    sum = vmlal_u8(sum, pixels.val[1], green);
    vst1_u8(to + i, vshrn_n_u16(vmlal_u8(sum, pixels.val[2], blue), 8));
  }
}

ROUNDS(uint8_t, grey(to, from, n / 3))
