#include <stdio.h>
int main(void) {
  int grid[4][2] = {{0}};
  for (int row = 0; row < 4; row++)
    for (int column = 0; column < 2; column++)
      grid[column][row] = 1;  // error: out of bounds: index 2 in a row of 'grid', whose indices go from 0 to 1
  printf("%d\n", grid[0][0]);
}
