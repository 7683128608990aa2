/* The idioms that the optimizer replaces, at their edges, against plain or volatile references. */
#include <ctype.h>
#include <limits.h>
#include <stdint.h>

#include "../language/check.h"

#define APART __attribute__((noinline))

APART int narrow_table(signed char key) {
  switch (key) {
    case -128: return 255;
    case -127: return 256;
    case -125: return 0;
    case -124: return 7;
    default: return 9;
  }
}

APART double two_columns(unsigned long long key) {
  long long whole = -1;
  float part = 0;
  switch (key) {
    case ULLONG_MAX: whole = -5, part = 0.5f; break;
    case 0: whole = 1LL << 40, part = 0.25f; break;
    case 1: whole = 3, part = -0.5f; break;
    case 3: whole = 4, part = 0.75f; break;
  }
  return whole + (double)part;
}

static void tables(void) {
  int sum = 0;
  for (int key = -128; key < 128; key++) sum += narrow_table(key);
  CHECK(sum == 255 + 256 + 7 + 252 * 9);
  CHECK(two_columns(-1) == -4.5 && two_columns(0) == 0x1p40 + 0.25 && two_columns(1) == 2.5);
  CHECK(two_columns(2) == -1 && two_columns(3) == 4.75 && two_columns(1ULL << 32) == -1);
}

#define DIVIDES(x, d) CHECK(((x) % (d) == 0) == ((x) % HIDE(d) == 0))
static void divisibility(void) {
  static const long long edges[] = {0, INT_MAX, INT_MIN, UINT_MAX, LLONG_MAX - 40, LLONG_MIN + 40};
  for (unsigned i = 0; i < sizeof edges / sizeof *edges; i++) {
    for (int step = -40; step <= 40; step++) {
      long long x = edges[i] + step;
      DIVIDES((int)x, 3), DIVIDES((int)x, 12), DIVIDES((int)x, INT_MAX), DIVIDES((int)x, -6);
      DIVIDES((unsigned)x, 7u), DIVIDES((unsigned)x, 10u);
      DIVIDES(x, 6LL), DIVIDES((unsigned long long)x, 20ULL);
    }
  }
}

APART uint64_t big_endian(const uint8_t *p) {
  return (uint64_t)p[0] << 56 | (uint64_t)p[1] << 48 | (uint64_t)p[2] << 40 | (uint64_t)p[3] << 32 |
         (uint64_t)p[4] << 24 | p[5] << 16 | p[6] << 8 | p[7];
}
APART uint32_t shuffled(const uint8_t *p) { return p[0] | p[2] << 8 | p[1] << 16 | (uint32_t)p[3] << 24; }
APART void put_middle(uint8_t *p, uint64_t x) { p[3] = x >> 8, p[2] = x >> 16, p[1] = x >> 24, p[0] = x >> 32; }
APART int put_and_peek(uint8_t *p, const uint8_t *q, uint32_t x) {
  p[0] = x, p[1] = x >> 8;
  int seen = q[0] + q[2];
  p[2] = x >> 16, p[3] = x >> 24;
  return seen;
}

static void bytes(void) {
  uint8_t b[] = {0, 0x81, 2, 3, 4, 0xf5, 6, 7, 8};
  CHECK(big_endian(b + 1) == 0x81020304f5060708 && shuffled(b + 1) == 0x04020381);
  put_middle(b + 1, 0x1122334455667788);
  CHECK(!memcmp(b, "\0\x44\x55\x66\x77\xf5", 6));
  CHECK(put_and_peek(b, b, 0x04030201) == 1 + 0x55);
}

APART unsigned last_value(unsigned char first, unsigned char end) {
  unsigned total = 5;
  for (unsigned char i = first; i != end; i++) total += 7;
  return total;
}
APART int down_by_two(int n) {
  int trips = 0;
  for (; n > 0; n -= 2) trips += HIDE(1);
  return trips;
}
struct Triple { short a, b, c; } from[40], to[40];
APART void copy_triples(int first, int end) { for (int i = first; i < end; i++) to[i] = from[i]; }
APART void smear(char *p, int n) { for (int i = 0; i < n; i++) p[i + 1] = p[i]; }
APART void sum_backwards(int *a, int n) { for (int i = n - 2; i >= 0; i--) a[i] += a[i + 1]; }

