// Short loops are unrolled in full even with branches, early exits or triangular inner loops.
// RUN: %dagcc -O3 --verify -emit-ir %s -o - | %check %s
// RUN: %dagcc run -O3 --check-passes %s
// RUN: %dagcc run -O3 --verify %s && %dagcc run --target=sunway -O3 --verify %s

// CHECK-LABEL: define i32 @first_zero(
// CHECK-COUNT-3: load i32
// CHECK-NOT: load
// CHECK: phi i32 [ 0,
__attribute__((noipa)) int first_zero(const int *p) {
  int i = 0;
  while (i < 3 && p[i] != 0) i++;
  return i;
}

// CHECK-LABEL: define i32 @triangle(
// CHECK-NOT: br
// CHECK: ret i32
__attribute__((noipa)) int triangle(const int *p) {
  int sum = 0;
  for (int i = 0; i < 4; i++) {
    for (int j = 0; j < i; j++) sum += p[i] * p[j];
  }
  return sum;
}

int main(void) {
  const int items[] = {1, 2, 3, 0};
  return first_zero(items) != 3 || first_zero(items + 2) != 1 || triangle(items) != 11;
}
