// The remark tells a target that has no vectors from one whose vectors are switched off.
// RUN: %dagcc -O2 -S %s -o /dev/null -Rpass-missed=vectorize -mno-simd 2>&1 | %check %s --check-prefix=OFF
// RUN: %dagcc -O2 -S %s -o /dev/null -Rpass-missed=vectorize --target=riscv64 2>&1 | %check %s --check-prefix=NONE
void twice(int *a, int n) {
  for (int i = 0; i < n; i++) a[i] *= 2;
}
// OFF: did not vectorize this loop: vectors are switched off
// NONE: did not vectorize this loop: the target has no vector registers
