#include <stdio.h>
int midpoint(int low, int high) {
  return (low + high) / 2;  // error: signed overflow: 1500000000 + 2000000000 does not fit in an int
}
int main(void) { printf("%d\n", midpoint(1500000000, 2000000000)); }
