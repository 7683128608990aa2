"""The grader, given work that is partly right, that misbehaves, or that does not build."""

import json
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from harness.steps import Failure
from harness.toolchains import ROOT

from labs.tool.blanks import Blank, with_preamble
from labs.tool.confine import confined
from labs.tool.grade import grade
from labs.tool.lab import lab_folders, read_lab
from labs.tool.report import write_results

LAB = read_lab(lab_folders()[1])
FILE = "src/opt/utils/promote.cpp"
SOLUTION = (ROOT / FILE).read_text()

# The number of variables in a function chooses what goes wrong.
MISBEHAVIOUR = """
switch (slots.size()) {
  case 1: for (volatile bool forever = true; forever;) {} break;
  case 2: *static_cast<volatile int*>(nullptr) = 0; break;
  case 3: while (true) std::fputs("\\033[2J\\xff here\\n", stderr);
  case 4: while (true) *static_cast<volatile char*>(::operator new(1 << 28)) = 0;
  case 5: function.setOperand(function.terminator(function.entry()), 0, function.constant(kI32, 9));
}
Promoter(function, dominators, slots).run();
"""
COMPLAINTS = {
    1: "did not end within 1 s",
    2: "Segmentation fault",
    3: "after printing more than 1 MiB",
    4: "out of memory",
    5: "Miscompiled: line 1 .*\n *expected: 0\n *printed:  9\n.*--check-passes.*\n.*'mem2reg'.*'f'",
    6: "^$",
}


class Grading(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / FILE).parent.mkdir(parents=True)

    def submit(self, source):
        """Goes through the command line, and gives its exit code, its text and its results."""
        if source is not None:
            (self.folder / FILE).write_text(source)
        command = [sys.executable, "-m", "labs.tool", "grade", "1", self.folder]
        ended = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
        results = json.loads((self.folder / "results.json").read_text())
        return ended.returncode, ended.stdout, results

    def test_unpruned_phis_earn_part_of_the_marks_whatever_the_students_tests_say(self):
        stub = "for (const BlockId block : function_.blocks()) marks_[block].isLiveIn = id;"
        theirs = shutil.copytree(LAB.folder, self.folder / "labs" / LAB.folder.name)
        for test in theirs.glob("tests/*.c"):
            test.write_text(test.read_text().replace("EXPECT", "once"))
        (self.folder / "results.json").symlink_to(theirs / "lab.toml")
        unpruned = Blank(FILE, "function", "markLiveIn", "", stub).cut(SOLUTION)
        code, text, results = self.submit(unpruned)
        self.assertEqual((code, results["score"]), (1, 85))
        [failed] = [test for test in results["tests"] if test["status"] != "passed"]
        self.assertEqual((failed["score"], failed["max_score"]), (0, 15))
        self.assertIn("squares should have exactly 2 lines matching `phi`", failed["output"])
        self.assertIn("85 of 100 points", text)
        self.assertEqual((theirs / "lab.toml").read_text(), (LAB.folder / "lab.toml").read_text())

    def test_work_that_does_not_build_gets_nothing_and_the_reason(self):
        for source, reason in (
            (None, f"{FILE} is missing"),
            ("int broken = ;", f"{FILE}:1:14: error"),
            ("", "undefined reference"),
            ('#include "opt/utils/promote.cpp"', "includes promote.cpp"),
        ):
            with self.subTest(reason):
                code, text, results = self.submit(source)
                self.assertEqual((code, results["score"]), (1, 0))
                self.assertEqual(len(results["tests"]), len(LAB.tests))
                self.assertIn(reason, results["output"])
                self.assertIn(reason, text)

    def lab_with(self, programs):
        folder = self.folder / "labs" / "7-trial"
        for name, text in programs.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
            (folder / name).with_suffix(".out").write_text("0\n")
        shutil.copy(LAB.folder / "lab.toml", folder)
        return read_lab(folder)

    def test_each_misbehaviour_costs_only_its_own_test(self):
        lab = self.lab_with({
            f"{'hidden' if count == 6 else 'tests'}/{count}.c":
                f"// Trial.\n// POINTS: {count}\n// EXPECT f: no `alloca`\n#include <stdio.h>\n"
                f"int f(void) {{ int {', '.join(f'{v} = 0' for v in 'abcdeg'[:count])};"
                " return a; }\n"
                'int main(void) { printf("%d\\n", f()); }\n'
            for count in COMPLAINTS
        })
        blank = Blank(FILE, "function", "promoteSlots", "", MISBEHAVIOUR)
        (self.folder / FILE).write_text(with_preamble(blank.cut(SOLUTION)))
        write_results(lab, grade(lab, self.folder, seconds=1), self.folder / "results.json")
        results = json.loads((self.folder / "results.json").read_text())
        self.assertEqual(results["score"], 6, results["output"])
        for test, complaint in zip(results["tests"], COMPLAINTS.values(), strict=True):
            self.assertRegex(test["output"], complaint)
            self.assertLess(len(test["output"]), 2000)
            self.assertNotIn("\033", test["output"])
        self.assertEqual(results["tests"][-1]["visibility"], "after_published")

    def test_a_sleeper_is_ended_even_with_its_output_closed(self):
        outcome = confined(["sh", "-c", "exec sleep 600 >&- 2>&-"], self.folder, 1, patience=0.2)
        self.assertEqual(outcome.trouble, "did not end")

    def test_a_misspelt_expectation_is_an_error(self):
        for line in ("EXPECT f: none `phi`", "EXPECT f: 1 `(`", "EXPCET f: no `phi`", "POINT: 1"):
            with self.subTest(line), self.assertRaisesRegex(Failure, "a.c: "):
                self.lab_with({"tests/a.c": f"// Trial.\n// POINTS: 1\n// {line}\n"})
