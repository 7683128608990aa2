"""Checks on seeded struct-heavy programs that the data layout pass fires, and changes no result."""

import argparse
import re
import shutil
import sys
from collections import Counter
from functools import partial
from pathlib import Path

from harness.blame import blame
from harness.cases import Setting
from harness.steps import Failure, in_parallel, step
from harness.struct_programs import generate
from harness.toolchains import DAGCC, PEERS

WHOLE = "-O2 -flto -fwhole-program"
KEPT = DAGCC.parent / "structs"
# The share of the programs in which the pass must change a struct that loops use.
LEAST_SHARE = 0.6
# What the remarks call each change. A run of this many seeds must see them all.
CHANGES = ["dead field", "narrowed", "reordered", "interleaved", "peeled", "split", "pool"]
SEEDS_FOR_ALL = 20


def gcc_output(target: str, sources: list[Path], scratch: Path) -> bytes:
    peer = PEERS[target]
    step("gcc", [*peer.link(sources, scratch / "reference"), "-O2", "-w"])
    return step("gcc's build", [peer.qemu, scratch / "reference"])


def compare_on(target: str, asks_gcc: bool, sources: list[Path], scratch: Path) -> set[str]:
    """Returns the kinds of change that the pass made."""
    run: list[str | Path] = [*Setting(target, WHOLE).dagcc, "run", "-w", *sources]
    plain = step(f"{target} without the pass", [*run, "-fno-data-layout"])
    if asks_gcc and plain != gcc_output(target, sources, scratch):
        raise Failure(f"{target}: without the pass, its output is not GCC's")
    remarks = scratch / "remarks"
    if step(target, [*run, "-Rpass=data-layout"], errors_to=remarks) != plain:
        culprit = blame(Setting(target, WHOLE).dagcc, ["-w", *sources], scratch)
        raise Failure(f"{target}: the pass changes its output; {culprit}")
    said = " ".join(re.findall(r"remark: 'struct s\d+': (.*)", remarks.read_text()))
    return {change for change in CHANGES if change in said}


def compare(targets: list[str], asks_gcc: bool, seed: int, scratch: Path) -> set[str]:
    folder = scratch / str(seed)
    folder.mkdir()
    for name, text in generate(seed).items():
        (folder / name).write_text(text)
    try:
        sources = sorted(folder.glob("*.c"))
        return set().union(*(compare_on(target, asks_gcc, sources, scratch) for target in targets))
    except Failure as failure:
        kept = shutil.copytree(folder, KEPT / folder.name, dirs_exist_ok=True)
        raise Failure(f"{failure}; kept as {kept}") from None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--count", type=int, default=500, help="how many seeds")
    parser.add_argument("--target", action="append", choices=PEERS, help="default: all")
    parser.add_argument("--gcc", action="store_true", help="compare with GCC's build as well")
    options = parser.parse_args()

    work = partial(compare, options.target or list(PEERS), options.gcc)
    tally: Counter[str] = Counter({"transformed": 0, "left alone": 0, "failed": 0})
    seen: Counter[str] = Counter(dict.fromkeys(CHANGES, 0))
    for seed, outcome in in_parallel(work, range(options.first, options.first + options.count)):
        if isinstance(outcome, Failure):
            print(f"seed {seed}: {outcome}", flush=True)
            tally["failed"] += 1
        else:
            tally["transformed" if outcome else "left alone"] += 1
            seen.update(outcome)
    for counts in (tally, seen):
        print(", ".join(f"{count} {what}" for what, count in counts.items()))
    saw_all = options.count < SEEDS_FOR_ALL or all(seen.values())
    fired = tally["transformed"] > LEAST_SHARE * options.count and saw_all
    return 0 if tally["failed"] == 0 and fired else 1


if __name__ == "__main__":
    sys.exit(main())
