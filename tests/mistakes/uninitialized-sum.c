#include <stdio.h>
int main(void) {
  int sum;
  for (int i = 1; i <= 10; i++) sum += i;
  printf("%d\n", sum);  // error: uninitialized value: the argument for '%d' depends on 'sum', which has not been given a value
}
