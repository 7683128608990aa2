#include <stdio.h>
#include <stdlib.h>
int main(void) {
  int *values = calloc(4, sizeof *values);
  int *first = &values[0];
  values = realloc(values, 8 * sizeof *values);
  printf("%d\n", *first);  // error: use after realloc
  free(values);
}
