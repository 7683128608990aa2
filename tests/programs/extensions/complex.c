/* Complex arithmetic, its library and <tgmath.h>. */
#include <stdarg.h>
#include <tgmath.h>

#include "../language/check.h"

static double complex table[] = {1 + 2 * I, CMPLX(3, -4), 5};
struct Wave {
  char kind;
  float complex phase;
  long double complex exact;
};

__attribute__((noinline)) static float complex rotate(float complex z, int turns) {
  while (turns-- > 0) z *= I;
  return z;
}

/* The last two go on the stack. */
__attribute__((noinline)) float complex fifth(float complex a, float complex b, float complex c, float complex d, float complex e) {
  return a + b + c == d ? e : 0;
}

static double complex sum(int count, ...) {
  va_list list;
  va_start(list, count);
  double complex total = va_arg(list, float complex);
  while (--count > 0) total += va_arg(list, double complex);
  va_end(list);
  return total;
}

#define ARITHMETIC(T) \
  do { \
    T complex a = HIDE((T)1) + HIDE((T)2) * I, b = HIDE((T)3) - HIDE((T)4) * I; \
    CHECK(a + b == 4 - 2 * I && a - b == -2 + 6 * I && -a == -1 - 2 * I); \
    CHECK(a * b == 11 + 2 * I && a * b / b == a && a * 2 == 2 + 4 * I); \
    CHECK(conj(a) == 1 - 2 * I && ~a == conj(a) && fabs(b) == 5); \
    CHECK(creal(b) == 3 && cimag(b) == -4 && (int)b == 3 && a != b && a); \
    __imag__ a = 0; \
    a++; \
    CHECK(a == 2 && HAS_TYPE(sqrt(a), T complex) && HAS_TYPE(fabs(a), T)); \
    CHECK(sqrt(-2 * a) == -2 * I); \
  } while (0)

int main(void) {
  ARITHMETIC(float);
  ARITHMETIC(double);
  ARITHMETIC(long double);

  CHECK(table[0] * table[1] + table[2] == 16 + 2 * I);
  CHECK(rotate(1, 3) == -I && fifth(1, I, 1, 2 + I, 3 * I) == 3 * I);
  CHECK(sum(3, (float complex)I, table[0], table[1]) == 4 - I);
  struct Wave wave = {'s', 2 * I, 3};
  wave.exact *= wave.phase;
  CHECK(wave.exact == 6 * I && sizeof wave.phase == 8);

  /* Annex G: an infinity times a number stays infinite, though the plain formula gives NaN. */
  double complex infinite = CMPLX(HIDE(INFINITY), HIDE(NAN));
  CHECK(isinf(creal(infinite * table[0])) && table[0] / infinite == 0);

  _Complex int gaussian = HIDE(7) + 1i;
  CHECK(gaussian * gaussian == 48 + 14i && gaussian / (1 + 1i) == 4 - 3i);
  CHECK(HAS_TYPE(pow(2.0f, I), float complex) && HAS_TYPE(pow(2, 3.0f), double));
  return failures;
}
