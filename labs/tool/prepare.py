"""Makes a lab's exam. The teacher's dagcc prepares each test's input and its driver, and the
reference solution, built just as a student's is, supplies what is relative to it."""

import importlib
import math
import os
import pickle
import secrets
import shlex
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from harness.steps import Failure, in_processes
from harness.toolchains import PEERS

from labs.tool import prebuilt
from labs.tool.build import link
from labs.tool.catalogue import LABS, Catalogue
from labs.tool.exam import (
    ALL, QUICK_SECONDS, Case, CrossTools, Exam, Expectation, Step, with_arguments,
)
from labs.tool.judge import (
    STATISTICS, Bench, Fault, Observation, check_effect, check_results, compile_case, dagcc,
    observe, run_case, shown, target_of,
)
from labs.tool.lab import Lab
from labs.tool.listing import unusual_lines
from labs.tool.recipe import library_of, objects_for, starter_objects
from labs.tool.sandbox import Sandbox
from labs.tool.testfile import Limit, Test, parse_test, stripped, subject_and_driver, with_includes

SECONDS = 60
# How many tests are generated for each step: the same for every course, and from its secret seed.
PUBLIC, SECRET = 1, 2


def course_seed() -> int:
    """Chosen at random once, so that all students get the same tests and nobody knows them."""
    path = LABS / "seed"
    if not path.exists():
        path.touch(0o600)
        path.write_text(f"{secrets.randbits(62)}\n")
    if not path.read_text().strip().isdecimal():
        raise Failure(f"{path} must hold a number")
    return int(path.read_text())


def generated_tests(lab: Lab, seed: int | None) -> Iterator[Test]:
    steps = importlib.import_module(f"labs.generators.{lab.generator}").STEPS
    for number, generate in steps.items():
        for i in range(1, PUBLIC + (0 if seed is None else SECRET) + 1):
            folder, key = ("tests", "public") if i <= PUBLIC else ("hidden", seed)
            text = generate(Random(f"{key} {lab.name} {number} {i}"))
            suffix = ".ll" if text.startswith(";") else ".c"
            yield parse_test(lab.folder / folder / f"{number}-random-{i}{suffix}", text)


def tests_of(lab: Lab, seed: int | None) -> list[Test]:
    """Without a seed, only the visible ones."""
    written = [test for test in lab.tests if seed is not None or not test.is_hidden]
    if not written:
        raise Failure(f"{lab.folder}: a lab needs a test")
    return written + (list(generated_tests(lab, seed)) if lab.generator else [])


def filled(template: str, test: Test, program: str, driver: list[str]) -> list[str]:
    """A sandbox has no /dev/null."""
    words = {"{program}": [program], "{flags}": test.flags, "{driver}": driver}
    words["/dev/null"] = ["unused"]
    return [each for word in shlex.split(template) for each in words.get(word, [word])]


def divided(run: list[str]) -> tuple[list[str], list[str]]:
    """A command that compiles and runs a program, as the student's part and the teacher's."""
    options = run[1:]
    stage, output = ("-emit-ir", "output.ll") if "--check" in run else ("-S", "output.s")
    of_run = [word for word in options if word.startswith(("--stats", "--check", "--leaks"))]
    compiling = [word for word in options if word not in of_run]
    running = [f"--target={target_of(run)}", *(w for w in of_run if w != "--check-passes"), output]
    return [*compiling, stage, "-o", output], ["run", *running]


def cross_tools(lab: Lab) -> CrossTools | None:
    words = shlex.split(lab.run)
    if not words or "--check" in words or target_of(words) == "sunway":
        return None
    peer = PEERS[target_of(words)]
    flags = [*peer.link_flags, "-lm", "-latomic", "-Wl,-z,noexecstack", "-s", prebuilt.NO_PLUGIN]
    return CrossTools([*peer.gcc, *flags], peer.qemu)


