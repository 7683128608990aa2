// As with GCC, an aligned empty struct moves the next argument on the stack.
// RUN: %dagcc --target=riscv64 -O2 --verify -S %s -o - | %check %s
// CHECK: ld a0,16(sp)
typedef struct __attribute__((aligned(16))) {
} Empty;
long last(long a, long b, long c, long d, long e, long f, long g, long h, long first, Empty gap,
          long second) {
  return second;
}
