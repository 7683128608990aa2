#include <stdio.h>
int average(int total, int count) {
  return total / count;  // error: division by zero: 0 / 0
}
int main(void) { printf("%d\n", average(0, 0)); }
