"""Compiles and runs programs under --verify. Each must exit with 0 and print what it should."""

import sys
from pathlib import Path

from harness.cases import Trial, trials_from_command_line
from harness.steps import Failure, check_all, step
from harness.toolchains import PEERS

# qemu-riscv64 7.2 misreads the mask in a `struct sigaction`. What GCC's build prints under the same
# emulator is the judge there. `check.programs` still holds the program to its own output.
EMULATED_WRONGLY = {("signal-masks", "riscv64")}


def check(trial: Trial, scratch: Path) -> None:
    case = trial.case
    command: list[str | Path] = [*trial.setting.dagcc, "run", "-w", *case.flags, *case.sources]
    printed = step("run", command, scratch, trial.seconds)
    is_emulated = "--check" not in trial.setting.flags
    if not is_emulated or (str(case), trial.setting.target) not in EMULATED_WRONGLY:
        return case.check_output(printed)
    peer = PEERS[trial.setting.target]
    step("gcc", peer.link(case.sources, scratch / "reference"))
    if printed != step("gcc's build", [peer.qemu, scratch / "reference"]):
        raise Failure("its output differs from that of GCC's build")


if __name__ == "__main__":
    sys.exit(check_all(check, trials_from_command_line(__doc__)))
