#include <stdio.h>
double half(double x) { return x / 2; }
int main(void) {
  int (*operation)(int) = (int (*)(int))half;
  int result = operation(8);  // error: call through the wrong type: 'half' takes a double, but is called with an int
  printf("%d\n", result != 0);
}
