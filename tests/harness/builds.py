"""Builds an ordinary project with make and CMake, and under ccache and distcc, and runs it."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from harness.steps import Failure, check_all, expect, step
from harness.toolchains import DAGCC, PEERS, ROOT

SQUARE = b"104 4.00\n"
TRIANGLE = b"103 1.73\n"
LOOPBACK = "127.0.0.1"


def output_of(program: Path, target: str = "armv7") -> bytes:
    return step("run", [PEERS[target].qemu, "-L", f"/usr/{PEERS[target].triple}", program])


def change_header(project: Path) -> None:
    header = project / "shapes.h"
    header.write_text(header.read_text().replace("SIDES 4", "SIDES 3"))
    # Or a build in the same tick of the clock would look newer.
    later = max(path.stat().st_mtime for path in project.rglob("*")) + 0.01
    os.utime(header, (later, later))


def make(project: Path, compiler: str, *variables: str) -> bytes:
    tools = [f"CC={compiler}", "AR=arm-linux-gnueabihf-ar"]
    step("make", ["env", *variables, "make", *tools], project)
    return output_of(project / "shapes")


def plain_make(project: Path) -> None:
    expect("output", make(project, str(DAGCC)), SQUARE)
    change_header(project)
    expect("after a header changed", make(project, str(DAGCC)), TRIANGLE)


def is_optimized_whole(project: Path, program: Path) -> bool:
    """Whether the archive's function is gone, and the shared library's variable is not."""
    symbols = step("nm", ["arm-linux-gnueabihf-nm", program], project).split()
    return b"area" not in symbols and b"tally" in symbols


def make_with_lto(project: Path) -> None:
    cache = f"CCACHE_DIR={project.parent}/cache"
    for compiler in (f"{DAGCC} -flto", *[f"ccache {DAGCC} -flto -Wl,-z,relro"] * 2):
        for product in project.glob("*.[oa]"):
            product.unlink()
        expect("output", make(project, compiler, cache), SQUARE)
        expect("optimized as a whole", is_optimized_whole(project, project / "shapes"), True)


def cmake_with_lto(project: Path) -> None:
    cmake(project, "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON")
    expect("optimized as a whole", is_optimized_whole(project, project / "build/shapes"), True)


def cmake_for_riscv(project: Path) -> None:
    cmake(project, "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON", target="riscv64")


def cmake(project: Path, *settings: str, target: str = "armv7") -> None:
    build = project / "build"
    options = [f"--toolchain={ROOT}/cmake/dagcc-{target}.cmake", f"-DCMAKE_C_COMPILER={DAGCC}"]
    step("configure", ["cmake", "-G", "Ninja", "-B", build, "-DCMAKE_BUILD_TYPE=Release",
                       "-DCMAKE_C_STANDARD=11", *options, *settings], project)
    commands = step("build", ["cmake", "--build", build, "--verbose"])
    expect("flags", [f for f in (b"-O3", b"-std=gnu11", b"-fPIC") if f not in commands], [])
    step("ctest", ["ctest", "--no-tests=error"], build)
    expect("output", output_of(build / "shapes", target), SQUARE)
    change_header(project)
    step("build", ["cmake", "--build", build])
    expect("after a header changed", output_of(build / "shapes", target), TRIANGLE)


def ccache(project: Path) -> None:
    cache = f"CCACHE_DIR={project.parent}/cache"

    def rebuild() -> tuple[bytes, int]:
        for product in project.glob("*.[od]"):
            product.unlink()
        output = make(project, f"ccache {DAGCC}", cache)
        rows = step("ccache", ["env", cache, "ccache", "--print-stats"]).decode().splitlines()
        return output, sum(int(row.split()[1]) for row in rows if "_cache_hit" in row)

    expect("output and hits at first", rebuild(), (SQUARE, 0))
    expect("the second time", rebuild(), (SQUARE, 3))
    change_header(project)
    expect("after a header changed", rebuild()[0], TRIANGLE)


@contextmanager
def distcc_daemon(folder: Path) -> Iterator[int]:
    """Yields the port of a daemon that may run dagcc and nothing else."""
    with socket.create_server((LOOPBACK, 0)) as probe:
        port = probe.getsockname()[1]
    # Started by root, the daemon becomes a user who may not be let into the checkout.
    folder.chmod(0o755)
    (folder / "allowed").write_text(f"{shutil.copy(DAGCC, folder)}\n")
    log = folder / "log"
    options = [f"--listen={LOOPBACK}", f"--allow={LOOPBACK}", f"--port={port}", "--jobs=2"]
    with log.open("w") as errors, subprocess.Popen(
        ["distccd", "--daemon", "--no-detach", "--log-stderr", "--log-level=info", *options],
        env={**os.environ, "DISTCC_CMDLIST": str(folder / "allowed")}, stderr=errors
    ) as daemon:
        try:
            while "listening on" not in log.read_text():
                if daemon.poll() is not None:
                    raise Failure(f"distccd ended: {log.read_text()}")
                time.sleep(0.05)
            yield port
        finally:
            daemon.terminate()


def distcc(project: Path) -> None:
    folder = project.parent
    with distcc_daemon(folder) as port:
        settings = [f"DISTCC_HOSTS={LOOPBACK}:{port}", f"DISTCC_DIR={folder}", "DISTCC_FALLBACK=0"]
        expect("output", make(project, f"distcc {DAGCC}", *settings), SQUARE)
        change_header(project)
        expect("after a header changed", make(project, f"distcc {DAGCC}", *settings), TRIANGLE)
    expect("jobs that the daemon ran", (folder / "log").read_text().count("COMPILE_OK"), 6)


def check(build: Callable[[Path], None], scratch: Path) -> None:
    build(Path(shutil.copytree(ROOT / "tests" / "project", scratch / "project")))


if __name__ == "__main__":
    builds: list[Callable[[Path], None]] = [
        plain_make, make_with_lto, cmake, cmake_with_lto, cmake_for_riscv, ccache, distcc]
    sys.exit(check_all(check, builds))
