#include <stdio.h>

#include "pool.h"

int triple(int x); /* In triple.S. */

static long term(long i) { return triple((int)i); }

int main(int argc, char **argv) {
  pool_greet(argc > 1 ? argv[1] : "world");
  long sum = pool_sum(term, 10000);
  printf("%ld %ld\n", sum, pool_own_terms());
  return 0;
}
