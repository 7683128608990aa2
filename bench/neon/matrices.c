/* Products of 4 by 4 matrices of floats. */
#include <arm_neon.h>

#include "../loops/rounds.h"

KERNEL void multiply(float *to, const float *left, const float *right, int count) {
  for (; count > 0; count--, to += 16, left += 16, right += 16) {
    const float32x4_t a = vld1q_f32(right), b = vld1q_f32(right + 4);
    const float32x4_t c = vld1q_f32(right + 8), d = vld1q_f32(right + 12);
    for (int i = 0; i < 16; i += 4) {
      const float32x4_t row = vld1q_f32(left + i);
      float32x4_t sum = vmulq_lane_f32(a, vget_low_f32(row), 0);
      sum = vmlaq_lane_f32(sum, b, vget_low_f32(row), 1);
      sum = vmlaq_lane_f32(sum, c, vget_high_f32(row), 0);
      vst1q_f32(to + i, vmlaq_lane_f32(sum, d, vget_high_f32(row), 1));
    }
  }
}

float arrays[3][1024];

int main(void) {
  unsigned total = 1;
  for (int i = 0; i < 2048; i++) arrays[i % 2][i / 2] = (total = total * 1664525 + 12345) >> 24;
  for (int round = 0; round < 2000; round++) {
    multiply(arrays[2], arrays[0], arrays[1] + round % 16, 56 + round % 8);
    total = total * 31 + (unsigned)arrays[2][round % 896];
  }
  printf("%u\n", total);
  return 0;
}
