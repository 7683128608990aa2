"""Grades a submission. A test earns its points if its program prints what it should *and* the
lab's effect shows in the compiler's output: doing nothing is correct, but earns nothing."""

import json
import re
import shlex
import tempfile
from dataclasses import dataclass
from itertools import takewhile, zip_longest
from pathlib import Path

from harness.steps import Failure, in_parallel

from labs.tool.confine import Outcome, confined
from labs.tool.lab import Lab, Test
from labs.tool.relink import BuildFailure, relink

SECONDS = 5
MOST_LINES, MOST_COLUMNS = 40, 200


@dataclass(frozen=True)
class Mark:
    test: Test
    complaint: str = ""

    @property
    def score(self) -> int:
        return 0 if self.complaint else self.test.points


@dataclass(frozen=True)
class Grade:
    marks: list[Mark]
    build_errors: str = ""

    @property
    def score(self) -> int:
        return sum(mark.score for mark in self.marks)

    @property
    def most(self) -> int:
        return sum(mark.test.points for mark in self.marks)

    @property
    def is_perfect(self) -> bool:
        return not any(mark.complaint for mark in self.marks)


def excerpt(text: str) -> str:
    """Short, indented, and with nothing in it that a terminal would obey."""
    rows = re.sub(r"[^\n\t -~]", "?", text).strip("\n").splitlines()
    shown = [row.expandtabs(2)[:MOST_COLUMNS] for row in rows[:MOST_LINES]]
    shown += [f"... and {len(rows) - MOST_LINES} more lines"] if len(rows) > MOST_LINES else []
    return "".join(f"\n    {row}".rstrip(" ") for row in shown)


@dataclass(frozen=True)
class Attempt:
    """One test of one compiler."""

    lab: Lab
    test: Test
    compiler: Path
    scratch: Path
    seconds: int

    def arguments(self, template: str) -> list[str]:
        filled = {"{program}": [str(self.test.program)], "{flags}": self.test.flags}
        return [each for word in shlex.split(template) for each in filled.get(word, [word])]

    def shown(self, template: str) -> str:
        """As a student would type it at the top of their copy, after those that make its input."""
        earlier = takewhile(template.__ne__, [] if "{program}" in template else self.lab.inspect)
        lists = [["build/dagcc", *self.arguments(each)] for each in (*earlier, template)]
        return " && ".join(map(shlex.join, lists)).replace(f"{self.lab.folder.parents[1]}/", "")

    def dagcc(self, template: str) -> Outcome:
        outcome = confined([self.compiler, *self.arguments(template)], self.scratch, self.seconds)
        if outcome.trouble:
            errors = outcome.errors.replace(f"{self.lab.folder.parents[1]}/", "")
            raise Failure(f"`{self.shown(template)}` {outcome.trouble}.{excerpt(errors)}")
        return outcome

    def self_check(self) -> str:
        """Which IR pass first changes what the program does, if one does."""
        target = re.findall(r"--target=\S+|-fwhole-program", self.lab.run)
        template = " ".join(["run --check-passes -O2", *target, "{flags} {program}"])
        outcome = confined([self.compiler, *self.arguments(template)], self.scratch, self.seconds)
        errors = outcome.errors.replace(f"{self.lab.folder.parents[1]}/", "")
        return f"\n`{self.shown(template)}` says:{excerpt(errors)}" if "dagcc: " in errors else ""

    def check_results(self) -> None:
        printed = self.dagcc(self.lab.run).printed.splitlines()
        pairs = zip_longest(self.test.output.read_text().splitlines(), printed, fillvalue="nothing")
        for number, (right, wrong) in enumerate(pairs, 1):
            if right != wrong:
                difference = excerpt(f"expected: {right}\nprinted:  {wrong}")
                command = self.shown(self.lab.run)
                raise Failure(f"Miscompiled: line {number} of `{command}` is wrong.{difference}")

    def check_limits(self) -> None:
        for name, most in self.lab.limits.items():
            try:
                count = int(json.loads((self.scratch / "stats.json").read_text())[name])
            except (OSError, ValueError, KeyError, TypeError):
                raise Failure(f"`{self.shown(self.lab.run)}` did not count {name}.") from None
            if count > most:
                command = self.shown(self.lab.run)
                raise Failure(f"The results are right, but `{command}` counts {count} {name}.")

    def check_effect(self, text: str) -> None:
        commands = self.shown(self.lab.inspect[-1])
        for expected in self.test.expectations:
            pattern = self.lab.part.replace("{name}", re.escape(expected.part))
            part = re.search(pattern, text, re.M | re.S)
            if not part:
                raise Failure(f"`{commands}` shows nothing of {expected.part}.")
            if not expected.allows(count := expected.count_in(part[0])):
                reason = f" ({expected.reason})" if expected.reason else ""
                raise Failure(
                    f"The results are right, but {expected.part} should have {expected}{reason}."
                    f" It has {count}.\n`{commands}` shows:{excerpt(part[0])}"
                )

    def check(self) -> None:
        outcomes = [self.dagcc(template) for template in self.lab.inspect]
        try:
            self.check_results()
        except Failure as failure:
            raise Failure(f"{failure}{self.self_check()}") from None
        self.check_limits()
        self.check_effect("".join(outcome.printed + outcome.errors for outcome in outcomes))


def grade(lab: Lab, submission: Path, seconds: int = SECONDS, strict: bool = False) -> Grade:
    with tempfile.TemporaryDirectory() as folder:
        try:
            compiler = relink(lab.graded_files, submission, Path(folder), strict)
        except BuildFailure as failure:
            marks = [Mark(test, "Not run, since the build failed.") for test in lab.tests]
            return Grade(marks, f"The build failed.{excerpt(str(failure))}")

        def attempt(test: Test, scratch: Path) -> None:
            Attempt(lab, test, compiler, scratch, seconds).check()

        outcomes = in_parallel(attempt, lab.tests)
        return Grade([Mark(test, str(failure or "")) for test, failure in outcomes])
