#include <stdio.h>
int main(void) {
  printf("%d of %d\n", 1);  // error: in printf: too few arguments: the argument for '%d' is missing
}
