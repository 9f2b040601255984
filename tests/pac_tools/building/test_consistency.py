import copy

import nbformat
import pytest

from autograder.building import student_version
from autograder.checks.loading import checks_digest
from autograder.core.course import Course
from autograder.engine.master import Master
from pac_tools.building.consistency import inconsistencies
from tests.notebooks import cell
from tests.support import ROOT, pac

MASTER, CHECKS = "source/week01/week01.ipynb", "staff/week01/checks.py"


@pytest.mark.parametrize("week", Course(ROOT).weeks)
def test_a_shipped_week_agrees_with_itself(week):
    assert inconsistencies(Master.load(Course(ROOT), week)) == []


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        (MASTER, "table (10 points)", "table (40 points)", "says 40 points"),
        (MASTER, "**100 points**", "**90 points**", "says 90 points"),
        (MASTER, "`pac_lib.decompose`", "`pac_lib.bagging`", "rules out 'bagging'"),
        (MASTER, '"week01.ipynb', '"week02.ipynb', "last cell checks week02"),
        (CHECKS, '"*.bayes_risk"', '"*.base_risk"', "no function of pac_lib"),
        ("staff/week01/rubric.toml", "points = ", "points = 5", "rubric"),
        ("staff/week01/rubric.toml", 'section = "', 'section = "4. ', "no such heading. Try '"),
    ],
)
def test_build_refuses_a_week_that_contradicts_itself(course, name, old, new, message):
    path = course.root / name
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")
    assert message in pac(course, "build", "week01", status=1)


def test_an_exercise_added_with_no_heading_needs_only_a_new_total(course):
    master = Master.load(course, "week01")
    added = copy.deepcopy(cell(master.source, "erm-check"))
    master.source.cells.insert(-2, added)
    assert inconsistencies(master) == [
        "the first cell says 100 points, but nbgrader is set to give 120"
    ]


def test_the_release_takes_its_ruled_out_calls_from_the_checks(course):
    path = course.root / CHECKS
    path.write_text(path.read_text("utf-8").replace('"*.bayes_risk"', '"hanneke"'), "utf-8")
    release = nbformat.reads(student_version(course, "week01").decode(), 4)
    assert "hanneke" in cell(release, "decompose").metadata.pac.ruled_out


def test_a_new_number_in_a_hint_reopens_no_grade(course):
    path, digests = course.root / CHECKS, []
    text = path.read_text("utf-8")
    for hint in ("Use Lemmas 2.1 and 2.2.", "Use Lemmas 2.2 and 2.10.", "Think."):
        path.write_text(f"{text}HINT = {hint!r}\n", "utf-8")
        digests.append(checks_digest(course, "week01"))
    assert digests[0] == digests[1] != digests[2]
