"""Executed instructions and text size. Every build of a program links the same C library, runs
under the same emulator, and must print the same."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from bench.compilers import Compiler
from bench.table import RatioTable
from harness.cases import Case
from harness.respell import respell_file
from harness.steps import Failure, in_parallel, step
from harness.toolchains import ARM, DAGCC, PEERS, ROOT, Toolchain

PLUGIN = DAGCC.parent / "qemu-count.so"
SECONDS = 600


@dataclass(frozen=True)
class Build:
    instructions: int
    text_bytes: int
    printed: bytes


def build_plugin() -> None:
    source = ROOT / "bench" / "qemu_count.c"
    step("plugin", ["gcc", "-O2", "-Wall", "-Werror", "-shared", "-fPIC", source, "-o", PLUGIN])


def text_bytes(tools: Toolchain, objects: list[Path]) -> int:
    sections = step("size", [f"{tools.triple}-size", "-A", *objects]).decode()
    return sum(map(int, re.findall(r"^\.text\S*\s+(\d+)", sections, re.MULTILINE)))


def build_program(
    compiler: Compiler, tools: Toolchain, case: Case, flags: list[str], scratch: Path
) -> list[Path]:
    """Makes scratch/program, and returns the objects in it."""
    listing = scratch / "unit.s"
    objects = [scratch / f"{index}.o" for index in range(len(case.sources))]
    for source, target in zip(case.sources, objects):
        command = [*compiler.command, "-w", *flags, *case.flags, "-S"]
        step(compiler.name, [*command, source, "-o", listing], seconds=SECONDS)
        if compiler.needs_respelling:
            respell_file(listing, listing)
        step(f"assembling for {compiler.name}", [*tools.gcc, "-c", listing, "-o", target])
    step(f"linking for {compiler.name}", tools.link(objects, scratch / "program"))
    return objects


def run_counted(name: str, tools: Toolchain, scratch: Path, *options: str) -> tuple[bytes, Any]:
    """Runs scratch/program, and returns what it printed and what the plugin counted."""
    counts = scratch / "counts.json"
    plugin = ",".join([str(PLUGIN), f"out={counts}", *options])
    # An empty environment and a fixed name keep the C library's start-up the same in every run.
    qemu = ["env", "-i", tools.qemu, "-plugin", plugin, "./program"]
    return step(f"{name}'s build", qemu, scratch, SECONDS), json.loads(counts.read_text())


def measure(
    compiler: Compiler, tools: Toolchain, case: Case, flags: list[str], scratch: Path
) -> Build:
    objects = build_program(compiler, tools, case, flags, scratch)
    printed, counts = run_counted(compiler.name, tools, scratch)
    return Build(counts["instructions"], text_bytes(tools, objects), printed)


def compare(
    compilers: list[Compiler], tools: Toolchain, flags: list[str], case: Case, scratch: Path
) -> list[Build]:
    builds = [measure(compiler, tools, case, flags, scratch) for compiler in compilers]
    case.check_output(builds[0].printed)
    for compiler, build in zip(compilers, builds):
        if build.printed != builds[0].printed:
            raise Failure(f"its output is not that of {compiler.name}'s build")
    return builds


def at_levels(compilers: list[Compiler], levels: list[str]) -> list[Compiler]:
    return [replace(each, name=f"{each.name} {level}", command=[*each.command, level])
            for each, level in zip(compilers, levels, strict=True)]


def report_ratios(
    title: str, rivals: list[Compiler], cases: list[Case], flags: list[str],
    columns: dict[str, Callable[[list[Build]], tuple[int, int]]],
) -> bool:
    """Each column picks dagcc's figure and its peer's. Returns whether all programs ran."""
    build_plugin()
    table = RatioTable(dict.fromkeys(columns, ","), ["the peer"])
    for case, builds in in_parallel(partial(compare, rivals, ARM, flags), cases):
        if isinstance(builds, Failure):
            print(f"{case}: {builds}")
        else:
            table.add(str(case), list(zip(*(pick(builds) for pick in columns.values()))))
    if table.rows:
        table.show(title)
    return len(table.rows) == len(cases)


def over_best(builds: list[Build]) -> tuple[int, int]:
    return builds[0].instructions, min(build.instructions for build in builds[1:4])


def rivals_at_best(compilers: list[Compiler]) -> list[Compiler]:
    ours, gcc, clang = compilers
    return at_levels([ours, gcc, gcc, clang], ["-O3", "-O2", "-O3", "-O3"])


def report_best(compilers: list[Compiler], cases: list[Case], flags: list[str]) -> bool:
    title = "Code for armv7 at -O3, over the best of gcc -O2, gcc -O3 and clang -O3."
    rivals = rivals_at_best(compilers)
    return report_ratios(title, rivals, cases, flags, {"instructions": over_best})


def report_large(compilers: list[Compiler], cases: list[Case], flags: list[str]) -> bool:
    """Every level side by side, for programs that are too large to average with the others."""
    ours, gcc, _ = compilers
    rivals = rivals_at_best(compilers) + at_levels([ours, ours, gcc], ["-O2", "-Os", "-Os"])
    title = "Large programs on armv7: -O3 over the best peer, -O2 and -Os over GCC's."
    return report_ratios(title, rivals, cases, flags, {
        "-O3 instructions": over_best,
        "-O2 instructions": lambda builds: (builds[4].instructions, builds[1].instructions),
        "-O2 text": lambda builds: (builds[4].text_bytes, builds[1].text_bytes),
        "-Os text": lambda builds: (builds[5].text_bytes, builds[6].text_bytes),
    })


def report(
    target: str, compilers: list[Compiler], cases: list[Case], flags: list[str]
) -> RatioTable:
    """A program that goes wrong gets no row."""
    build_plugin()
    table = RatioTable({"instructions": ",", "text bytes": ","}, [c.name for c in compilers[1:]])
    for case, builds in in_parallel(partial(compare, compilers, PEERS[target], flags), cases):
        if isinstance(builds, Failure):
            print(f"{case} on {target}: {builds}")
        else:
            table.add(str(case), [(build.instructions, build.text_bytes) for build in builds])
    title = f"Code for {target} at {' '.join(flags)}, under {PEERS[target].qemu}; lower is better."
    if compilers[0].needs_respelling:
        title += "\ndagcc's scalar output is respelled as Alpha, and GCC compiles for Alpha."
    if table.rows:
        table.show(title)
    return table
