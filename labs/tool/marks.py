"""Sits an exam, and adds up the marks. A step earns its points only if every one of its cases
passes, so an answer that fits only the visible ones earns nothing."""

import math
from dataclasses import dataclass, field
from functools import partial

from harness.steps import in_processes

from labs.tool.exam import Case, Exam, Step
from labs.tool.judge import Bench, Fault, judge


@dataclass(frozen=True)
class Result:
    fault: Fault | None
    count: int = 0  # What a contest is scored by.


@dataclass(frozen=True)
class Grade:
    exam: Exam
    results: dict[str, Result] = field(default_factory=dict)  # By the names of the cases that ran.
    build_errors: str = ""

    def passed(self, case: Case) -> bool:
        return case.name in self.results and not self.results[case.name].fault

    def fault_of(self, case: Case) -> Fault | None:
        return self.results[case.name].fault if case.name in self.results else None

    def share_of(self, case: Case) -> float:
        """In a contest, how far the count has come from the starter's to the reference's. Each
        halving is worth the same."""
        count = self.results[case.name].count
        if not case.reference_count < count < case.starter_count:
            return float(count <= case.reference_count)
        whole_gain = math.log(case.starter_count / case.reference_count)
        return math.log(case.starter_count / count) / whole_gain

    def score_of(self, step: Step) -> int:
        if not all(map(self.passed, self.exam.cases if self.exam.contest else step.cases)):
            return 0
        return round(step.points * self.share_of(step.first)) if self.exam.contest else step.points

    @property
    def score(self) -> int:
        return sum(map(self.score_of, self.exam.steps))

    @property
    def most(self) -> int:
        return sum(step.points for step in self.exam.steps)

    @property
    def is_perfect(self) -> bool:
        return all(map(self.passed, self.exam.cases)) and self.score == self.most

    @property
    def ratio(self) -> float | None:
        """A contest's ranking: the geometric mean of the counts, over the reference's."""
        if not self.exam.contest or not all(map(self.passed, self.exam.cases)):
            return None
        steps = [step for step in self.exam.steps if step.points] or self.exam.steps
        cases = [step.first for step in steps]
        logs = [math.log(self.results[c.name].count / c.reference_count) for c in cases]
        return math.exp(sum(logs) / len(logs))


def until_one_fails(bench: Bench, exam: Exam, cases: list[Case]) -> dict[str, Result]:
    results = {}
    for case in cases:
        try:
            results[case.name] = Result(None, judge(bench, exam, case).counts.get(exam.contest, 0))
        except Fault as fault:
            return results | {case.name: Result(fault)}
    return results


def sit(bench: Bench, exam: Exam) -> Grade:
    """Every visible case has ended before a hidden one starts, so none can tell of a hidden one."""
    grade = Grade(exam)
    steps = exam.steps
    for hidden in (False, True):
        lists = [[case for case in step.cases if case.is_hidden == hidden] for step in steps]
        jobs = list(filter(None, lists))
        for results in in_processes(partial(until_one_fails, bench, exam), jobs):
            grade.results.update(results)
        steps = [step for step in steps if not any(map(grade.fault_of, step.cases))]
    return grade
