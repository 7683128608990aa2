"""The speed of `dagcc run --check`, beside Valgrind's Memcheck on GCC's build for the host."""

import json
import tempfile
from pathlib import Path
from statistics import geometric_mean

from bench.compile_time import children_seconds
from bench.table import MEAN, print_table
from harness.cases import Case
from harness.steps import Command, Failure, step
from harness.toolchains import DAGCC


def seconds_of(name: str, command: Command, case: Case) -> float:
    before = children_seconds()
    case.check_output(step(name, command, seconds=900))
    return children_seconds() - before


def measure(case: Case, scratch: Path) -> tuple[float, float]:
    """Millions of IR instructions a second, and the ratio of the times. dagcc's has compiling."""
    inputs: list[str | Path] = ["-w", *case.flags, *case.sources]
    counts = scratch / "counts.json"
    flags = ["--target=sunway", "--check", f"--stats={counts}"]
    ours = seconds_of("dagcc", [DAGCC, "run", *flags, *inputs], case)
    step("gcc", ["gcc", "-O0", "-g", *inputs, "-lm", "-o", scratch / "host"])
    theirs = seconds_of("valgrind", ["valgrind", "-q", scratch / "host"], case)
    return json.loads(counts.read_text())["instructions"] / ours / 1e6, ours / theirs


def report(cases: list[Case]) -> None:
    rows = {}
    for case in cases:
        with tempfile.TemporaryDirectory() as scratch:
            try:
                rows[str(case)] = measure(case, Path(scratch))
            except Failure as failure:
                print(f"{case} is left out: {failure}")
    speeds, ratios = zip(*rows.values())
    rows[MEAN] = geometric_mean(speeds), geometric_mean(ratios)
    print_table(
        "A checked run",
        ["program", "million IR instructions / s", "CPU time / Valgrind's"],
        [[name, f"{speed:.0f}", f"{ratio:.2f}"] for name, (speed, ratio) in rows.items()],
    )
