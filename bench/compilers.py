"""The compilers that are compared on a target. dagcc comes first."""

from dataclasses import dataclass

from harness.respell import SCALAR_FLAGS
from harness.toolchains import ALPHA, DAGCC, PEERS


@dataclass(frozen=True)
class Compiler:
    name: str
    command: list[str]
    needs_respelling: bool = False  # Its output is Sunway's, and is run as Alpha's.


def compilers_for(target: str, dagcc_flags: list[str]) -> list[Compiler]:
    peer = PEERS[target]
    dagcc = [str(DAGCC), f"--target={target}", *dagcc_flags]
    if peer is ALPHA:
        return [Compiler("dagcc", [*dagcc, *SCALAR_FLAGS], True), Compiler("GCC", peer.gcc)]
    # Clang's listings are for GNU as too, which does not know its tables of significant addresses.
    clang = ["clang-19", f"--target={peer.triple}", *peer.machine_flags, "-fno-addrsig"]
    return [Compiler("dagcc", dagcc), Compiler("GCC", peer.gcc), Compiler("Clang", clang)]
