#include <stdio.h>
#include <stdlib.h>
int main(void) {
  int *old = malloc(sizeof *old);
  *old = 1;
  free(old);
  // Enough for any allocator to hand the same address out again.
  for (int i = 0; i < 400; i++) free(malloc(1 << 20));
  int *new = malloc(sizeof *new);
  *new = 2;
  printf("%d\n", *old);  // error: use after free
  free(new);
}
