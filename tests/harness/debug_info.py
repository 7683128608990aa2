"""Checks what -g says about programs that run.

`listings` checks that -g changes no instruction, and that llvm-dwarfdump accepts what it adds.
`unwinding` checks the call frame information at every instruction. `variables` checks on Csmith's
programs that a variable at -O2 is optimized out, or has the value that it has at -O0.
"""

import argparse
import re
import sys
from functools import partial
from itertools import product
from pathlib import Path

from harness.cases import Case, Setting, add_setting_options, find_cases, settings_of
from harness.debugger import debug
from harness.steps import Failure, Timeout, check_all, in_parallel, step
from harness.toolchains import PEERS, ROOT

SCRIPTS = ROOT / "tests" / "gdb"
INSTRUCTION = re.compile(rb"^\t[a-z].*", re.M)
# Both builds then have the same frames, and no variable without a value.
COMPARABLE = "-fno-optimize-sibling-calls -ftrivial-auto-var-init=zero -I/usr/include/csmith"
OBSERVE = 'static __attribute__((noinline)) void observe(void) { __asm__ volatile(""); }\n'


def check_listing(job: tuple[Case, Setting], scratch: Path) -> None:
    case, setting = job
    for source in case.sources:
        compile_it: list[str | Path] = [*setting.dagcc, *case.flags, "-w", "-S", source, "-o", "-"]
        plain, described = step("compile", compile_it), step("compile", [*compile_it, "-g"])
        if INSTRUCTION.findall(plain) != INSTRUCTION.findall(described):
            raise Failure(f"-g changes the instructions of {source.name}")
        if setting.target != "sunway":
            (scratch / "a.s").write_bytes(described)
            step("assemble", [*PEERS[setting.target].gcc, "-c", "a.s"], scratch)
            step("llvm-dwarfdump", ["llvm-dwarfdump-19", "--verify", "--quiet", "a.o"], scratch)


def check_unwinding(job: tuple[Case, Setting], scratch: Path) -> None:
    case, setting = job
    setting = Setting(setting.target, " ".join([setting.flags, *case.flags]))
    said = debug(setting, case.path, [f"source {SCRIPTS / 'unwinding.py'}"], scratch)
    if not re.search(r"unwound at [1-9]", said):
        raise Failure("no instruction was checked")


def observed(setting: Setting, source: Path) -> dict[str, str]:
    setting = Setting(setting.target, f"{setting.flags} {COMPARABLE}")
    said = debug(setting, source, [f"source {SCRIPTS / 'variables.py'}"], source.parent)
    return dict(re.findall(r"^= (.*) (\S+)$", said, re.M))


def compare_variables(flags: str, job: tuple[int, str], scratch: Path) -> tuple[int, int]:
    """How many values print when optimized, and how many at -O0."""
    seed, target = job
    text = step("csmith", ["csmith", "--seed", str(seed), "--no-packed-struct"], scratch).decode()
    source = scratch / "a.c"
    statement = re.compile(r"^( +)(if \(|return )", re.M)
    source.write_text(OBSERVE + statement.sub(r"\1observe(); \2", text))
    try:
        step("run", [*Setting(target, f"-O2 {COMPARABLE}").dagcc, "run", "-w", source], scratch, 3)
    except Timeout:
        return 0, 0
    plain, optimized = (observed(Setting(target, level), source) for level in ("-O0", flags))
    for what, value in optimized.items():
        if plain.get(what) != value:
            raise Failure(f"at stop {what} is {value}, and at -O0 {plain.get(what)}")
    return len(optimized), len(plain)


def check_variables(options: argparse.Namespace) -> int:
    jobs = product(range(options.first, options.first + options.count), options.target or PEERS)
    printed = possible = failed = 0
    work = partial(compare_variables, (options.flags or ["-O2"])[0])
    for job, outcome in in_parallel(work, jobs):
        if isinstance(outcome, Failure):
            print(f"{job}: {outcome}", flush=True)
            failed += 1
        else:
            printed, possible = printed + outcome[0], possible + outcome[1]
    print(f"{printed} of {possible} values print, and are right; {failed} programs failed")
    return 0 if printed and not failed else 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=["listings", "unwinding", "variables"])
    parser.add_argument("paths", nargs="*", type=Path, help="a case, or a folder of cases")
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="how many seeds")
    add_setting_options(parser)
    options = parser.parse_args()
    if options.check == "variables":
        return check_variables(options)
    check = check_listing if options.check == "listings" else check_unwinding
    return check_all(check, product(find_cases(options.paths), settings_of(options)))


if __name__ == "__main__":
    sys.exit(main())
