"""What holds for every shipped sheet. Each week's mathematics has a file of its own."""

import importlib
import re

import pytest

from autograder.core.course import Course
from pac_tools.building.file_text import notebook_text
from pac_tools.building.leaks import Secrets
from pac_tools.problems import LEVELS
from pac_tools.release.lectures import read_lectures
from tests.support import LECTURES, ROOT
from tests.weeks.claims import sheet, states

each_week = pytest.mark.parametrize(
    "week", sorted(int(path.parent.name[-2:]) for path in ROOT.glob("staff/week*/problems.md"))
)
RESULT = r"(?:Theorem|Lemma|Proposition|Corollary) (\d+)\.\d+"


@each_week
def test_a_sheet_has_every_level_and_one_flaw(week):
    problems = sheet(week).problems
    levels = [problem.level for problem in problems]
    assert len(problems) >= 7
    assert set(levels) == set(LEVELS) and levels == sorted(levels, key=LEVELS.index)
    assert sum(problem.title.startswith("Find the flaw") for problem in problems) == 1
    for problem in problems:
        assert problem.points == {"warm-up": 6, "core": 10, "hard": 12}[problem.level]
        assert "- Wrong turn: " in problem.rubric


@each_week
def test_every_part_is_solved_and_has_points(week):
    for problem in sheet(week).problems:
        parts = re.findall(r"^\*\*(\(.\))\*\*", problem.text, re.M)
        assert re.findall(r"^\*\*(\(.\))\*\*", problem.solution, re.M) == parts
        if parts:
            assert {criterion.idea[:3] for criterion in problem.criteria} == set(parts)


@each_week
def test_cited_results_exist_and_have_been_taught(week):
    text = (ROOT / f"staff/week{week:02}/problems.md").read_text("utf-8")
    for cited in re.finditer(RESULT, text):
        number = int(cited[1])
        assert number <= week
        assert f"**{cited[0]}**" in LECTURES[number - 1].read_text("utf-8")
    (link,) = re.findall(r"\]\(\.\./\.\./(course/[^)]*)\)", text)
    assert ROOT / link == LECTURES[week - 1]


def test_no_solution_is_so_like_a_lecture_or_a_sheet_that_it_holds_a_week_back():
    course = Course(ROOT)
    secrets = Secrets(course)
    for week in course.weeks:
        for name, notebook in read_lectures(course, week).items():
            found = secrets.found_in(notebook_text(notebook))
            assert not [secret for secret in found if "/problems.md" in secret], name


@each_week
def test_every_problem_has_a_test(week):
    names = " ".join(dir(importlib.import_module(f"tests.weeks.test_week{week:02}")))
    tested = {int(number) for number in re.findall(r"\btest_(\d+)_", names)}
    assert tested == {problem.number for problem in sheet(week).problems}


@pytest.mark.parametrize(
    ("claims", "message"),
    [
        ((171.5, 175.36), "no 175.36"),
        ((175.34, 171.5), "no 171.5"),
        ((171.5,), "nothing computes 175.3"),
        ((171.5, 175.34, "midpoint, 171"), "no 'midpoint"),
    ],
)
def test_a_wrong_or_unchecked_figure_is_caught(claims, message):
    with pytest.raises(AssertionError, match=message):
        states(1, 1, *claims)
