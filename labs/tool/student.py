"""Builds the compiler in a student's kit, and runs the visible tests. labs/README.md tells more."""

import argparse
import hashlib
import json
import pickle
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

from harness.steps import Failure, in_processes

from labs.tool.build import (
    FLAGS, WARNINGS, BuildFailure, Compiled, Toolchain, compile_file, link, precompile_headers,
    refuse_forbidden,
)
from labs.tool.exam import Case, Exam, Recipe
from labs.tool.grader import SECONDS
from labs.tool.judge import Bench
from labs.tool.marks import Grade, sit
from labs.tool.report import as_text, clear_results, in_full, smallest_failure, write_results
from labs.tool.sandbox import Sandbox
from labs.tool.submission import read_source

CONTENTS = "kit/contents.pickle"


@dataclass(frozen=True)
class Contents:
    exams: list[Exam]
    recipes: dict[str, Recipe]  # By the exam's name.
    whole: Recipe  # With the student's files for all of the labs.


def write_compile_commands(top: Path, recipe: Recipe) -> None:
    """For editors. The paths must be absolute, so each build writes it again."""
    commands = [
        {"directory": str(top), "file": file,
         "arguments": ["g++", *FLAGS, *WARNINGS, f"-I{top}/src", "-c", file]}
        for file in recipe.files if file.endswith(".cpp")
    ]
    (top / "compile_commands.json").write_text(json.dumps(commands, indent=2) + "\n")


@dataclass(frozen=True)
class Kit:
    top: Path
    contents: Contents
    is_debug: bool  # Describing variables takes a sixth of the compile time.

    @property
    def tools(self) -> Sandbox:
        return Sandbox(self.top / "kit", isolated=False)

    def compile(self, file: str) -> Compiled:
        """Unless it is as it was the last time."""
        text = read_source(self.top, file)
        stored = self.top / "build" / "objects" / file.replace("/", "-")
        debug = "-g" if self.is_debug else "-g1"
        stamp = hashlib.sha256(text + debug.encode()).digest()
        if not stored.exists() or not stored.read_bytes().startswith(stamp):
            flags = [debug, f"-I{self.top}/src", "-include", f"{self.top}/build/standard.h"]
            made = compile_file(Toolchain(self.tools, flags), file, text)
            print(made.warnings, end="", file=sys.stderr)
            stored.write_bytes(stamp + pickle.dumps(made))
        compiled: Compiled = pickle.loads(stored.read_bytes()[len(stamp):])
        return compiled

    def build(self, recipe: Recipe) -> None:
        build = self.top / "build"
        (build / "objects").mkdir(parents=True, exist_ok=True)
        write_compile_commands(self.top, self.contents.whole)
        if not (build / "standard.h.gch").exists():
            precompile_headers(self.tools, build / "standard.h", ["-g"])
        compiled = in_processes(self.compile, recipe.files)
        for file, result in zip(recipe.files, compiled):
            refuse_forbidden(recipe, file, result)
        link(self.tools, recipe, [result.code for result in compiled], [], build / "dagcc")

    def sit(self, exam: Exam, seconds: int | None) -> Grade:
        """With no teacher's dagcc at hand, the student's own verifies and runs the code."""
        try:
            self.build(self.contents.recipes[exam.name])
        except BuildFailure as failure:
            return Grade(exam, build_errors=str(failure))
        own = Sandbox(self.top / "build", isolated=False)
        bench = Bench(own, own, self.tools, self.tools, seconds or SECONDS, seconds is None)
        return sit(bench, exam)

    def exam(self, word: str | None) -> Exam:
        exams = self.contents.exams
        found = [e for e in exams if word in (None, e.name, e.name.partition("-")[0])]
        if len(found) != 1:
            raise Failure(f"choose a lab with --lab: {', '.join(exam.name for exam in exams)}")
        return found[0]

    def lay_out(self, case: Case) -> str:
        """Leaves the test's files where its commands can be run by hand."""
        folder = self.top / "build" / "test"
        folder.mkdir(exist_ok=True)
        for name, content in (case.inputs | case.driver).items():
            (folder / name).write_bytes(content)
        top = shlex.quote(str(self.top))
        paths = f"PATH={top}/build:{top}/kit/usr/bin:$PATH LD_LIBRARY_PATH={top}/kit/libraries"
        (folder / "dagcc").write_text(f'#!/bin/sh\n{paths} exec {top}/build/dagcc "$@"\n')
        (folder / "dagcc").chmod(0o755)
        return "Its files are in build/test, where ./dagcc runs those commands."


