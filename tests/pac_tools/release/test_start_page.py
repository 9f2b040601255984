"""The start page as students get it, in a handout or on the site."""

import json
import re
import shutil

import pytest

from autograder.core.course import Course
from pac_lib.handin.corrections import cell_text
from pac_tools.publishing.chapters import Chapter
from pac_tools.release.lectures import lectures_cited, read_lectures
from tests.support import ROOT
from tests.tiny_course import write_notebook

PAGE = "course/00-start-here.ipynb"


@pytest.fixture
def course(tmp_path):
    """The lectures and each week's needs."""
    for path in [*ROOT.glob("course/??-*.ipynb"), *ROOT.glob("staff/*/week.toml")]:
        (tmp_path / path.parent.relative_to(ROOT)).mkdir(parents=True, exist_ok=True)
        shutil.copy(path, tmp_path / path.relative_to(ROOT))
    return Course(tmp_path)


def start_page(course, syllabus):
    """The page's text, and the page as the site has it."""
    text = (ROOT / "course/schedule.toml").read_text().replace("PAC Learning", "C# & *ML*")
    (course.root / "course/schedule.toml").write_text(f"syllabus = {syllabus}\n{text}")
    page = read_lectures(course, "week01")[PAGE]
    assert {cell["cell_type"] for cell in page["cells"]} == {"markdown"}
    return "\n".join(map(cell_text, page["cells"])), Chapter(PAGE, json.loads(json.dumps(page)))


@pytest.mark.parametrize(
    ("name", "weeks"),
    [("semester", range(1, 15)), ("quarter", range(1, 11)), ("short", [1, 2, 3, 4, 5, 10])],
)
def test_it_has_the_courses_title_and_only_its_weeks(course, name, weeks):
    text, chapter = start_page(course, repr(name))
    assert chapter.title == "C# &amp; *ML*" and len(chapter.files) == 1
    assert re.findall(r"(?m)^\| (\d+) \|", text) == [str(week) for week in weeks]
    assert lectures_cited(text) - {0} == set(weeks) and "not part of" not in text
    assert "week 10 needs 5" in text and ("are the core" in text) == (name == "semester")


def test_it_follows_weeks_that_are_moved_renamed_or_added(course):
    (course.root / "course/03-finite-classes.ipynb").unlink()
    write_notebook(course.root / "course/03-few.ipynb", "# 3 · Few hypotheses")
    write_notebook(course.root / "course/15-my topic.ipynb", "# Kernels | margins\n\nText.")
    (course.root / "course/11b-draft.ipynb").write_text("{")
    course.staff("week15").mkdir()
    (course.staff("week15") / "week.toml").write_text("needs = [2, 14]")
    text, _ = start_page(course, [1, 2, 3, 4, 14, 15, 11])
    assert re.findall(r"(?m)^\| (\d+) \|", text) == ["1", "2", "3", "4", "14", "15", "11", "11"]
    assert "| 3 | [Few hypotheses](03-few.ipynb) | How many examples suffice? |" in text
    assert "| 15 | [Kernels \\| margins](15-my%20topic.ipynb) | |" in text
    assert "week 14 needs 4; week 15 needs 2 and 14; week 11 needs 4." in text
    assert "agging" not in text.partition("## Notation")[0]
