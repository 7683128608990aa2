"""The compilers whose output `dagcc diff` is tried on, and the tools that judge it."""

import difflib
import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from harness.steps import Failure, step
from harness.toolchains import ALPHA, ARM, DAGCC, RISCV, ROOT

INPUTS = ROOT / "tests" / "lit" / "diff" / "Inputs"


@dataclass(frozen=True)
class Maker:
    name: str
    compiler: list[str]
    assembler: list[str]  # It links too. Without one, the simulator runs the listing.
    registers: str = ""  # Those that may be swapped.
    runner: str = ""
    objdump: str = "llvm-objdump-19"

    def compile(self, source: Path, *flags: str) -> str:
        command: list[str | Path] = [*self.compiler, "-O2", "-w", *flags, "-S", source, "-o", "-"]
        return step("compile", command).decode("latin-1")


def clang(triple: str, *flags: str) -> list[str]:
    return ["clang-19", f"--target={triple}", *flags]


ALPHA_REGISTERS = "$0 $1 $2 $3 $4 $9 $10 $11 $16 $17 $18 $f0 $f2 $f10 $f11 $f16"
X86_REGISTERS = "ax cx dx si di bx bp r8 r9 r10 r11 r12 r13 r14 xmm0 xmm1 xmm2"
AARCH64_REGISTERS = "x0 x1 x2 x3 x4 x8 x9 x10 x11 x12 x19 x20 x21 v0 v1 v2 v8 v16"
GCC_AARCH64 = ["aarch64-linux-gnu-gcc"]
GCC_X86 = ["x86_64-linux-gnu-gcc"]
CLANG_ARM = clang(ARM.triple, *ARM.machine_flags)
CLANG_X86 = clang("x86_64-linux-gnu")
ON_ARM = ([*ARM.gcc, *ARM.link_flags], "r0 r1 r2 r3 r4 r5 r6 r7 r8 ip lr d0 d1 d8 d16 d17 d18",
          ARM.qemu, f"{ARM.triple}-objdump")
ON_ALPHA = ([*ALPHA.gcc, *ALPHA.link_flags], ALPHA_REGISTERS, ALPHA.qemu, f"{ALPHA.triple}-objdump")
ON_RISCV = ([*RISCV.gcc, *RISCV.link_flags],
            "a0 a1 a2 a3 a4 a5 a6 a7 t1 t3 t4 s0 s1 s2 ra fa0 fa1 fa5 fs0", RISCV.qemu,
            f"{RISCV.triple}-objdump")
ON_AARCH64 = ([*GCC_AARCH64, "-static"], AARCH64_REGISTERS, "qemu-aarch64",
              "aarch64-linux-gnu-objdump")
ON_X86 = (X86_REGISTERS, "", "x86_64-linux-gnu-objdump")
MAKERS = [
    Maker("dagcc-arm", [str(DAGCC)], *ON_ARM),
    Maker("gcc-arm", ARM.gcc, *ON_ARM),
    Maker("clang-arm", CLANG_ARM, [*CLANG_ARM, "-static"], *ON_ARM[1:]),
    Maker("gcc-alpha", ALPHA.gcc, *ON_ALPHA),
    Maker("dagcc-sunway", [str(DAGCC), "--target=sunway"], [], ALPHA_REGISTERS),
    Maker("dagcc-riscv", [str(DAGCC), "--target=riscv64"], *ON_RISCV),
    Maker("gcc-riscv", RISCV.gcc, *ON_RISCV),
    Maker("gcc-x86", GCC_X86, GCC_X86, *ON_X86),
    Maker("clang-x86", CLANG_X86, CLANG_X86, *ON_X86),
    Maker("gcc-aarch64", GCC_AARCH64, *ON_AARCH64),
    Maker("clang-aarch64", clang("aarch64-linux-gnu", "-fno-addrsig"), *ON_AARCH64),
]
# These cannot be run. Without Clang's comments, nothing shows how a comment starts.
FOREIGN = [
    Maker(triple + "".join(flags), clang(triple, *flags), clang(triple))
    for triple, *flags in (
        ["msp430"], ["msp430", "-fno-verbose-asm"], ["powerpc64le-linux-gnu"],
        ["sparc", "-fno-verbose-asm"], ["arm64-apple-macos11"], ["x86_64-apple-macos11"],
    )
]
IR_MAKERS = [
    Maker("dagcc-ir", [str(DAGCC), "-emit-ir"], []),
    Maker("clang-ir", [*CLANG_X86, "-emit-llvm"], []),
]


def changed_parts(old: Path, new: Path, *options: str) -> dict[str, str]:
    """A file that `dagcc diff` refuses is not called the same, so that counts as a change."""
    result = subprocess.run([DAGCC, "diff", "--json", *options, old, new], capture_output=True)
    if result.returncode == 2 and b"error" in result.stderr:
        return {"(refused)": result.stderr.decode(errors="replace")}
    if result.returncode not in (0, 1):
        raise Failure(f"diff: exit {result.returncode} {result.stderr.decode(errors='replace')}")
    files = json.loads(result.stdout)["files"]
    found = {change["name"]: change["change"] for file in files for change in file["changes"]}
    if bool(found) != bool(result.returncode):
        raise Failure(f"exit {result.returncode} with {found}")
    return found


def changes(before: str, after: str, scratch: Path, *options: str) -> dict[str, str]:
    (scratch / "old").write_text(before, "latin-1")
    (scratch / "new").write_text(after, "latin-1")
    return changed_parts(scratch / "old", scratch / "new", *options)


def output_of(maker: Maker, listing: str, scratch: Path) -> bytes:
    (scratch / "run.s").write_text(listing, "latin-1")
    if not maker.assembler:
        return step("run", [DAGCC, "run", "--target=sunway", "run.s"], scratch, 10)
    step("link", [*maker.assembler, "run.s", "-o", "run"], scratch)
    return step("run", [*maker.runner.split(), scratch / "run"], scratch, 10)


def assemble(maker: Maker, listing: str, target: Path) -> bool:
    target.with_suffix(".s").write_text(listing, "latin-1")
    command: list[str | Path] = [*maker.assembler, "-c", target.with_suffix(".s"), "-o", target]
    return subprocess.run(command, capture_output=True).returncode == 0


def contents_of(maker: Maker, target: Path, *options: str) -> list[str]:
    """The bytes and relocations of each section, unwind tables included, but for the names of
    the source and the compiler, the -O level and LLVM's hint to the linker."""
    dump = step("dump", [maker.objdump, "-sr", *options, target]).decode("latin-1")
    dump = re.sub(r".* df \*ABS\*.*\n", "", dump)
    blocks = re.split(r"^(?=Contents of|RELOCATION RECORDS|SYMBOL TABLE)", dump, flags=re.M)[1:]
    blocks = ["\n".join(sorted(b.split("\n"))) if b.startswith("SYMBOL") else b for b in blocks]
    left_out = r"Contents of section \.(comment|ARM\.attributes|llvm_addrsig|symtab|strtab|rel)"
    return [block for block in blocks if not re.match(left_out, block)]


def difference(before: str, after: str) -> str:
    return "".join(difflib.unified_diff(before.splitlines(True), after.splitlines(True)))
