"""A course's checks are one whole: judges, probes and helpers come from the same place."""

import pytest

from autograder.checks.loading import check_files, checks_digest, load_exercises, probe_files
from autograder.core.course import CourseError
from tests.autograder.grading.support import quick, scores, standing
from tests.notebooks import submit
from tests.support import copy_course, pac


def append(course, name, text):
    with (course.root / "staff" / name).open("a") as file:
        file.write(f"\n{text}\n")


@pytest.mark.parametrize(
    "statement",
    [
        "from staff.week01.mine import NAME",
        "from staff.week01 import mine; NAME = mine.NAME",
        "import staff.week01.mine; NAME = staff.week01.mine.NAME",
        "import staff.week01.mine as mine; NAME = mine.NAME",
        "from .mine import *",
        "from . import mine; NAME = mine.NAME",
        "def later():\n    from .mine import NAME\n    return NAME\nNAME = later()",
    ],
)
def test_a_helper_beside_the_checks_is_found_and_counts(course, statement):
    append(course, "week01/mine.py", "NAME = 'first'")
    append(course, "week01/checks.py", f"{statement}\nEXERCISES = [Exercise(NAME, list, print)]")
    before = checks_digest(course, "week01")
    assert list(load_exercises(course, "week01")) == ["first"]
    append(course, "week01/mine.py", "NAME = 'other'")
    assert list(load_exercises(course, "week01")) == ["other"]
    assert checks_digest(course, "week01") != before


def test_a_shared_helper_counts_for_the_weeks_that_use_it(tmp_path):
    course = copy_course(tmp_path, ["week01", "week06"])
    before = {week: checks_digest(course, week) for week in course.weeks}
    append(course, "helpers/votes.py", "HALF = 0.75")
    assert checks_digest(course, "week01") == before["week01"]
    assert checks_digest(course, "week06") != before["week06"]


def test_the_judge_imports_the_probe_that_runs(course):
    append(course, "week01/probes.py", "NAME = 'ours'")
    append(course, "week01/checks.py", "from staff.week01.probes import NAME")
    append(course, "week01/checks.py", "EXERCISES = [Exercise(NAME, list, print)]")
    assert list(load_exercises(course, "week01")) == ["ours"]


def test_a_data_file_beside_the_checks_counts(course):
    append(course, "week01/cases.json", "[]")
    append(course, "week01/checks.py~", "an editor's copy")
    names = {path.name for path in check_files(course, "week01").values()}
    assert names == {"cases.json", "checks.py", "probes.py", "common.py", "probing.py"}
    assert set(probe_files(course, "week01")) == {
        "staff/week01/probes.py",
        "staff/helpers/probing.py",
    }


def test_a_probe_cannot_bring_the_answers_into_the_sandbox(course):
    append(course, "week01/probes.py", "from .checks import EXERCISES")
    with pytest.raises(CourseError, match="could read the answers"):
        probe_files(course, "week01")


@pytest.mark.slow
def test_a_probes_helper_reaches_the_sandbox(course):
    append(course, "helpers/mine.py", "def call(function, **case): return function(*case.values())")
    append(course, "week01/probes.py", "from staff.helpers.mine import call as decompose")
    submit(course, "a", quick(course))
    pac(course, "grade", "week01")
    assert scores(standing(course)["a"])["decompose"] == 15
