// The interpreter's library takes a long double, and gives small structs, as RISC-V passes them.
// RUN: %dagcc run --target=riscv64 %s | %check %s
// RUN: %dagcc run --target=riscv64 --check %s | %check %s
// CHECK: 7 1.50 -3 -1 4 2
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  const div_t small = div(-7 * argc, 2);
  const ldiv_t large = ldiv(14 * argc, 3);
  printf("%2$d %1$.2Lf ", sqrtl(2.25L * argc), 7);
  printf("%d %d %ld %ld\n", small.quot, small.rem, large.quot, large.rem);
}
