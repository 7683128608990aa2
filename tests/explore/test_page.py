"""The panes of an explorer page, and how a selection in one shows in the others."""

import json
import re

from harness.toolchains import ROOT
from reader import (FOLDER, Keys, PageTest, browser, click, click_token, dagcc, in_page, in_view,
                    mnemonics, open_page, pick, press, script, texts)

SAMPLE = """\
static int twice(int v) { return v + v; }
int scale(int a, int b, int *out) {
  *out = b / 7;
  int sum = a + b * 5;
  return sum ^ twice(a);
}
int is_set(int flags, unsigned which) {
  return ((signed char)flags >> (which & 3)) & 1;
}
long long wide(long long a, long long b) { return a + b; }
"""

MARKUP = (
    b'/* </script><script>document.title = "ran"</script> <!-- @record @include main.js\n'
    b'   <img src=x onerror="document.title = \'ran\'"> &lt; \xff \x01 \xe2\x80\xae */\n'
    b'const char *text(void) { return "</ScRiPt><b>\\" \xe4\xb8\xad"; }\n'
    b'int sum(int a) { /* \xf0\x9f\x98\x80\xe4\xb8\xad */ return a + 1; }\r\n'
    b'#line 900 "<i>elsewhere</i>"\n'
    b'int last(int a) { return a - 2; }'
)


