/* `long double` has the target's own format: on Sunway, 113 bits of precision. */
#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

#include "../language/check.h"

static const long double third = 1.0L / 3;

static long double mean(int count, ...) {
  va_list list;
  va_start(list, count);
  long double total = 0;
  for (int i = 0; i < count; i++) total += va_arg(list, long double);
  va_end(list);
  return total / count;
}

static int prints(const char *wanted, const char *format, long double value) {
  char text[80];
  snprintf(text, sizeof text, format, value);
  return strcmp(text, wanted) == 0;
}

int main(void) {
  long double one = HIDE(1.0L), nan = HIDE(0.0L) / HIDE(0.0L);
  int digits = 0;
  for (long double step = one; one + step != one; step /= 2) digits++;
  CHECK(digits == LDBL_MANT_DIG && one + LDBL_EPSILON == nextafterl(one, 2));
  CHECK(one / 3 == third && mean(8, one, 2.0L, 3.0L, 4.0L, 5.0L, 6.0L, 7.0L, 8.0L) == 4.5);
  CHECK(!(nan < one) && !(nan >= one) && nan != nan && isnan(nan) && !isfinite(LDBL_MAX * 2 * one));
  CHECK(signbit(-(one - 1)) && fabsl(-one) == 1 && copysignl(2, -one) == -2);
  CHECK((int)(-2.75L * one) == -2 && (unsigned long long)(0x1p63L * one) == 1ULL << 63);
  CHECK((long double)HIDE(-5LL) == -5 && (long double)HIDE(1ULL << 63) == 0x1p63L);
  CHECK((float)(one / 3) == 1.0f / 3 && (double)(one / 3) == 1.0 / 3);
  /* Rounding twice, through `double`, would give 1. */
  CHECK(LDBL_MANT_DIG == 53 || (float)(one + 0x1p-24L + 0x1p-100L) == 1 + FLT_EPSILON);
  CHECK(sqrtl(6.25L * one) == 2.5 && ldexpl(one, 70) == 0x1p70L && floorl(-one / 2) == -1);

  char *end;
  long double read = 0;
  CHECK(strtold(" 0.1x", &end) == 0.1L && *end == 'x');
  CHECK(sscanf("0.1e1e", "%Lf%n", &read, &digits) == 1 && read == 1 && digits == 5);
  CHECK(prints("+0001.50", "%+08.2Lf", 1.5L) && prints("1.500e+00 |", "%-10.3Le|", 1.5L));
  CHECK(prints("2.00", "%#.3Lg", 2) && prints("2.", "%#.0Lf", 2) && prints("  inf", "%05Lg", INFINITY));
  CHECK(LDBL_MANT_DIG == 53 || prints("0.333333333333333333333333333333", "%.30Lf", third));
  return failures;
}
