"""`pac release WEEK --solutions`."""

import zipfile
from datetime import date, timedelta

import pytest

from autograder.core.course import Course
from pac_tools.building.file_text import notebook_text
from pac_tools.building.leaks import Secrets
from pac_tools.problems import read_sheet, sheet_notebook, sheet_path
from pac_tools.release.sending import is_still_secret, worked_assignment
from tests.support import ROOT, pac


@pytest.fixture
def out(course, monkeypatch):
    monkeypatch.setattr("autograder.building.grading_faults", lambda master: [])
    (course.root / "all.csv").write_text("id\nann\nbob\n")
    pac(course, "roster", "all.csv")
    assert "has not gone out" in solutions(course, status=1)
    pac(course, "release", "week01")
    return course


def solutions(course, status=0):
    return pac(course, "release", "week01", "--solutions", status=status)


def due(course, days_ago):
    shipped = (ROOT / "course/schedule.toml").read_text()
    day = date.today() - timedelta(days=days_ago)
    (course.root / "course/schedule.toml").write_text(f"{shipped}\n[weeks.week01]\ndue = {day}\n")


def test_they_wait_for_every_deadline_extension_and_late_day(out):
    assert "no deadline" in solutions(out, status=1)
    due(out, days_ago=-2)
    assert "the whole class (due" in solutions(out, status=1)
    due(out, days_ago=3)
    assert "the whole class (in the late days" in solutions(out, status=1)
    due(out, days_ago=9)
    pac(out, "extend", "week01", "bob", "--days", 6)
    refusal = solutions(out, status=1)
    assert "bob (in the late days" in refusal and "class" not in refusal and "ann" not in refusal
    pac(out, "release", "week01")
    assert not list(out.root.glob("[eh]*/**/*solutions*"))

    pac(out, "adjust", "week01", "bob", "--excused", "--reason", "Ill.")
    solutions(out)
    with zipfile.ZipFile(out.root / "handouts/week01-solutions.zip") as archive:
        sheet, assignment = (archive.read(name).decode() for name in archive.namelist())
    assert "risks.index(least)" in assignment and "### Solution" in sheet
    assert not any(word in assignment for word in ("autograder", "HIDDEN", "BEGIN"))
    assert len(list(out.root.glob("exchange/pac/outbound/week01-solutions/*.ipynb"))) == 2
    assert "gone out already" in pac(out, "extend", "week01", "ann", "--days", 30)
    assert "only by name" in pac(out, "release", "--solutions", status=2)


def test_no_weeks_solutions_give_away_a_later_weeks_or_the_exams(monkeypatch):
    monkeypatch.setattr("pac_tools.release.sending.still_open", lambda _, other: other > week)
    course = Course(ROOT)
    secrets = Secrets(course)
    for week in course.weeks:
        text = notebook_text(worked_assignment(course, week))
        if sheet_path(course, week).exists():
            text += notebook_text(sheet_notebook(read_sheet(sheet_path(course, week)), True))
        found = secrets.found_in(text)
        assert found and not [secret for secret in found if is_still_secret(course, secret, week)]
    found, week = secrets.found_in(notebook_text(worked_assignment(course, "week07"))), "week05"
    assert any("week06" in s and is_still_secret(course, s, "week07") for s in found)