@contextmanager
def bench_of(objects: dict[str, Path], cross: CrossTools | None) -> Iterator[Bench]:
    """For a compiler that is trusted."""
    library = library_of([], [], objects, {})
    with tempfile.TemporaryDirectory(dir=prebuilt.store()) as scratch:
        own = Sandbox(Path(scratch), isolated=False)
        prebuilt.fill_library(library.objects, own.root)
        link(own, library.recipe, [], ["-s"], own.root / "dagcc")
        judge = Sandbox(prebuilt.judge_root(), isolated=False)
        linker = Sandbox(prebuilt.cross_linker_root(cross), False) if cross else prebuilt.host()
        yield Bench(own, judge, linker, prebuilt.host(), SECONDS)


@dataclass(frozen=True)
class Preparation:
    lab: Lab
    exam: Exam  # As yet without its steps.
    reference: Bench
    seed: int | None

    def teachers(self, commands: list[list[str]], files: dict[str, bytes]) -> dict[str, bytes]:
        """Gives the files that the commands make, and under "" what the last one prints."""
        judge = self.reference.judge
        with judge.workspace(files) as folder:
            for words in commands:
                outcome = dagcc(judge, words, folder, SECONDS)
                if outcome.trouble:
                    raise Failure(f"{shown(words)} {outcome.trouble}:\n{outcome.errors}")
            made = {name: (folder / name).read_bytes() for name in sorted(os.listdir(folder))}
        return {n: made[n] for n in made if n not in files} | {"": outcome.printed.encode()}

    def inputs_of(self, test: Test, program: str, subject: str) -> dict[str, bytes]:
        files = with_includes(program, subject, test.path.parent)
        if not self.lab.prepare:
            return files
        commands = [filled(template, test, program, []) for template in self.lab.prepare]
        made = self.teachers(commands, files)
        wanted = {word for template in self.lab.inspect for word in shlex.split(template)}
        return {name: content for name, content in made.items() if name in wanted}

    def driver_of(self, test: Test, text: str) -> dict[str, bytes]:
        if not text:
            return {}
        words = shlex.split(self.lab.run)
        if "{driver}" not in words:
            raise Failure("it has a driver, but `run` in lab.toml has no {driver}")
        stage, name = ("-emit-ir", "driver.ll") if "--check" in words else ("-S", "driver.s")
        command = [f"--target={target_of(words)}", "-O1", stage, "driver.c", "-o", name]
        files = with_includes("driver.c", text, test.path.parent)
        return {name: self.teachers([command], files)[name]}

    def output_of(self, test: Test, program: str, arguments: list[str]) -> str:
        """The interpreter has no part in any lab but the front end's."""
        if test.output is not None or not self.lab.run or test.error_lines:
            return test.output or ""
        target = f"--target={target_of(shlex.split(self.lab.run))}"
        command = ["run", "--check", "--leaks=ignore", target, *test.flags, program]
        files = with_includes(program, stripped(test.text), test.path.parent)
        return self.teachers([with_arguments(command, arguments)], files)[""].decode()

    def case_of(self, test: Test) -> Case:
        program = f"program{test.path.suffix}"
        subject, driver_text = subject_and_driver(test)
        driver = self.driver_of(test, driver_text)
        commands = [filled(template, test, program, []) for template in self.lab.inspect]
        run = filled(self.lab.run, test, program, list(driver))
        end = run.index("--") if "--" in run else len(run)
        run, arguments = run[:end], run[end + 1:]
        if program in run:
            compiling, run = divided(run)
            commands.append(compiling)
        key = f"{self.seed if test.is_hidden else 'public'} {test.path.name}"
        number = str(Random(key).randrange(1, 1 << 30))
        arguments += [word.replace("{seed}", number) for word in test.arguments]
        return Case(
            name=f"{'hidden/' if test.is_hidden else ''}{test.path.name}",
            title=test.title,
            source=test.text,
            is_hidden=test.is_hidden,
            inputs=self.inputs_of(test, program, subject),
            commands=commands,
            run=run,
            emitted=[word for word in run if word.endswith((".ll", ".s")) and word not in driver],
            driver=driver,
            arguments=arguments,
            output=self.output_of(test, program, arguments),
            error_lines=test.error_lines,
        )

    def settled(self, expected: Expectation, seen: Observation) -> Expectation:
        """A part is sought in the code that is run, unless the commands print something else by
        that name."""
        emitted = b"".join(seen.emitted.values()).decode()
        in_code, in_print = (self.exam.text_of(expected.part, t) for t in (emitted, seen.printed))
        is_in_code = bool(in_code) and (expected.part == ALL or in_print in (None, in_code))
        text = self.exam.text_of(expected.part, seen.code if is_in_code else seen.printed) or ""
        count = bound(Limit(expected.count, expected.is_percentage), expected.count_in(text))
        return replace(expected, count=count, is_percentage=False, is_in_code=is_in_code)

    def completed(self, case: Case, test: Test) -> Case:
        started = time.monotonic()
        compiled = compile_case(self.reference, case)
        listings = [text for name, text in compiled.emitted.items() if name.endswith(".s")]
        known = unusual_lines(b"".join(listings).decode(errors="replace"), target_of(case.run))
        case = replace(case, known_lines=known)
        seen = run_case(self.reference, self.exam, case, compiled)
        is_quick = time.monotonic() - started < QUICK_SECONDS / 2
        limits = {name: Limit(most) for name, most in self.lab.limits.items()} | test.limits
        for name in filter(None, [*limits, self.lab.contest]):
            if name not in seen.counts and not case.error_lines:
                raise Failure(f"{shown(case.run_command)} does not count {name} in {STATISTICS}")
        case = replace(
            case,
            output=case.output if case.run or test.output is not None else seen.printed,
            expectations=[self.settled(each, seen) for each in test.expectations],
            limits={n: bound(limits[n], count) for n, count in seen.counts.items() if n in limits},
            is_quick=is_quick,
            reference_count=seen.counts.get(self.lab.contest, 0),
        )
        check_results(self.reference, case, seen)
        check_effect(self.exam, case, seen)
        return case

    def __call__(self, test: Test) -> Case:
        try:
            return self.completed(self.case_of(test), test)
        except Fault as fault:
            problem = f"the reference fails it. {fault.summary}\n{fault.detail}"
        except Failure as failure:
            problem = str(failure)
        listed = "" if test.path.exists() else f"\nThe generated test is:\n{test.text}"
        raise Failure(f"{test.path}: {problem}{listed}")


