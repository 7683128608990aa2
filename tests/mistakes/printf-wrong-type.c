#include <stdio.h>
int main(void) {
  double mean = 7.5;
  printf("%d\n", mean);  // error: in printf: wrong argument type: the argument for '%d' must be an int, but is a double
}
