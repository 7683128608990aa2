// One function for each shape of frame.
#include <stdarg.h>

#define KEPT __attribute__((noinline))
volatile int input = 3, sink;
volatile double real = 1.5;

KEPT void use(void *object) { sink = *(volatile char *)object; }

KEPT int shrink_wrapped(int n) {
  if (n <= 0) return 0;
  sink = shrink_wrapped(n - 1);
  return sink + n;
}

KEPT double saves_floats(double x) {
  double a = real, b = real;
  use((int *)&input);
  return a * x + b;
}

KEPT int saves_everything(void) {
  int a = input, b = input, c = input, d = input, e = input, f = input, g = input, h = input;
  use((int *)&input);
  return a ^ b * c ^ d * e ^ f * g ^ h / input;
}

KEPT int variadic(int count, ...) {
  va_list list;
  va_start(list, count);
  int sum = 0;
  while (count--) sum += va_arg(list, int);
  va_end(list);
  return sum;
}

KEPT void medium(void) {
  char bytes[5001];
  use(bytes);
}

KEPT void large(void) {
  char bytes[100003];
  use(bytes);
}

KEPT void dynamic(int n) {
  char bytes[n];
  use(bytes);
}

KEPT void realigned(void) {
  _Alignas(64) char bytes[64];
  use(bytes);
}

KEPT void realigned_and_dynamic(int n) {
  _Alignas(128) char bytes[64];
  use(__builtin_alloca(n));
  use(bytes);
}

struct Split { int words[6]; };
KEPT void takes_struct(int first, struct Split split) { use(&split.words[first]); }

KEPT int tail_calls(int n) {
  use((int *)&input);
  return n ? shrink_wrapped(n) : variadic(1, n);
}

int main(void) {
  real = saves_floats(real);
  sink = saves_everything() + variadic(5, 1, 2, 3, 4, 5) + tail_calls(input);
  medium();
  large();
  dynamic(input);
  realigned();
  realigned_and_dynamic(input);
  takes_struct(input, (struct Split){{input}});
  return 0;
}
