"""Checks calls between dagcc's code and GCC's, in both directions and on every target.

The programs are the `abi-` cases that have two halves, and seeded random signatures. On Sunway the
former use the real GCC's stored listings in the simulator; the latter are respelled to meet the
Alpha GCC, whose convention for scalars and structs is the same.
"""

import argparse
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from harness.cases import Setting, add_setting_options, settings_of
from harness.listings import LISTINGS, case_of, simulate
from harness.respell import SCALAR_FLAGS, respell_file
from harness.signatures import generate
from harness.steps import Failure, check_all, step
from harness.toolchains import DAGCC, PEERS

KEPT = DAGCC.parent / "abi"
SIGNATURES_PER_SEED = 25


def compile_with_dagcc(setting: Setting, source: Path, scratch: Path, *flags: str) -> Path:
    listing = scratch / "ours.s"
    step(f"dagcc {source.name}", [*setting.dagcc, "-w", *flags, "-S", source, "-o", listing])
    return listing


def compile_with_gcc(target: str, source: Path, scratch: Path) -> Path:
    made = scratch / f"{target}-{source.stem}.o"
    if not made.exists():
        step("gcc", [*PEERS[target].gcc, "-O1", "-w", "-Wno-psabi", "-c", source, "-o", made])
    return made


def run_with_peer(setting: Setting, ours: Path, theirs: Path, scratch: Path) -> bytes:
    peer = PEERS[setting.target]
    if setting.target == "sunway":
        listing = compile_with_dagcc(setting, ours, scratch, *SCALAR_FLAGS)
        listing = respell_file(listing, scratch / "alpha.s")
    else:
        listing = compile_with_dagcc(setting, ours, scratch)
    other = compile_with_gcc(setting.target, theirs, scratch)
    step("link", peer.link([listing, other], scratch / "program"))
    return step("run", [peer.qemu, scratch / "program"], scratch)


def splits(folder: Path, settings: list[Setting]) -> Iterator[tuple[Setting, Path, Path]]:
    """Each setting, with dagcc's half and GCC's, both ways round."""
    caller, callee = folder / "caller.c", folder / "callee.c"
    for setting in settings:
        yield from ((setting, caller, callee), (setting, callee, caller))


def check_stored(folder: Path, settings: list[Setting], scratch: Path) -> Iterator[str]:
    case = case_of(folder)
    for setting, ours, theirs in splits(case.path, settings):
        try:
            if setting.target == "sunway":
                listing = compile_with_dagcc(setting, ours, scratch)
                case.check_output(simulate([listing, folder / f"{theirs.stem}.s"], scratch))
            else:
                case.check_output(run_with_peer(setting, ours, theirs, scratch))
        except Failure as failure:
            yield f"{setting} with our {ours.stem}: {failure}"


def check_random(seed: int, settings: list[Setting], scratch: Path) -> Iterator[str]:
    for setting, ours, theirs in splits(scratch, settings):
        program = generate(seed, SIGNATURES_PER_SEED, setting.target)
        for name, text in program.items():
            (scratch / name).write_text(text)
        try:
            run_with_peer(setting, ours, theirs, scratch)
        except Failure as failure:
            kept = KEPT / f"{setting.target}-{seed}"
            kept.mkdir(parents=True, exist_ok=True)
            for source in (ours, theirs):
                shutil.copy(source, kept)
            yield f"{setting} with our {ours.stem}, kept in {kept}: {failure}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="how many seeds")
    add_setting_options(parser)
    options = parser.parse_args()
    settings = settings_of(options)

    def check(job: Path | int, scratch: Path) -> None:
        if isinstance(job, Path):
            faults = list(check_stored(job, settings, scratch))
        else:
            faults = list(check_random(job, settings, scratch))
        if faults:
            raise Failure("".join(f"\n  {fault}" for fault in faults))

    jobs: list[Path | int] = [*sorted(LISTINGS.glob("abi-*"))]
    return check_all(check, [*jobs, *range(options.first, options.first + options.count)])


if __name__ == "__main__":
    sys.exit(main())
