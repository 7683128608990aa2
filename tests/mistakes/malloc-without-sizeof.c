#include <stdlib.h>
int main(void) {
  int count = 10;
  int *values = malloc(count);
  for (int i = 0; i < count; i++) values[i] = i;  // error: out of bounds: writing 4 bytes at offset 8 of the allocated block, which has 10 bytes
  free(values);
}
