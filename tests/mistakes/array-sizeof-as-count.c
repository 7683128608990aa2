#include <stdio.h>
int primes[] = {2, 3, 5, 7};
int main(void) {
  for (unsigned i = 0; i < sizeof primes; i++)
    printf("%d\n", primes[i]);  // error: out of bounds: reading index 4 of 'primes'
}
