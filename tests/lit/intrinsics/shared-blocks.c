// In a loop, consecutive unaligned vectors take one load each, at every offset, and none traps.
// RUN: %dagcc run --target=sunway -O2 --verify --stats=%t.json %s -Rpass=realign-loads 2>&1 | %check %s
// RUN: grep '"unaligned_traps": 0' %t.json
// RUN: %dagcc run --target=sunway -O2 --stats=%t.json %root/examples/stencil.c
// RUN: grep '"unaligned_traps": 0' %t.json
// RUN: %dagcc --target=sunway -O2 -fno-unroll -S %s -o - | %check %s --check-prefix=ASM
#include <simd.h>
#include <sys/mman.h>

// ASM-LABEL: total:
// ASM:       {{^}}[[LOOP:\$L[0-9]+.total]]:
// ASM-COUNT-2: vldd
// ASM-NOT:   vld
// ASM:       bne {{.*}}[[LOOP]]
__attribute__((noinline)) int total(const int *from, int n) {
  intv8 sum = {0}, first, second;
  for (int i = 0; i < n; i += 16) {
    // CHECK-DAG: shared-blocks.c:[[@LINE+2]]:{{.*}} shares a block
    // CHECK-DAG: shared-blocks.c:[[@LINE+2]]:{{.*}} shares a block
    simd_loadu(second, from + i + 8);
    simd_loadu(first, from + i);
    sum += first + second + second;
  }
  return simd_reduc_plusw(sum);
}

// Each store changes the block that the next load needs.
// CHECK-NOT: shares a block
__attribute__((noinline)) void spread(float *row, int n) {
  floatv4 four;
  for (int i = 0; i < n; i += 4) simd_storeu(simd_loadu(four, row + i) + 1, row + i + 2);
}

int main(void) {
  // The data end where the mapping does, so a block too many would fault.
  int *end = (int *)mmap(0, 16384, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + 2048;
  munmap(end, 8192);
  for (int i = 1; i <= 100; i++) end[-i] = i * i;
  for (int offset = 0; offset < 9; offset++) {
    int *from = end - 64 - offset, expected = 0;
    for (int i = 0; i < 64; i++) expected += from[i] * (1 + i / 8 % 2);
    if (total(from, 64) != expected) return 1;
  }
  float row[16] = {0};
  volatile int n = 12;
  spread(row + 1, n);
  // CHECK: 1 1 2 2 1 1 2 2 1 1
  for (int i = 5; i < 15; i++) printf("%g ", row[i]);
}
