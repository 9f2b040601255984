"""Staff are told when a student's feedback no longer shows their final grade."""

import re

import pytest

from tests.autograder.grading.small import WEEK, hand_in, work
from tests.autograder.grading.support import mark
from tests.shortcuts import prepared_once
from tests.support import pac


@prepared_once
def marked(small):
    """a has 17 of 20, and b, whose code has the known slip, 12."""
    for student, helper in {"a": "right", "b": "slip"}.items():
        hand_in(small, student, work(small, helper), hours_late=1 if student == "b" else -1)
    pac(small, "grade", WEEK)
    for student, points in {"a": 7, "b": 9}.items():
        mark(small, student, "written", points)


def behind(course):
    reminder = rf"newer feedback for (.*): `pac feedback {WEEK}`"
    found = re.findall(reminder, pac(course, "status"))
    assert re.findall(reminder, pac(course, "export")) == found
    return found[0].split(", ") if found else []


def soften_the_check(course):
    (course.root / "staff/helpers/credits.py").write_text("SLIP = 0.75")
    pac(course, "grade", WEEK)


@pytest.mark.parametrize(
    "change",
    [
        soften_the_check,
        lambda course: mark(course, "b", "written", 10),
        lambda course: pac(course, "extend", WEEK, "b", "--days", 1),
        lambda course: pac(course, "adjust", WEEK, "b", "--excused", "--reason", "Ill."),
        lambda course: pac(course, "adjust", WEEK, "b", "--zero", "--reason", "Copied."),
    ],
    ids=["check", "mark", "extension", "excused", "zero"],
)
def test_a_changed_grade_is_named_until_its_feedback_is_sent(marked, change):
    pac(marked, "feedback", WEEK)
    assert behind(marked) == []
    change(marked)
    assert behind(marked) == ["b"]
    pac(marked, "feedback", WEEK, "--no-send")
    pac(marked, "feedback", WEEK, "--student", "a")
    assert behind(marked) == ["b"]
    pac(marked, "feedback", WEEK, "--student", "b")
    assert behind(marked) == []


def test_nothing_is_said_before_feedback_or_after_a_regrade_that_changes_nothing(marked):
    assert behind(marked) == []
    pac(marked, "feedback", WEEK)
    pac(marked, "grade", WEEK, "--force")
    mark(marked, "a", "written", 7.0)
    assert behind(marked) == []


def test_work_that_comes_later_is_named_once_it_is_marked(marked):
    pac(marked, "feedback", WEEK)
    hand_in(marked, "c", work(marked))
    pac(marked, "grade", WEEK)
    assert behind(marked) == []
    mark(marked, "c", "written", 3)
    assert behind(marked) == ["c"]


@pytest.mark.parametrize("text", ["", '{"format": 1, "students": []}'])
def test_sending_everyones_feedback_replaces_a_damaged_record(marked, text):
    pac(marked, "feedback", WEEK)
    (marked.root / f"records/feedback/{WEEK}.json").write_text(text)
    assert f"records/feedback/{WEEK}.json is damaged" in pac(marked, "status", status=1)
    pac(marked, "feedback", WEEK)
    assert behind(marked) == []
