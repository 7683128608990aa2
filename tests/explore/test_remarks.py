"""What the page says of loops, and of code that inlining has put into several functions."""

from reader import PageTest, click, click_token, mnemonics, open_page, pick, program, texts

LOOPS = """\
int g(int);
void nest(int *restrict a, int n) {
  int j = 0;
  do {
    for (int i = 0; i < n; i++)
      a[i] += j;
    a[0] = g(j);
  } while (++j < n);
}
void search(int *a, int n) {
  while (n--)
    a[n] = g(n);
}
"""


class Remarks(PageTest):
    def test_each_function_has_its_own_verdict(self):
        open_page(program("inlined-twice.c"), "-O2")
        self.assertShows("#source .remark", "vectorize in good: vectorized")
        self.assertShows("#source .remark", "vectorize held back in bad: did not vectorize")
        pick("#function", "good")
        click("#source .margin", "3")
        self.assertShows("#why .remark", "vectorize in good: vectorized this loop")
        self.assertHides("#why", "did not vectorize")
        self.assertHides("#source .remark", "in bad")
        click("#why p .link", "bad")
        self.assertEqual(texts("#function option:checked"), ["bad"])
        self.assertShows("#why .remark", "in bad: did not vectorize")
        self.assertHides("#why, #source .remark", "vectorized this loop")

    def test_the_back_end_names_its_function_too(self):
        open_page("static int part(int a, int b) { return a / b; }\n"
                  "int by_seven(int a) { return part(a, 7); }\n"
                  "int by_any(int a, int b) { return part(a, b); }\n", "-O2")
        self.assertShows("#source .remark", "constant-division in by_seven")
        pick("#function", "by_any")
        click("#source .margin", "1")
        self.assertHides("#why, #source .remark", "constant-division")

    def test_a_loop_keyword_gives_the_verdict_and_the_culprit(self):
        open_page(program("inlined-twice.c"), "-O2")
        click_token(6, "for")
        self.assertShows("#why .remark", "^vectorize held back: .*loop-carried dependence")
        self.assertShows("#why .blame", r"line 7:a\[i\] = a\[i - 1\] \+ 1;store i32")
        self.assertEqual(texts("#source .spot.blamed"), ["="])
        self.assertEqual(mnemonics("#assembly .row.blamed"), ["str"])
        pick("#function", "bad")
        click_token(3, "for")
        self.assertShows("#why .remark", "^vectorize held back in bad")

    def test_a_remark_can_be_clicked(self):
        open_page(program("inlined-twice.c"), "-O2")
        click("#source .remark", "it calls a function")
        self.assertEqual(texts("#function option:checked"), ["calls"])
        self.assertShows("#why .blame", r"line 11:.*call i32 @g")
        self.assertIn("bl", mnemonics("#assembly .row.blamed"))
        click("#why .blame .link")
        self.assertShows("#why .subject", r"^11: a\[i\] = g\(i\);")
        click("#source .remark", "vectorized this loop")
        click("#why .link", "See the change")
        self.assertShows("#ir .row.added", "<4 x i32>")

    def test_loops_from_a_macro_on_one_line(self):
        open_page("#define EACH(i) for (int i = 0; i < n; i++)\n"
                  "void f(int (*a)[64], int n) { EACH(i) EACH(j) a[i][j] = a[i][j + 1] / n; }\n",
                  "-O2")
        click_token(2, "EACH")
        self.assertEqual(texts("#why .remark.missed"), [
            "vectorize held back: did not vectorize this loop: it holds another loop"])
        click_token(2, "EACH", last=True)
        self.assertHides("#why", "holds another loop")

    def test_every_kind_of_loop_has_only_its_own_verdict(self):
        open_page(LOOPS, "-O2")
        click_token(5, "for")
        self.assertShows("#why .remark", "^vectorize: vectorized")
        self.assertHides("#why", "did not vectorize")
        click_token(4, "do")
        self.assertShows("#why .remark", "^vectorize held back")
        self.assertHides("#why", "vectorized this loop")
        click_token(11, "while")
        self.assertShows("#why .blame", "line 12")
        open_page(LOOPS, "-O0")
        click_token(11, "while")
        self.assertShows("#why", "No pass made a remark on this loop")
