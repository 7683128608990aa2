"""Runs programs with beginners' mistakes under `dagcc run --check`.

A comment `// error: TEXT` or `// leak: TEXT` marks the line that must be reported, and gives a part
of the message. With --peers, prints a table of what GCC's sanitizers and Valgrind report instead.
"""

import argparse
import re
import sys
from itertools import product
from pathlib import Path

from harness.sanitizers import sanitizers_report
from harness.steps import Failure, check_all, expect, in_parallel, outcome_of, step
from harness.toolchains import DAGCC, PEERS

PROGRAMS = sorted((Path(__file__).resolve().parent.parent / "mistakes").glob("*.c"))
LABELS = {"error": "runtime error", "leak": "memory leak"}


def check(job: tuple[Path, str], scratch: Path) -> None:
    program, target = job
    marks = [
        (number, found[1], found[2])
        for number, line in enumerate(program.read_text().splitlines(), 1)
        if (found := re.search(r"// (error|leak): (.*)", line))
    ]
    expect("marked lines", len(marks), 1)
    line, kind, text = marks[0]
    command: list[str | Path] = [DAGCC, "run", "--check", f"--target={target}", "-w", program]
    status, errors = outcome_of(command, scratch)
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
    step("gcc", ["gcc", "-O0", "-g", "-w", program, "-o", "plain"], scratch)
    # A program may loop for ever after its mistake.
    valgrind = ["timeout", "-sKILL", "20", "valgrind", "-q", "--leak-check=full", "./plain"]
    memcheck = outcome_of(valgrind, scratch)[1]
    return [dagcc, sanitizers_report([program], scratch), "==" in memcheck]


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
