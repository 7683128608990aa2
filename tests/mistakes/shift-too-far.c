#include <stdio.h>
int main(void) {
  unsigned long long set = 0;
  for (int bit = 8; bit < 64; bit += 8) set |= 1 << bit;  // error: invalid shift: in 1 << 32, the count must be from 0 to 31
  printf("%llx\n", set);
}
