"""`pac adjust` and `pac history`."""

import csv

import pytest

from autograder.grading.results import Status
from tests.autograder.grading.small import WEEK, hand_in, work
from tests.autograder.grading.support import mark, standing
from tests.notebooks import submit
from tests.shortcuts import prepared_once
from tests.support import pac


@prepared_once
def week(small):
    """a has 17 of 20, from work with no time. b and c have handed in nothing."""
    (small.root / "all.csv").write_text("id\na\nb\nc\n")
    pac(small, "roster", "all.csv")
    submit(small, "a", work(small))
    pac(small, "grade", WEEK)
    mark(small, "a", "written", 7)


def totals(course):
    pac(course, "export")
    with (course.root / "grades.csv").open(encoding="utf-8-sig") as file:
        return [(row["total"], row["max_total"], row["status"]) for row in csv.DictReader(file)]


def adjust(course, *arguments, status=0):
    return pac(course, "adjust", WEEK, *arguments, "--reason", "As agreed.", status=status)


def test_every_grade_can_be_closed_and_opened_again(week):
    before = totals(week)
    assert "2 days late: As agreed. Penalty 4" in adjust(week, "a", "--late-days", 2)
    adjust(week, "b", "--excused")
    assert "zero for c." in adjust(week, "--missing", "--zero")
    assert totals(week) == [("13", "20", "final"), ("", "0", "final"), ("0", "20", "final")]
    for student in "abc":
        pac(week, "adjust", WEEK, student, "--undo")
    assert totals(week) == before
    assert "no adjustment" in pac(week, "adjust", WEEK, "a", "--undo", status=1)


def test_late_days_replace_the_time_and_wait_for_a_person_if_the_deadline_moves(week):
    hand_in(week, "b", work(week), hours_late=60)
    pac(week, "grade", WEEK)
    mark(week, "b", "written", 10)
    assert standing(week)["b"].score == 14
    adjust(week, "b", "--late-days", 0)
    assert (standing(week)["b"].score, standing(week)["b"].final) == (20, True)
    pac(week, "extend", WEEK, "b", "--days", 1)
    assert standing(week)["b"].status is Status.PERSON


def test_work_that_comes_in_after_a_zero_goes_to_a_person(week):
    adjust(week, "b", "--zero")
    submit(week, "b", work(week))
    assert not standing(week)["b"].final
    assert "changed after it was given zero" in pac(week, "grade", WEEK)


def test_a_zero_for_missing_work_does_not_outlive_an_extension(week):
    adjust(week, "--missing", "--zero")
    adjust(week, "a", "--zero")
    for student in "ab":
        pac(week, "extend", WEEK, student, "--days", 9)
    assert [result.final for result in standing(week).values()] == [True, False, True]


def test_undo_goes_back_one_adjustment_at_a_time(week):
    for option in ("--excused", "--late-days=1", "--zero"):
        adjust(week, "a", option)
    for expected in ("excused", "excused", "graded, 17/20"):
        assert f"a, week01: {expected}" in adjust(week, "a", "--undo")


def test_work_in_the_wrong_place_is_named(week):
    submit(week, "b", work(week), week="week1")
    assert "zero for c." in adjust(week, "--missing", "--zero")
    assert "submitted/b/week1 is not graded" in pac(week, "grade", WEEK)
    assert "submitted/b/week1 is not graded" in pac(week, "status")


def test_zero_for_the_missing_spares_whoever_has_time_left(week):
    pac(week, "extend", WEEK, "b", "2999-01-01")
    assert "Left open: b, since their deadline is still to come" in adjust(
        week, "--missing", "--zero"
    )
    assert [r.status for r in standing(week).values()][1:] == [Status.MISSING, Status.ZERO]


@pytest.mark.parametrize(
    ("arguments", "message", "status"),
    [
        ("bb --zero", "Did you mean b", 1),
        ("b --late-days 1", "Nothing of b's is collected", 1),
        ("b --zero --excused", "Give one of", 2),
        ("--zero", "Give a STUDENT", 2),
        ("--missing --excused", "Give a STUDENT", 2),
    ],
)
def test_a_mistaken_adjustment_changes_nothing(week, arguments, message, status):
    before = totals(week)
    assert message in adjust(week, *arguments.split(), status=status)
    assert totals(week) == before


def test_the_history_says_who_decided_what_in_place_of_what(week, monkeypatch):
    monkeypatch.setenv("LOGNAME", "ta1")
    standing(week)
    mark(week, "a", "written", 9)
    adjust(week, "a", "--late-days", 1)
    lines = pac(week, "history", WEEK, "a").splitlines()
    assert lines[-3].endswith("mark written: 9, in place of 7")
    assert lines[-2].endswith("UTC, ta1: late days: 1 (As agreed.)")
    assert lines[-1].startswith("a, week01: graded, 17/20, final.")
