// RUN: %dagcc --target=riscv64 -march=rv64gc_zba_zbb_zbs -O2 --verify -S %s -o - | %check %s
// RUN: %dagcc --target=riscv64 -O2 --verify -S %s -o - | not grep -E 'sh2add|cpop|ror|bseti'

// CHECK: .option arch, +zba
// CHECK-LABEL: element:
// CHECK-NEXT: sh2add.uw
int element(int *a, unsigned i) { return a[i]; }

// CHECK-LABEL: ones:
// CHECK-NEXT: cpopw a0,a0
// CHECK-NEXT: ret
int ones(unsigned x) { return __builtin_popcount(x); }

// CHECK-LABEL: rotate:
// CHECK-NEXT: roriw a0,a0,7
// CHECK-NEXT: ret
unsigned rotate(unsigned x) { return x >> 7 | x << 25; }

// CHECK-LABEL: larger:
// CHECK-NEXT: max a0,
// CHECK-NEXT: ret
int larger(int a, int b) { return a > b ? a : b; }

// CHECK-LABEL: flag:
// CHECK-NEXT: bseti a0,a0,40
long flag(long x) { return x | 1L << 40; }
