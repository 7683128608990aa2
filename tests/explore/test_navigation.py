"""Getting about the page: the address, the keyboard, the search, and keeping one's place."""

from reader import (Keys, PageTest, browser, click, find, focused, in_view, once_drawn, open_page,
                    pick, pointer, press, program, script, tab_to, texts)

# The value of line 62 is far from what most passes change.
LONG = ("int first(void) { return 1; }\n"
        "int f(int a, int b, volatile int *p) {\n"
        + "".join(f"  p[{i}] = a + {i + 1};\n" for i in range(59))
        + "  int late = b * 8;\n"
        + "".join(f"  p[{i}] = a ^ {i + 1};\n" for i in range(60))
        + "  return late + (a + 0 * b);\n}\n")


def place():
    shown = "#function option:checked, section option:checked, #phases [aria-pressed=true]"
    return texts(f"{shown}, #why .subject, .row.chosen .text, section:not([hidden]) h2")


class Address(PageTest):
    def test_reloading_going_back_and_sharing_keep_the_place(self):
        open_page(program("inlined-twice.c"), "-O2")
        start = place()
        pick("#function", "calls")
        pick("#ir select", "mem2reg")
        click("#ir .row", "call i32")
        chosen = place()
        click("#phases button", "select")
        click("#toggles button", "Registers")
        click("#registers .bar")
        last, address = place(), browser.current_url
        self.assertNotEqual(last, chosen)
        browser.refresh()
        self.assertEqual(place(), last)
        for _ in range(3):
            browser.back()
        self.assertEqual(place(), chosen)
        for _ in range(3):
            browser.back()
        self.assertEqual(place(), start)
        browser.get("about:blank")
        browser.get(address)
        self.assertEqual(place(), last)

    def test_a_wrong_address_is_only_text(self):
        open_page(program("inlined-twice.c"), "-O2")
        start, page = place(), browser.current_url
        for fragment, named in (("function=<img src=x>", "function"),
                                ("select=value.9999&pass=0", "select and pass"),
                                ("select=constructor.1&panes=__proto__", "select and panes"),
                                ("block=-1&enlarged=top&%=%", "block and enlarged")):
            browser.get(f"{page}#{fragment}")
            once_drawn("")
            self.assertEqual(place(), start)
            self.assertShows("#why .hint", f"address's {named}\\.")
        self.assertEqual(texts("img"), [])


class Keyboard(PageTest):
    def test_keys_select_in_every_pane(self):
        open_page("int f(int a, int b) {\n  return a * b;\n}\n", "-O2")
        tab_to("#source .body")
        press(Keys.HOME, Keys.DOWN, Keys.ENTER)
        self.assertEqual(texts("#why .subject"), ["2: return a * b;"])
        press(Keys.RIGHT * 3, holding=Keys.SHIFT)
        press(Keys.ENTER)
        self.assertEqual(texts("#source .spot.chosen"), ["*"])
        tab_to("#ir .body")
        press(Keys.END, Keys.UP, Keys.SPACE)
        self.assertShows("#why .subject", "= mul nsw")
        press("[")
        self.assertTrue(focused('matches("#ir .body")'))
        tab_to("#phases button:nth-child(2)")
        press(Keys.ENTER)
        self.assertEqual(focused(), "combine")
        self.assertEqual(focused("ariaPressed"), "true")
        tab_to("#dag .body")
        press(Keys.END, Keys.ENTER)
        self.assertShows("#why .subject", "= return")
        tab_to("#assembly .body")
        press(Keys.HOME, Keys.ENTER)
        self.assertShows("#why .subject", "^mul ")
        tab_to("#why .link")
        press(Keys.ENTER)
        self.assertTrue(focused('matches("#why .body")'))

    def test_keys_reach_remarks_blocks_and_intervals(self):
        open_page("int f(int a) {\n  return a / 7;\n}\n", "-O2")
        tab_to("#toggles button:nth-child(4)")
        press(Keys.ENTER)
        tab_to("#source .body")
        press(Keys.END, Keys.UP, Keys.ENTER)
        self.assertShows("#source .remark.chosen", "constant-division")
        tab_to("#cfg .body")
        press(Keys.DOWN, Keys.ENTER)
        self.assertEqual(texts("#why .subject"), ["%entry"])
        click("#toggles button", "Registers")
        tab_to("#registers .body")
        press(Keys.HOME)
        press(Keys.RIGHT, holding=Keys.SHIFT)
        press(Keys.ENTER)
        self.assertEqual(texts("#why .subject"), ["%0"])

    def test_functions_are_sorted_and_can_be_searched(self):
        names = [f"{word}_{i}" for i in range(12) for word in ("push", "Pop", "unpop", "n")]
        open_page("".join(f"int {name}(void) {{ return 1; }}\n" for name in names))
        self.assertEqual(texts("#function option")[9:14], ["n_9", "n_10", "n_11", "Pop_0", "Pop_1"])
        press("/", "pop_1")
        self.assertEqual(in_view(".match"),
                         ["Pop_1", "Pop_10", "Pop_11", "unpop_1", "unpop_10", "unpop_11"])
        press(Keys.DOWN, Keys.ENTER)
        self.assertShows("#ir .row", "@Pop_10")
        press("/", "n_[")
        self.assertEqual(in_view("#matches"), ["No function has such a name."])
        press(Keys.BACKSPACE)
        click(".match", "n_7")
        self.assertEqual(texts("#function option:checked"), ["n_7"])


