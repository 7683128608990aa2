/* A filter of eight taps on 16-bit samples, in Q15. */
#include <arm_neon.h>

#include "../loops/rounds.h"

KERNEL void fir(int16_t *to, const int16_t *from, const int16_t *taps, int n) {
  const int16x4_t first = vld1_s16(taps), last = vld1_s16(taps + 4);
  int16x8_t now = vld1q_s16(from);
  for (int i = 0; i + 16 <= n; i += 8) {
    const int16x8_t next = vld1q_s16(from + i + 8);
    int32x4_t low = vmull_lane_s16(vget_low_s16(now), first, 0);
    int32x4_t high = vmull_lane_s16(vget_high_s16(now), first, 0);
#define TAP(distance, four) \
  low = vmlal_lane_s16(low, vget_low_s16(vextq_s16(now, next, distance)), four, distance % 4); \
  high = vmlal_lane_s16(high, vget_high_s16(vextq_s16(now, next, distance)), four, distance % 4);
    TAP(1, first) TAP(2, first) TAP(3, first) TAP(4, last) TAP(5, last) TAP(6, last) TAP(7, last)
    vst1q_s16(to + i, vcombine_s16(vqrshrn_n_s32(low, 15), vqrshrn_n_s32(high, 15)));
    now = next;
  }
}

ROUNDS(int16_t, fir(to, from, from + round % 64, n))
