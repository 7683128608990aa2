"""Grades for marks. A grader needs no checkout: only its exam, and a directory of sandboxes.

    compiler   g++ and the headers, with no source file and no object
    linker     the rest of dagcc, without the lab's own part and what the lab forbids
    judge      the teacher's dagcc
    runtime    what the student's dagcc needs beside itself

`python3 -m labs.tool.grader DIRECTORY SUBMISSION RESULTS` is what Gradescope runs.
"""

import os
import pickle
import shutil
import sys
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from harness.steps import Failure, in_processes

from labs.tool.build import (
    BuildFailure, Toolchain, compile_file, link, refuse_forbidden, without_forbidden,
)
from labs.tool.exam import Exam, Recipe
from labs.tool.judge import Bench, dagcc
from labs.tool.marks import Grade, sit
from labs.tool.report import as_text, clear_results, write_results
from labs.tool.sandbox import NoIsolation, Sandbox
from labs.tool.submission import read_source

SECONDS = 5
STORED = "grader.pickle"


@dataclass(frozen=True)
class Roots:
    """The sandboxes, by their paths below one directory."""

    compiler: str
    linker: str
    judge: str
    runtime: str
    cross_linker: str
    emulator: str


@dataclass(frozen=True)
class Grader:
    directory: Path
    roots: Roots
    exam: Exam
    recipe: Recipe
    seconds: int = SECONDS
    flags: tuple[str, ...] = ()  # For g++.

    def sandbox(self, root: str) -> Sandbox:
        return Sandbox(self.directory / root, isolated=True)

    def require_isolation(self) -> None:
        """Otherwise a sandbox that does not start would look like the student's fault."""
        judge = self.sandbox(self.roots.judge)
        with judge.workspace({}) as folder:
            outcome = dagcc(judge, ["--version"], folder, self.seconds)
        if outcome.trouble:
            raise NoIsolation(outcome.errors.strip() or f"a trial command {outcome.trouble}")

    def compile(self, submission: Path, file: str) -> bytes:
        flags = ["-I/src", "-include", "/standard.h", *self.flags]
        tools = Toolchain(self.sandbox(self.roots.compiler), flags)
        compiled = compile_file(tools, file, read_source(submission, file))
        refuse_forbidden(self.recipe, file, compiled)
        return compiled.code

    def grade(self, submission: Path) -> Grade:
        try:
            objects = in_processes(partial(self.compile, submission), self.recipe.files)
            return self.grade_objects(objects)
        except BuildFailure as failure:
            return Grade(self.exam, build_errors=str(failure))

    def grade_objects(self, objects: list[bytes]) -> Grade:
        with tempfile.TemporaryDirectory(dir=self.directory) as scratch:
            own = Sandbox(Path(scratch) / "root", isolated=True)
            shutil.copytree(self.directory / self.roots.runtime, own.root, copy_function=os.link)
            linker, flags = self.sandbox(self.roots.linker), without_forbidden(self.recipe)
            link(linker, self.recipe, objects, flags, own.root / "dagcc")
            others = self.roots.judge, self.roots.cross_linker, self.roots.emulator
            judge, cross_linker, emulator = map(self.sandbox, others)
            return sit(Bench(own, judge, cross_linker, emulator, self.seconds), self.exam)


def main(directory: Path, submission: Path, results: Path) -> None:
    clear_results(results)
    grader = Grader(directory, *pickle.loads((directory / STORED).read_bytes()))
    grader.require_isolation()
    grade = grader.grade(submission)
    write_results(grade, results)
    print(as_text(grade, []))


if __name__ == "__main__":
    try:
        main(*(Path(word).resolve() for word in sys.argv[1:]))
    except Failure as failure:
        sys.exit(f"error: {failure}")
