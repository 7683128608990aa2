#include <stdio.h>
#include <string.h>
void removeFirst(int *values, int count) {
  memcpy(values, values + 1, (count - 1) * sizeof *values);  // error: overlapping copy
}
int main(void) {
  int values[] = {1, 2, 3, 4, 5};
  removeFirst(values, 5);
  printf("%d\n", values[0]);
}
