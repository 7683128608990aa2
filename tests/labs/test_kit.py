"""What goes into a student's kit and what stays out, and a kit as a student uses it."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from dataclasses import replace
from pathlib import Path

from common import CATALOGUE, PROMOTE, SOLUTION, SSA, STARTER, lab_command
from harness.steps import Failure, step
from harness.toolchains import ROOT

from labs.tool.catalogue import COURSES
from labs.tool.kit import make_kit, refuse_leaks


class Kits(unittest.TestCase):
    def setUp(self):
        self.kit = Path(self.enterContext(tempfile.TemporaryDirectory())) / "a kit"

    def dev(self, *words):
        """As on a machine with no cross toolchain and no checkout."""
        programs = self.kit.parent / "programs"
        programs.mkdir(exist_ok=True)
        for name in ("g++", "as", "ld.gold", "nm", "python3"):
            if not (programs / name).exists():
                (programs / name).symlink_to(shutil.which(name, path=os.defpath))
        ended = subprocess.run(
            [self.kit / "dev", *words], cwd=self.kit, env={"PATH": str(programs)},
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
        )
        return ended.returncode, ended.stdout

    def solve(self, *names):
        for file in (file for name in names for file in CATALOGUE.find(name).graded_files):
            shutil.copy(ROOT / file, self.kit / file)

    def test_a_kit_has_no_answer_to_its_own_lab_or_to_one_that_it_does_not_need(self):
        self.assertEqual(lab_command("start", "2", self.kit, "--hide-later").returncode, 0)
        sources = [str(path.relative_to(self.kit)) for path in self.kit.rglob("*.cpp")]
        self.assertEqual(sources, CATALOGUE.find("2").graded_files)
        self.assertEqual([path.name for path in self.kit.glob("labs/[0-9]*")], ["2-demanded-bits"])
        for pattern in ("hidden", "*-random-2.*", "generators", "seed", "lab.toml"):
            self.assertEqual(list(self.kit.rglob(pattern)), [])
        self.assertNotIn(b"hidden/", (self.kit / "kit" / "contents.pickle").read_bytes())
        objects = {path.name for path in self.kit.glob("kit/lib/*")}
        self.assertEqual({name for name in objects if "bit_transfer" in name}, set())
        self.assertEqual(
            {name for name in objects if "utils-promote.cpp" in name},
            {"starter-opt-utils-promote.cpp.o"},
        )
        [command] = json.loads((self.kit / "compile_commands.json").read_text())
        step("compile", [*command["arguments"], "-fsyntax-only"], Path(command["directory"]))

    def test_a_kit_for_all_labs_has_no_solution_and_builds_one_lab_on_another(self):
        make_kit(CATALOGUE.labs, CATALOGUE, self.kit)
        self.assertEqual((self.kit / PROMOTE).read_text(), STARTER)
        objects = {path.name for path in self.kit.glob("kit/lib/*")}
        for file in (file for lab in CATALOGUE.labs for file in lab.graded_files):
            self.assertNotIn(file.removeprefix("src/").replace("/", "-") + ".o", objects)
        self.kit = self.kit.rename(self.kit.with_name("unpacked elsewhere"))
        step("the container's script", [self.kit / ".devcontainer" / "setup.sh"], seconds=600)
        self.assertEqual(self.dev("test")[0], 2)

        status, report = self.dev("test", "--lab", "7")
        self.assertEqual(status, 1)
        self.assertRegex(report, r"01-single.c: .*\n\$ dagcc -E (.*\n)+ +expected: .*\n +printed: ")
        self.assertLessEqual(len(report.splitlines()), 24)
        self.solve("8-expressions")
        self.assertEqual(self.dev("test", "--lab", "8", "01-arith")[0], 1)
        status, report = self.dev("test", "--lab", "8", "01-arith", "--results", "some.json")
        self.assertEqual(status, 2)
        self.assertIn("argument --results: not allowed with argument TEST", report)
        self.solve("7-lexing")
        self.assertEqual(self.dev("lab", "grade", "8", ".")[0], 0)
        self.assertEqual(json.loads((self.kit / "results.json").read_text())["score"], 100)

    def test_a_kit_runs_code_for_another_processor_by_itself(self):
        make_kit([CATALOGUE.find("17-calls")], CATALOGUE, self.kit)
        self.solve("17-calls")
        status, report = self.dev("test", "04")
        self.assertEqual((status, report.count("pass 04-")), (0, 2), report)
        by_hand = "./dagcc --target=riscv64 -S program.c && ./dagcc run --target=riscv64 *.s"
        printed = subprocess.check_output(
            by_hand, shell=True, cwd=self.kit / "build" / "test", env={"PATH": "/nowhere"}
        )
        self.assertEqual(printed, (self.kit / "labs/17-calls/tests/04-floats.out").read_bytes())

    def test_work_is_never_overwritten(self):
        self.kit.mkdir()
        (self.kit / "README.md").write_text("mine")
        with self.assertRaisesRegex(Failure, "is in the way"):
            make_kit([SSA], CATALOGUE, self.kit)
        self.assertEqual((self.kit / "README.md").read_text(), "mine")

    def test_a_stale_manifest_makes_no_kit(self):
        renamed = replace(SSA.blanks[0], name="isWorthPromoting")
        for stale in (replace(SSA, blanks=[renamed]), replace(SSA, omitted=["gone.py"]),
                      replace(SSA, forbidden=["SsaRenewer"])):
            with self.assertRaisesRegex(Failure, "cannot find|has no 'SsaRenewer'"):
                make_kit([stale], CATALOGUE, self.kit)
            self.assertFalse(self.kit.exists())

    def test_a_quoted_solution_is_noticed(self):
        quoted = SOLUTION.replace("\n", "\n    ").encode()
        with self.assertRaisesRegex(Failure, "notes.md gives away"):
            refuse_leaks(SSA.blanks, {Path("notes.md"): quoted})

    def test_no_course_sets_a_lab_before_one_that_it_builds_on(self):
        for names in COURSES.values():
            for at, name in enumerate(names):
                needed = {lab.name for lab in CATALOGUE.needed_by(CATALOGUE.find(name))}
                self.assertEqual(needed & set(names[at:]), set(), name)
