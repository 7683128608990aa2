"""Checks on seeded loops that vector code gives the scalar results, and on Sunway never traps."""

import argparse
import json
import shutil
import sys
from functools import partial
from pathlib import Path

from harness.cases import Setting
from harness.loop_programs import generate
from harness.steps import Failure, in_parallel, step
from harness.toolchains import DAGCC, PEERS

DRIVER = Path(__file__).with_name("loop_driver.c")
KEPT = DAGCC.parent / "loops"
KERNELS = 40
# Taken in turn, by seed.
FLAGS = ["-O2 -ffast-math", "-O3 -ffast-math", "-O2 -fwrapv"]
# The share of the kernels that must be vectorized. Sunway has no vectors for most of their types.
# RISC-V has none at all, and there the other loop passes are on trial.
LEAST_SHARES = {"armv7": 0.35, "sunway": 0.08, "riscv64": 0}


def compare_on(target: str, flags: str, source: Path, scratch: Path) -> int:
    """Returns how many times the vectorizer fired."""
    remarks, stats = scratch / "remarks", scratch / "stats.json"
    listings = {"vector": f"{flags} -Rpass=vectorize", "scalar": "-O1"}
    for name, own in listings.items():
        command: list[str | Path] = [*Setting(target, own).dagcc, "-w", "-ffp-contract=off", "-S"]
        step(f"{target} {own}", [*command, f"-DTABLE={name}", source, "-o", f"{name}.s"], scratch,
             errors_to=remarks if name == "vector" else None)
    counts = [f"--stats={stats}"] if target == "sunway" else []
    run = [*Setting(target, "-O1").dagcc, "run", *counts, str(DRIVER), "vector.s", "scalar.s"]
    if printed := step(f"running on {target}", run, scratch, seconds=300):
        raise Failure(f"{target} {flags}: {printed.decode().strip()}")
    if counts and json.loads(stats.read_text())["unaligned_traps"] != 0:
        raise Failure(f"{target} {flags}: it traps")
    return remarks.read_text().count("remark:")


def compare(targets: list[str], seed: int, scratch: Path) -> list[int]:
    source = scratch / f"{seed}.c"
    source.write_text(generate(seed, KERNELS))
    try:
        return [compare_on(target, FLAGS[seed % len(FLAGS)], source, scratch) for target in targets]
    except Failure as failure:
        KEPT.mkdir(exist_ok=True)
        raise Failure(f"{failure}; kept as {shutil.copy(source, KEPT)}") from None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help=f"seeds, of {KERNELS} loops each")
    parser.add_argument("--target", action="append", choices=PEERS, help="default: all")
    options = parser.parse_args()

    targets = options.target or list(PEERS)
    fired, failed = [], 0
    seeds = range(options.first, options.first + options.count)
    for seed, outcome in in_parallel(partial(compare, targets), seeds):
        if isinstance(outcome, Failure):
            print(f"seed {seed}: {outcome}", flush=True)
            failed += 1
        else:
            fired.append(outcome)
    kernels = KERNELS * len(fired)
    is_enough = True
    for target, counts in zip(targets, zip(*fired)):
        print(f"{target}: vectorized {sum(counts)} of {kernels} kernels")
        is_enough &= sum(counts) >= LEAST_SHARES[target] * kernels
    print(f"{len(fired)} seeds agreed, {failed} failed")
    return 0 if fired and is_enough and not failed else 1


if __name__ == "__main__":
    sys.exit(main())
