"""Builds a threaded project as Debian would, under autotools, CMake and Meson.

No build system is told anything about dagcc but its name.
"""

import shutil
import signal
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from harness.steps import check_all, expect, step
from harness.toolchains import ARM, DAGCC, ROOT

Command = list[str | Path]

CROSS_FILE = """\
[binaries]
c = '{compiler}'
strip = '{triple}-strip'
[host_machine]
system = 'linux'
cpu_family = 'arm'
cpu = 'armv7'
endian = 'little'
[built-in options]
c_args = {compile_flags}
c_link_args = {link_flags}
"""


def debian_flags(project: Path) -> dict[str, str]:
    return {
        "CFLAGS": f"-g -O2 -ffile-prefix-map={project}=. -fstack-protector-strong -Wformat "
                  "-Werror=format-security",
        "CPPFLAGS": "-Wdate-time -D_FORTIFY_SOURCE=2",
        "LDFLAGS": "-Wl,-z,relro",
    }


def autotools(project: Path, compiler: Path, prefix: Path) -> list[Command]:
    variables = [f"{name}={value}" for name, value in debian_flags(project).items()]
    return [["autoreconf", "--install"],
            ["./configure", f"--host={ARM.triple}", f"--prefix={prefix}", f"CC={compiler}",
             *variables],
            ["make", "install"]]


def cmake(project: Path, compiler: Path, prefix: Path) -> list[Command]:
    flags = debian_flags(project)
    # CMake reads no CPPFLAGS, so Debian adds them to the others.
    environment = [f"CFLAGS={flags['CFLAGS']} {flags['CPPFLAGS']}", f"ASMFLAGS={flags['CFLAGS']}",
                   f"LDFLAGS={flags['LDFLAGS']}", f"CC={compiler}"]
    return [["env", *environment, "cmake", "-B", "build", "-DCMAKE_SYSTEM_NAME=Linux",
             "-DCMAKE_INSTALL_LIBDIR=lib", f"-DCMAKE_INSTALL_PREFIX={prefix}"],
            ["make", "-C", "build", "install"]]


def meson(project: Path, compiler: Path, prefix: Path) -> list[Command]:
    flags = debian_flags(project)
    (project / "cross.ini").write_text(CROSS_FILE.format(
        compiler=compiler, triple=ARM.triple, link_flags=flags["LDFLAGS"].split(),
        compile_flags=f"{flags['CFLAGS']} {flags['CPPFLAGS']}".split()))
    return [["meson", "setup", "build", "--cross-file=cross.ini", "--buildtype=plain",
             "--libdir=lib", f"--prefix={prefix}"],
            ["meson", "install", "-C", "build"]]


def check(commands: Callable[[Path, Path, Path], list[Command]], scratch: Path) -> None:
    project = Path(shutil.copytree(ROOT / "tests" / "threaded-project", scratch / "project"))
    compiler, prefix = scratch / f"{ARM.triple}-dagcc", scratch / "installed"
    compiler.symlink_to(DAGCC)
    for command in commands(project, compiler, prefix):
        step(str(command[0]), command, project, 300)

    run = [ARM.qemu, "-L", f"/usr/{ARM.triple}", "-E", f"LD_LIBRARY_PATH={prefix}/lib",
           f"{prefix}/bin/sum"]
    expect("output", step("run", [*run]), b"hello world\n149985000 0\n")
    overrun = subprocess.run([*run, "a name too long"], cwd=scratch, capture_output=True)
    expect("an overrun", (overrun.returncode, b"buffer overflow" in overrun.stderr),
           (-signal.SIGABRT, True))

    library = prefix / "lib" / "libpool.so"
    symbols = step("nm", [f"{ARM.triple}-nm", "-D", library]).decode()
    names = ["pool_sum", "pool_work", "__stack_chk_fail"]
    expect("dynamic symbols", [name in symbols for name in names], [True, False, True])
    expect("names the build's directory", bytes(project) in library.read_bytes(), False)


if __name__ == "__main__":
    sys.exit(check_all(check, [autotools, cmake, meson]))
