"""Hands out and grades the labs. docs/teaching.md tells how to run a course with them."""

import argparse
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from harness.steps import Failure, in_processes, tally

from labs.tool.bundle import write_classroom, write_gradescope
from labs.tool.catalogue import Catalogue, read_catalogue
from labs.tool.check import check
from labs.tool.grade import grade_all, grader_for
from labs.tool.grader import SECONDS, Grader
from labs.tool.kit import make_kit, require_empty
from labs.tool.lab import Lab
from labs.tool.prepare import course_seed
from labs.tool.recipe import starter_objects
from labs.tool.report import as_text, clear_results, in_full, write_results

Options = argparse.Namespace
Command = Callable[[Catalogue, Options], int]


def list_labs(catalogue: Catalogue, options: Options) -> int:
    for lab in catalogue.labs:
        print(f"{lab}\n  labs/{lab.name}/README.md; graded: {', '.join(lab.graded_files)}")
    return 0


def start_labs(catalogue: Catalogue, options: Options) -> int:
    labs = catalogue.select(options.labs)
    make_kit(labs, catalogue, options.folder)
    print(*labs, f"Start with {options.folder / 'README.md'}", sep="\n")
    given = {str(n.number) for lab in labs for n in catalogue.needed_by(lab) if n not in labs}
    if given:
        numbers = ", ".join(sorted(given, key=int))
        print(f"It builds on these labs, and has their solutions as machine code: {numbers}")
    return 0


def seed_of(options: Options) -> int:
    return course_seed() if options.seed is None else int(options.seed)


def own_labs(catalogue: Catalogue, options: Options) -> list[Lab]:
    return catalogue.select(options.own) if options.own else []


def grader_of(catalogue: Catalogue, options: Options) -> Grader:
    lab, own = catalogue.find(options.lab), own_labs(catalogue, options)
    return grader_for(lab, catalogue, seed_of(options), own, options.seconds)


def require_folder(path: Path) -> None:
    if not path.is_dir():
        raise Failure(f"{path} is not a folder")


def show_tests(grader: Grader, options: Options) -> int:
    exam = grader.exam.only(options.test)
    grade = replace(grader, exam=exam).grade(options.folder)
    for case in filter(grade.fault_of, exam.cases):
        print(f"{case.name} is:\n{case.source}")
    print(as_text(grade, []) if grade.build_errors else in_full(grade))
    return 0 if grade.is_perfect else 1


def grade_lab(catalogue: Catalogue, options: Options) -> int:
    require_folder(options.folder)
    if options.test:
        return show_tests(grader_of(catalogue, options), options)
    results = options.results or options.folder / "results.json"
    clear_results(results)
    grade = grader_of(catalogue, options).grade(options.folder)
    write_results(grade, results)
    print(as_text(grade, [f"Wrote {results}"]))
    return 0 if grade.is_perfect else 1


def grade_class(catalogue: Catalogue, options: Options) -> int:
    require_folder(options.folder)
    table = options.csv or options.folder / "marks.csv"
    count, others = grade_all(grader_of(catalogue, options), options.folder, table)
    for name in others:
        print(f"Not graded, since it is no folder: {name!r}", file=sys.stderr)
    print(f"Wrote {table}, with {count} submissions")
    return 1 if others else 0


def bundle_lab(catalogue: Catalogue, options: Options) -> int:
    require_empty(options.folder)
    grader = grader_of(catalogue, options)
    lab, own = catalogue.find(options.lab), own_labs(catalogue, options)
    write_classroom(lab, own, catalogue, options.folder / "classroom")
    write_gradescope(grader, options.folder / "gradescope.zip")
    print(f"{lab}\nFor Gradescope, and secret: {options.folder / 'gradescope.zip'}")
    print(f"For a template repository: {options.folder / 'classroom'}")
    return 0


def check_one(catalogue: Catalogue, seed: int, lab: Lab) -> bool:
    try:
        print(f"{lab}: {check(lab, catalogue, seed)}", flush=True)
        return True
    except Failure as failure:
        print(f"{lab}: {failure}", flush=True)
        return False


def check_labs(catalogue: Catalogue, options: Options) -> int:
    labs = catalogue.select(options.labs)
    # Here two cores share the work. In the checks, each would wait for the other.
    starter_objects([lab for lab in catalogue.labs if lab.needs is not None])
    return tally(in_processes(partial(check_one, catalogue, seed_of(options)), labs))


def positive(word: str) -> int:
    if int(word) <= 0:
        raise ValueError(word)
    return int(word)


def parse_command_line() -> Options:
    parser = argparse.ArgumentParser(prog="./dev lab", description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(name: str, run: Command, text: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=text, description=text)
        command.set_defaults(run=run)
        return command

    several = "a lab, labs with commas between them, `all`, or a course of labs/courses.toml"
    add("list", list_labs, "name the labs")
    start = add("start", start_labs, "make a student's kit in DIR")
    grade = add("grade", grade_lab, "grade the work on lab N in DIR")
    batch = add("grade-all", grade_class, "grade each folder in DIR, into one CSV file")
    bundle = add("bundle", bundle_lab, "pack lab N into DIR for Gradescope and GitHub Classroom")
    checks = add("check", check_labs, "grade the reference and the starter of each lab")
    start.add_argument("labs", metavar="LABS", help=several)
    checks.add_argument("labs", metavar="LABS", nargs="?", default="all", help=several)
    for command in (grade, batch, bundle):
        command.add_argument("lab", metavar="N", help="a lab's number, or its folder's name")
        command.add_argument("--own", metavar="LABS", help="build on the student's work for these")
        command.add_argument("--seconds", type=positive, default=SECONDS, metavar="S",
                             help=f"the processor time for one command; default: {SECONDS}")
    for command in (start, grade, batch, bundle):
        command.add_argument("folder", metavar="DIR", type=Path)
    for command in (grade, batch, bundle, checks):
        command.add_argument("--seed", type=int, help="for generated tests; default: labs/seed")
    start.add_argument("--hide-later", action="store_true", help="as always: no other lab's source")
    only = grade.add_mutually_exclusive_group()
    only.add_argument("--results", metavar="FILE", type=Path, help="default: DIR/results.json")
    only.add_argument("--test", metavar="NAME", help="show these tests in full, even if hidden")
    batch.add_argument("--csv", metavar="FILE", type=Path, help="default: DIR/marks.csv")
    return parser.parse_args()


if __name__ == "__main__":
    arguments = parse_command_line()
    try:
        sys.exit(arguments.run(read_catalogue(), arguments))
    except (Failure, OSError) as failure:
        print(f"./dev lab: error: {failure}", file=sys.stderr)
        sys.exit(2)
