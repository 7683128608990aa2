"""Seeded shuffles of every vector type, many of the shapes that NEON has, against a scalar copy."""

import random
import sys
from itertools import product
from pathlib import Path

from harness.cases import LEVELS, Setting
from harness.steps import check_all, step
from harness.toolchains import PEERS

LANES = {"char": 1, "short": 2, "int": 4, "float": 4, "long long": 8}


def orders(count: int, seeded: random.Random) -> list[list[int]]:
    lanes, both = range(count), range(2 * count)
    shapes = [[seeded.choice(source) for _ in lanes] for source in (lanes, both) * 3]
    for k in (0, 1):
        shapes += [[2 * i + k for i in lanes], [i - i % 2 + k + i % 2 * count for i in lanes],
                   [(k * count + i) // 2 + i % 2 * count for i in lanes]]
    for group in (2, 4, 8, 16):
        if group <= count:
            turn = seeded.randrange(group)
            shapes += [[i ^ group - 1 for i in lanes],
                       [i - i % group + (i + turn) % group for i in lanes]]
    start = seeded.randrange(count)
    shapes += [[start + i for i in lanes], [start] * count, [start] * 2 * count, list(both)]
    shapes += [[(i + count) % (2 * count) for i in shape] for shape in shapes]
    return shapes + [list(both[k * count // 2:][:count // 2]) for k in range(4) if count > 2]


def program(lane: str, size: int) -> str:
    count = size // LANES[lane]
    lines = [f"typedef {lane} T, V __attribute__((vector_size({size})));"]
    checks = []
    for n, (order, second) in enumerate(product(orders(count, random.Random(size)), "ab")):
        numbers = ", ".join(map(str, order))
        lines.append(
            f"__attribute__((noinline)) int f{n}(V a, V b) {{ const int order[] = {{{numbers}}};"
            f" volatile __auto_type r = __builtin_shufflevector(a, {second}, {numbers});"
            f" for (int i = 0; i < {len(order)}; i++)"
            f" if (r[i] != 1 + order[i] % {count if second == 'a' else 2 * count}) return 1;"
            " return 0; }")
        checks.append(f"f{n}(in[0], in[1])")
        if len(order) == count:
            sources = [f"{'a' if i < count else second}[{i % count}]" for i in order]
            shuffle = f"__builtin_shufflevector(a, {second}, {numbers})"
            by_lanes = lines[-1].replace(shuffle, f"(V){{{', '.join(sources)}}}")
            lines.append(by_lanes.replace(f" f{n}(", f" g{n}("))
            checks.append(f"g{n}(in[0], in[1])")
    lines.append(f"volatile V in[2];\nint main(void) {{ for (int i = 0; i < {2 * count}; i++)"
                 f" in[i / {count}][i % {count}] = i + 1; return {' || '.join(checks)}; }}\n")
    return "\n".join(lines)


def check(job: tuple[str, int, str, str], scratch: Path) -> None:
    lane, size, target, level = job
    (scratch / "a.c").write_text(program(lane, size))
    step("run", [*Setting(target, level).dagcc, "run", "a.c"], scratch)


if __name__ == "__main__":
    jobs = product(LANES, (8, 16, 32), PEERS, LEVELS)
    sys.exit(check_all(check, [job for job in jobs if job[1] > LANES[job[0]]]))
