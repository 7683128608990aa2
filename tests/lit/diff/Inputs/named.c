// Values that travel in registers outside the calling convention: in a global register variable,
// and to inline assembly that reads them by name.
#if defined __x86_64__
#define GLOBAL "r10"
#define OPERAND "r8"
#define READ "movq %%r8, %0"
#elif defined __aarch64__
#define GLOBAL "x10"
#define OPERAND "x11"
#define READ "mov %0, x11"
#elif defined __arm__
#define GLOBAL "r3"
#define OPERAND "r2"
#define READ "mov %0, r2"
#elif defined __riscv
#define GLOBAL "t3"
#define OPERAND "t4"
#define READ "mv %0, t4"
#else
#define GLOBAL "$3"
#define OPERAND "$4"
#define READ "mov $4, %0"
#endif
#define APART __attribute__((noipa))

int printf(const char *, ...);
register long global __asm__(GLOBAL);

APART void set(long value) { global = value; }
APART void set_if_odd(long value) {
  if (value & 1) global = value * 5;
}
APART long get(void) { return global; }

#ifndef __arm__
// Only the other functions show that this is no temporary. ARM's r3 may also be an argument.
APART long set_and_use(long value) { return (global = value ^ 85) * value; }
#else
#define set_and_use(value) (value)
#endif

APART void leave(long value) {
  register long operand __asm__(OPERAND) = value + 3;
  __asm__ volatile("" : : "r"(operand));
}
APART long pick_up(void) {
  long value;
  __asm__ volatile(READ : "=r"(value));
  return value;
}

APART long plain(long *p) { return (p[0] ^ p[1]) * (p[2] | p[3]) - (p[0] & p[2]) * (p[1] + p[3]); }

int main(void) {
  long seen[4];
  set(11);
  seen[0] = get();
  set_if_odd(7);
  seen[1] = get();
  seen[2] = set_and_use(9);
  seen[2] += get();
  leave(100);
  seen[3] = pick_up();
  printf("%ld %ld %ld %ld %ld\n", seen[0], seen[1], seen[2], seen[3], plain(seen));
  return 0;
}
