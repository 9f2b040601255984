"""An upgraded course is changed and taught on, with real kernels and Quarto."""

import json
import shutil
import zipfile

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell

from autograder.schedule.calendar import load_schedule
from tests.autograder.grading.support import mark, standing
from tests.nbgrader_server import nbgrader
from tests.notebooks import cell, solved, submit
from tests.released.frozen import contents, frozen_grades, grades, unpack
from tests.support import pac

pytestmark = pytest.mark.slow
THEOREM = "> **Theorem 3.1** (nothing is free; cited). No learner suits every distribution."


def sent(course, week):
    """The text of the notebooks in the week's handout, by their names."""
    with zipfile.ZipFile(course.root / f"handouts/{week}.zip") as handout:
        names = [name for name in handout.namelist() if name.endswith(".ipynb")]
        return {name.rpartition("/")[2]: handout.read(name).decode() for name in names}


@pytest.mark.rehearsal
@pytest.mark.skipif(not shutil.which("quarto"), reason="needs Quarto")
def test_upgrade_insert_a_theorem_swap_two_weeks_release_grade_and_publish(tmp_path, monkeypatch):
    monkeypatch.setattr("pac_tools.publishing.drawing.MOST_FRAMES", 4)
    course = unpack("2.0.0", tmp_path / "course")
    pac(course, "upgrade")
    assert grades(course, "2.0.0") == frozen_grades("2.0.0")

    (path,) = course.root.glob("course/03-*.ipynb")
    lecture, sheet = nbformat.read(path, 4), course.root / "staff/week03/problems.md"
    cited = sheet.read_text().count("Lemma 3.1")
    lecture.cells.insert(1, new_markdown_cell(THEOREM))
    nbformat.write(lecture, path)
    assert "pac renumber" in pac(course, "release", "week03", status=1)
    assert "Lemma 3.1 is now Lemma 3.2" in pac(course, "renumber")
    assert cited and "Lemma 3.1" not in sheet.read_text()

    schedule = course.root / "course/schedule.toml"
    before = load_schedule(course)
    assert before.order[:4] == ["week01", "week02", "week10", "week03"]
    text = schedule.read_text().partition("[weeks.week10]")[0]
    text += "[weeks.week03]\nrelease = 2026-10-14\n[weeks.week10]\nrelease = 2026-10-19\n"
    schedule.write_text(text + "due = 2026-10-21\n")
    assert load_schedule(course).order[:4] == ["week01", "week02", "week03", "week10"]

    for week in ("week01", "week02", "week03", "week10"):
        pac(course, "release", week)
    notebooks = sent(course, "week10")
    assert "nothing is free" in notebooks[path.name] and "10-our-topic.ipynb" in notebooks
    assert notebooks["week03-problems.ipynb"].count("Lemma 3.2") > 0
    assert "image/png" in notebooks["week01-problems.ipynb"]

    submit(course, "demo01", solved(course, "week03", experiment="print('done')"), "week03")
    pac(course, "grade", "week03")
    automatic = [i for i in standing(course, "week03")["demo01"].items if i.score is not None]
    assert len(automatic) > 3 and all(item.score == item.points for item in automatic)
    assert "0 new or changed" in pac(course, "grade", "week01")
    pac(course, "grade", "week01", "--force", "--student", "demo02")
    pac(course, "grade", "week10", "--force")
    assert grades(course, "2.0.0") == frozen_grades("2.0.0")

    pac(course, "publish")
    page = BeautifulSoup((course.root / "site/index.html").read_text(), "html.parser")
    links = " ".join(link.get("href", "") for link in page.select("#quarto-sidebar a"))
    assert 0 < links.index("02-") < links.index("03-") < links.index("10-") and "04-" not in links
    chapter = (course.root / "site" / f"{path.stem}.html").read_text()
    assert "nothing is free" in chapter.lower()


@pytest.mark.rehearsal
def test_a_course_of_1_0_0_builds_regrades_and_releases(tmp_path):
    course = unpack("1.0.0", tmp_path)
    pac(course, "upgrade")
    assert "0 new or changed" in pac(course, "grade", "week06")
    pac(course, "grade", "week01", "--force", "--student", "demo05", "--student", "demo10")
    assert grades(course, "1.0.0") == frozen_grades("1.0.0")

    mark(course, "demo10", "written", 4)
    again = solved(course)
    cell(again, "decompose").source += "\n# tidied"
    submit(course, "demo04", again)
    pac(course, "grade", "week01")
    found = standing(course)
    assert (found["demo10"].score, found["demo10"].final) == (92, True)
    assert "decompose: the answer changed after it was marked" in found["demo04"].notes

    pac(course, "release", "week01")
    pac(course, "release", "week02")
    assert json.loads(sent(course, "week02")["week02-problems.ipynb"])["cells"]


def test_plain_nbgrader_changes_nothing_before_the_upgrade(tmp_path):
    course = unpack("2.0.0", tmp_path)
    before = contents(course)
    for command in ("autograde week01 --force", "db student add demo07"):
        assert "pac upgrade" in nbgrader(tmp_path, *command.split(), status=1)
    assert contents(course) == before
