"""Installs and packages a build, and uses the result from outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from harness.steps import check_all, expect, step
from harness.toolchains import DAGCC, PEERS, ROOT

BUILD = Path(sys.argv[1]).resolve()
HELLO = ROOT / "tests" / "package" / "c" / "hello.c"


def install(scratch: Path, *options: str) -> Path:
    prefix = scratch / "a prefix"
    step("install", ["cmake", "--install", BUILD, "--prefix", prefix, *options])
    return prefix


def configure(scratch: Path, *options: str) -> Path:
    shutil.copytree(HELLO.parents[1], scratch / "user", dirs_exist_ok=True)
    step("configure", ["cmake", "-G", "Ninja", "-S", "user", "-B", "build", *options], scratch)
    return scratch / "build"


def failed_tests(build: Path) -> list[str]:
    printed = subprocess.run(["ctest"], cwd=build, capture_output=True, text=True).stdout
    expect("tests run", re.findall(r"out of (\d+)", printed), ["2"])
    return re.findall(r"\d+ - (\w+) \(", printed)


def packages_for(target: str) -> set[str]:
    """Those that own the programs and the C library with which `dagcc run` links and runs."""
    peer = PEERS[target]
    libc = step("gcc", [*peer.gcc, "-print-file-name=libc.a"]).decode().strip()
    files = [os.path.normpath(libc), f"/usr/bin/{peer.gcc[0]}", f"/usr/bin/{peer.qemu}"]
    return set(re.findall(r"^[^:\n]+", step("dpkg", ["dpkg", "--search", *files]).decode(), re.M))


def debian_package(scratch: Path) -> None:
    step("cpack", ["cpack", "--config", BUILD / "CPackConfig.cmake", "-B", scratch])
    [package] = scratch.glob("dagcc_*.deb")
    report = step("lintian", ["lintian", "--fail-on=none", package], seconds=120).decode()
    # dagcc has no licence yet.
    expect("lintian", re.findall(r"^[EW]: .*", report, re.M), ["E: dagcc: no-copyright-file"])
    recommended = step("fields", ["dpkg-deb", "--field", package, "Recommends"]).decode()
    needed = packages_for("armv7") | packages_for("riscv64")
    expect("recommended packages", set(recommended.strip().split(", ")), needed)

    step("unpack", ["dpkg-deb", "--extract", package, scratch / "root"])
    usr = scratch / "root" / "usr"
    for file in ("man/man1/dagcc.1.gz", "bash-completion/completions/dagcc", "doc/dagcc/README.md"):
        expect(file, (usr / "share" / file).is_file(), True)
    expect("headers of the compiler", list(usr.rglob("*.h")), [])
    shutil.copy(HELLO, scratch)
    for target in PEERS:
        run = [f"--target={target}", '-DGREETING="hi"', "hello.c"]
        expect(target, step("run", [usr / "bin" / "dagcc", "run", *run], scratch), b"hi\n")


def find_package(scratch: Path) -> None:
    moved = install(scratch).rename(scratch / "moved")
    build = configure(scratch, f"-DCMAKE_PREFIX_PATH={moved}")
    expect("with no listing stored", failed_tests(build), ["listings"])
    step("update", ["cmake", "--build", build, "--target", "dagcc-update-goldens"])
    expect("after the update", failed_tests(build), [])
    listing = scratch / "user" / "c" / "hello.sunway.s"
    listing.write_text(listing.read_text().replace('"hello"', '"jello"'))
    expect("after a change", failed_tests(build), ["listings"])


def libraries(scratch: Path) -> None:
    install(scratch)
    prefix = install(scratch, "--component", "libraries")
    build = configure(scratch, f"-DCMAKE_PREFIX_PATH={prefix}", "-DWITH_LIBRARIES=ON")
    step("build", ["cmake", "--build", build], seconds=300)
    expect("targets", step("run", [build / "embed"]), b"armv7\nsunway\nriscv64\n")


def fetch_content(scratch: Path) -> None:
    """Only plans the build, which would take as long as the first."""
    build = configure(scratch, f"-DDAGCC_SOURCE={ROOT}")
    plan = step("plan", ["ninja", "-t", "commands", "dagcc-update-goldens"], build).decode()
    *_, link, update = plan.splitlines()
    expect("links dagcc", "-o _deps/dagcc-build/dagcc " in link, True)
    expect("then runs it", f"{build}/_deps/dagcc-build/dagcc golden c" in update, True)
    expect("forces -Werror on others", "-Werror" in plan, False)
    listed = step("list", ["ctest", "--show-only"], build).decode()
    expect("tests", re.findall(r"#\d+: (\S+)", listed), ["listings", "runs"])


def offered(*words: str) -> list[str]:
    return step("complete", [DAGCC, *words[:-1], f"--autocomplete={words[-1]}"]).decode().split()


def family(flag: str) -> str:
    """A flag without its value or its negation."""
    return re.sub(r"^(-[fmW])no-(?=.)", r"\1", re.sub(r"(?<==).*|(?<=^-O).*", "", flag))


def manual(scratch: Path) -> None:
    """The manual names all that the flag table has, and --help and it nothing else."""
    page = install(scratch) / "share" / "man" / "man1" / "dagcc.1"
    warnings = scratch / "warnings"
    text = step("man", ["env", "LC_ALL=C", "man", "--warnings", "-l", page], errors_to=warnings)
    expect("warnings", warnings.read_text(), "")
    commands = offered("")
    expect("commands missing", [c for c in commands if f"dagcc {c} " not in text.decode()], [])

    def named_in(text: bytes) -> set[str]:
        flags = re.findall(r"(?<![\w-])--?[A-Za-z][\w-]*(?:=|(?<=-W[alp]),)?", text.decode())
        return {family(flag.removesuffix("PASS")) for flag in flags}

    known = {family(flag) for command in commands for flag in offered(command, "-")}
    known |= {"--stats="}  # Its value is optional.
    joined = {"--stats=", "-flto=", "-fdiagnostics-color=", "-fbuiltin-"}
    expect("flags that the manual lacks", known - joined - named_in(text), set())
    expect("flags that only the manual has", named_in(text) - known, set())
    summary = step("help", [DAGCC, "--help"])
    expect("flags that only --help has", named_in(summary) - known, set())
    expect("--help fits two screens", len(summary.splitlines()) <= 60, True)


def completion(scratch: Path) -> None:
    share = install(scratch) / "share"
    os.symlink(DAGCC, scratch / "dagcc")
    bash = (
        'source "$0"; COMP_LINE=$1; COMP_POINT=${#1}; COMP_WORDBREAKS==; _dagcc ./dagcc;'
        'echo "${COMPREPLY[@]}"'
    )
    # Outside a terminal zsh has no compadd, so ours prints.
    zsh = (
        "words=(./${=1}); CURRENT=$#words; PREFIX=$words[-1]; _files() :; compset() :;"
        'compadd() { shift ${@[(i)--]}; print -rl -- "${@#*=}" }; source "$0"'
    )
    shells: list[list[str | Path]] = [
        ["bash", "-c", bash, share / "bash-completion" / "completions" / "dagcc"],
        ["zsh", "-fc", zsh, share / "zsh" / "site-functions" / "_dagcc"],
    ]
    for line, words in {
        "dagcc gol": ["golden"],
        "dagcc a.c --target=s": ["sunway"],
        "dagcc -O2 run a.c --sta": ["--stats"],
        "dagcc a.c --sta": [],
        "dagcc diff --ignore-r": ["--ignore-registers"],
        "dagcc -fno-base": ["-fno-base-update"],
        "dagcc opt --passes=dce,mem2": ["dce,mem2reg"],
        "dagcc run a.c -- --ver": [],
    }.items():
        for shell in shells:
            printed = step(str(shell[0]), [*shell, line], scratch)
            expect(f"{shell[0]}: {line}", printed.decode().split(), words)


def check(name: str, scratch: Path) -> None:
    CHECKS[name](scratch)


CHECKS: dict[str, Callable[[Path], None]] = {
    function.__name__: function
    for function in (libraries, fetch_content, debian_package, find_package, manual, completion)
}

if __name__ == "__main__":
    sys.exit(check_all(check, CHECKS))
