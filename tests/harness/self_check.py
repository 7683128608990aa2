"""Puts a fault into a pass, and checks that `dagcc run --check-passes` names it."""

import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

from harness.steps import Failure, check_all, expect, in_processes, outcome_of
from harness.toolchains import ROOT

from labs.tool import prebuilt
from labs.tool.prepare import bench_of

PROGRAM = """
#include <stdio.h>
__attribute__((noinline)) int larger(int a, int b) { return a > b ? a : b; }
__attribute__((noinline)) int wrapped(unsigned a) { return a + 1; }
int main(void) { printf("%d %d\\n", larger(3, 4), wrapped(0x7fffffff)); }
"""

# A pass's file and function, what is done before its own work, and what must then be said.
FAULTS = {
    "a wrong value": (
        "src/opt/memory/mem2reg.cpp",
        "bool promoteLocals(Unit& unit) {",
        "if (value.op == Op::ICmp) { const ValueId a = f.operand(id, 0), b = f.operand(id, 1);"
        " f.setOperand(id, 0, b); f.setOperand(id, 1, a); }",
        ["'mem2reg'", "'larger'"],
    ),
    # The machine's result is still right, so only poison shows this.
    "a promise that is not kept": (
        "src/opt/memory/mem2reg.cpp",
        "bool promoteLocals(Unit& unit) {",
        "if (value.op == Op::Add) value.flags |= kNoSignedWrap;",
        ["'mem2reg'", "'wrapped'", "poison"],
    ),
}


def build(name: str, folder: Path) -> None:
    file, start, fault, _ = FAULTS[name]
    loop = (
        "{ Function& f = unit.function; for (const BlockId block : f.blocks())"
        f" for (const ValueId id : f.instructions(block)) {{ Value& value = f[id]; {fault} }} }}"
    )
    text = (ROOT / file).read_text()
    expect(f"places for the fault in {file}", text.count(start), 1)
    faulty = prebuilt.object_of(file, text.replace(start, start + loop))
    with bench_of(prebuilt.reference_objects() | {file: faulty}, cross=None) as bench:
        shutil.copy(bench.compiler.path("dagcc"), folder / name)


def check(compiler: Path, scratch: Path) -> None:
    words = FAULTS[compiler.name][3]
    (scratch / "a.c").write_text(PROGRAM)
    status, errors = outcome_of([compiler, "run", "-O2", "--check-passes", "a.c"], scratch)
    expect(f"exit status after {errors}", status, 70)
    if missing := [word for word in words if word not in errors]:
        raise Failure(f"the report lacks {missing}: {errors}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as compilers:
        in_processes(partial(build, folder=Path(compilers)), list(FAULTS))
        sys.exit(check_all(check, [Path(compilers, name) for name in FAULTS]))
