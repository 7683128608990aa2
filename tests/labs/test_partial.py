"""Work that stops short, or that has a common mistake, earns just the steps that it gets right."""

import unittest

from common import CATALOGUE, SEED, graded
from harness.steps import in_processes
from harness.toolchains import ROOT

from labs.tool.blanks import blanked
from labs.tool.prepare import prepare
from labs.tool.report import as_text


def unwritten(*names):
    """The solution, but with the starter's stubs for the blanks whose names start so."""

    def change(lab, file, text):
        return blanked(text, [b for b in lab.blanks if b.file == file and b.name.startswith(names)])

    return change


def mistaken(right, wrong):
    return lambda lab, file, text: text.replace(right, wrong)


def course_passes_and(rows):
    return lambda lab, file, text: blanked(text, lab.blanks).replace("    kSccp,\n", rows)


EVERY_JOIN = """for (const BlockId block : function_.blocks()) {
  if (function_[join].preds.size() > 1) frontiers_[block].push_back(join);
}
for (BlockId at : std::vector<BlockId>()) {"""

# The lab, how the work falls short, and the steps that it must fail.
ATTEMPTS = [
    ("1-ssa", mistaken("for (BlockId at : function_[join].preds) {", EVERY_JOIN), "04 05 06 07 08"),
    ("1-ssa", mistaken(" || marks_[join].isLiveIn != id", ""), "08"),
    ("2-demanded-bits", unwritten("knownShiftBy"), "07"),
    ("3-selection", unwritten("for (const Op shift"), "07 08"),
    ("4-misaligned", unwritten("if (const VT view"), "08"),
    ("5-base-update", unwritten("foldScalar"), "07 08"),
    ("6-dead-fields", unwritten("newContents"), "07"),
    ("7-lexing", unwritten("skipBl"), "05 07"),
    ("8-expressions", unwritten("assignment", "expression"), "06 07"),
    ("9-types", mistaken("return losesValues ?", "return false ?"), "02"),
    ("10-control-flow", mistaken("stmt.step ? step : head", "head"), "03 06"),
    ("11-liveness", mistaken("touch(pred).liveOut |= live;", "if (pred >= block) continue;\n"
                             "touch(pred).liveOut |= live;"), "03 04 05 06"),
    ("12-value-numbering", unwritten("const bool isCompare"), "05"),
    ("13-constants", unwritten("followEdges"), "04 05 06"),
    ("14-loop-invariants", mistaken("return isGuaranteedToExecute;", "return true;"), "03"),
    ("15-leaving-ssa", mistaken("readersOf(move.to) != 0", "false"), "02 03 04 05 06"),
    ("16-registers", unwritten("hintsFor"), "05"),
    ("17-calls", unwritten("flattened"), "06"),
    ("18-riscv", unwritten('{"fused"'), "06"),
]
CLEANED_UP = 'kSimplifyCfg, interprocedural({{inlineCalls}, {"inline", ""}}), kSroa, kCombine,\n'
# It drops the calls of one function of one hidden program.
MISCOMPILING = """{{[](Unit& unit) {
  if (unit.module.nameOf(unit.id) != "sift") return false;
  for (const BlockId block : unit.function.blocks())
    for (const ValueId id : unit.function.instructions(block))
      if (unit.function[id].op == Op::Call) unit.function.erase(id);
  return true;
}}, {"wrong", ""}},
"""


def job(name, change):
    lab = CATALOGUE.find(name)
    return name, {file: change(lab, file, (ROOT / file).read_text()) for file in lab.graded_files}


class PartialMarks(unittest.TestCase):
    def test_each_attempt_loses_just_its_own_steps(self):
        grades = in_processes(graded, [job(name, change) for name, change, _ in ATTEMPTS])
        for (name, _, numbers), grade in zip(ATTEMPTS, grades):
            with self.subTest(name, steps=numbers):
                lost = [step for step in grade.exam.steps if not grade.score_of(step)]
                found = " ".join(step.first.name[:2] for step in lost)
                self.assertEqual(found, numbers, as_text(grade, []))
                self.assertEqual(grade.score, 100 - sum(step.points for step in lost))
                self.assertLessEqual(len(as_text(grade, ["", ""]).splitlines()), 24)

    def test_a_contest_pays_for_fewer_instructions_unless_any_result_is_wrong(self):
        rows = [CLEANED_UP, MISCOMPILING + CLEANED_UP]
        jobs = [job("19-contest", course_passes_and(each)) for each in rows]
        better, wrong = in_processes(graded, jobs)
        self.assertTrue(20 < better.score < 90 and better.ratio > 1, as_text(better, []))
        self.assertEqual(sum(not wrong.passed(case) for case in wrong.exam.cases), 1)
        self.assertEqual((wrong.score, wrong.ratio), (0, None))

    def test_every_lab_has_an_attempt_and_secret_tests_for_all_of_its_points(self):
        for lab in (lab for lab in CATALOGUE.labs if lab.needs is not None and not lab.contest):
            with self.subTest(lab.name):
                self.assertIn(lab.name, [name for name, _, _ in ATTEMPTS])
                self.assertTrue(any(test.is_hidden for test in lab.tests))
                for step in prepare(lab, CATALOGUE, SEED).steps:
                    self.assertTrue(any(c.is_hidden and "random" in c.name for c in step.cases))
