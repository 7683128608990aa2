#include <stdio.h>
int main(void) {
  int found, values[] = {1, 2, 3};
  for (int i = 0; i < 3; i++)
    if (values[i] == 7) found = 1;
  if (found) puts("found");  // error: uninitialized value: this condition depends on 'found'
}
