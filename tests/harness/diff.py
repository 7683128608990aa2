"""Judges `dagcc diff` on real compilers' listings, by the assembler and by running them.

Whatever it calls the same must assemble to the same bytes. Whatever it calls a harmless renaming of
registers must print the same.
"""

import argparse
import difflib
import json
import random
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from harness.steps import Failure, check_all, step
from harness.toolchains import ALPHA, ARM, DAGCC, RISCV, ROOT

SAMPLE = ROOT / "tests" / "lit" / "diff" / "Inputs" / "sample.c"
LOCAL_LABEL = re.compile(r"(?<![\w.])[.$]L[\w.]+")


@dataclass(frozen=True)
class Maker:
    name: str
    compiler: list[str]
    assembler: list[str]
    registers: str  # Those that may be swapped.
    runner: list[str]

    def __str__(self) -> str:
        return self.name


ARM_REGISTERS = "r0 r1 r2 r3 r4 r5 r6 r7 r8 ip lr d0 d1 d8 d16 d17 d18"
ALPHA_REGISTERS = "$0 $1 $2 $3 $4 $9 $10 $11 $16 $17 $18 $f0 $f2 $f10 $f11 $f16"
RISCV_REGISTERS = "a0 a1 a2 a3 a4 a5 a6 t1 t3 s0 s1 s2 ra fa0 fa1 fa5 fs0"
X86_REGISTERS = "ax cx dx si di bx bp r8 r9 r12 r13 r14 xmm0 xmm1 xmm2"
ON_ARM = ([*ARM.gcc, *ARM.link_flags], ARM_REGISTERS, [ARM.qemu])
ON_RISCV = ([*RISCV.gcc, *RISCV.link_flags], RISCV_REGISTERS, [RISCV.qemu])
CLANG_ARM = ["clang-19", f"--target={ARM.triple}", *ARM.machine_flags]
CLANG_X86 = ["clang-19", "--target=x86_64-linux-gnu"]
MAKERS = [
    Maker("dagcc-arm", [str(DAGCC)], *ON_ARM),
    Maker("gcc-arm", ARM.gcc, *ON_ARM),
    Maker("clang-arm", CLANG_ARM, [*CLANG_ARM, "-static"], *ON_ARM[1:]),
    Maker("gcc-alpha", ALPHA.gcc, [*ALPHA.gcc, *ALPHA.link_flags], ALPHA_REGISTERS, [ALPHA.qemu]),
    Maker("dagcc-sunway", [str(DAGCC), "--target=sunway"], [], ALPHA_REGISTERS, []),
    Maker("dagcc-riscv", [str(DAGCC), "--target=riscv64"], *ON_RISCV),
    Maker("gcc-riscv", RISCV.gcc, *ON_RISCV),
    Maker("gcc-x86", ["x86_64-linux-gnu-gcc"], ["x86_64-linux-gnu-gcc"], X86_REGISTERS, []),
    Maker("clang-x86", CLANG_X86, CLANG_X86, X86_REGISTERS, []),
]


def changes(before: str, after: str, scratch: Path, *options: str) -> dict[str, str]:
    (scratch / "old.s").write_text(before, "latin-1")
    (scratch / "new.s").write_text(after, "latin-1")
    command: list[str | Path] = [DAGCC, "diff", "--json", *options, "old.s", "new.s"]
    result = subprocess.run(command, cwd=scratch, capture_output=True)
    if result.returncode not in (0, 1):
        raise Failure(f"diff: exit {result.returncode} {result.stderr.decode()}")
    found = {c["name"]: c["change"] for c in json.loads(result.stdout)["files"][0]["changes"]}
    if bool(found) != bool(result.returncode):
        raise Failure(f"exit {result.returncode} with {found}")
    return found


def output_of(maker: Maker, listing: str, scratch: Path) -> bytes:
    (scratch / "run.s").write_text(listing, "latin-1")
    if not maker.assembler:
        return step("run", [DAGCC, "run", "--target=sunway", "run.s"], scratch, 10)
    step("link", [*maker.assembler, "run.s", "-o", "run"], scratch)
    return step("run", [*maker.runner, scratch / "run"], scratch, 10)


def assembles(maker: Maker, listing: str, scratch: Path) -> bool:
    (scratch / "object.s").write_text(listing, "latin-1")
    command = [*maker.assembler, "-c", "object.s"]
    return subprocess.run(command, cwd=scratch, capture_output=True).returncode == 0


