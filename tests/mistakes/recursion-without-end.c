#include <stdio.h>
unsigned countdown(unsigned n) {
  if (n == 0) return 0;
  return 1 + countdown(n - 2);  // error: stack overflow:
}
int main(void) { printf("%u\n", countdown(7)); }
