"""Runs programs with beginners' mistakes under `dagcc run --check`.

A comment `// error: TEXT` or `// leak: TEXT` marks the line that must be reported, and gives a part
of the message. With --peers, prints a table of what GCC's sanitizers and Valgrind report instead.
"""

import argparse
import os
import re
import subprocess
import sys
from itertools import product
from pathlib import Path

from harness.steps import Command, Failure, check_all, expect, in_parallel, step
from harness.toolchains import DAGCC, PEERS

PROGRAMS = sorted((Path(__file__).resolve().parent.parent / "mistakes").glob("*.c"))
LABELS = {"error": "runtime error", "leak": "memory leak"}
SANITIZERS = ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]
SANITIZER_OPTIONS = {"ASAN_OPTIONS": "detect_stack_use_after_return=1"}


def run(command: Command, scratch: Path) -> tuple[int, str]:
    """The exit status and standard error."""
    ended = subprocess.run(
        command, cwd=scratch, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE, env=os.environ | SANITIZER_OPTIONS, timeout=120,
    )
    return ended.returncode, ended.stderr.decode(errors="replace")


def check(job: tuple[Path, str], scratch: Path) -> None:
    program, target = job
    marks = [
        (number, *found.groups())
        for number, line in enumerate(program.read_text().splitlines(), 1)
        if (found := re.search(r"// (error|leak): (.*)", line))
    ]
    expect("marked lines", len(marks), 1)
    line, kind, text = marks[0]
    status, errors = run([DAGCC, "run", "--check", f"--target={target}", "-w", program], scratch)
    first = errors.partition("\n")[0]
    if not re.match(rf"{re.escape(str(program))}:{line}:\d+: {LABELS[kind]}: ", first):
        raise Failure(f"line {line} is not reported: {first}")
    if text not in first:
        raise Failure(f"the message lacks {text!r}: {first}")
    expect("exit status", status, 99 if kind == "error" else 0)


def compare(program: Path, scratch: Path) -> list[bool]:
    """Whether each tool reports the program. For the peers any report counts, at whichever line."""
    try:
        for target in PEERS:
            check((program, target), scratch)
        dagcc = True
    except Failure:
        dagcc = False
    compile_it: list[str | Path] = ["gcc", "-O0", "-g", "-w", program, "-o"]
    step("gcc", [*compile_it, "sanitized", *SANITIZERS], scratch)
    step("gcc", [*compile_it, "plain"], scratch)
    sanitized = run([scratch / "sanitized"], scratch)[1]
    memcheck = run(["valgrind", "-q", "--leak-check=full", "./plain"], scratch)[1]
    return [dagcc, bool(re.search("Sanitizer|runtime error", sanitized)), "==" in memcheck]


def print_table() -> int:
    print("| Program | dagcc | ASan and UBSan | Valgrind |\n| --- | --- | --- | --- |")
    rows = []
    for program, found in in_parallel(compare, PROGRAMS):
        if isinstance(found, Failure):
            raise found
        rows.append(found)
        print(f"| `{program.stem}` |", " | ".join("yes" if each else "no" for each in found), "|")
    print(f"| All {len(rows)} |", " | ".join(str(sum(column)) for column in zip(*rows)), "|")
    return 0 if all(row[0] for row in rows) else 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", action="store_true", help="compare with the host's tools")
    if parser.parse_args().peers:
        return print_table()
    return check_all(check, product(PROGRAMS, PEERS))


if __name__ == "__main__":
    sys.exit(main())
