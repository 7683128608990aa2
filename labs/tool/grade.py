"""Grading from a checkout: one submission, or a folder of them into a CSV file."""

import csv
from pathlib import Path

from harness.steps import Failure, in_processes

from labs.tool import prebuilt
from labs.tool.catalogue import Catalogue
from labs.tool.grader import SECONDS, Grader, Roots
from labs.tool.lab import Lab
from labs.tool.marks import Grade
from labs.tool.prepare import prepare
from labs.tool.recipe import library_for
from labs.tool.report import excerpt, verdict

# A spreadsheet takes a cell that starts with one of these, or with its full-width form, for a
# formula.
FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


def grader_for(
    lab: Lab, catalogue: Catalogue, seed: int, own: list[Lab], seconds: int = SECONDS
) -> Grader:
    """The labs in `own` are taken from the submission too, if this one builds on them."""
    exam = prepare(lab, catalogue, seed)
    library = library_for(lab, catalogue, own, for_marks=True)
    runtime = prebuilt.runtime_root()
    roots = Roots(
        compiler=prebuilt.compiler_root().name,
        linker=prebuilt.linker_root(library.objects).name,
        judge=prebuilt.judge_root().name,
        runtime=runtime.name,
        cross_linker=(prebuilt.cross_linker_root(exam.cross) if exam.cross else runtime).name,
        emulator=(prebuilt.emulator_root(exam.cross) if exam.cross else runtime).name,
    )
    grader = Grader(prebuilt.store(), roots, exam, library.recipe, seconds)
    grader.require_isolation()
    return grader


def as_cell(text: str) -> str:
    """An apostrophe keeps as text what a spreadsheet would evaluate."""
    text = "".join(c if c.isprintable() else "?" for c in text)
    return f"'{text}" if text.lstrip().startswith(FORMULA_STARTS) else text


def note_on(grade: Grade) -> str:
    if grade.build_errors:
        return " ".join(row.strip() for row in excerpt(grade.build_errors, 1 << 20)[:2])
    failed = [step for step in grade.exam.steps if not all(map(grade.passed, step.cases))]
    return f"{failed[0].first.name}: {verdict(grade, failed[0])}" if failed else ""


def row_of(job: tuple[Grader, Path]) -> list[str | int]:
    grader, submission = job
    grade = grader.grade(submission)
    ratio = ["" if grade.ratio is None else f"{grade.ratio:.4f}"] if grade.exam.contest else []
    steps = list(map(grade.score_of, grade.exam.steps))
    return [as_cell(submission.name), grade.score, *ratio, *steps, as_cell(note_on(grade))]


def grade_all(grader: Grader, folder: Path, table: Path) -> tuple[int, list[str]]:
    """Each folder in `folder` is a submission. Gives their number, and the names of other files."""
    entries = sorted(p for p in folder.iterdir() if not p.name.startswith((".", "__MACOSX")))
    submissions = [path for path in entries if path.is_dir() and not path.is_symlink()]
    if not submissions:
        raise Failure(f"{folder} has no folders: each student's files need one of their own")
    if not table.parent.is_dir() or table.is_dir():
        raise Failure(f"cannot write {table}")
    rows = in_processes(row_of, [(grader, submission) for submission in submissions])
    steps = [as_cell(step.first.name) for step in grader.exam.steps]
    # Excel needs the byte order mark to read UTF-8.
    with table.open("w", newline="", encoding="utf-8-sig") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(["name", "score", *["ratio"] * bool(grader.exam.contest), *steps, "note"])
        writer.writerows(rows)
    others = [p.name for p in entries if p not in submissions and p.resolve() != table.resolve()]
    return len(rows), others