class Place(PageTest):
    def test_why_follows_a_click_after_highlighting(self):
        open_page(program("inlined-twice.c"), "-O2")
        click("#source .margin", "7")
        text = find("#source .text", "void chain")
        drag = pointer().move_to_element_with_offset(text, -200, 0).click_and_hold()
        drag.move_by_offset(50, 0).pause(0.05).move_by_offset(50, 0).pause(0.05).release().perform()
        self.assertNotEqual(script("return getSelection().toString()"), "")
        self.assertShows("#why .subject", "^7: ")
        click("#source .margin", "11")
        self.assertShows("#why .subject", "^11: ")

    def test_why_follows_another_block(self):
        open_page(program("inlined-twice.c"), "-O2")
        click("#dag .node", "store")
        pick("#block", "%entry")
        self.assertEqual(texts("#why .subject, .kin"), [])
        self.assertShows("#why .where", "%entry")

    def test_enlarging_and_larger_text_keep_the_place(self):
        self.use_small_window()
        open_page(LONG, "-O2")
        pick("#function", "f")
        click("#ir .enlarge")
        click("#ir .row", "shl")
        press(Keys.ESCAPE)
        marked = ("#source .row.kin", "#ir .row.chosen", "#assembly .row.kin", "#dag .kin")
        for larger in (0, 1, 3):
            for _ in range(larger):
                click("#larger")
            for selector in marked:
                self.assertTrue(in_view(selector), (selector, larger))
            self.assertEqual(script("return document.documentElement.scrollWidth"), 1024)
            self.assertTrue(in_view("#ir .caption b"))
            self.assertTrue(script("""
                const menu = document.querySelector("#ir select");
                const context = document.createElement("canvas").getContext("2d");
                context.font = getComputedStyle(menu).font;
                const { width } = context.measureText(menu.selectedOptions[0].text);
                return width + 25 < menu.offsetWidth;
                """), larger)

    def test_the_place_is_kept_without_a_selection(self):
        open_page(LONG, "-O2")
        script('document.querySelector("#source .body").scrollTop = 1500')
        top = in_view("#source .margin")[1]
        click("#dag .enlarge")
        press(Keys.ESCAPE)
        click("#larger")
        self.assertIn(top, in_view("#source .margin")[:3])
        click("#dag .enlarge")
        pick("#function", "f")
        press(Keys.ESCAPE)
        self.assertIn("2", in_view("#source .margin"))

    def test_stepping_through_passes_shows_each_change(self):
        open_page(LONG, "-O2")
        pick("#function", "f")
        pick("#ir select", "front-end")
        click("#ir .row", "mul nsw i32")
        changed = "#ir .row:is(.added, .changed, .moved, .removed)"
        for _ in texts("#ir option")[1:]:
            press("]")
            self.assertEqual(bool(in_view(changed)), bool(texts(changed)), texts("#ir .caption"))
        pick("#ir select", "mem2reg")
        self.assertTrue(in_view("#ir .row.changed.chosen"))
        number, count = map(int, texts("#ir .position")[0].split()[1::2])
        press("n" * 30)
        self.assertEqual(texts("#ir .position"), [f"Change {number + 30} of {count}"])
        self.assertTrue(in_view("#ir .row.current"))
        self.assertFalse(in_view("#ir .row.chosen"))
        click("#ir .value-forward")
        self.assertShows("#ir option:checked", "combine")
        self.assertIn("mul", in_view("#ir .row.removed.chosen")[0])
