// Clang's output, for ARM, x86-64 and RISC-V, with and without optimization and debug information.
// RUN: clang-19 --target=armv7-linux-gnueabihf -O0 -g -S -emit-llvm %s -o %t.ll
// RUN: %dagcc run --verify %t.ll | %check %s
// RUN: clang-19 --target=armv7-linux-gnueabihf -O2 -S -emit-llvm %s -o %t.ll
// RUN: %dagcc run --verify -O2 %t.ll | %check %s
// RUN: clang-19 --target=x86_64-linux-gnu -O0 -S -emit-llvm %s -o %t.ll
// RUN: %dagcc run --target=sunway --verify -O2 %t.ll | %check %s
// RUN: clang-19 --target=x86_64-linux-gnu -O2 -g -S -emit-llvm %s -o %t.ll
// RUN: %dagcc run --target=sunway --verify %t.ll | %check %s
// RUN: clang-19 --target=riscv64-linux-gnu -O2 -S -emit-llvm %s -o %t.ll
// RUN: %dagcc run --target=riscv64 --verify -O2 %t.ll | %check %s
int printf(const char *, ...);

struct __attribute__((packed)) fields { unsigned low : 7; int high : 17; };
struct fields fields = {5, -3};
struct { const char *name; double weight; } items[] = {{"one", 1.5}, {"two" + 1, -2}};
volatile int source = 100;
int numbers[64];

int main(void) {
  int n = source, sum = 0, product;
  for (int i = 0; i < 64; i++) numbers[i] = i * n;
  for (int i = 0; i < n - 40; i++) sum += numbers[i] > 1000 ? numbers[i] : 1000;
  fields.high -= n;
  // CHECK: 182500 -103 5 wo 148.0
  printf("%d %d %d %s %.1f\n", sum, fields.high, fields.low, items[1].name, items[0].weight * n + items[1].weight);
  unsigned small = n, large = n * 2;
  // CHECK: 0 1 0 1 0
  printf("%u %d %d %d %d\n", small > large ? small - large : 0, __builtin_mul_overflow(n, 30000000, &product),
         __builtin_add_overflow(n, n, &product), __builtin_isinf(n / 0.0), __builtin_isnan(n * 1.0));
  return 0;
}
