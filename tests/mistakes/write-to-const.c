#include <stdio.h>
void twice(int *value) {
  *value *= 2;  // error: write to a constant: 'limit' cannot be changed
}
int main(void) {
  const int limit = 10;
  twice((int *)&limit);
  printf("%d\n", limit);
}