def bound(limit: Limit, reference: int) -> int:
    return math.ceil(reference * limit.count / 100) if limit.is_percentage else limit.count


def steps_of(tests: list[Test], cases: list[Case]) -> list[Step]:
    steps = []
    by_number: dict[str, Step] = {}
    for test, case in zip(tests, cases):
        if test.points is not None:
            steps.append(Step(test.points, [case]))
            by_number.setdefault(test.number, steps[-1])
    for test, case in zip(tests, cases):
        if test.points is None and test.number not in by_number:
            raise Failure(f"{test.path}: it needs a POINTS line, or the number of a test with one")
        if test.points is None:
            by_number[test.number].cases.append(case)
    return steps


def with_starter_counts(cases: list[Case], exam: Exam, objects: dict[str, Path]) -> list[Case]:
    with bench_of(objects, exam.cross) as starter:
        counts = [observe(starter, exam, case).counts[exam.contest] for case in cases]
    return [replace(case, starter_count=count) for case, count in zip(cases, counts)]


def prepare(lab: Lab, catalogue: Catalogue, seed: int | None) -> Exam:
    """Without a seed it has no hidden test, and is fit for a kit."""
    tests, objects = tests_of(lab, seed), objects_for(lab, catalogue)

    def make(folder: Path) -> None:
        exam = Exam(lab.name, str(lab), lab.part, lab.contest, cross_tools(lab), [])
        with bench_of(objects, exam.cross) as reference:
            cases = in_processes(Preparation(lab, exam, reference, seed), tests)
        if lab.contest:
            cases = with_starter_counts(cases, exam, objects | starter_objects([lab]))
        (folder / "exam").write_bytes(pickle.dumps(replace(exam, steps=steps_of(tests, cases))))

    files = [with_includes("", test.text, test.path.parent) for test in tests]
    outputs = [test.output for test in tests]
    key = prebuilt.digest(lab, objects, seed, tests, files, outputs, prebuilt.tool_text("*"))
    exam: Exam = pickle.loads((prebuilt.stored(f"exam-{key}", make) / "exam").read_bytes())
    return exam
