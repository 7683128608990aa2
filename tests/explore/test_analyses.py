"""The CFG and Registers panes, against the textbook's answers and the compiler's own output."""

import json
import re

from harness.toolchains import ROOT
from reader import (FOLDER, PageTest, click, dagcc, in_view, mnemonics, open_page, pick, script,
                    texts)

NEST = """\
define void @f(i1 %c) {
entry:
  br label %outer
outer:
  br i1 %c, label %inner, label %side
inner:
  br i1 %c, label %inner, label %latch
side:
  br label %latch
latch:
  br i1 %c, label %outer, label %exit
exit:
  ret void
lost:
  br label %latch
}
"""

# More values live across the call than any target has registers to keep.
CROWDED = ("void g(void);\nint f(volatile int *p, int n) {\n"
           + "".join(f"  int v{i} = p[{i}];\n" for i in range(24))
           + "  while (n--) g();\n"
           + "".join(f"  p[{i}] = v{i};\n" for i in range(24))
           + "  return n ? p[0] + (g(), p[1]) : 0;\n}\n")
TARGETS = ("armv7", "sunway", "riscv64")


def functions_of(source, *flags):
    page = dagcc("explore", *flags, source, "-o", "-", env={"PATH": ""}).stdout
    return [json.loads(body) for body in re.findall(rb'"function-\d+"[^>]*>(.*?)</script>', page)]


def locations(allocation, value, time):
    return {segment["location"] for segment in allocation["segments"]
            if segment["value"] == value and segment["begin"] <= time < segment["end"]}


class FlowGraph(PageTest):
    def test_dominators_and_loops(self):
        open_page(NEST, name="nest.ll")
        click("#toggles button", "CFG")
        pick("#cfg select", "front-end")
        self.assertEqual(texts("#cfg .subtitle"), [
            "header, depth 1", "header, depth 2", "loop depth 1", "loop depth 1", "unreachable"])
        self.assertEqual(len(texts("#cfg .edge.chain")), 2)
        # An arrowhead that is defined in a hidden pane is not drawn.
        self.assertEqual(script("""
            const [head] = document.querySelector("#cfg .edge").getAttribute("marker-end")
              .match(/#[-a-z]+/);
            return document.querySelector(head).closest("section").id;"""), "cfg")
        click("#cfg .node", "%latch")
        self.assertEqual(texts("#cfg .node.kin .title"), ["%entry", "%outer", "%latch"])
        self.assertEqual(texts("#cfg .node.near .title"), ["%exit"])
        self.assertEqual(texts("#cfg .node.frontier .title"), ["%outer"])
        self.assertEqual(mnemonics("#ir .row.kin .text"), ["latch:", "br"])
        click("#why .link", "%inner")
        self.assertShows("#why p", "Dominated by: %outer %entry\nDominates: none\n"
                                   "Frontier: %inner %latch\n")
        self.assertShows("#why p", "Latches: %latch\nBlocks: %outer %inner %side %latch$")
        click("#as-tree")
        self.assertEqual(len(texts("#cfg .edge")), 5)
        pick("#cfg select", "split-edges")
        self.assertShows("#ir option:checked", "split-edges")
        self.assertHides("#cfg .title", "%lost")

    def test_without_graphviz_it_is_text(self):
        open_page(NEST, name="nest.ll", env={"PATH": str(FOLDER)})
        click("#toggles button", "CFG")
        pick("#cfg select", "front-end")
        click("#cfg .row", "%outer: from %entry, %latch (back); idom %entry")
        self.assertEqual(texts("#why .subject"), ["%outer"])


class Registers(PageTest):
    def test_a_spilled_value_has_its_story(self):
        open_page(CROWDED, "-O2")
        click("#toggles button", "Registers")
        self.assertLessEqual({"r4", "stack"}, set(texts("#registers .lane-names b")))
        click("#registers .enlarge")
        click("#registers .row.move .text", "spill")
        value = texts("#why .subject")[0]
        self.assertShows("#why li", "in its spill slot")
        self.assertShows("#why .move", rf"^spill {value} from \w+\nreload {value} to \w+$")
        self.assertTrue(in_view("#registers .bar.spilled.kin"))
        self.assertShows("#source .row.kin", r"int v\d+ = p")
        self.assertShows("#machine .row.kin", rf"ldr {value}, ")

    def check_against_the_rewritten_code(self, function):
        """With its registers put in, each instruction must come next in the real code."""
        allocation, rows = function["allocation"], function["machineRows"]
        listing = next(each for each in function["listings"] if each["step"] == "mir-regalloc")
        real = [rows[row]["text"].split("  ;")[0] for row in listing["rows"]]
        remaining = iter(real)
        for index, row in enumerate(allocation["rows"]):
            text = rows[row["row"]]["text"].split("  ;")[0]
            # Others become copies, vanish, or have registers that are spelled in a special way.
            if row["position"] < 0 or not row["reads"] or re.search(r"copy|pack|%\d+[.:[]|;", text):
                continue

            def registers(match):
                value = int(match[1])
                time = 2 * index + (value not in row["reads"])
                names = locations(allocation, value, time) - {"stack", "remat"}
                self.assertTrue(names, text)
                # A tuple such as d0-d2 is printed as a list.
                spellings = (", .*".join(map(re.escape, name.split("-"))) for name in names)
                return f"({'|'.join(spellings)})"

            pattern = re.sub(r"%(\d+)", registers, re.escape(text))
            self.assertTrue(any(re.fullmatch(pattern, line) for line in remaining), (text, pattern))

    def check_lanes_and_ranges(self, allocation):
        for name in allocation["registers"]:
            stays = sorted((segment["begin"], segment["end"]) for segment in allocation["segments"]
                           if segment["location"] == name)
            for (_, end), (begin, _) in zip(stays, stays[1:]):
                self.assertLessEqual(end, begin, name)
        indices = {row["position"]: index for index, row in enumerate(allocation["rows"])}
        for value, ranges in enumerate(allocation["liveRanges"]):
            for begin, end in ranges:
                for at in range(begin + begin % 2, end, 2):
                    self.assertTrue(locations(allocation, value, 2 * indices[at]), (value, at))

    def test_intervals_agree_with_the_allocated_code(self):
        (FOLDER / "crowded.c").write_text(CROWDED)
        for source in ("crowded.c", ROOT / "examples/demo.c"):
            for flags in ([f"--target={t}", level] for t in TARGETS for level in ("-O0", "-O2")):
                functions = [each for each in functions_of(source, *flags) if each["listings"]]
                self.assertTrue(functions)
                for function in functions:
                    with self.subTest(source=source, flags=flags):
                        self.assertTrue(function["allocation"]["segments"])
                        self.check_against_the_rewritten_code(function)
                        self.check_lanes_and_ranges(function["allocation"])
