"""An exam is a lab made ready for grading: all that the teacher's dagcc can work out beforehand.

A kit holds one without its hidden cases, and a Gradescope bundle a whole one. Both also hold this
very code, so an exam is stored as a pickle.
"""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.steps import Failure

ALL = "all"  # The part that is the whole output.
INSTRUCTION = r"^\t[a-z]"
# In a kit, a program that should end at once gets no longer, so that an endless loop is soon seen.
QUICK_SECONDS = 1


def with_arguments(run: list[str], arguments: list[str]) -> list[str]:
    """A `dagcc run` that passes these to the program."""
    return [*run, "--", *arguments] if arguments else run


@dataclass(frozen=True)
class Expectation:
    """How many lines of one function's text, or one struct's, must match a pattern."""

    part: str
    bound: str  # "at most", "at least", or "exactly".
    count: int
    pattern: str  # Without one, instructions are counted.
    reason: str
    is_percentage: bool = False  # Of the reference's count. None is left in an exam.
    is_in_code: bool = False  # The part is in the code that is run, and not in what is printed.

    def count_in(self, text: str) -> int:
        start = r"\b" if self.pattern[:1].isalnum() else ""
        end = r"\b" if self.pattern[-1:].isalnum() else ""
        pattern = f"{start}(?:{self.pattern}){end}" if self.pattern else INSTRUCTION
        return sum(1 for line in text.splitlines() if re.search(pattern, line))

    def allows(self, count: int) -> bool:
        return count == self.count or self.bound == ("at most", "at least")[count > self.count]

    def __str__(self) -> str:
        amount = f"{self.bound} {self.count}" if self.count else "no"
        noun = ("line" if self.pattern else "instruction") + ("" if self.count == 1 else "s")
        return f"{amount} {noun}" + (f" matching `{self.pattern}`" if self.pattern else "")


@dataclass(frozen=True)
class Case:
    """One test. The student's compiler gets `inputs` and `commands`, and nothing else of it."""

    name: str
    title: str
    source: str
    is_hidden: bool
    inputs: dict[str, bytes]
    commands: list[list[str]]
    run: list[str]  # For the teacher's dagcc. Without it, what the commands print is the answer.
    emitted: list[str]  # The files of the student's that it runs,
    driver: dict[str, bytes]  # and those that it adds.
    arguments: list[str]  # For the program that it runs.
    output: str = ""
    error_lines: list[int] = field(default_factory=list)  # If the program must be rejected.
    expectations: list[Expectation] = field(default_factory=list)
    limits: dict[str, int] = field(default_factory=dict)
    # Lines of the reference's assembly, which are allowed however unusual they are.
    known_lines: frozenset[str] = frozenset()
    is_quick: bool = False
    # In a contest: the counts that earn nothing and full marks.
    starter_count: int = 0
    reference_count: int = 0

    @property
    def run_command(self) -> list[str]:
        return with_arguments(self.run, self.arguments)


@dataclass(frozen=True)
class Step:
    """Its points are earned only if all of its cases pass. The first is the one that has them."""

    points: int
    cases: list[Case]

    @property
    def first(self) -> Case:
        return self.cases[0]


@dataclass(frozen=True)
class Recipe:
    """How a student's files become a compiler."""

    graded: list[str]
    earlier: list[str]  # The student's own files for other labs, which this one builds on.
    objects: list[str]  # The rest of the compiler, in the sandbox's lib/.
    link_flags: list[str]
    forbidden: dict[str, str]  # Symbols, each with its name in C++.

    @property
    def files(self) -> list[str]:
        return self.graded + self.earlier


@dataclass(frozen=True)
class CrossTools:
    """For a target that dagcc cannot run by itself."""

    link: list[str]
    emulator: str


@dataclass(frozen=True)
class Exam:
    name: str  # Of the lab's folder.
    title: str
    part: str  # Finds the text of {name} in the output.
    contest: str  # The count by which it is scored, if it is one.
    cross: CrossTools | None
    steps: list[Step]

    @property
    def cases(self) -> list[Case]:
        return [case for step in self.steps for case in step.cases]

    def only(self, start: str) -> "Exam":
        """Just the cases whose files' names start so, each as a step without points."""
        cases = [case for case in self.cases if Path(case.name).name.startswith(Path(start).name)]
        if not cases:
            raise Failure(f"no test of labs/{self.name} starts with '{start}'")
        return replace(self, steps=[Step(0, [case]) for case in cases])

    def text_of(self, part: str, output: str) -> str | None:
        if part == ALL:
            return output
        found = re.search(self.part.replace("{name}", re.escape(part)), output, re.M | re.S)
        return found[0] if found else None
