"""Builds a program with -g and runs it under gdb-multiarch. Sunway code is respelled as Alpha.

As a command, it runs the lines of a C file that begin with `// gdb:`, and prints what gdb says.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness.cases import Setting
from harness.respell import SCALAR_FLAGS, link_as_alpha
from harness.steps import Failure, step
from harness.toolchains import PEERS


def build(setting: Setting, source: Path, scratch: Path) -> Path:
    compile_it: list[str | Path] = [*setting.dagcc, "-g", "-w", source]
    if setting.target == "sunway":
        step("compile", [*compile_it, *SCALAR_FLAGS, "-S", "-o", scratch / "sunway.s"])
        return link_as_alpha([scratch / "sunway.s"], scratch)
    step("compile", [*compile_it, "-static", "-lm", "-o", scratch / "program"])
    return scratch / "program"


def debug(setting: Setting, source: Path, commands: list[str], scratch: Path) -> str:
    """What gdb prints. The first command that fails ends the script, and is a failure."""
    program = build(setting, source, scratch)
    step("llvm-dwarfdump", ["llvm-dwarfdump-19", "--verify", "--quiet", program])
    socket, script = scratch / "socket", scratch / "commands.gdb"
    socket.unlink(missing_ok=True)
    script.write_text("\n".join([f"target remote {socket}", *commands, ""]))
    emulate: list[str | Path] = [PEERS[setting.target].qemu, "-g", socket, program]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(emulate, cwd=scratch, stdin=quiet, stdout=quiet, stderr=quiet) as qemu:
        try:
            while not socket.exists() and qemu.poll() is None:
                time.sleep(0.01)
            gdb: list[str | Path] = ["gdb-multiarch", "-nx", "-batch", "-x", script, program]
            said = step("gdb", gdb, scratch, 120, errors_to=scratch / "errors")
        finally:
            qemu.kill()
    # An exception in a Python script does not change gdb's exit status.
    if "Traceback" in (errors := (scratch / "errors").read_text()):
        raise Failure(f"gdb: {errors.splitlines()[-1]}")
    return said.decode(errors="replace")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("--target", choices=PEERS, default="armv7")
    options, flags = parser.parse_known_args()
    commands = re.findall(r"// gdb: (.*)", options.source.read_text())
    with tempfile.TemporaryDirectory() as scratch:
        setting = Setting(options.target, " ".join(flags))
        print(debug(setting, options.source.resolve(), commands, Path(scratch)))


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(str(failure))
