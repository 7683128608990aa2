"""Puts one test to a student's compiler, and judges what comes out.

Nothing that the student's compiler says is believed. It is given a program and writes code. The
teacher's dagcc then verifies that code, runs it with a `main` that the student's compiler has not
seen, and counts in it what the test expects. Each stage has a sandbox of its own, and the expected
output is in none of them.
"""

import json
import re
import shlex
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

from harness.steps import Failure

from labs.tool.confine import Outcome
from labs.tool.exam import ALL, QUICK_SECONDS, Case, CrossTools, Exam, with_arguments
from labs.tool.listing import countable
from labs.tool.sandbox import Sandbox, result_in
from labs.tool.seccomp import Spawning

STATISTICS = "stats.json"
MOST_CODE_BYTES = 4 << 20
CRASHED, INVALID = "the compiler failed", "the code is not valid"
WRONG, WEAK = "the result is wrong", "the code is right, but not good enough"


class Fault(Exception):
    """The kind is one of the four above. Only the detail can hold text of the student's making."""

    def __init__(self, kind: str, summary: str, detail: str = "") -> None:
        super().__init__(kind, summary, detail)
        self.kind, self.summary, self.detail = kind, summary, detail


@dataclass(frozen=True)
class Bench:
    compiler: Sandbox  # The student's dagcc.
    judge: Sandbox  # The teacher's.
    linker: Sandbox  # These two have the exam's CrossTools.
    emulator: Sandbox
    seconds: int
    is_impatient: bool = False

    def seconds_to_run(self, case: Case) -> int:
        return QUICK_SECONDS if self.is_impatient and case.is_quick else self.seconds


@dataclass(frozen=True)
class Observation:
    printed: str
    emitted: dict[str, bytes] = field(default_factory=dict)
    code: str = ""  # What was emitted, as the teacher's side reads it.
    output: str = ""
    counts: dict[str, int] = field(default_factory=dict)


def target_of(words: list[str]) -> str:
    return next((w.partition("=")[2] for w in words if w.startswith("--target=")), "armv7")


def shown(words: list[str]) -> str:
    return f"`{shlex.join(['dagcc', *words])}`"


def dagcc(sandbox: Sandbox, words: list[str], folder: Path, seconds: int) -> Outcome:
    return sandbox.run([sandbox.path("dagcc"), *words], folder, seconds)


def compile_case(bench: Bench, case: Case) -> Observation:
    printed = ""
    with bench.compiler.workspace(case.inputs) as folder:
        for words in case.commands:
            outcome = dagcc(bench.compiler, words, folder, bench.seconds)
            printed += outcome.printed + outcome.errors
            if case.error_lines and outcome.status == 1:
                return Observation(printed)
            if outcome.trouble:
                raise Fault(CRASHED, f"The compiler {outcome.trouble}.", outcome.errors)
        emitted = {name: result_in(folder, name, MOST_CODE_BYTES) for name in case.emitted}
    for name, content in emitted.items():
        if content is None:
            raise Fault(CRASHED, f"{name} is missing, or has over {MOST_CODE_BYTES >> 20} MiB.")
    return Observation(printed, {name: content or b"" for name, content in emitted.items()})


def read_code(bench: Bench, case: Case, name: str, content: bytes) -> str:
    target = target_of(case.run)
    if name.endswith(".s"):
        try:
            return countable(content.decode(errors="replace"), target, case.known_lines)
        except Failure as failure:
            raise Fault(INVALID, f"{name} is not valid.", str(failure)) from None
    words = ["opt", "--verify", f"--target={target}", name]
    with bench.judge.workspace({name: content}) as folder:
        outcome = dagcc(bench.judge, words, folder, bench.seconds)
    if outcome.trouble:
        raise Fault(INVALID, f"{shown(words)} {outcome.trouble}.", outcome.errors)
    return outcome.printed


def run_in_dagcc(bench: Bench, case: Case, files: dict[str, bytes]) -> tuple[Outcome, bytes]:
    with bench.judge.workspace(files) as folder:
        outcome = dagcc(bench.judge, case.run_command, folder, bench.seconds_to_run(case))
        return outcome, result_in(folder, STATISTICS) or b"{}"


def as_assembly(bench: Bench, case: Case, name: str, content: bytes) -> bytes:
    if name.endswith(".s"):
        return content
    words = [f"--target={target_of(case.run)}", "-S", name, "-o", "-"]
    with bench.judge.workspace({name: content}) as folder:
        return dagcc(bench.judge, words, folder, bench.seconds).printed.encode()


def emulate(bench: Bench, cross: CrossTools, case: Case, files: dict[str, bytes]) -> Outcome:
    """Not through `dagcc run`: an emulated program could start the teacher's dagcc itself."""
    listings = {f"{Path(name).stem}.s": as_assembly(bench, case, name, content)
                for name, content in files.items()}
    with bench.linker.workspace(listings) as folder:
        command = [cross.link[0], *listings, *cross.link[1:], "-o", "program"]
        linked = bench.linker.run(command, folder, bench.seconds, Spawning.PROCESSES)
        program = result_in(folder, "program")
    if linked.trouble or not program:
        raise Fault(INVALID, "The code does not assemble and link.", linked.errors)
    with bench.emulator.workspace({"program": program}) as folder:
        command = [cross.emulator, "./program", *case.arguments]
        return bench.emulator.run(command, folder, bench.seconds_to_run(case), Spawning.THREADS)


