"""The grammar of the programs in control.py."""

PRELUDE = """#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
struct item { unsigned key; int16_t small; uint8_t tag, bits : 3, rest : 5; uint64_t wide; };
static struct {
  unsigned words[512], grid[48][48];
  uint8_t bytes[512];
  int16_t halves[512];
  struct item items[256];
} data;
#define W (data.words + 200)
#define H (data.halves + 200)
#define B (data.bytes + 200)
#define S (data.items + 64)
static unsigned total, calls;
static const char text[] = "ab  3\\1\\2 c\\n\\4d,\\3 \\200e";
#define PARAMETERS unsigned *p, uint8_t *q, int n, unsigned a, unsigned b
__attribute__((noinline)) unsigned opaque(PARAMETERS) { return (total += *p + *q + n) ^ a ^ b; }
"""

FUNCTION = """
<linkage> unsigned NAME(PARAMETERS) {
  unsigned c = <number>, d = a, local[4] = {a, 1};
  uint64_t w = b;
  uint8_t u = n;
  int16_t s = a;
  double real = 1;
  int i = 0, j = 0, k = 0, state = <case>, fuel = 4;
  BODY
out:
  return <result> + <result>;
}
"""

MAIN = """
int main(void) {
  unsigned (*volatile functions[])(PARAMETERS) = {NAMES};
  unsigned seed = 1;
  for (unsigned f = 0; f < sizeof functions / sizeof *functions; f++) {
    unsigned sum = 0;
    for (unsigned x = 0; x < sizeof data; x++)
      ((uint8_t *)&data)[x] = (seed = seed * 69069 + 1) >> 24 >> (seed >> 12 & 6);
    for (int n = 0; n <= 24; n += 1 + n / 4) {
      seed = seed * 69069 + 1;
      calls = 0;
      sum = sum * 31 + functions[f](W + n % 5, B - n % 3, n, seed >> (seed >> 27), seed >> 29);
    }
    for (unsigned x = 0; x < sizeof data / 4; x++) {
      unsigned word;
      memcpy(&word, (char *)&data + 4 * x, 4);
      sum = sum * 33 + word;
    }
    printf("f%u %u %u\\n", f, sum, total);
  }
}
"""

BODIES = ["<loop>", "<statements> <loop>", "<statements> <loop> <statements>",
          "<loop> <loop> <statement>", "<statements> <loop> <statements> <loop> <statements>"]

# With # for the counter, and whether a jump may lead into the loop.
LOOPS = [
    ("for (# = 0; # < n; #++) { <body> }", True),
    ("for (# = <case>; # < <bound>; # += <step>) { <body> }", True),
    ("for (# = 1; # <= <bound>; #++) { <body> }", True),
    ("for (# = <bound>; # > 0; # -= <step>) { <body> }", True),
    ("for (# = n; #-- > 0;) { <body> }", True),
    ("for (# = 0; # != n; #++) { <body> }", False),
    ("# = 0; do { <body> } while (++# < <bound>);", True),
    ("for (# = 0; # < n && <test>; #++) { <body> }", True),
    ("for (# = 0;; #++) { if (# >= n) break; <body> }", False),
    ("# = 0; for (const char *t = text + n % 16; *t; t++) { u = *t; <body> }", False),
    ("# = 0; for (unsigned *x = p; x < p + n; x++) { c = *x; <body> *x = <value>; }", False),
    ("for (# = 0; # < n; #++) { <maybe_leave> <machine> <maybe> }", True),
    ("for (# = 0; # < n; #++) { <maybe> switch (state) { <states> } <maybe_leave> }", True),
]

