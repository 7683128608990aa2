"""Renamings of registers that `dagcc diff --ignore-registers` calls harmless, judged by a run."""

import itertools
import random
import re
from pathlib import Path

from harness.diff_makers import (
    AARCH64_REGISTERS, X86_REGISTERS, Maker, assemble, changes, difference, output_of,
)
from harness.steps import Failure

WORD = re.compile(r"[%$]?\w+")


def spellings(maker: Maker, register: str) -> list[str]:
    if maker.registers == AARCH64_REGISTERS:
        return [bank + register[1:] for bank in ("xw" if register[0] == "x" else "vqdsb")]
    if maker.registers != X86_REGISTERS:
        return [register]
    if register.isalpha():
        return [f"%r{register}", f"%e{register}"]
    return [f"%{register}", f"%{register}d"]


def swap(listing: str, start: int, end: int, one: list[str], other: list[str]) -> str:
    names = dict(zip(one + other, other + one)) if len(one) == len(other) else {}
    renamed = WORD.sub(lambda m: names.get(m[0], m[0]), listing[start:end])
    return listing[:start] + renamed + listing[end:]


def functions_in(listing: str) -> list[tuple[int, int]]:
    starts = [m.start() for m in re.finditer(r"^\w+:", listing, re.M)]
    return list(itertools.pairwise([*starts, len(listing)]))


def registers_in(text: str, maker: Maker) -> list[str]:
    words = set(WORD.findall(text))
    return [name for name in maker.registers.split() if words.intersection(spellings(maker, name))]


def with_random_swap(listing: str, maker: Maker, chance: random.Random) -> str:
    """Swaps two registers in a run of lines: as often as not, a whole function."""
    start, end = chance.choice(functions_in(listing))
    if chance.random() < 0.5:
        start, end = sorted(chance.choices(range(start, end), k=2))
    registers = maker.registers.split()
    used = registers_in(listing[start:end], maker) or registers
    one, other = chance.choice(used), chance.choice(chance.choice([used, registers]))
    return swap(listing, start, end, spellings(maker, one), spellings(maker, other))


def is_called_harmless(maker: Maker, listing: str, mutant: str, scratch: Path) -> bool:
    if mutant == listing or changes(listing, mutant, scratch, "--ignore-registers"):
        return False
    # Not every register fits every instruction, which is the assembler's affair.
    return not maker.assembler or assemble(maker, mutant, scratch / "object.o")


def check_same_output(maker: Maker, listing: str, renamed: str, scratch: Path) -> None:
    if renamed == listing:
        raise Failure("no renaming was found harmless")
    expected = output_of(maker, listing, scratch)
    try:
        is_same = output_of(maker, renamed, scratch) == expected
    except Failure:
        is_same = False
    if not is_same:
        raise Failure(f"it ignores a renaming that matters:\n{difference(listing, renamed)}")


def check_renaming(maker: Maker, source: Path, scratch: Path, count: int) -> None:
    """Harmless renamings pile up, so that one run judges them all."""
    # A swap leaves the DWARF numbers of an unwind table as they are, which would not be harmless.
    listing = renamed = maker.compile(source, "-fno-asynchronous-unwind-tables")
    chance = random.Random(maker.name)
    for attempt in range(4 * count + 1000):
        if attempt >= 4 * count and renamed != listing:
            break
        mutant = with_random_swap(renamed, maker, chance)
        if mutant != renamed and is_called_harmless(maker, listing, mutant, scratch):
            renamed = mutant
    check_same_output(maker, listing, renamed, scratch)


def check_named_registers(maker: Maker, source: Path, scratch: Path, count: int) -> None:
    """Moves each register of each function to the first other one that is called harmless."""
    listing = renamed = maker.compile(source, "-fno-ipa-ra", "-fno-ident")
    for function in range(len(functions_in(listing))):
        start, end = functions_in(renamed)[function]
        used = registers_in(renamed[start:end], maker)
        for one in used:
            start, end = functions_in(renamed)[function]
            mutants = (
                swap(renamed, start, end, spellings(maker, one), spellings(maker, other))
                for other in maker.registers.split() if other not in used
            )
            for mutant in mutants:
                if mutant != renamed and is_called_harmless(maker, listing, mutant, scratch):
                    renamed = mutant
                    break
    check_same_output(maker, listing, renamed, scratch)
