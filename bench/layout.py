"""What the data layout pass gains: modelled misses and cycles, and measured time on the host."""

import json
import re
from functools import partial
from pathlib import Path

from bench.code_quality import SECONDS, build_plugin, run_counted
from bench.compile_time import children_seconds
from bench.table import print_table
from harness.cases import Case, find_cases
from harness.steps import Failure, in_parallel, step
from harness.toolchains import ARM, DAGCC, ROOT

SIMPLEX = ROOT / "bench" / "programs" / "simplex.c"
PAPERS = ROOT / "tests" / "programs" / "papers"
PROGRAMS = [SIMPLEX, PAPERS / "interleave.c", PAPERS / "hot_cold.c", PAPERS / "dead_fields"]
WHOLE = ["-O2", "-flto", "-fwhole-program", "-w"]
OFF_AND_ON: list[list[str]] = [["-fno-data-layout"], []]
HOST_NODES = 10000  # The network then outgrows a desktop's second-level cache.
HOST_RUNS = 5


def count(dagcc_flags: list[str], case: Case, scratch: Path) -> list[str]:
    counts, outputs = [], set()
    for flags in OFF_AND_ON:
        given: list[str | Path] = [*WHOLE, *dagcc_flags, *flags, *case.flags, *case.sources]
        step("dagcc", [DAGCC, *given, "-static", "-lm", "-o", scratch / "program"])
        printed, on_arm = run_counted("dagcc", ARM, scratch, "memory=on")
        outputs.add(printed)
        simulate = ["run", "--target=sunway", "--stats=stats.json"]
        case.check_output(step("the simulator", [DAGCC, *simulate, *given], scratch, SECONDS))
        cycles = json.loads((scratch / "stats.json").read_text())["cycles"]
        counts.append(on_arm | {"cycles": cycles})
    if len(outputs) != 1:
        raise Failure("the pass changes its output")
    case.check_output(outputs.pop())
    off, on = counts
    ratios = [f"{on[key] / off[key]:.3f}" for key in ("l1d_misses", "instructions", "cycles")]
    return [str(case), f"{off['l1d_misses']:,}", f"{on['l1d_misses']:,}", *ratios]


def build_for_host(flags: list[str], program: Path) -> None:
    """Sunway's IR suits any LP64 host, as long as no struct is passed by value."""
    command = [str(DAGCC), "--target=sunway", *WHOLE, *flags, f"-DNODES={HOST_NODES}"]
    text = step("dagcc", [*command, "-emit-ir", SIMPLEX, "-o", "-"]).decode()
    module, code = program.with_suffix(".ll"), program.with_suffix(".o")
    module.write_text(re.sub(r"^target .*\n", "", text, flags=re.MULTILINE))
    step("llc", ["llc-19", "-O2", "-relocation-model=pic", "-filetype=obj", module, "-o", code])
    step("linking", ["gcc", code, "-o", program])


def time_on_host(dagcc_flags: list[str], scratch: Path) -> list[str]:
    programs = [scratch / "off", scratch / "on"]
    for flags, program in zip(OFF_AND_ON, programs):
        build_for_host([*dagcc_flags, *flags], program)
    times: dict[Path, list[float]] = {program: [] for program in programs}
    outputs = set()
    # By turns, so that a change in the machine's load falls on both alike.
    for program in programs * HOST_RUNS:
        start = children_seconds()
        outputs.add(step("the host's build", [program], seconds=SECONDS))
        times[program].append(children_seconds() - start)
    if len(outputs) != 1:
        raise Failure("the pass changes its output")
    off, on = (min(times[program]) for program in programs)
    return [f"simplex, {HOST_NODES:,} nodes", f"{off:.3f}", f"{on:.3f}", f"{on / off:.3f}"]


def checked(row: list[str] | Failure, name: object) -> list[str]:
    if isinstance(row, Failure):
        raise Failure(f"{name}: {row}")
    return row


def report(cases: list[Case], dagcc_flags: list[str]) -> None:
    """Without cases of the user's, it takes its own, and times the simplex solver as well."""
    build_plugin()
    rows = in_parallel(partial(count, dagcc_flags), cases or find_cases(PROGRAMS))
    print_table(
        "Data layout at -O2 -flto -fwhole-program, with the pass off and on. Misses are modelled,\n"
        "on armv7, in a 32 KiB, 4-way L1 data cache with 32-byte lines. So are Sunway's cycles.",
        ["program", "misses off", "on", "ratio", "armv7 instructions", "sunway cycles"],
        [checked(row, case) for case, row in rows],
    )
    if not cases:
        print_table(
            f"CPU time of dagcc's LP64 IR, built for the host by llc-19; the best of {HOST_RUNS}.",
            ["program", "seconds off", "on", "ratio"],
            [checked(row, "simplex") for _, row in in_parallel(time_on_host, [dagcc_flags])],
        )
