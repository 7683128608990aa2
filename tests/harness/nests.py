"""Compares dagcc with GCC on random loop nests, searches, stencils and short loops.

They come from a grammar, in which <name> stands for a random line of RULES[name]. Each kernel works
on three square arrays, and on three pointers into them that may overlap. Its counters stay between
1 and SIDE - 2, so every index is in range; elements are small, so no signed sum overflows.
"""

import random
import sys
from pathlib import Path

from harness.campaign import campaign_parser, run_campaign
from harness.grammar import expand

KERNELS = 16
TYPES = ["unsigned", "unsigned", "unsigned char", "short", "unsigned long long", "float", "double"]
LEVELS = [f"{level} -ffp-contract=off" for level in ["-O2", "-O3"]]

PRELUDE = """#include <stdio.h>
#include <string.h>
enum { SIDE = 24, AREA = SIDE * SIDE };
static unsigned state, hash;
static unsigned below(unsigned bound) {
  return (state = state * 1103515245 + 12345) / 65536 % bound;
}
static void note(const void *data, size_t size) {
  for (size_t i = 0; i < size; i++) hash = hash * 31 + ((const unsigned char *)data)[i];
}
"""
KERNEL = """
#define T TYPE
static T NAME_a[2 * SIDE][SIDE], NAME_b[2 * SIDE][SIDE], NAME_c[2 * SIDE][SIDE];
#define a NAME_a
#define b NAME_b
#define c NAME_c
static T NAME_step(T x, T y) { return x + y; }
static T NAME_fold(const T *from, int count, int stride, T (*step)(T, T)) {
  T total = 0;
  for (int i = 0; i < count; i++) {
    for (int j = 0; j < count; j++)
      total = stride > 1 ? step(total, from[i * stride + j]) : from[j];
    for (int j = 0; j < count; j++) total = step(total, from[(i + j) / stride]);
  }
  return total;
}
static void NAME(T *p, T *q, T *r, int n, int m, T t) {
  T s = t, best = <start>;
  int where = -1, other = -1;
  BODY
  note(&s, sizeof s), note(&best, sizeof best), note(&where, sizeof where);
  note(&other, sizeof other);
}
static void NAME_run(void) {
  void (*volatile kernel)(T *, T *, T *, int, int, T) = NAME;
  for (int round = 0; round < 8; round++) {
    const unsigned range = round % 2 ? 4 : 90;
    T *arrays[] = {(T *)a, (T *)b, (T *)c}, *pointers[3];
    for (int i = 0; i < 3; i++) {
      for (int j = 0; j < 2 * AREA; j++) arrays[i][j] = below(range);
      pointers[i] = round < 4 ? arrays[i] : arrays[below(3)] + below(3) * below(AREA / 2);
    }
    const int n = round ? below(SIDE) : SIDE - 1, m = round ? below(SIDE) : SIDE - 1;
    kernel(pointers[0], pointers[1], pointers[2], n, m, below(range));
    note(a, sizeof a), note(b, sizeof b), note(c, sizeof c);
  }
  printf("NAME %u\\n", hash);
}
#undef T
#undef a
#undef b
#undef c
"""
RULES = {
    "body": ["<nest>"] * 4 + ["<search>"] * 3 + ["<stencil>", "<short>", "<short>", "<call>"],
    "start": ["0", "t", "50", "a[0][0]"],
    "array": ["a", "b", "c"],
    "pointer": ["p", "q", "r"],
    "bound": ["n", "m", "SIDE - 1", "21", "17", "9"],
    "outer": ["for (int j = 1; j < <bound>; j++)"] * 3 + ["for (int j = <bound> - 1; j > 0; j--)"],
    "inner": ["for (int k = 1; k < <bound>; k++)"] * 3 + ["for (int k = <bound> - 1; k > 0; k--)"],
    "near": ["", "", "", " - 1", " + 1"],
    "column": ["<array>[k<near>][j<near>]"] * 2 + [
        "<pointer>[k * SIDE + j]", "<pointer>[k * m + j]"],
    "shared": ["<array>[2][k]", "<pointer>[k]", "t", "3", "(k & 3)"],
    "read": ["<column>"] * 4 + ["<array>[j][k]", "<pointer>[j + k]", "(j & 3)"],
    "cell": ["<array>[30][j<near>]", "<array>[1][j]", "<pointer>[j]", "<array>[j][1]"],
    "term": ["<read> * <shared>", "<read> + <shared>", "<read>"],
    "nest": [
        "<outer> { T sum = <initial>; <inner> sum += <term>; <cell> = sum; }",
        "<outer> { <cell=x> = 0; <inner> <cell=x> += <term>; }",
        "<outer> <inner> <cell> += <term>;",
        "<outer> { <cell> += t; <inner> <column> = <read> + <shared>; }",
        "<outer> { <inner> <array=x>[k][j] = <array=x>[k<near>][j<near>] + <read>; <cell> = t; }",
        "<outer> { T u = 0, v = 1; <inner> u += <read>, v += u; <cell> = u; <cell> = v; }",
    ],
    "initial": ["0", "t", "<cell>"],
    "scan": [
        "for (int i = 0; i < <length>; i++)",
        "for (int i = 0; i < <length>; i++)",
        "for (int i = <length> - 1; i >= 0; i--)",
    ],
    "length": ["n * m", "AREA", "AREA", "403"],
    "item": ["((T *)<array>)[i]", "((T *)<array>)[i<ahead>]"] * 3 + ["<pointer>[i]"],
    "ahead": [" + 1", " + 9"],
    "order": ["<", ">", "<=", ">="],
    "test": ["<item> <order> t", "<item> == t", "<item> > 87", "<item> == <item>"],
    "search": [
        "<scan> if (<item=x> <order> best) best = <item=x>, where = i;",
        "<scan> if (best <order> <item=x>) best = <item=x>, where = i, s = <item>;",
        "<scan> { if (<item=x> <order> best) continue; best = <item=x>; where = i; other = m; }",
        "<scan> if (<item=x> <order> best) { best = <item=x>; where = i; other++; }",
        "<scan> if (<test>) where = i;",
        "<scan> { if (<test>) where = i, s = <item>; if (<test>) other = i; }",
        "<scan> if (<test>) { where = i; s = <item>; break; }",
        "<scan> { <item> = <item> + 1; if (<test>) { where = i; break; } }",
        "<scan> { if (<test>) break; <item> += 1; if (<item> > 88) { other = i; break; } }",
        "<scan> <item> = <item> + <item>;",
        "while (where + 1 < n && where + 1 < <bound> && p[where + 1] != t) where++;",
        "for (other = 20; other > n && other > m; other--) s += q[other];",
    ],
    "stencil": [
        "<inner> <pointer>[k] = <pointer=x>[k - 1] + <pointer=x>[k] + <pointer=x>[k + 1];",
        "<inner> <array>[1][k<near>] = "
        "<array=x>[1][k - 1] + <array=x>[1][k + 1] + <array=x>[1][k];",
        "<outer> <inner> a[j][k] = (a[j<near>][k - 1] + a[j][k<near>] + a[j<near>][k + 1]) / 3;",
        "<inner> { s += a[0][k]; if (b[0][k] > t) a[0][k<near>] = 1; best += a[0][k - 1]; }",
    ],
    "few": ["1", "2", "3", "4", "7"],
    "step": [
        "s += <pointer>[i];",
        "if (<pointer>[i] <order> t) where += i;",
        "if (i % 2) s += <pointer>[i]; else other += i;",
        "if (<pointer>[i] == t) { where = i; break; }",
        "if (i == <few>) continue;",
        "if (i == <few>) break;",
        "switch (i) { case 1: other = 5; case 2: where++; break; default: s += 1; }",
        "for (int k = 0; k < i; k++) s += a[i][k];",
        "for (int k = i; k < <few>; k++) { a[i][k] += t; if (b[i][k] == t) goto done; }",
    ],
    "short": ["for (int i = 0; i < <few>; i++) { <step> <step> <step> } done:;"],
    "call": ["s = NAME_fold(p, n / 4, <few>, NAME_step); "
             "best = NAME_fold(q, 4, m + 1, NAME_step);"],
}


def generate(seed: int, _scratch: Path) -> bytes:
    rng = random.Random(seed)

    def choose(rule: str) -> str:
        return expand(rng.choice(RULES[rule]), choose)

    names = [f"kernel{number}" for number in range(KERNELS)]
    kernels = [
        expand(KERNEL.replace("BODY", "<body>"), choose)
        .replace("TYPE", rng.choice(TYPES))
        .replace("NAME", name)
        for name in names
    ]
    calls = "".join(f"  {name}_run();\n" for name in names)
    return f"{PRELUDE}{''.join(kernels)}int main(void) {{\n{calls}}}\n".encode()


if __name__ == "__main__":
    sys.exit(run_campaign(campaign_parser(__doc__).parse_args(), generate, lambda _: LEVELS))
