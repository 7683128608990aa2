#include <stdio.h>
int main(void) {
  unsigned char top = 200;
  unsigned word = top << 24;  // error: invalid shift: 200 << 24 does not fit in an int
  printf("%u\n", word);
}
