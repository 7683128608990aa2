"""The compiler under test, and for each target the outside tools that judge it."""

import os
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DAGCC = Path(os.environ.get("DAGCC", ROOT / "build" / "dagcc")).resolve()
STACK_BYTES = 512 << 20  # What dagcc gives itself.


@dataclass(frozen=True)
class Toolchain:
    triple: str
    machine_flags: tuple[str, ...]
    link_flags: tuple[str, ...]
    qemu: str

    @property
    def gcc(self) -> list[str]:
        return [f"{self.triple}-gcc", *self.machine_flags]

    def link(self, inputs: list[Path], program: Path) -> list[str | Path]:
        return [*self.gcc, *self.link_flags, *inputs, "-lm", "-latomic", "-o", program]


ARM = Toolchain(
    "arm-linux-gnueabihf",
    ("-marm", "-mcpu=cortex-a9", "-mfpu=neon", "-fno-pie"),
    ("-static",),
    "qemu-arm",
)
# Relaxing a static Alpha program breaks it.
ALPHA = Toolchain(
    "alpha-linux-gnu", ("-mcpu=ev67", "-mieee"), ("-static", "-Wl,--no-relax"), "qemu-alpha"
)
RISCV = Toolchain("riscv64-linux-gnu", ("-fno-pie",), ("-static",), "qemu-riscv64")

# Sunway has no tools in Debian. Alpha has its types, its C library and nearly its instructions.
PEERS = {"armv7": ARM, "sunway": ALPHA, "riscv64": RISCV}
