#include <stdio.h>
int main(void) {
  int squares[10];
  for (int i = 0; i <= 10; i++)
    squares[i] = i * i;  // error: out of bounds: writing index 10 of 'squares', whose indices go from 0 to 9
  printf("%d\n", squares[9]);
}
