"""Judges `dagcc diff` on mutants of real compilers' output.

Whatever it calls the same must assemble to the same bytes. Whatever it calls a harmless renaming of
registers must print the same.
"""

import argparse
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from harness.diff_listings import check_damage, check_ir, check_noise, check_objects
from harness.diff_makers import FOREIGN, INPUTS, IR_MAKERS, MAKERS, Maker
from harness.diff_registers import check_named_registers, check_renaming
from harness.steps import check_all


@dataclass(frozen=True)
class Job:
    check: Callable[[Maker, Path, Path, int], None]
    maker: Maker
    source: Path

    def __str__(self) -> str:
        return f"{self.check.__name__} {self.maker.name} {self.source.name}"


def jobs_for(source: Path) -> list[Job]:
    assembling = [maker for maker in MAKERS if maker.assembler]
    jobs = [Job(check_noise, maker, source) for maker in MAKERS]
    jobs += [Job(check_renaming, maker, source) for maker in MAKERS]
    jobs += [Job(check_damage, maker, source) for maker in assembling + FOREIGN]
    jobs += [Job(check_objects, maker, source) for maker in assembling]
    jobs += [Job(check_ir, maker, source) for maker in IR_MAKERS]
    # Clang has no global register variables but the stack pointer.
    named = [maker for maker in MAKERS if maker.name.startswith("gcc")]
    return jobs + [Job(check_named_registers, maker, INPUTS / "named.c") for maker in named]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "source", nargs="?", type=Path, default=INPUTS / "sample.c", help="a whole program"
    )
    parser.add_argument("--count", type=int, default=20, help="mutants for each compiler")
    options = parser.parse_args()
    sys.exit(check_all(
        lambda job, scratch: job.check(job.maker, job.source, scratch, options.count),
        jobs_for(options.source.resolve()),
    ))
