#include <stdio.h>
int main(void) {
  int *largest = NULL;
  for (int i = 0; i < 3; i++) {
    int candidate = i * i;
    if (!largest || candidate > *largest)  // error: use after scope: reading 'candidate' after its block ended
      largest = &candidate;
  }
  puts("done");
}
