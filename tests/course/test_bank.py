"""The exam bank is complete, its points add up, and no file for students quotes it."""

import json
import re
from collections import Counter

import pytest

from autograder.core.course import Course
from pac_tools.building.file_text import notebook_text
from pac_tools.building.leaks import Secrets
from tests.course.bank import BANK
from tests.support import ROOT


def test_every_week_that_has_a_sheet_has_four_proofs():
    weeks = [int(path.parent.name[-2:]) for path in ROOT.glob("staff/week*/problems.md")]
    assert weeks
    assert Counter(int(name.split(".")[0]) for name in BANK) == dict.fromkeys(weeks, 4)


@pytest.mark.parametrize("name", BANK)
def test_the_points_of_the_parts_are_those_of_the_rubric(name):
    problem = BANK[name]
    printed = re.findall(r"\*\*(\([a-d]\))\*\* \*\((\d+) points\)\*", problem.text)
    earned = Counter()
    for criterion in problem.criteria:
        earned[criterion.idea[:3]] += criterion.points
        if shares := re.findall(r" \((\d)\)", criterion.idea):
            assert sum(map(int, shares)) == criterion.points, criterion
    assert earned == {part: int(points) for part, points in printed}
    assert problem.points == 10


def test_no_file_for_students_quotes_the_bank():
    """A solution that borrowed a lecture's words would keep that lecture from being released."""
    secrets = Secrets(Course(ROOT))
    for pattern in (
        "course/*.ipynb",
        "release/*/*.ipynb",
        "staff/*/problems.md",
        "pac_lib/**/*.py",
    ):
        for path in ROOT.glob(pattern):
            text = path.read_text("utf-8")
            if path.suffix == ".ipynb":
                text = notebook_text(json.loads(text))
            assert [name for name in secrets.found_in(text) if "bank" in name] == [], path
