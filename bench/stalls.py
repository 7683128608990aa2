"""Modelled cycles, to see that fewer instructions do not mean longer stalls.

On ARM, llvm-mca's Cortex-A9 runs each hot stretch of code over and over, and the result is weighted
by how often qemu ran it. That knows nothing of caches or branches. On Sunway the simulator's cycle
model runs dagcc's code beside the stored listings of the Sunway GCC.
"""

import json
import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from bench.code_quality import SECONDS, build_plugin, build_program, run_counted
from bench.compilers import Compiler
from bench.table import RatioTable
from harness.cases import Case
from harness.listings import LISTINGS, case_of
from harness.steps import Failure, in_parallel, step
from harness.toolchains import ARM, DAGCC

QUANTITIES = {"instructions": ",", "modelled cycles": ",.0f"}
ITERATIONS = 50
# A stretch that takes a smaller share of the run, or is the C library's, counts a cycle apiece.
LEAST_SHARE = 1 / 5000
MCA = ["llvm-mca-19", f"-mtriple={ARM.triple}", "-mcpu=cortex-a9", "-mattr=+neon",
       f"-iterations={ITERATIONS}", "--all-views=false", "--summary-view",
       "-skip-unsupported-instructions=lack-sched"]
ARM_INSTRUCTION = re.compile(r"^ *([0-9a-f]+): [0-9a-f]{8} +\t([^@\n]*)", re.MULTILINE)
# So do branches, which llvm-mca cannot read or overprices, and transfers of a list of registers.
UNMODELLED = re.compile(r"(b|bl|blx|bx)(eq|ne|hs|lo|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)?\s|\S+\spc,"
                        r"|v?(push|pop|ldm|stm)")
SUNWAY_PROGRAMS = ["weight_bit", "interleave", "hot_cold", "dead_fields"]


def arm_cycles(compiler: Compiler, case: Case, flags: list[str], scratch: Path) -> list[float]:
    build_program(compiler, ARM, case, flags, scratch)
    counts = run_counted(compiler.name, ARM, scratch, "blocks=on")[1]
    listing = step("disassembling", ["llvm-objdump-19", "-d", scratch / "program"]).decode()
    code = {int(address, 16): text for address, text in ARM_INSTRUCTION.findall(listing)}
    regions, weights = [], []
    unmodelled = total = counts["instructions"]
    for start, length, runs in counts["blocks"]:
        if start not in code or length * runs < total * LEAST_SHARE:
            continue
        stretch = [code[start + 4 * i] for i in range(length)]
        if body := [line for line in stretch if not UNMODELLED.match(line)]:
            regions += ["@ LLVM-MCA-BEGIN", *body, "@ LLVM-MCA-END"]
            weights.append(runs)
            unmodelled -= len(body) * runs
    (scratch / "hot.s").write_text("\n".join([*regions, ""]))
    report = step("llvm-mca", [*MCA, scratch / "hot.s"], seconds=SECONDS).decode()
    cycles = map(int, re.findall(r"^Total Cycles: +(\d+)", report, re.MULTILINE))
    modelled = sum(runs * each / ITERATIONS for runs, each in zip(weights, cycles, strict=True))
    return [total, modelled + unmodelled]


def on_arm(
    compilers: list[Compiler], flags: list[str], case: Case, scratch: Path
) -> list[list[float]]:
    return [arm_cycles(compiler, case, flags, scratch) for compiler in compilers]


def on_sunway(flags: list[str], name: str, scratch: Path) -> list[list[float]]:
    case = case_of(LISTINGS / name)
    builds = []
    for inputs in (case.sources, sorted((LISTINGS / name).glob("*.s"))):
        simulate = [str(DAGCC), "run", "--target=sunway", "--stats=stats.json", *flags]
        case.check_output(step("the simulator", [*simulate, *inputs], scratch, SECONDS))
        stats = json.loads((scratch / "stats.json").read_text())
        builds.append([stats["instructions"], stats["cycles"]])
    return builds


def show(
    title: str, peers: list[str], results: Iterable[tuple[object, list[list[float]] | Failure]]
) -> None:
    table = RatioTable(QUANTITIES, peers)
    for case, builds in results:
        if isinstance(builds, Failure):
            raise Failure(f"{case}: {builds}")
        table.add(str(case), builds)
    table.show(f"{title}; lower is better.")


def report_arm(compilers: list[Compiler], cases: list[Case], flags: list[str]) -> None:
    build_plugin()
    show(f"ARM code on llvm-mca's Cortex-A9, at {' '.join(flags)}", [c.name for c in compilers[1:]],
         in_parallel(partial(on_arm, compilers, flags), cases))


def report(
    compilers: list[Compiler], cases: list[Case], flags: list[str], dagcc_flags: list[str]
) -> None:
    report_arm(compilers, cases, flags)
    show(f"Sunway code in the simulator, over the Sunway GCC's, at {' '.join(flags)}", ["GCC"],
         in_parallel(partial(on_sunway, [*flags, *dagcc_flags]), SUNWAY_PROGRAMS))
