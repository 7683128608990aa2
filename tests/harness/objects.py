"""The IR in an object loses nothing: a link of objects gives the program that one command does."""

import sys
from pathlib import Path

from harness.cases import Trial, trials_from_command_line
from harness.steps import check_all, expect, step
from harness.toolchains import PEERS

# Names and debug information may differ.
LINK = ["-s", "-Wl,--build-id=none", "-lm", "-latomic"]
# RISC-V's linker exports a thread-local variable that an object reaches through the global offset
# table, so that one stays global. The two programs must then print the same.
EXPORTED_BY_THE_LINKER = {("thread-locals", "riscv64")}


def check(trial: Trial, scratch: Path) -> None:
    case = trial.case
    dagcc: list[str | Path] = [*trial.setting.dagcc, "-flto", "-w", *case.flags]
    objects = [f"{index}.o" for index in range(len(case.sources))]
    for source, name in zip(case.sources, objects):
        step("compile", [*dagcc, "-c", source, "-o", name], scratch)
    step("link the objects", [*dagcc, *objects, *LINK, "-o", "apart"], scratch)
    step("link the sources", [*dagcc, *case.sources, *LINK, "-o", "together"], scratch)
    apart, together = ((scratch / name).read_bytes() for name in ("apart", "together"))
    if (str(case), trial.setting.target) in EXPORTED_BY_THE_LINKER:
        peer = PEERS[trial.setting.target]
        run = [peer.qemu, "-L", f"/usr/{peer.triple}"]
        apart, together = (step("run", [*run, name], scratch) for name in ("apart", "together"))
    expect("the programs are the same", apart == together, True)


if __name__ == "__main__":
    sys.exit(check_all(check, trials_from_command_line(__doc__)))
