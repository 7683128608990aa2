"""Makes pages with `dagcc explore`, and uses them as a reader would, with a pointer and keys.

TEST_BROWSER says in which browser: `chromium` or `firefox`.
"""

import atexit
import itertools
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from firefox import Firefox
from harness.toolchains import DAGCC
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service

QUIET = ("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
         "--disable-component-update --disable-sync --disable-dev-shm-usage").split()
LARGE_WINDOW = (1920, 1100)
PROGRAMS = Path(__file__).parent / "programs"


def chromium(profile):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in QUIET + [f"--user-data-dir={profile}"]:
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


FOLDER = Path(tempfile.mkdtemp())
atexit.register(shutil.rmtree, FOLDER, ignore_errors=True)
browser = {"chromium": chromium, "firefox": Firefox}[os.environ["TEST_BROWSER"]](FOLDER / "profile")
atexit.register(browser.quit)
script = browser.execute_script
page_numbers = itertools.count()


def dagcc(*words, **options):
    return subprocess.run([DAGCC, *words], check=True, capture_output=True, cwd=FOLDER, **options)


def open_page(source, *flags, name="input.c", **options):
    """Gives what dagcc printed."""
    (FOLDER / name).write_bytes(source if isinstance(source, bytes) else source.encode())
    page = FOLDER / f"{next(page_numbers)}.html"
    run = dagcc("explore", "--verify", *flags, name, "-o", page, **options)
    browser.get(page.as_uri())
    return run.stderr.decode()


def program(name):
    return (PROGRAMS / name).read_bytes()


def resize(width, height):
    """The size of the page, without the window's own parts."""
    browser.set_window_rect(width=width, height=height)
    shown_width, shown_height = script("return [innerWidth, innerHeight]")
    browser.set_window_rect(width=2 * width - shown_width, height=2 * height - shown_height)


def once_drawn(body, *arguments):
    """Runs a script after the browser has drawn all that is due."""
    return browser.execute_async_script(f"""
        const done = arguments[arguments.length - 1];
        const run = function () {{ {body} }};
        requestAnimationFrame(() => requestAnimationFrame(() => done(run(...arguments))));
        """, *arguments)


def in_page(body):
    """Runs a script among the page's own, whose names Firefox hides from a test's."""
    return script("""
        const element = document.createElement("script");
        element.textContent = `document.body.dataset.result = (() => { ${arguments[0]} })()`;
        document.body.append(element);
        return JSON.parse(document.body.dataset.result);""", body)


def texts(selector):
    found = script(
        "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)", selector)
    return [text.strip() for text in found]


def mnemonics(selector):
    return [text.split()[0] for text in texts(selector)]


def in_view(selector):
    """The texts of those elements that can be seen, and are not under another."""
    return once_drawn("""
        return [...document.querySelectorAll(arguments[0])].filter((element) => {
          const { x, y, width, height } = element.getBoundingClientRect();
          const left = x + Math.min(width / 2, 40);
          return element.contains(document.elementFromPoint(left, y + height / 2));
        }).map((element) => element.textContent.trim());""", selector)


def find(selector, holding=""):
    position = [holding in text for text in texts(selector)].index(True)
    return script("return document.querySelectorAll(arguments[0])[arguments[1]]",
                  selector, position)


def pointer():
    return ActionChains(browser, duration=0)


def click_on(element):
    scroll = """
        const [element] = arguments, { x, y, width, height } = element.getBoundingClientRect();
        const isShown = element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        if (!isShown) element.scrollIntoView({ block: "center", inline: "center" });
        return isShown;"""
    # Rows get their true heights as they come into view, which can move this one again.
    if not script(scroll, element) and not once_drawn(scroll, element):
        once_drawn(scroll, element)
    pointer().click(element).perform()


def click(selector, holding=""):
    click_on(find(selector, holding))


def click_token(line, text, last=False):
    click_on(script("""
        const [line, text, position] = arguments;
        const row = document.querySelectorAll("#source .row")[line - 1];
        return [...row.querySelectorAll(".spot")].filter((e) => e.textContent === text).at(position)
        """, line, text, -1 if last else 0))


def pick(selector, label):
    find(f"{selector} option", label).click()


def press(*keys, holding=None):
    actions = pointer()
    if holding:
        actions.key_down(holding).send_keys(*keys).key_up(holding)
    else:
        actions.send_keys(*keys)
    actions.perform()


def focused(expression="textContent.trim()"):
    return script(f"return document.activeElement.{expression}")


def tab_to(selector):
    for _ in range(80):
        if script("return document.activeElement.matches(arguments[0])", selector):
            return
        press(Keys.TAB)
    raise AssertionError(f"Tab does not reach {selector}")


class PageTest(unittest.TestCase):
    def tearDown(self):
        self.assertEqual(browser.get_log("browser"), [])

    def assertShows(self, selector, pattern):
        self.assertRegex("\n".join(texts(selector)), pattern)

    def assertHides(self, selector, pattern):
        self.assertNotRegex("\n".join(texts(selector)), pattern)

    def use_small_window(self):
        resize(1024, 768)
        self.addCleanup(resize, *LARGE_WINDOW)


resize(*LARGE_WINDOW)
