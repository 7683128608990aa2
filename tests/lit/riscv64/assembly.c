// RUN: %dagcc run --target=riscv64 -O2 --verify %s
// RUN: %dagcc run --target=riscv64 -O0 --verify %s

_Static_assert(_Generic((__builtin_va_list)0, void *: 1, default: 0), "as the psABI says");

int main(void) {
  long cell = 5, old, sum;
  __asm__("add%i2 %0,%z1,%2" : "=r"(sum) : "rJ"(0L), "rI"(7L));
  __asm__("add%i2 %0,%0,%2" : "=r"(sum) : "0"(sum), "rI"(100000L));
  __asm__ volatile("amoadd.d %0,%2,%1" : "=r"(old), "+A"(cell) : "r"(sum));

  register long number __asm__("a7") = 172;  // getpid
  register long result __asm__("x10");
  __asm__ volatile("ecall" : "=r"(result) : "r"(number) : "fs0", "f9");
  return !(old == 5 && cell == 100012 && result > 0);
}
