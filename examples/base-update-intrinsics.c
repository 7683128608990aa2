/* Base-update folding, on code that is written with <arm_neon.h>: one vector goes into each row of
   a matrix, and each store moves the pointer on for the next.

       dagcc -O2 -S examples/base-update-intrinsics.c -o -
       dagcc -O2 -S -fno-base-update examples/base-update-intrinsics.c -o - */
#include <stdio.h>

#ifdef __ARM_NEON
#include <arm_neon.h>

__attribute__((noinline)) void fill_rows(float *matrix, const float *from) {
  const float32x4_t row = vld1q_f32(from);
  vst1q_f32(matrix, row);
  vst1q_f32(matrix + 4, row);
  vst1q_f32(matrix + 8, row);
  vst1q_f32(matrix + 12, row);
}
#else
void fill_rows(float *matrix, const float *from) {
  for (int i = 0; i < 16; i++) matrix[i] = from[i % 4];
}
#endif

int main(void) {
  float matrix[16], row[4] = {1, 2, 3, 4};
  fill_rows(matrix, row);
  for (int i = 0; i < 4; i++) printf("%g%c", matrix[5 * i], i < 3 ? ' ' : '\n');
  return 0;
}
