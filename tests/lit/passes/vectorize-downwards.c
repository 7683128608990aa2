// If every access goes downwards, the lanes can stay in memory order.
// RUN: %dagcc -O2 --verify -S %s -o - | %check %s

// CHECK-LABEL: add:
// CHECK-NOT: vrev
// CHECK: vadd.i32
// CHECK-NOT: vrev
void add(int *restrict to, const int *from, int n) {
  for (int i = n - 1; i >= 0; i--) to[i] += from[i];
}

// CHECK-LABEL: mirror:
// CHECK: vrev
void mirror(int *restrict to, const int *from, int n) {
  for (int i = n - 1; i >= 0; i--) to[i] += from[n - i];
}