def build(kit: Kit, options: argparse.Namespace) -> int:
    kit.build(kit.contents.whole)
    return 0


def test_some(kit: Kit, exam: Exam, options: argparse.Namespace) -> int:
    exam = exam.only(options.test)
    grade = kit.sit(exam, options.seconds)
    if grade.build_errors:
        raise BuildFailure(grade.build_errors)
    print(in_full(grade))
    print(kit.lay_out(smallest_failure(grade) or exam.cases[0]))
    return 0 if grade.is_perfect else 1


def test(kit: Kit, options: argparse.Namespace) -> int:
    exam = kit.exam(options.lab)
    if options.test:
        return test_some(kit, exam, options)
    grade = kit.sit(exam, options.seconds)
    failed = smallest_failure(grade)
    ending = ["Marks need the hidden tests to pass too."]
    if failed:
        choice = f" --lab {options.lab}" if len(kit.contents.exams) > 1 else ""
        ending = [f"In full: ./dev test{choice} {Path(failed.name).stem}", kit.lay_out(failed)]
    print(as_text(grade, ending))
    if options.results:
        clear_results(options.results)
        write_results(grade, options.results)
    return 0 if grade.is_perfect else 1


def grade(kit: Kit, options: argparse.Namespace) -> int:
    if options.folder.resolve() != kit.top:
        raise Failure("a kit tests only itself; marks come from the teacher's checkout")
    options.results = options.results or options.folder / "results.json"
    return test(kit, options)


def list_labs(kit: Kit, options: argparse.Namespace) -> int:
    for exam in kit.contents.exams:
        files = ", ".join(kit.contents.recipes[exam.name].graded)
        print(f"{exam.title}\n  labs/{exam.name}/README.md; graded: {files}")
    return 0


def parse_command_line() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev", description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    building = commands.add_parser("build", help="make build/dagcc")
    building.set_defaults(run=build)
    testing = commands.add_parser("test", help="build, and run the tests or those that start so")
    some_or_all = testing.add_mutually_exclusive_group()  # Only the whole exam has marks.
    some_or_all.add_argument("test", metavar="TEST", nargs="?", help="such as 04")
    testing.add_argument("--lab", metavar="N", help="if the kit has several")
    testing.set_defaults(run=test)
    lab = commands.add_parser("lab", help="`list` names the labs; `grade N .` tests one")
    lab_commands = lab.add_subparsers(required=True, metavar="COMMAND")
    lab_commands.add_parser("list").set_defaults(run=list_labs)
    grading = lab_commands.add_parser("grade")
    grading.add_argument("lab", metavar="N")
    grading.add_argument("folder", metavar="DIR", type=Path)
    grading.set_defaults(run=grade, test=None)
    for place in (some_or_all, grading):
        place.add_argument("--results", metavar="FILE", type=Path, help="also write them as JSON")
    for command in (testing, grading):
        command.add_argument("--seconds", type=int, help="the processor time for one command")
    for command in (building, testing):
        command.add_argument("--debug", action="store_true", help="let gdb see your variables")
    parser.set_defaults(debug=False)
    return parser.parse_args()


def main(top: Path) -> int:
    options = parse_command_line()
    try:
        kit = Kit(top, pickle.loads((top / CONTENTS).read_bytes()), options.debug)
        status: int = options.run(kit, options)
        return status
    except (Failure, OSError) as failure:
        print(f"./dev: error: {failure}", file=sys.stderr)
        return 1 if isinstance(failure, BuildFailure) else 2
