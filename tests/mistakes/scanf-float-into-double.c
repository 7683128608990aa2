#include <stdio.h>
int main(void) {
  double price = 0;
  sscanf("2.5", "%f", &price);  // error: '%f' stores a float, but 'price' holds a double
  printf("%f\n", price);
}
