"""Measures dagcc: misaligned access, data layout, vector loops, checking, code and compile time."""

import argparse
import shlex
import sys
from pathlib import Path

from bench import (
    chart, checking, code_quality, compile_time, layout, misaligned, profile, scaling, stalls
)
from bench.compilers import compilers_for
from harness.cases import find_cases
from harness.steps import Failure
from harness.toolchains import PEERS, ROOT

SECTIONS = [
    "misaligned", "layout", "loops", "neon", "scaling", "stalls", "check", "profile", "best",
    "size", "large", "code", "compile",
]
LARGE_PROGRAMS = ["javascript", "jpeg", "png"]  # Those of bench/programs that are real libraries.


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    add = parser.add_argument
    add("paths", nargs="*", type=Path, help="cases, or folders of them; default: bench/programs")
    add("--section", action="append", choices=SECTIONS, help="default: all")
    add("--program", action="append", help="only the programs of these names")
    add("--target", action="append", choices=PEERS, help="default: all")
    add("--flags", default="", help="for every compiler, after -O2, as in --flags='-O3 -DN=4'")
    add("--dagcc-flags", default="", help="for dagcc alone, as in --dagcc-flags=-fno-licm")
    add("--chart", type=Path, help="draw the first target's code and compile sections as SVG")
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    has_choice = bool(options.paths or options.program)
    sections = options.section or (SECTIONS[-2:] if has_choice else SECTIONS)
    cases = find_cases(options.paths or [ROOT / "bench" / "programs"])
    if unknown := set(options.program or []) - {str(case) for case in cases}:
        raise Failure(f"there is no program called {', '.join(sorted(unknown))}")
    cases = [case for case in cases if not options.program or str(case) in options.program]
    flags, dagcc_flags = shlex.split(options.flags), shlex.split(options.dagcc_flags)
    targets = options.target or list(PEERS)
    if options.chart and not {"code", "compile"} <= set(sections):
        raise Failure("--chart needs the sections code and compile")

    if "misaligned" in sections:
        misaligned.report(dagcc_flags)
    if "layout" in sections:
        layout.report(cases if has_choice else [], [*flags, *dagcc_flags])
    all_right = True
    if "loops" in sections:
        loops = find_cases([ROOT / "bench" / "loops"])
        compilers = compilers_for("armv7", dagcc_flags)
        table = code_quality.report("armv7", compilers, loops, ["-O3", *flags])
        all_right &= len(table.rows) == len(loops)
    if "neon" in sections:
        kernels = find_cases([ROOT / "bench" / "neon"])
        compilers = compilers_for("armv7", dagcc_flags)
        table = code_quality.report("armv7", compilers, kernels, ["-O2", *flags])
        all_right &= len(table.rows) == len(kernels)
        stalls.report_arm(compilers, kernels, ["-O2", *flags])
        compile_time.report("armv7", compilers, kernels, flags)
    if "scaling" in sections:
        scaling.report(targets[0], compilers_for(targets[0], dagcc_flags)[0], flags)
    if "stalls" in sections:
        stalls.report(compilers_for("armv7", dagcc_flags)[:2], cases, ["-O2", *flags], dagcc_flags)
    if "check" in sections:
        checking.report(cases)
    if "profile" in sections:
        profile.report(compilers_for("armv7", dagcc_flags)[:2], cases, ["-O2", *flags])
    if "best" in sections:
        all_right &= code_quality.report_best(compilers_for("armv7", dagcc_flags), cases, flags)
    if "size" in sections:
        compilers = compilers_for("armv7", dagcc_flags)[:2]
        table = code_quality.report("armv7", compilers, cases, ["-Os", *flags])
        all_right &= len(table.rows) == len(cases)
    if "large" in sections:
        large = [case for case in cases if has_choice or str(case) in LARGE_PROGRAMS]
        compilers = compilers_for("armv7", dagcc_flags)
        all_right &= code_quality.report_large(compilers, large, flags)
    code = [code_quality.report(target, compilers_for(target, dagcc_flags), cases, ["-O2", *flags])
            for target in targets if "code" in sections]
    all_right &= all(len(table.rows) == len(cases) for table in code)
    if "compile" in sections:
        compilers = compilers_for(targets[0], dagcc_flags)
        compiling = compile_time.report(targets[0], compilers, cases, flags)
        if not has_choice:
            compile_time.report_threads(compilers[0], flags)
        if options.chart and all_right:
            chart.draw(options.chart, code[0], compiling)
    if not all_right:
        raise Failure("some programs failed, and are left out of the means")


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(f"bench: {failure}")
