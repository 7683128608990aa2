"""The Structs pane."""

from harness.toolchains import ROOT
from reader import FOLDER, PageTest, click, find, in_view, open_page, program, script, texts

WHOLE = ("-O2", "-fwhole-program")


def layout(name, part=0):
    """Each row of a struct's table, as its offset and its declaration or padding."""
    return [tuple(row) for row in script("""
        const rows = arguments[0].parentNode.querySelectorAll("tbody")[arguments[1]].rows;
        return [...rows].filter((row) => row.cells.length > 1).map(({ cells }) => [
          cells[0].textContent, (cells[1].querySelector("code") ?? cells[1]).textContent]);
        """, find("#structs summary", name), part)]


def bars(name):
    return script("""
        const bars = arguments[0].parentNode.querySelector("tbody").querySelectorAll(".extent");
        return [...bars].map((bar) => bar.getBoundingClientRect()).map((r) => [r.left, r.right]);
        """, find("#structs summary", name))


class Structs(PageTest):
    def test_members_are_shown_as_c_has_them(self):
        self.use_small_window()
        open_page(program("struct-kinds.c"), *WHOLE)
        self.assertEqual(layout("struct flags"), [
            ("bit 0", "unsigned int ready : 1"), ("bits 1–3", "unsigned int mode : 3"),
            ("bits 4–15", "unsigned int count : 12"), ("2", "char tag"), ("3", "padding, 1 byte"),
            ("4–7", "int id")])
        self.assertEqual(layout("struct anon"), [
            ("0–3", "int k"), ("4–7", "union (unnamed)"), ("4–7", "int a"), ("4–7", "float b"),
            ("8–9", "struct (unnamed) in"), ("8", "char p"), ("9", "char q"),
            ("10–11", "padding, 2 bytes")])
        self.assertEqual(layout("rec_t")[-3:], [
            ("17–19", "padding, 3 bytes"), ("20–23", "int (*cb)(int, int)"),
            ("24–223", "char name[200]")])
        self.assertEqual(layout("union value"), [
            ("0–3", "int i"), ("0–3", "float f"), ("0–7", "char bytes[8]"), ("0–7", "double d")])
        self.assertEqual(len({left for left, _ in bars("union value")}), 1)
        # Beside the array, a double is still plainly wider than a char.
        widths = [right - left for left, right in bars("rec_t")]
        self.assertGreater(widths[2], 4 * widths[0])
        self.assertEqual(script("""return [...document.querySelectorAll("#structs :is(td, .body)")]
            .filter((cell) => cell.scrollWidth > cell.clientWidth + 3).length"""), 0)
        self.assertHides("#structs", r"NOACCESS|field \d|pthread")
        self.assertEqual(texts("#structs .dead code"), ["char tag", "int unused", "char q"])
        self.assertEqual(sum("unused" in use for use in texts("#structs .use")), 2)

    def test_a_changed_struct_has_its_new_parts(self):
        open_page((ROOT / "examples/data-layout.c").read_bytes(), *WHOLE)
        before = texts("#structs tbody:first-child code")
        self.assertEqual([member.split()[-1] for member in before],
                         ["serial", "mass", "x", "y", "z"])
        self.assertShows("#structs .dead code", r"^\w+ serial$")
        self.assertEqual(sorted(texts("#structs tbody:not(:first-child) code")), sorted(before[1:]))
        self.assertShows("#source .remark", "data-layout: .*removed 1 dead field")

    def test_a_frozen_struct_leads_to_its_reason(self):
        filler = "\n" * 200
        open_page("#include <stdio.h>\n"
                  "struct wire { int len; char op; };\n"
                  f"int main(int argc, char **argv) {{\n{filler}"
                  "  struct wire w = {argc, 2};\n"
                  "  return fwrite(&w, sizeof w, 1, stdout);\n"
                  "}\n", *WHOLE)
        self.assertRegex(in_view("#structs .remark")[0], "It is frozen by .* on line 205:")
        self.assertEqual(texts("#structs .use"), [])
        click("#structs .remark .link")
        self.assertEqual(in_view("#source .row:has(.spot.chosen) .margin"), ["205"])

    def test_structs_without_the_pass(self):
        (FOLDER / "shared.h").write_text("struct pair { char a; long b; };\n")
        (FOLDER / "other.c").write_text('#include "shared.h"\nstruct pair other;\n')
        open_page('#include "shared.h"\n'
                  "struct __attribute__((packed)) odd {\n"
                  "  char c; int : 3; int n : 7; char rest[]; };\n"
                  "struct a { struct b { struct c { struct pair p; } c; } b; } deep;\n",
                  "-flto", "--target=riscv64", "other.c")
        click("#toggles button", "Structs")
        self.assertEqual(texts("#structs summary b").count("struct pair"), 1)
        self.assertEqual(layout("struct odd"), [
            ("0", "char c"), ("bits 8–10", "padding, 3 bits"), ("bits 11–17", "int n : 7"),
            ("bits 18–23", "padding, 6 bits"), ("3", "char rest[]")])
        click("#structs .link", "members")
        self.assertEqual(layout("struct a")[-1], ("8–15", "long b"))