static void loops(void) {
  CHECK(last_value(250, 4) == 75 && last_value(9, 9) == 5 && last_value(1, 0) == 5 + 7 * 255);
  CHECK(down_by_two(7) == 4 && down_by_two(0) == 0);
  for (int i = 0; i < 40; i++) from[i].a = from[i].c = i + 1;
  copy_triples(5, 5), copy_triples(3, 30);
  CHECK(to[2].c == 0 && to[3].a == 4 && to[29].c == 30 && to[30].a == 0);
  char text[] = "abcdefghijklmnopqrstuvwxyz";
  smear(text, 20);
  CHECK(!strcmp(text, "aaaaaaaaaaaaaaaaaaaaavwxyz"));
  int a[] = {1, 2, 3, 4};
  sum_backwards(a, 4), sum_backwards(NULL, 1);
  CHECK(a[0] == 10 && a[2] == 7);
}

/* The same machine twice. A volatile state cannot be threaded. */
#define MACHINE(name, qualifier)                                      \
  APART unsigned name(unsigned input, int first) {                    \
    qualifier int state = first;                                      \
    unsigned trace = 0;                                               \
    for (; input; input >>= 2) {                                      \
      switch (state) {                                                \
        case 0: if (input & 1) state = 2; break;                      \
        case 1:                                                       \
        case 2: trace += state; if (input & 2) state = 3; break;      \
        case 3: state = input & 3 ? 7 : 0; /* Falls through. */       \
        case 4: trace ^= 9; break;                                    \
        default: state = input & 3;                                   \
      }                                                               \
      trace = trace * 5 + state;                                      \
    }                                                                 \
    return trace;                                                     \
  }
MACHINE(threaded, )
MACHINE(plain, volatile)

/* Some trips go round the switch, and keep whatever the state is. */
#define SKIPPER(name, qualifier)                  \
  APART static int name(const char *p) {          \
    qualifier int state = 0;                      \
    int sum = 0;                                  \
    for (; *p; p++) {                             \
      if (*p == ' ') { sum += 7; continue; }      \
      switch (state) {                            \
        case 0: state = 2, sum += 1; break;       \
        case 1: state = 0, sum ^= *p; break;      \
        case 2: state = 3, sum *= 3; break;       \
        case 3: state = 1, sum -= 5;              \
      }                                           \
    }                                             \
    return sum;                                   \
  }
SKIPPER(skipping, )
SKIPPER(stepping, volatile)

static void machines(void) {
  for (const char *p = "a bc  def g "; *p; p++) CHECK(skipping(p) == stepping(p));
  unsigned input = 1;
  for (int i = 0; i < 300; i++, input = input * 69069 + 1)
    CHECK(threaded(input, i % 6) == plain(input, i % 6));
}

#define MEASURES(name, qualifier)                             \
  APART static long name(qualifier const char *text, int n) { \
    qualifier const char *end = text, *past = text;           \
    unsigned char wrapped = 250;                              \
    int odd = 0;                                              \
    while (text[n]) n++;                                      \
    while (*end) end++, wrapped += 3;                         \
    while (*past++) {}                                        \
    while (text[odd]) odd += 2;                               \
    return n + (end - text) * 50 + (past - text) * 2500 + wrapped * 125000L + odd; \
  }
MEASURES(measured, )
MEASURES(walked, volatile)

static void lengths(void) {
  char text[40] = "";
  for (int length = 0; length < 36; text[length++] = '\x80') {
    for (int from = 0; from <= length; from++) CHECK(measured(text, from) == walked(text, from));
  }
}

static void library(void) {
  for (int c = EOF; c < 256; c++) {
#define SAME(test) CHECK(!test(c) == !(test)(c))
    SAME(isalnum), SAME(isalpha), SAME(isblank), SAME(iscntrl), SAME(isdigit), SAME(isgraph);
    SAME(islower), SAME(isprint), SAME(ispunct), SAME(isspace), SAME(isupper), SAME(isxdigit);
    CHECK(tolower(c) == (tolower)(c) && toupper(c) == (toupper)(c));
  }
  const char *volatile word = "\xe9t";
  CHECK(!strcmp(word, "\xe9t") && strcmp(word, "\xe9") && strcmp("", word) && strlen(word) != 0);
  CHECK(!strncmp(word, "\xe9x", 1) && !strncmp(word, "x", 0) && memcmp(word, "\xe9u", 2));
  char joined[8] = "ab";
  CHECK(!strcmp(strcat(strcat(joined, "cd"), ""), "abcd"));
}

int main(void) {
  tables(), divisibility(), bytes(), loops(), machines(), lengths(), library();
  return failures;
}
