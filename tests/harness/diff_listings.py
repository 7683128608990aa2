"""Noise that `dagcc diff` must ignore, and damage that it must see, in each kind of input."""

import random
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from harness.diff_makers import (
    INPUTS, Maker, assemble, changed_parts, changes, contents_of, difference,
)
from harness.steps import Failure, expect, step

LOCAL_LABEL = re.compile(r"(?<![\w.])(?:[.$]L[\w.]+|[Ll](?:BB|CPI|JTI|_\.str)[\w.]*)")
NUMBERED_STATIC = re.compile(r"\b(calls)\.(\d+)")
IR_NAME = re.compile(r"[%#!]\d+|@\.str[\w.]*")
# The lines that a comparison is tempted to pass over.
UNWIND = re.compile(r"^\s*\.(cfi_|save|vsave|pad|setfp|frame|f?mask|cantunwind)")
LIKE_A_COMMENT = re.compile(r"^\s+[a-z][^\"]*[@#;!]\S")
DEBUG_NAMED_DATA = re.compile(r"^\s*\.\w+\s+4242\b")
EDITS = {"first": "added", "pick": "real", "weights": "real"}


def damaged(listing: str, names: re.Pattern[str], chance: random.Random) -> str:
    """Drops, repeats or moves a line, or changes one of its names or characters."""
    lines = listing.splitlines(keepends=True)
    at = chance.randrange(len(lines) - 1)
    line = lines[at]
    column = chance.randrange(len(line))
    other = chance.choice(names.findall(listing))
    lines[at:at + 2] = chance.choice([
        [lines[at + 1]],
        [line, line, lines[at + 1]],
        [lines[at + 1], line],
        [names.sub(other, line, 1), lines[at + 1]],
        [line[:column] + chance.choice("#@;1 ") + line[column:], lines[at + 1]],
    ])
    return "".join(lines)


def with_other_number(line: str, chance: random.Random) -> str:
    digits = list(re.finditer(r"\d\b", line))
    if not digits:
        return ""
    at = chance.choice(digits).start()
    return line[:at] + str((int(line[at]) + chance.choice([1, 4, 8])) % 10) + line[at + 1:]


def mutants_of(listing: str, count: int, chance: random.Random) -> Iterator[str]:
    """Random ones, and some that aim at each kind of line that has been misjudged."""
    for _ in range(count):
        yield damaged(listing, LOCAL_LABEL, chance)
    lines = listing.splitlines(keepends=True)
    for kind in (UNWIND, LIKE_A_COMMENT, DEBUG_NAMED_DATA, NUMBERED_STATIC):
        places = [at for at, line in enumerate(lines) if kind.search(line)]
        for at in chance.sample(places, min(len(places), count // 2)):
            yield "".join([*lines[:at], with_other_number(lines[at], chance), *lines[at + 1:]])
    yield "".join(line for line in lines if not re.match(r"\s*\.cfi_", line))


def check_edits(source: Path, found: dict[str, str]) -> None:
    if source == INPUTS / "sample.c":
        expect("the edits", {name.lstrip("_"): kind for name, kind in found.items()}, EDITS)


def check_noise(maker: Maker, source: Path, scratch: Path, count: int) -> None:
    listing = maker.compile(source)
    for noise in (
        maker.compile(source, "-g", "-fverbose-asm"),
        LOCAL_LABEL.sub(lambda m: m[0] if "ANCHOR" in m[0] else f"{m[0]}_9", listing),
        NUMBERED_STATIC.sub(lambda m: f"{m[1]}.{int(m[2]) + 1}", listing),
        listing.replace("\n", " \r\n"),
    ):
        expect("noise", changes(listing, noise, scratch), {})
    check_edits(source, changes(listing, maker.compile(source, "-DEDITED"), scratch))


def check_damage(maker: Maker, source: Path, scratch: Path, count: int) -> None:
    listing, target = maker.compile(source, "-funwind-tables"), scratch / "object.o"
    expect("it assembles", assemble(maker, listing, target), True)
    contents = contents_of(maker, target, "--syms")
    for mutant in mutants_of(listing, count, random.Random(maker.name)):
        if mutant == listing or changes(listing, mutant, scratch):
            continue
        if assemble(maker, mutant, target) and contents_of(maker, target, "--syms") != contents:
            raise Failure(f"it misses a change:\n{difference(listing, mutant)}")
    if "apple" in maker.name:
        check_edits(source, changes(
            maker.compile(source), maker.compile(source, "-DEDITED"), scratch
        ))


def check_objects(maker: Maker, source: Path, scratch: Path, count: int) -> None:
    old, new = scratch / "old.o", scratch / "new.o"
    listing = maker.compile(source, "-funwind-tables")
    assemble(maker, listing, old)
    assemble(maker, maker.compile(source, "-funwind-tables", "-g"), new)
    expect("debug information", changed_parts(old, new), {})
    assemble(maker, maker.compile(source, "-funwind-tables", "-DEDITED"), new)
    check_edits(source, changed_parts(old, new))

    # Any bit of the file may be flipped, in its tables too.
    contents, chance = program_from(maker, old), random.Random(maker.name)
    expect("it links", bool(contents), True)
    for _ in range(count):
        data = bytearray(old.read_bytes())
        at = chance.randrange(len(data))
        data[at] ^= 1 << chance.randrange(8)
        new.write_bytes(data)
        if not changed_parts(old, new) and program_from(maker, new) not in (contents, None):
            raise Failure(f"it misses a change of byte {at}")


def program_from(maker: Maker, target: Path) -> list[str] | None:
    """What the linker makes of an object, or nothing if it objects."""
    program = target.with_suffix("")
    command: list[str | Path] = [*maker.assembler, target, "-Wl,--build-id=none", "-o", program]
    is_linked = subprocess.run(command, capture_output=True).returncode == 0
    return contents_of(maker, program) if is_linked else None


def code_from(text: str) -> set[bytes] | None:
    """What LLVM makes of the IR, as lines in any order, since globals may be reordered."""
    command = ["llc-19", "-O1", "-asm-verbose=false"]
    result = subprocess.run(command, input=text.encode("latin-1"), capture_output=True)
    lines = [line for line in result.stdout.splitlines() if not re.search(rb"\.(file|ident)", line)]
    return set(lines) if result.returncode == 0 else None


def check_ir(maker: Maker, source: Path, scratch: Path, count: int) -> None:
    text = maker.compile(source)
    expect("debug information", changes(text, maker.compile(source, "-g"), scratch), {})
    check_edits(source, changes(text, maker.compile(source, "-DEDITED"), scratch))
    (scratch / "text.ll").write_text(text, "latin-1")
    numbered, named = (
        step("opt", ["opt-19", "-S", f"-passes={name}", "text.ll"], scratch).decode("latin-1")
        for name in ("verify", "instnamer")
    )
    expect("names for numbers", changes(numbered, named, scratch), {})

    chance, code = random.Random(maker.name), code_from(text)
    expect("llc compiles it", bool(code), True)
    for _ in range(10 * count):
        mutant = damaged(text, IR_NAME, chance)
        if mutant != text and not changes(text, mutant, scratch):
            if code_from(mutant) not in (code, None):
                raise Failure(f"it misses a change:\n{difference(text, mutant)}")
