/* A stencil with Sunway's <simd.h>. `simd_loadu` never traps, since a misaligned vector is made of
   two aligned blocks. In this loop each block is loaded only once for each of the three streams:

       dagcc run --target=sunway -O2 --stats examples/stencil.c
       dagcc run --target=sunway -O2 --stats -fno-realign-loads examples/stencil.c */
#include <stdio.h>
#ifdef __sw_64__
#include <simd.h>
#endif

__attribute__((noinline)) void smooth(double *restrict to, const double *restrict from, int n) {
  int i = 1;
#ifdef __sw_64__
  for (; i + 4 < n; i += 4) {
    doublev4 left, middle, right;
    simd_loadu(left, from + i - 1);
    simd_loadu(middle, from + i);
    simd_loadu(right, from + i + 1);
    simd_storeu((left + middle + middle + right) * 0.25, to + i);
  }
#endif
  for (; i + 1 < n; i++) to[i] = (from[i - 1] + from[i] + from[i] + from[i + 1]) * 0.25;
}

int main(void) {
  static double rough[1003], smoothed[1003];
  volatile int start = 1, length = 1000;
  double sum = 0;
  for (int i = 0; i < 1003; i++) rough[i] = i * i % 17;
  smooth(smoothed + start, rough + start, length);
  for (int i = 0; i < 1003; i++) sum += smoothed[i] * (i % 5);
  printf("%g\n", sum);
  return 0;
}