def contents_of(maker: Maker, listing: str, scratch: Path) -> bytes | None:
    """The bytes and relocations of the object file, or nothing if the assembler objects."""
    if not assembles(maker, listing, scratch):
        return None
    sections = [f"--section={name}" for name in (".text", ".rodata", ".data", ".rodata.str1.1")]
    if maker.name == "gcc-alpha":
        return step("dump", [f"{ALPHA.triple}-objdump", "-sr", *sections, "object.o"], scratch)
    return step("dump", ["llvm-objdump-19", "-sr", *sections, "object.o"], scratch)


def damaged(listing: str, chance: random.Random) -> str:
    """Drops, repeats or moves a line, or changes one of its labels or characters."""
    lines = listing.splitlines(keepends=True)
    at = chance.randrange(len(lines) - 1)
    line = lines[at]
    column = chance.randrange(len(line))
    other = chance.choice(LOCAL_LABEL.findall(listing))
    lines[at:at + 2] = chance.choice([
        [lines[at + 1]],
        [line, line, lines[at + 1]],
        [lines[at + 1], line],
        [LOCAL_LABEL.sub(other, line, 1), lines[at + 1]],
        [line[:column] + chance.choice("#@;1 ") + line[column:], lines[at + 1]],
    ])
    return "".join(lines)


def spellings(maker: Maker, register: str) -> list[str]:
    if maker.registers != X86_REGISTERS:
        return [register]
    if register.isalpha():
        return [f"%r{register}", f"%e{register}"]
    return [f"%{register}", f"%{register}d"]


def with_swap(listing: str, maker: Maker, chance: random.Random) -> str:
    """Swaps two registers in a run of lines: as often as not, a whole function."""
    starts = [m.start() for m in re.finditer(r"^\w+:", listing, re.M)] + [len(listing)]
    n = chance.randrange(len(starts) - 1)
    start, end = starts[n:n + 2]
    if chance.random() < 0.5:
        start, end = sorted(chance.choices(range(start, end), k=2))
    registers = maker.registers.split()
    a = chance.choice([name for name in registers if name in listing[start:end]] or registers)
    b = chance.choice(registers)
    one, other = spellings(maker, a), spellings(maker, b)
    swap = dict(zip(one + other, other + one))
    renamed = re.sub(r"[%$]?\w+", lambda m: swap.get(m[0], m[0]), listing[start:end])
    return listing[:start] + renamed + listing[end:]


def check(maker: Maker, scratch: Path, source: Path, count: int) -> None:
    def compile(*flags: str) -> str:
        command: list[str | Path] = [*maker.compiler, "-O2", "-w", *flags, "-S", source, "-o", "-"]
        return step("compile", command).decode("latin-1")

    listing = compile()
    relabelled = LOCAL_LABEL.sub(lambda m: m[0] if "ANCHOR" in m[0] else f"{m[0]}_9", listing)
    for noise in (compile("-g", "-fverbose-asm"), relabelled, listing.replace("\n", " \r\n")):
        if found := changes(listing, noise, scratch):
            raise Failure(f"noise shows as {found}")
    if source == SAMPLE:
        found = changes(listing, compile("-DEDITED"), scratch)
        if found != {"first": "added", "pick": "real", "weights": "real"}:
            raise Failure(f"the edits show as {found}")

    chance = random.Random(maker.name)
    contents = contents_of(maker, listing, scratch) if maker.assembler else None
    for _ in range(count if contents else 0):
        mutant = damaged(listing, chance)
        if mutant != listing and not changes(listing, mutant, scratch):
            if contents_of(maker, mutant, scratch) not in (contents, None):
                raise Failure(f"it misses a change:\n{difference(listing, mutant)}")

    # Harmless renamings pile up, so that one run judges them all.
    renamed = listing
    for attempt in range(4 * count + 1000):
        if attempt >= 4 * count and renamed != listing:
            break
        mutant = with_swap(renamed, maker, chance)
        if mutant != renamed and not changes(listing, mutant, scratch, "--ignore-registers"):
            # Not every register fits every instruction, which is the assembler's affair.
            if not maker.assembler or assembles(maker, mutant, scratch):
                renamed = mutant
    if renamed == listing:
        raise Failure("no renaming was found harmless")
    if output_of(maker, renamed, scratch) != output_of(maker, listing, scratch):
        raise Failure(f"it ignores a renaming that matters:\n{difference(listing, renamed)}")


def difference(before: str, after: str) -> str:
    return "".join(difflib.unified_diff(before.splitlines(True), after.splitlines(True)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", nargs="?", type=Path, default=SAMPLE, help="a whole program")
    parser.add_argument("--count", type=int, default=20, help="mutants for each compiler")
    options = parser.parse_args()
    sys.exit(check_all(lambda m, scratch: check(m, scratch, options.source, options.count), MAKERS))
