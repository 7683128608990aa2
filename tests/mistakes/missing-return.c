#include <stdio.h>
int sign(int x) {
  if (x > 0) return 1;
  if (x < 0) return -1;
}
int main(void) {
  int result = sign(0);  // error: missing return value: the result of 'sign' is used
  printf("%d\n", result);
}
