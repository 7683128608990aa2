#include <stdio.h>
int main(void) {
  int digits[3] = {1, 2, 3};
  for (size_t i = 2; i >= 0; i--)
    printf("%d", digits[i]);  // error: out of bounds: reading index -1 of 'digits'
}
