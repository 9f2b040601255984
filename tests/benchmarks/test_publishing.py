"""The whole site: how long it takes to build, how large it is, and how soon a frame appears.

The checks that are too slow for every week in the rehearsal are here too.
"""

import re
import statistics
import time
import tomllib
from urllib.parse import unquote

import pytest

from autograder.core.course import Course
from autograder.schedule.calendar import FILE
from tests.browser.conftest import browser, page, serve  # noqa: F401
from tests.browser.test_lectures import lab, read_and_move_every_control, root  # noqa: F401
from tests.pac_tools.publishing.conftest import host  # noqa: F401
from tests.support import LECTURES, ROOT, copy_course, pac

LOADED = "performance.getEntries().map(entry => entry.decodedBodySize ?? 0)"
# Milliseconds from each move of a control until its frame is decoded.
MOVE = """async explorer => {
  const picture = explorer.querySelector("img"), moves = [];
  for (const control of explorer.querySelectorAll("[data-options]")) {
    for (const position of JSON.parse(control.dataset.options).keys()) {
      const start = performance.now();
      control.value = position;
      control.dispatchEvent(new Event("input", {bubbles: true}));
      await picture.decode();
      moves.push(performance.now() - start);
    }
  }
  return moves;
}"""


def visit_all(browser, url, lectures):  # noqa: F811
    """The time of each move on the lectures' pages, and the first load of each page and deck."""
    moves, loads = [], {}
    for name in [*lectures, *(f"{lecture}-slides" for lecture in lectures)]:
        with browser.new_page() as tab:  # with a cache, as a reader has, but an empty one
            tab.goto(f"{url}/{name}.html")
            tab.evaluate("async () => { await formulasAreSet; await document.fonts.ready }")
            tab.wait_for_load_state("networkidle")
            loads[name] = sum(tab.evaluate(LOADED))
            for explorer in tab.locator("main .explorer").all():
                explorer.locator(".knobs").hover()
                explorer.evaluate(MOVE)  # waits for the frames to load
                moves += explorer.evaluate(MOVE)
    return moves, loads


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return copy_course(tmp_path_factory.mktemp("whole") / "course", Course(ROOT).weeks)


def test_publishing(course, host, browser):  # noqa: F811
    seconds, said = {}, ""
    for build in ("full", "unchanged"):
        start = time.perf_counter()
        said += pac(course, "publish", "--all")
        seconds[build] = time.perf_counter() - start
        print(f"\n{build} build: {seconds[build]:.0f} s")
    site = course.root / "site"
    size = sum(path.stat().st_size for path in site.rglob("*") if path.is_file())
    print(f"{size / 1e6:.0f} MB, with {len(list(site.glob('frames/*'))):,} frames")

    moves, loads = visit_all(browser, host(site), [path.stem for path in LECTURES])
    slow = statistics.quantiles(moves, n=20)[-1]
    print(f"a frame takes {statistics.median(moves):.0f} ms; 95% take under {slow:.0f} ms")
    weeks = len(course.weeks)
    heaviest = max(loads, key=loads.get)
    print(f"{seconds['full'] / weeks:.1f} s a week; {heaviest} loads {loads[heaviest]:,} bytes")
    assert [line for line in said.splitlines() if ": Slide " in line] == []
    assert size < 10e6 * weeks and slow < 50 and loads[heaviest] < 2e6
    assert seconds["full"] < 25 * weeks and seconds["unchanged"] < 60


@pytest.mark.parametrize("name", ["quarter", "short"])
def test_a_shorter_syllabus_is_published_with_no_dead_link(course, name):
    """With kernels and Quarto, which the rehearsal of the syllabi does without."""
    text = re.sub(r"# syllabus = .*", f'syllabus = "{name}"', (ROOT / FILE).read_text())
    (course.root / FILE).write_text(text)
    assert ": Slide " not in pac(course, "publish", "--all")
    site = course.root / "site"
    decks = sorted(int(path.name[:2]) for path in site.glob("*-slides.pdf"))
    assert decks == tomllib.loads(text)["syllabi"][name]
    for path in site.glob("*.html"):
        for target in re.findall(r'<a [^>]*href="([^":#]+)[#"]', path.read_text()):
            assert (site / unquote(target)).exists(), (path.name, target)


@pytest.mark.parametrize("path", LECTURES, ids=lambda path: path.stem)
def test_every_lecture_reads_and_responds_in_jupyterlab(page, lab, path):  # noqa: F811
    read_and_move_every_control(page, lab, path)
