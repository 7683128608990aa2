#include <stdio.h>
int main(void) {
  int product = 1;
  for (int i = 2; i <= 15; i++) product *= i;  // error: signed overflow: 479001600 * 13 does not fit in an int
  printf("%d\n", product);
}
