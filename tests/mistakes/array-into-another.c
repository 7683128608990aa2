#include <stdio.h>
int marks[16], bonuses[16];
int sum(const int *values, int first, int last) {
  int total = 0;
  for (int i = first; i <= last; i++) total += values[i];  // error: reading index 24 of 'marks'
  return total;
}
int main(void) { printf("%d\n", sum(marks, 24, 27) + sum(bonuses, 0, 15)); }
