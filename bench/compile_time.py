"""CPU time and peak memory for compiling to assembly, one process at a time."""

import os
import resource
import time
from pathlib import Path

from bench.compilers import Compiler
from bench.table import RatioTable
from harness.cases import Case
from harness.steps import step
from harness.toolchains import ROOT

TEN_LINES = Case(ROOT / "bench" / "ten_lines.c")
DUKTAPE = Path("/usr/share/duktape/duktape.c")
# This program is Duktape and a few lines more, so Duktape's own file is timed in its place.
STAND_INS = {"javascript": Case(DUKTAPE)}
# The quickest run counts. Runs are repeated until they have taken this long together.
ENOUGH_SECONDS = 0.5
FEWEST_RUNS, MOST_RUNS = 3, 20


def children_seconds() -> float:
    """CPU time, which leaves out waiting for a core on a busy machine."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def best_seconds(name: str, command: list[str]) -> float:
    runs: list[float] = []
    while len(runs) < (MOST_RUNS if sum(runs) < ENOUGH_SECONDS else FEWEST_RUNS):
        before = children_seconds()
        step(name, command, seconds=600)
        runs.append(children_seconds() - before)
    return min(runs)


def peak_kibibytes(name: str, command: list[str]) -> int:
    """A child of this process would inherit Python's own peak, so GNU time starts it."""
    return int(step(name, ["time", "--format=%M", "--output=/dev/stdout", *command], seconds=600))


def measure(compiler: Compiler, case: Case, flags: list[str]) -> tuple[float, float]:
    name = f"{compiler.name} on {case}"
    common = [*compiler.command, "-w", *flags, *case.flags, "-S", "-o", "/dev/null"]
    commands = [[*common, str(source)] for source in case.sources]
    peak = max(peak_kibibytes(name, command) for command in commands)
    return 1000 * sum(best_seconds(name, command) for command in commands), peak / 1024


def report_threads(dagcc: Compiler, flags: list[str]) -> None:
    """Elapsed time, since more threads take no less CPU time."""
    def elapsed(jobs: int) -> float:
        start = time.perf_counter()
        step(dagcc.name, [*dagcc.command, "-w", "-O2", *flags, f"-j{jobs}", "-S", DUKTAPE,
                          "-o", "/dev/null"])
        return time.perf_counter() - start

    cores = len(os.sched_getaffinity(0))
    one, many = (min(elapsed(jobs) for _ in range(MOST_RUNS // 2)) for jobs in (1, cores))
    print(f"\nWith -j{cores}, {DUKTAPE.name} at -O2 takes {many / one:.2f} of the elapsed time.")


def report(
    target: str, compilers: list[Compiler], cases: list[Case], flags: list[str]
) -> RatioTable:
    """Returns the table for -O2."""
    for level in ("-O0", "-O2"):
        table = RatioTable({"CPU ms": ",.1f", "peak MiB": ".1f"}, [c.name for c in compilers[1:]])
        for case in [TEN_LINES, *(STAND_INS.get(str(case), case) for case in cases)]:
            table.add(str(case), [measure(each, case, [level, *flags]) for each in compilers])
        table.show(f"Compiling for {target} with -S {' '.join([level, *flags])}; lower is better.")
    return table
