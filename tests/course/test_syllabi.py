"""Each shipped syllabus is chosen with one setting, released and published.

No kernel and no Quarto runs here: the committed assignments go out, and the site is made of the
pages and decks that Quarto would be given.
"""

import json
import re
import shutil
import tomllib
from urllib.parse import unquote

import pytest

from autograder.core.course import Course
from autograder.schedule.calendar import FILE
from pac_lib.handin.corrections import cell_text
from pac_tools.publishing.site import Site
from pac_tools.release.lectures import lectures_cited
from tests.pac_tools.publishing.support import unrendered_deck
from tests.support import ROOT, copy_course, pac

pytestmark = [pytest.mark.slow, pytest.mark.rehearsal]
SYLLABI = tomllib.loads((ROOT / FILE).read_text())["syllabi"]


@pytest.fixture
def cheaply(monkeypatch):
    monkeypatch.setattr("pac_tools.release.edition.build", lambda course, week: False)
    monkeypatch.setattr("pac_tools.release.sending.copy_due_dates", lambda course: None)
    monkeypatch.setattr("pac_tools.publishing.site.pool_script", lambda week: b"")
    monkeypatch.setattr("pac_tools.publishing.site.quarto_version", lambda *_: "")
    monkeypatch.setattr("pac_tools.publishing.site.add_frames", lambda *_: None)
    monkeypatch.setattr("pac_tools.publishing.decks.run_steps", lambda *a: [[]] * len(a[2]))
    monkeypatch.setattr(Site, "_render", lambda site, project: project)
    monkeypatch.setattr("pac_tools.publishing.site.make_deck", unrendered_deck)


def test_the_semester_has_every_week():
    assert [f"week{number:02}" for number in SYLLABI["semester"]] == Course(ROOT).weeks


@pytest.mark.parametrize("name", SYLLABI)
def test_a_syllabus_goes_out_with_no_dead_link_or_reference(name, cheaply, tmp_path):
    course, taught = copy_course(tmp_path / "course", Course(ROOT).weeks), SYLLABI[name]
    text = (ROOT / FILE).read_text().replace("# first_day = 2027", "first_day = 2021")
    (course.root / FILE).write_text(re.sub(r"# syllabus = .*", f'syllabus = "{name}"', text))

    pac(course, "release")
    handouts = sorted(course.root.glob("handouts/*.zip"))
    assert [int(path.stem[-2:]) for path in handouts] == taught
    shutil.unpack_archive(handouts[-1], tmp_path / "laptop")
    assert sorted(int(p.name[:2]) for p in tmp_path.glob("laptop/*/[01]?-*.ipynb")) == [0, *taught]
    for path in tmp_path.glob("laptop/**/*.ipynb"):
        cells = json.loads(path.read_bytes())["cells"]
        for text in [cell_text(cell) for cell in cells if cell["cell_type"] == "markdown"]:
            for target in re.findall(r"\]\(([^():]+\.(?:ipynb|md|png))[#)]", text):
                assert (path.parent / unquote(target)).exists(), (path.name, target)
            if lectures_cited(text) - {0, *taught}:
                assert "not part of this course" in text, (path.name, text)

    pac(course, "publish")
    pages = {path.stem: path.read_text() for path in course.root.glob("site/*.md")}
    assert sorted(int(name[:2]) for name in pages if name.endswith("-slides")) == taught
    for name, page in pages.items():
        for target in re.findall(r'href="([\w-]+)\.html', page):
            assert target in pages, (name, target)
    for name in [name for name in pages if name.endswith("-slides")]:
        for slide in re.sub(r"(?ms)^::: notes.*?^:::", "", pages[name]).split("\n## "):
            if lectures_cited(slide) - {0, *taught}:
                assert "not part of this course" in slide, (name, slide)