RULES = {
    "linkage": ["static", "static inline", "", "__attribute__((noinline))"],
    "result": ["a", "c + d", "a + b * 3 + c + d + w + (w >> 32) + u + s + state + local[a & 3]",
               "(a ^ c ^ (unsigned)real ^ i ^ j * 3 ^ k * 5)", "k",
               "a + b + c + d + state"],
    "number": ["0", "1", "2", "3", "4", "7", "8", "10", "31", "32", "100", "255u", "256u", "1000u",
               "0xff00u", "65535u", "0x7fffffffu", "0x80000000u", "0xffffffffu", "0x9e3779b9u"],
    "case": ["0", "1", "2", "3", "4"],
    "step": ["1", "1", "2", "3", "4"],
    "shift": ["1", "2", "3", "8", "15", "16", "24", "31"],
    "bound": ["n", "n", "n - 1", "n / 2", "2", "4", "7", "8", "16", "19", "(n & 7) + 1"],
    "variable": ["a", "b", "c", "d"],
    "index": ["<counter>", "<counter>", "<counter> + <case>", "<counter> - <step>", "<case>",
              "n - <counter>", "2 * <counter> + <case>", "i + j + k", "i * 3 - j",
              "<variable> & 31", "n"],
    "cell": ["p[<index>]", "q[<index>]", "W[<index>]", "H[<index>]", "B[<index>]",
             "S[<index>].<member>", "data.grid[i + 8][j + 8]", "data.grid[j + 9][i + 8]",
             "local[<case> & 3]", "local[<variable> & 3]", "total"],
    "member": ["key", "small", "tag", "bits", "rest", "wide"],
    "place": ["<variable>", "<variable>", "<variable>", "<cell>", "<cell>", "<cell>", "u", "s",
              "w"],
    "small": ["<counter>", "n", "u", "s", "state", "H[<index>]", "q[<index>]", "<case>",
              "(int8_t)<variable>"],
    "leaf": ["<variable>", "(unsigned)<place>", "(unsigned)<small>", "(unsigned)<number>"],
    "value": [
        "<leaf>", "<leaf>", "<leaf>", "(<value> <operator> <value>)",
        "(<value> <operator> <value>)", "(<value> <operator> <number>)", "(<value> << <shift>)",
        "(<value> >> <shift>)", "(unsigned)((int)<value> >> (<leaf> & 31))",
        "(<value> << (<leaf> & 7))", "(<value> <divide> (<number> | 1))",
        "(<value> <divide> (<leaf> | 1))", "(unsigned)((int)<value> <divide> <shift>)",
        "(unsigned)(<small> * <small> - <small>)", "(unsigned)abs(<small> - <small>)",
        "(<test> ? <value> : <value>)", "(unsigned)(<test>)", "(unsigned)(w >> (<leaf> & 63))",
        "(<leaf=x> <relation> <leaf=y> ? <leaf=x> : <leaf=y>)", "(-<value>)", "(~<value>)",
        "(<variable=x> << <shift=s> | <variable=x> >> (32 - <shift=s>))",
        "(q[<index=x>] | q[(<index=x>) + 1] << 8 | q[(<index=x>) + 2] << 16"
        " | (unsigned)q[(<index=x>) + 3] << 24)",
        "(unsigned)(q[<index=x>] << 8 | q[(<index=x>) + 1])",
    ],
    "operator": ["+", "+", "-", "*", "^", "&", "|"],
    "divide": ["/", "%"],
    "relation": ["<", "<=", ">", ">=", "==", "!="],
    "test": [
        "(<small> <relation> <small>)", "(<leaf> <relation> <value>)", "(<leaf> & <number>)",
        "((int)<leaf> <relation> 0)", "(state == <case>)", "(u == ' ')", "(<leaf> % 3 == 0)",
        "(<small=x> >= <case> && <small=x> <= <shift>)", "(w <relation> <value> * 5ull)",
        "(<small=x> == <case> || <small=x> == <shift> || <small=x> == 32)",
        "(real <relation> <small>)", "(<test> && <test>)", "(<test> || <test>)", "(!<test>)",
    ],
    "simple": [
        "<place> = <value>;", "<place> = <value>;", "<place> <operator>= <value>;",
        "<variable> += <leaf>;", "<variable> += <step>;", "<cell> = <leaf>;", "state = <case>;",
        "w = w * <leaf> + (int)<value>;", "w += (int64_t)(int)<leaf> * (int)<leaf>;",
        "w ^= w << (<leaf> & 63);", "real = real / 2 + (<leaf> & 255);",
        "{ unsigned t = <cell=x>; <cell=x> = <cell=y>; <cell=y> = t; }",
        "if (<leaf=x> <relation> <variable=y>) <variable=y> = <leaf=x>;",
        "p[<counter>] += p[<counter> - 1];", "S[<index>] = S[<index>];",
        "q[<counter>] = B[<index>];", "q[<counter>] = <variable>;",
        "d = <value>; q[4 * i] = d; q[4 * i + 1] = d >> 8; q[4 * i + 2] = d >> 16;"
        " q[4 * i + 3] = d >> 24;",
        "p[0] = p[4] + <leaf=x>; p[1] = p[5] + <leaf=x>; p[2] = p[6] + <leaf=x>;"
        " p[3] = p[7] + <leaf=x>;",
        "memmove(q + <counter>, B + <case>, <shift>);", "memset(p + <case>, <variable>, n);",
        "c = <callee>(p, q, n, <value>, <leaf>);",
    ],
    "statements": ["<statement>", "<statement> <statement>", "<statement> <statements>"],
    "statement": [
        "<simple>", "<simple>", "<simple>", "<loop>", "<loop>", "if <test> { <statements> }",
        "if <test> { <statements> } else { <statements> }", "<maybe_leave>", "<label>",
        "if <test> { <maybe> return <value>; }", "if <test> goto out;",
        "if <test> return <callee>(p, q, n, c + d, a + state);",
        "if (<test> && fuel-- > 0) { i = j = k = 1; goto LABEL; }", "<machine>", "<table>",
        "switch (<small>) { case -1: <arm> case 0: case 2: <arm> default: <arm> case 3: <arm>"
        " case 32: case 100 ... 120: <arm> }",
        "if (calls++ < 9) return <recursion>;",
        "for (d = n % 16; text[d]; d++) {}",
    ],
    "recursion": ["NAME(p, q, n / 2, <value>, a)", "NAME(p, q, n, b, <leaf>) <operator> d"],
    "body": ["<simple>", "<simple> <simple>", "<loop>", "<statements>", "<statements>",
             "if <test> { <simple> }"],
    "maybe": ["", "<simple>"],
    "maybe_leave": ["", "if <test> <leave>", "if <test> { <simple> <leave> }"],
    "arm": ["<simple> break;", "<statement> break;", "<simple>", "break;"],
    "machine": ["switch (state) { <states> }"],
    "states": ["case 0: <move> case 1: <move> case 2: <move> case 3: <move>",
               "case 4: <move> case 0: case 1: <move> default: <move> case 3: <move>"],
    "move": ["state = <case>; <maybe> break;", "if <test> state = <case>; break;",
             "<simple> if <test> state = <case>; else state = <case>; break;",
             "state = u & 3; break;", "<simple>", "state = <case>; <leave>"],
    "table": ["switch (<small>) { case 0: <entry> case 1: <entry> case 2: <entry> case 4: <entry>"
              " case 5: <entry> <otherwise> }"],
    "entry": ["c = <number>; break;", "c = <number>; break;", "c = <case>; s = -<case>; break;"],
    "otherwise": ["", "default: <entry>"],
}
