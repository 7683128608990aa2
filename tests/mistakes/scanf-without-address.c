#include <stdio.h>
int main(void) {
  int age = 0;
  sscanf("19", "%d", age);  // error: must be a pointer, but is an int; is an '&' missing?
  printf("%d\n", age);
}
