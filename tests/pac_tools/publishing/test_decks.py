"""Every week's lecture, sheet, deck and practice, by checks that need no build.

tests/benchmarks/test_publishing.py builds them all, and checks that every slide fits.
"""

import functools
import re
from html import unescape

import pytest

from autograder.core.course import Course
from pac_lib.practice.catalogue import WEEKS
from pac_tools.publishing import decks
from pac_tools.publishing.browser import served_assets
from pac_tools.publishing.chapters import Chapter
from pac_tools.publishing.files import update_folder
from pac_tools.publishing.markup import parse, to_html
from pac_tools.publishing.practice import questions
from pac_tools.release.lectures import read_lectures
from tests.pac_tools.publishing.support import mark_released
from tests.support import LECTURES, ROOT, copy_course, pac

pytestmark = pytest.mark.slow
every_lecture = pytest.mark.parametrize("path", LECTURES, ids=lambda path: path.stem)

COURSE = Course(ROOT)
FORMULA = re.compile(r'<span class="math \w+">(.*?)</span>', re.S)
# MathJax reads each formula, and draws none. It marks a macro that it does not know in red.
UNREADABLE = """async formulas => {
  const bad = [];
  for (const tex of formulas) {
    MathJax.texReset();
    if (/<merror|mathcolor="red"/.test(await MathJax.tex2mmlPromise(tex, {display: true}))) {
      bad.push(tex);
    }
  }
  return bad;
}"""


@functools.cache
def chapters(path):
    """The week's lecture, and its sheet if it has one."""
    notebooks = read_lectures(COURSE, f"week{path.name[:2]}")
    return [Chapter(name, notebooks[name]) for name in notebooks if "course/00" not in name]


@functools.cache
def deck(path):
    """The deck with its names resolved, and its Python blocks, which are not run."""
    blocks = []

    def put_aside(course, job, steps):
        blocks.extend(steps)
        return [[]] * len(steps)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(decks, "run_steps", put_aside)
        made = decks.deck_source(
            COURSE, chapters(path)[0], [chapters(other)[0] for other in LECTURES]
        )
    return made.decode(), blocks


def test_spaces_that_an_editor_does_not_show_leave_a_deck_as_it_was(tmp_path, monkeypatch):
    (tmp_path / "course").mkdir()
    (tmp_path / "course/schedule.toml").write_bytes(
        (COURSE.root / "course/schedule.toml").read_bytes()
    )
    outputs = [[{"output_type": "stream", "name": "stdout", "text": "42"}]]
    monkeypatch.setattr(decks, "run_steps", lambda *_: outputs)
    clean, made = "---\ntitle: Ours\n---\n\n## Claim\n\n```{python}\nprint(6 * 7)\n```\n", []
    for text in (clean, re.sub(r"(?m)[-`}]$", r"\g<0>  ", clean).replace("## ", "##\xa0")):
        (tmp_path / "course/01-a.qmd").write_text(text, "utf-8")
        chapter = Chapter("course/01-a.ipynb", {"cells": []})
        made.append(decks.deck_source(Course(tmp_path), chapter, []))
    assert made[0] == made[1] and b"42" in made[0]


@every_lecture
def test_a_decks_names_resolve_and_it_has_every_control(path):
    controls = [cell for cell in chapters(path)[0].cells if cell.kind == "controls"]
    assert path.with_suffix(".qmd").exists() and len(controls) >= 2
    assert [cell.names for cell in controls if cell.html.strip() not in deck(path)[0]] == []


@every_lecture
def test_a_decks_own_code_runs(path, monkeypatch):
    monkeypatch.chdir(path.parent)
    variables = {}
    for place, code in deck(path)[1]:
        exec(compile(code, place, "exec"), variables)


@every_lecture
def test_no_markup_is_left_showing_in_a_lecture_or_a_sheet(path):
    for chapter in chapters(path):
        soup = parse("".join(cell.html for cell in chapter.cells if cell.kind == "text"))
        for part in soup.select(".math, code"):
            part.clear()
        assert re.findall(r".*(?:\$|\\[a-z]{3}|\*\*).*", soup.text) == []


def test_mathjax_can_read_every_formula(page, tmp_path):
    scripts = ("assets/formulas.js", "site_libs/mathjax/startup.js")
    index = "".join(f'<script src="{name}"></script>' for name in scripts)
    update_folder(tmp_path, served_assets() | {"index.html": index.encode()})
    page.goto((tmp_path / "index.html").as_uri())
    page.evaluate("async () => { await formulasAreSet }")

    texts = [cell.html for path in LECTURES for each in chapters(path) for cell in each.cells]
    texts += [deck(path)[0].partition("\n---\n")[2] for path in LECTURES]
    for week in WEEKS:
        texts += [to_html(f"{q.text}\n\n{q.working}") for (q,) in questions(week, 1).values()]
    found = [unescape(tex)[2:-2] for text in texts for tex in FORMULA.findall(text)]
    formulas, typos = list(dict.fromkeys(found)), [r"\alpah", r"\frac{1}{"]
    assert len(formulas) > 100 * len(LECTURES)
    assert page.evaluate(UNREADABLE, formulas + typos) == typos


@pytest.mark.usefixtures("quarto")
def test_the_slides_that_need_mending_are_named(tmp_path, monkeypatch):
    monkeypatch.setattr("pac_tools.publishing.site.add_frames", lambda *_: None)
    mark_released(course := copy_course(tmp_path / "course", ["week01"]), "week01")
    slides = ["## Good\n\n$x$", "## Long\n\n" + "A line.\n\n" * 90, "## Typo\n\n$\\alpah$"]
    (course.root / "course/01-what-is-learning.qmd").write_text("\n\n".join(slides))
    said = pac(course, "publish", status=1)
    assert "Slide 3, “Long”: it overflows." in said and "Good" not in said
    assert "Slide 4, “Typo”: a formula is broken: \\alpah." in said
    assert not (course.root / "site").exists()
