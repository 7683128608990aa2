#include <stdio.h>
int fibonacci(int n) {
  int table[n];
  table[0] = table[1] = 1;
  for (int i = 2; i <= n; i++) table[i] = table[i - 1] + table[i - 2];  // error: writing index 6 of 'table'
  return table[n];
}
int main(void) { printf("%d\n", fibonacci(6)); }
