// A program with a little of all that listings hold. -DEDITED adds `first`, changes a string of
// `pick`'s and changes `weights`.
int printf(const char *, ...);
#define APART __attribute__((noinline))

#ifdef EDITED
int first(int n) { return n > 3 ? printf("many %d\n", n) : n * n; }
#define WORD "tw"
#define LAST 5
#else
#define WORD "on"
#define LAST 4
#endif

int weights[4] = {1, 2, 3, LAST};
const char *marks[] = {"a#b", "c@d;e"};
#ifndef __APPLE__
__attribute__((section(".debug_level")))
#endif
int level = 4242;

APART int count(void) {
  static int calls;
  return ++calls;
}

APART int count_twice(void) {
  static int calls;
  return calls += 2;
}

APART int pick(int key, int *p) {
  switch (key) {
    case 0: return p[1];
    case 1: return printf("# @ ; /* \" " WORD " %d\n", p[0]);
    case 2: return p[2]++;
    case 3: return p[3] * p[0];
    case 4: return *marks[p[0] & 1];
    case 5: return p[1] / (p[0] | 1);
  }
  return -1;
}

APART long long wide(int a, int b, int c) { return (long long)(a ^ c) * (b + 3) - (a | b); }

APART double mean(const int *p, int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum += p[i] * 3.14159 + (p[i] & i);
  return sum / n;
}

APART unsigned mix(unsigned a, unsigned b) {
  unsigned c = 7, d = 9;
  while (a != 0) c += (a & b) + d, d ^= c >> 3, b += c, a >>= 1;
  return c - d;
}

int main(void) {
  int total = level + count() + count_twice();
  for (int key = 0; key < 7; key++) total = total * 3 + pick(key, weights);
  printf("%d %lld %f %u\n", total, wide(total, -77777777, 5), mean(weights, 4), mix(total, 99));
  return 0;
}
