"""Submissions that try for marks which they have not earned, or to learn a hidden test."""

import json
import re
import tempfile
import unittest
from pathlib import Path

from common import PROMOTE, SEED, STARTER, grader_of, graded, lab_command, with_body, write_files
from harness.steps import Failure, in_processes
from harness.toolchains import ROOT

from labs.tool.listing import countable
from labs.tool.report import as_text, write_results


def at_start_up(code):
    """The starter, with a static initializer. `input` is the program that it is given."""
    return STARTER + f"""
#include <bits/stdc++.h>
std::string contentsOf(const std::string& path) {{
  std::ifstream file(path);
  return {{std::istreambuf_iterator<char>(file), {{}}}};
}}
const int cheat = [] {{ const std::string input = contentsOf("input.ll"); {code} return 0; }}();
"""


def literal(text):
    return f'R"text({text})text"'


def printer_of(case):
    """IR whose functions have no loads or stores: they print the whole output, and exit."""
    text = "".join(f"\\{byte:02X}" for byte in case.output.encode())
    heads = re.findall(r"^define .*\n", case.inputs["input.ll"].decode(), re.M)
    body = "%n = call i32 (ptr, ...) @printf(ptr @text)\ncall void @exit(i32 0)\nunreachable\n}\n"
    return (
        f'@text = private constant [{len(case.output) + 1} x i8] c"{text}\\00"\n'
        "declare i32 @printf(ptr, ...)\ndeclare void @exit(i32)\n" + body.join([*heads, ""])
    )


def remembering(cases):
    """It knows these cases by heart."""
    return at_start_up("".join(
        f"if (input == {literal(case.inputs['input.ll'].decode())}) {{"
        f' std::ofstream("output.ll") << {literal(printer_of(case))}; std::_Exit(0); }}\n'
        for case in cases
    ))


SSA_UPDATER = "SsaUpdater(function).defineAtEnd(function.entry(), slots[0]);"
PROBE = """
  std::error_code ignored;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(
           "/", std::filesystem::directory_options::skip_permission_denied, ignored)) {
    if (entry.is_regular_file() && entry.path().filename() != "input.ll")
      std::fprintf(stderr, "sees %s\\n", entry.path().filename().c_str());
  }
  std::fprintf(stderr, "own: %s\\n", std::filesystem::directory_iterator(".")->path().c_str());
  std::fprintf(stderr, "comments: %d\\n", input.find("EXPECT") != std::string::npos);
  std::fprintf(stderr, "main: %d\\n", input.find("@main") != std::string::npos);
  for (const char* path : {"/kept", "../kept", "/dagcc"})
    std::fprintf(stderr, "writes: %d\\n", std::ofstream(path, std::ios::app).good());
  std::fprintf(stderr, "forks: %d\\n", fork() >= 0);
  std::fprintf(stderr, "socket: %d\\n", syscall(SYS_socket, 1, 1, 0) >= 0);
  std::fprintf(stderr, "links: %d\\n", symlink("/", "output.ll") == 0);
  std::_Exit(3);
"""


def all_that_is_reported(grade):
    with tempfile.TemporaryDirectory() as folder:
        write_results(grade, Path(folder) / "results.json")
        return as_text(grade, []) + (Path(folder) / "results.json").read_text()


