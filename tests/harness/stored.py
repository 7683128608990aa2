"""What users stored with a release still opens whole: IR text, golden listings, lab.toml, objects
and profiles.

Each folder of tests/stored is named for the release that wrote it or for the version of its format,
and is never rewritten.
"""

import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from harness.steps import check_all, expect, step
from harness.toolchains import DAGCC, PEERS, ROOT

from labs.tool.lab import read_lab

STORED = ROOT / "tests" / "stored"
FIRST_TARGETS = ("armv7", "sunway")  # Those that the first release had.


def check_ir(release: Path, target: str, scratch: Path) -> None:
    wanted = (release / "sample.out").read_bytes()
    for level in ("O0", "O2"):
        stored = release / f"sample.{target}.{level}.ll"
        again = step("read", [DAGCC, "opt", f"--target={target}", stored]).decode()
        expect(f"{stored.name} prints the same again", again == stored.read_text(), True)
        for flags in (["-O0"], ["-O2", "-fwhole-program"]):
            printed = step("run", [DAGCC, "run", f"--target={target}", "--verify", *flags, stored])
            expect(f"what {stored.name} prints under {flags[0]}", printed, wanted)


def check_golden(release: Path, target: str, scratch: Path) -> None:
    """The code may have changed since, but the listing must still be read and compared."""
    stored = release / "golden" / f"sample.{target}.s"
    printed = step("run", [DAGCC, "run", f"--target={target}", stored])
    expect("what the listing prints", printed, (release / "sample.out").read_bytes())
    folder = shutil.copytree(release / "golden", scratch / "golden")
    with (folder / "sample.c").open("a") as source:
        source.write("int extra(void) { return 1; }\n")
    command = [str(DAGCC), "golden", "--summary", f"--target={target}", "-O2", str(folder)]
    compared = subprocess.run(command, capture_output=True, text=True)
    expect("exit code", compared.returncode, 1)
    unpaired = re.findall(r"^(\w+): (?:added|removed)", compared.stdout, re.M)
    expect("functions without a partner", set(unpaired) & {"main", "length", "extra"}, {"extra"})


def check_labs(release: Path, target: str, scratch: Path) -> None:
    labs = {path.parent.name: read_lab(path.parent) for path in release.glob("*/lab.toml")}
    expect("limits", labs["4-misaligned"].limits, {"unaligned_traps": 0})
    for lab in labs.values():
        expect("blanks", len(lab.blanks), (lab.folder / "lab.toml").read_text().count("[[blank."))
        for blank in lab.blanks:
            source = (ROOT / blank.file).read_text()
            expect(f"{blank} is cut", blank.cut(source) != source, True)


def check_object(folder: Path, target: str, scratch: Path) -> None:
    """It was made from the first release's sample, with -O2 -g -flto."""
    wanted = (STORED / "0.1.0" / "sample.out").read_bytes()
    command = [str(DAGCC), "run", f"--target={target}", str(folder / f"sample.{target}.o")]
    expect("what its machine code prints", step("run", [*command, "-fno-lto"]), wanted)
    joined = subprocess.run([*command, "--verify", "-Rpass=inline"], capture_output=True)
    expect("what its IR prints", joined.stdout, wanted)
    expect("its IR is optimized", bool(re.search(rb"sample.c:\d+:.*inlined", joined.stderr)), True)


def check_profile(folder: Path, target: str, scratch: Path) -> None:
    report = step("report", [DAGCC, "profile"], folder)
    expect("the counts", report, (folder / "report.txt").read_bytes())
    flags = [f"--target={target}", "-fprofile-use", "-Werror", "-emit-ir", "-o", "-"]
    text = step("compile", [DAGCC, *flags, "sample.c"], folder)
    expect("they reach the IR", b"function_entry_count" in text, True)


@dataclass(frozen=True)
class Job:
    check: Callable[[Path, str, Path], None]
    release: Path
    target: str

    def __str__(self) -> str:
        return f"{self.release.name}: {self.check.__name__} [{self.target}]"


def main() -> int:
    releases = sorted(STORED.glob("[0-9]*"))
    checks = [(check, target) for check in (check_ir, check_golden) for target in FIRST_TARGETS]
    checks.append((check_labs, "sunway"))
    jobs = [Job(check, release, target) for release in releases for check, target in checks]
    for target in PEERS:
        jobs += [Job(check_object, folder, target) for folder in STORED.glob("objects-*")]
    jobs += [Job(check_profile, folder, "armv7") for folder in STORED.glob("profile-*")]
    return check_all(lambda job, scratch: job.check(job.release, job.target, scratch), jobs)


if __name__ == "__main__":
    sys.exit(main())
