// At -O3 a stencil keeps the elements that its next iteration loads again.
// RUN: %dagcc -O3 --verify -S -Rpass=carry-stores %s -o /dev/null 2>&1 | %check %s
// RUN: %dagcc run -O3 --check-passes %s
// RUN: %dagcc run -O3 --verify %s && %dagcc run --target=sunway -O3 --verify %s

__attribute__((noipa)) void smooth(double *restrict to, const double *from, int n) {
  // CHECK-COUNT-2: carry-loads.c:[[@LINE+1]]:{{.*}} forwarded the previous iteration's load
  for (int i = 1; i < n; i++) to[i] = from[i - 1] + from[i] + from[i + 1];
}

// A store may change them in between.
// CHECK-NOT: remark:
__attribute__((noipa)) void overlapping(double *to, const double *from, int n) {
  for (int i = 1; i < n; i++) to[i] = from[i - 1] + from[i] + from[i + 1];
}

int main(void) {
  double a[] = {1, 2, 3, 4, 5, 6}, b[6];
  smooth(b, a, 5);
  overlapping(a, a, 5);
  return b[1] != 6 || b[4] != 15 || a[2] != 13 || a[4] != 33;
}