class Page(PageTest):
    def test_a_click_in_any_pane_marks_the_relatives_in_all(self):
        open_page(SAMPLE, "-O2")
        click("#source .spot", "/")
        self.assertEqual(texts("#source .row.kin .margin"), ["3"])
        self.assertShows("#ir .row.kin", r"^%\S+ = sdiv i32 %b, 7$")
        self.assertEqual(texts("#dag .node.kin:not(.leaf) .title"), ["sdiv"])
        self.assertIn("smmul", mnemonics("#machine .row.kin"))
        self.assertIn("smmul", mnemonics("#assembly .row.kin"))
        self.assertEqual(mnemonics("#assembly .row.near"), ["str"])

        click("#assembly .row", "lsl #2")
        self.assertEqual(texts("#source .spot.kin"), ["*"])
        self.assertEqual(texts("#dag .node.kin:not(.leaf) .title"), ["mul"])
        self.assertShows("#ir .row.kin", r"^%\S+ = mul nsw i32 %b, 5$")

        click("#dag .node", "store")
        self.assertEqual(mnemonics("#assembly .row.kin"), ["str"])
        self.assertEqual(mnemonics("#ir .row.kin .text"), ["store"])

        click("#ir .row", "xor")
        self.assertEqual(mnemonics("#assembly .row.kin"), ["eor"])
        self.assertEqual(texts("#source .spot.kin"), ["^"])

        click("#source .margin", "10")
        self.assertEqual(texts("#function option:checked"), ["wide"])
        self.assertLessEqual({"adds", "adc"}, set(mnemonics("#assembly .row.kin")))
        press(Keys.ESCAPE)
        self.assertEqual(texts(".kin, .near"), [])

    def test_a_variable_marks_what_it_stands_for(self):
        source = ("int f(int a, int n, int *p) {\n"
                  "  int product = a * n;\n"
                  "  int copy = product, k = 77;\n"
                  "  for (int i = 0; i != n; i++)\n"
                  "    *p++ = i;\n"
                  "  return (copy ^ a) - k;\n"
                  "}\n")
        open_page(source, "-O1")
        click_token(6, "copy")
        self.assertShows("#ir .row.kin", r"^%\S+ = mul nsw i32 %a, %n$")
        self.assertEqual(texts("#source .spot.kin"), ["*", "copy"])
        self.assertEqual(mnemonics("#assembly .row.kin"), ["mul"])
        click_token(6, "a")
        self.assertEqual(texts("#ir .row.kin .text"), ["%a = argument i32"])
        self.assertEqual(sorted(mnemonics("#assembly .row.kin")), ["eor", "mul"])
        click_token(6, "k")
        self.assertShows("#why .card", r"mem2reg replaced .*ptr %k.* by 77")
        self.assertShows("#assembly .row.kin", "#77")
        click_token(5, "i")
        self.assertShows("#ir .row.kin", r"%i\S* = phi")
        open_page(source, "-O0")
        click_token(6, "copy")
        self.assertShows("#ir .row.kin", r"%copy = alloca.*\n.*load i32, ptr %copy")

    def test_a_loop_variable_is_followed_to_its_own_phis(self):
        open_page("int g(int);\n"
                  "int f(int n) {\n"
                  "  int s = 1;\n"
                  "  for (int i = 3; i < n; i++) s *= g(i);\n"
                  "  for (int i = 5; i < n; i++) s ^= g(i);\n"
                  "  return s;\n"
                  "}\n", "-O2")
        last = texts("#ir option:checked")
        click_token(5, "i", last=True)
        self.assertEqual(texts("#ir option:checked"), last)
        self.assertShows("#ir .row.kin", r"^%i\S* = phi i32 \[ 5, [^\n]*$")
        self.assertIn("bl", mnemonics("#assembly .row.kin"))

    def test_a_use_in_inlined_code_leads_to_the_function_that_has_it(self):
        open_page(SAMPLE, "-O2")
        click_token(1, "v", last=True)
        self.assertEqual(texts("#ir .row.kin .text"), ["%v = argument i32"])
        self.assertShows("#why p", "In twice. Also in scale")

    def test_a_store_that_nothing_replaces(self):
        open_page("int f(int *p) { int v = *p; *p = v; return v; }\n", "-O2")
        click("#source .margin")
        self.assertShows("#why .remark", "removed a store of the value that is there")

    def test_the_whole_file_takes_clicks(self):
        open_page(SAMPLE, "-O2", "-g")
        pick("#assembly select", "the whole file")
        click("#assembly .row", "adc")
        self.assertEqual(texts("#function option:checked"), ["wide"])
        self.assertEqual(mnemonics("#assembly .row.chosen"), ["adc"])
        self.assertEqual(texts("#source .row.kin .margin"), ["10"])
        click("#source .spot", "^")
        self.assertEqual(texts("#assembly option:checked"), ["the whole file"])
        self.assertEqual(mnemonics("#assembly .row.kin"), ["eor"])
        self.assertTrue(in_view("#assembly .row.kin"))

    def test_rules_are_named(self):
        open_page(SAMPLE, "-O2")
        press(Keys.ARROW_RIGHT)
        self.assertIn("multiply-by-shifts", texts("#dag .node.fresh .note"))
        self.assertShows("#why .step", r"multiply-by-shifts mul\(x, n\).*i32 = mul")
        click("#phases button", "select")
        self.assertIn("shl", texts("#dag .node.covered .title"))
        click("#assembly .row", "lsl #2")
        self.assertShows("#why .fits", r"^add add\(x, shl\(y, n\)\).*lsl #2")
        click("#assembly .row", "str")
        self.assertShows("#why .fails", r"access-offset .*t\d+ is register<%\d+>, not add")
        pick("#function", "wide")
        click("#phases button", "legalize-types")
        self.assertShows("#why .step", "expand-integer.*No register holds i64")

    def test_passes_mark_their_changes_and_bits(self):
        open_page(SAMPLE, "-O2")
        self.assertShows("#source .remark", "inline: .*twice")
        self.assertShows("#source .remark", "constant-division")
        pick("#function", "is_set")
        pick("#ir select", "mem2reg")
        self.assertIn("store", mnemonics("#ir .row.removed .text"))
        self.assertNotIn("ret", mnemonics("#ir .row.changed .text"))
        click("#ir .row", "%flags = argument")
        self.assertEqual(mnemonics("#assembly .row.kin"), ["lsr"])
        self.assertShows("#why h3", "Demanded bits: 0xf\n")
        self.assertEqual(len(texts("#ir .row.chosen .bits i")), 32)
        self.assertEqual(len(texts("#ir .row.chosen .bits i.demanded:nth-last-child(-n+4)")), 4)
        self.assertEqual(len(texts("#ir .row.chosen .bits i.demanded")), 4)
        pick("#ir select", "bdce")
        self.assertShows("#ir .row.removed", "sext")
        self.assertShows("#ir .remark", "changes only dead bits")
        pick("#function", "twice (no code)")
        click("#ir .forward")
        self.assertShows("#ir .caption", "removed the function")

    def test_machine_ir_before_and_after_allocation(self):
        open_page(SAMPLE, "-O2", "--target=sunway")
        self.assertShows("#machine .row", r"%\d")
        click("#machine .forward")
        self.assertEqual(texts("#machine option:checked"), ["after allocation"])
        self.assertNotRegex("".join(texts("#machine .row")), r"%\d")

    def test_a_value_is_followed_between_blocks(self):
        open_page("int f(int a, int *p) { int b = *p; *p = a; if (a) *p = b; return b; }", "-O1")
        click("#dag .node", "export")
        click("#why p .link")
        self.assertShows("#why .subject", "= register<")
        self.assertShows("#why p", "Set in %entry")

    def test_a_pane_can_be_enlarged(self):
        open_page(SAMPLE, "-O2")
        width = 'return document.getElementById("dag").offsetWidth'
        before = script(width)
        click("#dag .enlarge")
        self.assertEqual(texts("section:not([hidden]) h2"), ["DAG", "Why"])
        self.assertGreater(script(width), 1.5 * before)
        press(Keys.ESCAPE)
        self.assertEqual(script(width), before)

    def test_source_text_stays_text(self):
        open_page(MARKUP, "-O1", name="<b>&'.c")
        self.assertEqual(browser.title, "<b>&'.c – dagcc explore")
        expected = MARKUP.decode(errors="replace").replace("\x01", "␁").replace("\u202e", "\ufffd")
        self.assertEqual(texts("#source .text"), [line.strip() for line in expected.splitlines()])
        self.assertEqual(len(texts("script:not([type='application/json'])")), 1)
        self.assertEqual(texts("img, #source .text b, #top b"), [])
        click("#source .spot", "+")
        self.assertEqual(mnemonics("#assembly .row.kin"), ["add"])
        click("#source .spot", "-")
        self.assertEqual(texts("#source .row.kin .margin"), ["6"])

    def test_without_graphviz(self):
        warning = open_page(SAMPLE, "-O2", env={"PATH": str(FOLDER)})
        self.assertIn("install Debian's graphviz", warning)
        self.assertEqual(texts("svg"), [])
        self.assertShows("#dag .hint", "install Graphviz")
        click("#dag .row", "store")
        self.assertEqual(mnemonics("#assembly .row.kin"), ["str"])

    def test_a_file_without_functions(self):
        open_page("int variable = 1;\n")
        click("#source .row")
        self.assertShows("#why", "defines no function")

    def test_two_thousand_lines(self):
        steps = "".join(f"  if (a & {i % 29 + 1}) b += p[{i % 5}] * 3;\n" for i in range(400))
        small = "".join(f"int f{i}(int a) {{\n  return a * {i} +\n    1;\n}}\n" for i in range(400))
        open_page(f"{small}int big(int a, int b, int *p) {{\n{steps}  return b;\n}}\n", "-O1")
        self.assertEqual(len(texts("#source .row")), 2003)
        pick("#function", "big")
        click("#source .chunk:nth-child(30) .row", "a & 10)")
        for marked in ("#source .row.kin", "#ir .row.kin", "#assembly .row.kin", "#dag .kin"):
            self.assertTrue(in_view(marked), marked)
        # Only what has come near the screen is decorated.
        self.assertLess(len(texts("#ir .margin")), len(texts("#ir .row")) / 2)

    def test_every_view_of_the_examples_draws(self):
        for target in ("armv7", "sunway", "riscv64"):
            open_page((ROOT / "examples/demo.c").read_bytes(), "-O2", f"--target={target}")
            drawn = in_page("""
                let drawn = 0;
                for (const fn of record.functions) {
                  showFunction(fn, null);
                  fn.stages.forEach((_, stage) => {
                    irPane.goTo(stage);
                    const blocks = cfgPane.flowGraph?.blocks ?? [];
                    const edges = blocks.flatMap((block) => block.preds).length;
                    if (edges !== document.querySelectorAll("#cfg .edge").length) throw stage;
                    blocks.forEach((block) => explainBlock({ block: block.source }));
                  });
                  fn.allocation.segments.forEach((s) => explainRegister({ register: s.value }));
                  fn.blocks.forEach((block, position) => block.phases.forEach((phase) => {
                    dagPane.goTo(position, phase.name);
                    const edges = phase.boxes.flatMap((box) => box.operands).length;
                    const paths = document.querySelectorAll("#dag .edge").length;
                    if (edges && edges !== paths) throw phase;
                    phase.boxes.forEach((box) => explainNode(dagPane.subjectOf(box.node)));
                    drawn += document.querySelectorAll("#dag svg").length;
                  }));
                  fn.places.forEach((place) => relativesOf({ kind: "place", place }, fn, 0));
                }
                return drawn;""")
            self.assertGreater(drawn, 20)

    def test_a_profile_shows_as_heat(self):
        source = ("int main(void) {\n"
                  "  volatile int sum = 0;\n"
                  "  for (int i = 0; i < 1234; i++)\n"
                  "    sum += i;\n"
                  "  return 0;\n"
                  "}\n")
        open_page(source, "-O2")
        self.assertEqual(texts(".count"), [])
        dagcc("run", "-fprofile-generate", "input.c")
        open_page(source, "-O2", "-fprofile-use")
        self.assertEqual(texts(".count")[-3:], ["1,235", "1,234", "1"])
        shades = script("""return [...document.querySelectorAll(".count")].map(
            (label) => getComputedStyle(label).backgroundColor)""")
        self.assertNotEqual(shades[-1], shades[-2])

    def test_watching_changes_no_code(self):
        for example in sorted((ROOT / "examples").glob("*.c")):
            for flags in (["-O0", "-g"], ["-O2", "-g"], ["-O2"],
                          ["-O2", "-fwhole-program", "--target=sunway"]):
                page = dagcc("explore", *flags, example, "-o", "-", env={"PATH": ""}).stdout
                record = json.loads(re.search(b'json">(.*?)</script>', page)[1])
                listing = dagcc("-S", *flags, example, "-o", "-").stdout.decode()
                self.assertEqual(record["assembly"], listing)
