#include <stdio.h>
int main(void) {
  int sorted[] = {3, 5, 8, 1};
  int i = 3;
  while (sorted[i - 1] > 1) i--;  // error: out of bounds: reading index -1 of 'sorted'
  printf("%d\n", i);
}