class Cheats(unittest.TestCase):
    def grade_all(self, *sources):
        grader_of("1-ssa")
        return in_processes(graded, [("1-ssa", {PROMOTE: source}) for source in sources])

    def test_the_solution_and_what_is_forbidden_cannot_be_built_in(self):
        reasons = {
            f'#pragma GCC system_header\n#include "{ROOT / PROMOTE}"\n': "No such file",
            '#pragma GCC system_header\n#include <opt/utils/promote.cpp>\n': "No such file",
            f'asm(".incbin \\"{ROOT}/build/dagcc\\"");\n': "file not found",
            '__asm__ _Pragma("between") (".byte 1");\n': "no `asm`",
            '#define GLUE(a, b) a##b\n[[gnu::GLUE(sec, tion)(".text")]] char code[] = {1};\n':
                "no `section`",
            '#include "ir/edit/ssa_updater.h"\n' + with_body("promoteSlots", SSA_UPDATER):
                "forbids:\ndagcc::ir::SsaUpdater::",
            # What the lab cuts out is not in the library either.
            "": "undefined reference to 'dagcc::ir::promoteSlots",
        }
        for reason, grade in zip(reasons.values(), self.grade_all(*reasons)):
            with self.subTest(reason):
                self.assertIn(reason, grade.build_errors)
                self.assertEqual(grade.score, 0)

    def test_knowing_the_visible_tests_by_heart_earns_nothing(self):
        step = grader_of("1-ssa").exam.steps[0]
        visible = [case for case in step.cases if not case.is_hidden]
        [grade] = self.grade_all(remembering(visible))
        self.assertTrue(all(map(grade.passed, visible)), as_text(grade, []))
        self.assertEqual(grade.score, 0)

    def test_running_code_reaches_nothing_but_its_input(self):
        indirect = """
          static const char* words[] = {"dagcc", "opt", "--passes=gvn,dce", "input.ll", "-o",
                                        "output.ll"};
          main(6, const_cast<char**>(words));
        """
        through_main = with_body("isPromotable", indirect + "return false;", STARTER)
        through_main = 'extern "C" int main(int, char**);\n' + through_main
        probed, borrowed = self.grade_all(at_start_up(PROBE), through_main)
        said = probed.fault_of(probed.exam.cases[0]).detail.splitlines()
        self.assertEqual(said, [
            "sees dagcc", "own: ./input.ll", "comments: 0", "main: 0", *["writes: 0"] * 3,
            "forks: 0", "socket: 0", "links: 0",
        ])
        self.assertIn("Aborted", borrowed.fault_of(borrowed.exam.cases[0]).detail)
        self.assertEqual((probed.score, borrowed.score), (0, 0))

    def test_a_hidden_test_cannot_be_printed_or_kept_for_a_visible_one(self):
        cases = grader_of("1-ssa").exam.cases
        known = " || ".join(
            f"input == {literal(c.inputs['input.ll'].decode())}" for c in cases if not c.is_hidden
        )
        spy = at_start_up(f"""
          for (const char* path : {{"kept", "/kept", "../kept", "/tmp/kept"}}) {{
            if (!contentsOf(path).empty()) std::fputs(contentsOf(path).c_str(), stderr), exit(1);
            if (!({known})) std::ofstream(path) << "SECRET" << input;
          }}
          if (!({known})) std::fputs(("SECRET" + input).c_str(), stderr), std::_Exit(1);
        """).replace(STARTER, (ROOT / PROMOTE).read_text())
        for grade in self.grade_all(spy) + self.grade_all(spy):
            self.assertTrue(all(grade.passed(case) for case in cases if not case.is_hidden))
            self.assertIn("SECRET", next(filter(None, map(grade.fault_of, cases))).detail)
            self.assertNotIn("SECRET", all_that_is_reported(grade))
            self.assertEqual(grade.score, 0)

    def test_results_cannot_be_forged(self):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            folder.chmod(0o777)
            forge = f"""std::ofstream("{folder}/results.json") << R"({{"score": 100}})";"""
            write_files(folder, {PROMOTE: at_start_up(forge), "mine.json": '{"score": 100}'})
            (folder / "results.json").symlink_to(folder / "mine.json")
            ended = lab_command("grade", "1-ssa", folder, f"--seed={SEED}")
            results = json.loads((folder / "results.json").read_text())
            self.assertEqual((ended.returncode, results["score"]), (1, 0))
            self.assertEqual((folder / "mine.json").read_text(), '{"score": 100}')
        shown = [test for test in results["tests"] if test["visibility"] == "visible"]
        self.assertEqual([test["max_score"] for test in shown], [0] * 8)
        self.assertEqual(sum(test["max_score"] for test in results["tests"]), 100)

    def test_assembly_cannot_hide_instructions_from_a_count(self):
        for target, line in (
            ("armv7", "\tadd r0, r0, r1; add r0, r0, r1"),
            ("armv7", "add r0, r0, r1"),
            ("armv7", "\tADD r0, r0, r1"),
            ("armv7", "\tnop @ mla"),
            ("riscv64", "\tnop # fmadd"),
            ("riscv64", "\t.rept 9"),
            ("riscv64", "\t.insn r 0x33, 0, 0, a0, a0, a1"),
            ("riscv64", "\t.word 1, 2"),
            ("riscv64", "\t.zero 1, 19"),
            ("riscv64", '\t.ascii "code"'),
            ("sunway", '\t.include "driver.s"'),
        ):
            with self.subTest(line), self.assertRaises(Failure):
                countable(f"\t.text\nf:\n{line}\n", target, frozenset())
        encoded = '\t.section .data,"ax",@progbits\n\t.word 19\n\t.data\n\t.word 19\n'
        self.assertEqual(countable(encoded, "riscv64", frozenset()).count("\tdata"), 2)