def run_case(bench: Bench, exam: Exam, case: Case, compiled: Observation) -> Observation:
    if not case.run or case.error_lines:
        return compiled
    code = "".join(read_code(bench, case, *file) for file in compiled.emitted.items())
    files = compiled.emitted | case.driver
    if exam.cross:
        outcome, statistics = emulate(bench, exam.cross, case, files), b"{}"
    else:
        outcome, statistics = run_in_dagcc(bench, case, files)
    if outcome.trouble:
        summary = f"The compiled program {outcome.trouble}, under {shown(case.run_command)}."
        raise Fault(WRONG, summary, outcome.errors or last_lines(outcome.printed))
    counts = json.loads(statistics)
    return Observation(compiled.printed, compiled.emitted, code, outcome.printed, counts)


def observe(bench: Bench, exam: Exam, case: Case) -> Observation:
    return run_case(bench, exam, case, compile_case(bench, case))


def last_lines(printed: str) -> str:
    return "\n".join(["Its last output was:", *printed.splitlines()[-3:]]) if printed else ""


def compare(wanted: str, found: str, source: str, context: int) -> None:
    rows = list(zip_longest(wanted.splitlines(), found.splitlines(), fillvalue="nothing"))
    for at, (right, wrong) in enumerate(rows):
        if right != wrong:
            before = [f"          {row}" for row, _ in rows[max(0, at - context):at]]
            detail = "\n".join([*before, f"expected: {right}", f"printed:  {wrong}"])
            raise Fault(WRONG, f"Line {at + 1} of {source} is wrong.", detail)


def check_rejection(case: Case, printed: str) -> None:
    errors = re.findall(r"^[^:\n]+:(\d+):\d+: (?:fatal )?error.*", printed, re.M)
    found, wanted = set(map(int, errors)), set(case.error_lines)
    if found != wanted:
        line = min(found ^ wanted)
        summary = f"The compiler {'accepts' if line in wanted else 'rejects'} line"
        said = [row for row in printed.splitlines() if re.match(rf"[^:]+:{line}:", row)]
        detail = [f"{line} | {row}" for row in case.source.splitlines()[line - 1:line]] + said
        raise Fault(WRONG, f"{summary} {line}, and should not.", "\n".join(detail))


def second_opinion(bench: Bench, case: Case) -> str:
    """What the checks have to say of a wrong result. It is only advice, so the student's own
    compiler may give it."""
    if case.driver:
        checks = "--verify and --check find" if "--check" in case.run else "--verify finds"
        return f"{checks} no fault: the code is well formed, but means something else."
    flags = [f"--target={target_of(case.run)}", *(w for w in case.commands[-1] if w[:2] == "-f")]
    program = next(iter(case.inputs))
    words = with_arguments(["run", "--check-passes", "-O2", *flags, program], case.arguments)
    with bench.compiler.workspace(case.inputs) as folder:
        errors = dagcc(bench.compiler, words, folder, bench.seconds).errors
    return f"{shown(words)} says:\n{errors}" if "dagcc: " in errors else ""


def check_results(bench: Bench, case: Case, seen: Observation) -> None:
    if case.error_lines:
        return check_rejection(case, seen.printed)
    if not case.run:
        return compare(case.output, seen.printed, "what it prints", context=4)
    try:
        compare(case.output, seen.output, shown(case.run_command), context=0)
    except Fault as fault:
        advice = "" if case.is_hidden else second_opinion(bench, case)
        raise Fault(WRONG, f"Miscompiled. {fault.summary}", f"{fault.detail}\n{advice}") from None


def from_first_function(code: str) -> str:
    start = re.search(r"^(define |\w+:$)", code, re.M)
    return code[start.start():] if start else code


def check_effect(exam: Exam, case: Case, seen: Observation) -> None:
    for expected in case.expectations:
        text = exam.text_of(expected.part, seen.code if expected.is_in_code else seen.printed)
        if text is None:
            raise Fault(WEAK, f"The output has nothing of {expected.part}.")
        if not expected.allows(count := expected.count_in(text)):
            reason = f" ({expected.reason})" if expected.reason else ""
            part = "the whole output" if expected.part == ALL else f"`{expected.part}`"
            summary = f"The results are right, but {part} should have {expected}{reason}."
            raise Fault(WEAK, f"{summary} It has {count}:", from_first_function(text))
    for name, most in case.limits.items():
        if (count := seen.counts[name]) > most:
            summary = f"The results are right, but the run counts {count} {name}."
            raise Fault(WEAK, f"{summary} The limit is {most}.", from_first_function(seen.code))


def judge(bench: Bench, exam: Exam, case: Case) -> Observation:
    """Raises a Fault unless the case passes."""
    seen = observe(bench, exam, case)
    check_results(bench, case, seen)
    check_effect(exam, case, seen)
    return seen
