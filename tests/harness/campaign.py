"""Compares dagcc with a GCC of the same word size on random programs, made from their seeds."""

import argparse
import shutil
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from harness.blame import blame
from harness.cases import LEVELS, Setting, add_setting_options, settings_of
from harness.sanitizers import sanitizers_report
from harness.steps import Failure, in_parallel, step
from harness.toolchains import DAGCC, PEERS

FLAGS = ["-w", "-I/usr/include/csmith"]
KEPT = DAGCC.parent / "mismatches"
# Some programs never end. One that GCC's build does not finish this soon is passed over, and so is
# one that it dies in, as it may on ARM at a pointer to a packed member.
REFERENCE_SECONDS = 2

# Gives the program of a seed, and may use the folder.
Generator = Callable[[int, Path], bytes]
# Gives the flags with which a seed's program is compiled, unless the command line names others.
Levels = Callable[[int], Sequence[str]]


def reference_output(target: str, source: Path, scratch: Path) -> bytes | None:
    peer = PEERS[target]
    step("gcc", [*peer.link([source], scratch / "reference"), *FLAGS])
    try:
        return step("gcc's build", [peer.qemu, scratch / "reference"], scratch, REFERENCE_SECONDS)
    except Failure:
        return None


def mismatch(setting: Setting, source: Path, expected: bytes) -> str | None:
    try:
        printed = step("run", [*setting.dagcc, "run", *FLAGS, source], source.parent)
    except Failure as failure:
        if "--check" in setting.flags:
            return f"{setting} {failure}"
        fault = str(failure)
    else:
        if printed == expected:
            return None
        fault = "its checksum is not GCC's"
    return f"{setting} {fault}; {blame(setting.dagcc, [*FLAGS, source], source.parent)}"


def compare(
    options: argparse.Namespace, generate: Generator, levels: Levels, seed: int, scratch: Path
) -> str:
    settings = settings_of(options, levels(seed))
    source = scratch / f"{seed}.c"
    source.write_bytes(generate(seed, scratch))
    expected = {}
    for target in sorted({setting.target for setting in settings}):
        if (output := reference_output(target, source, scratch)) is None:
            return "passed over"
        expected[target] = output
    faults = [fault for s in settings if (fault := mismatch(s, source, expected[s.target]))]
    is_accused = faults and all("run: exit 99" in fault for fault in faults)
    if is_accused and sanitizers_report([*FLAGS, source], scratch):
        return "undefined, as GCC's sanitizers confirm"
    if faults:
        KEPT.mkdir(exist_ok=True)
        raise Failure("\n  ".join([f"kept as {shutil.copy(source, KEPT)}", *faults]))
    return "agreed"


def campaign_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--count", type=int, default=1000, help="how many seeds")
    add_setting_options(parser)
    return parser


def run_campaign(
    options: argparse.Namespace, generate: Generator, levels: Levels = lambda _: LEVELS
) -> int:
    work = partial(compare, options, generate, levels)
    tally: Counter[str] = Counter({"agreed": 0, "failed": 0, "passed over": 0})
    for seed, outcome in in_parallel(work, range(options.first, options.first + options.count)):
        if isinstance(outcome, Failure):
            print(f"seed {seed}: {outcome}", flush=True)
        tally["failed" if isinstance(outcome, Failure) else outcome] += 1
    print(", ".join(f"{count} {verdict}" for verdict, count in tally.items()))
    return 0 if tally["failed"] == 0 and tally["agreed"] > tally["passed over"] else 1
