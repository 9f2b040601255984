"""`pac mark`: what goes into the pages, and what an import takes and refuses."""

import json
import re

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell

from autograder.marking import alias
from tests.autograder.grading.small import RUBRIC, WEEK, hand_in, work
from tests.autograder.grading.support import item, mark, standing
from tests.notebooks import insert_after
from tests.shortcuts import prepared_once
from tests.support import pac

STUDENTS = ["ann", "bob", "cyd", "dee", "eve"]


@prepared_once
def week(small):
    (small.root / "staff/week01/rubric.toml").write_text(RUBRIC)
    for number, student in enumerate(STUDENTS):
        hand_in(small, student, work(small, written=f"Reason {number}."))
    pac(small, "grade", WEEK)
    pac(small, "mark", WEEK)


def answers(course, page=WEEK):
    html = BeautifulSoup((course.root / f"marking/{page}.html").read_text("utf-8"), "html.parser")
    return json.loads(html.find(id="data").string)["answers"]


def saved(course, by, given, minute=0, question="written"):
    """The file that the page saves, for marks given as {student: values}."""
    shown = {a["student"]: a for a in answers(course) if a["question"] == question}
    marks = []
    for student, values in given.items():
        answer = shown[alias(WEEK, student)]
        entry = {key: answer[key] for key in ("question", "student", "evidence", "replaces")}
        entry |= {"by": by, "made": f"2027-01-01T10:{minute:02}:00.000Z", "score": None}
        marks.append(
            entry | {"ticked": None, "comment": "", "saw_comment": answer["comment"]} | values
        )
    path = course.root / f"{by}-{minute}.json"
    path.write_text(json.dumps({"format": 1, "week": WEEK, "marks": marks}))
    return path


def take(course, *files, status=0):
    return pac(course, "mark", WEEK, "--import", *files, status=status)


def written(course, student):
    return item(standing(course)[student], "written")


def test_pages_share_out_every_answer_once_with_no_name(week):
    everyone = [answer["student"] for answer in answers(week)]
    assert everyone != [alias(WEEK, student) for student in STUDENTS]
    mark(week, "ann", "written", 3)
    pac(week, "mark", WEEK, "--split", 3)
    *pages, earlier = sorted(week.root.glob("marking/*"))
    assert earlier.stem == WEEK
    assert [page.stem for page in pages] == [f"{WEEK}-{n}-of-3" for n in (1, 2, 3)]
    shared = [answer["student"] for page in pages for answer in answers(week, page.stem)]
    assert shared == [student for student in everyone if student != alias(WEEK, "ann")]
    assert not any(re.search(r"\b(bob|cyd)\b", page.read_text("utf-8")) for page in pages)


def test_an_import_reaches_the_gradebook_and_feedback_and_can_be_repeated(week):
    first = saved(
        week, "ta1", {"ann": {"ticked": ["idea"], "comment": "Go on."}, "bob": {"score": 2.5}}
    )
    assert "2 imported, 0 there already, 3 still to mark" in take(week, first)
    with week.gradebook() as gradebook:
        assert gradebook.find_submission(WEEK, "ann").score == 16
        assert gradebook.find_comment("written", WEEK, WEEK, "ann").comment == "Go on."
    pac(week, "feedback", WEEK)
    assert "Has the idea" in (week.folder("feedback", "ann", WEEK) / f"{WEEK}.html").read_text()
    assert "Finishes" in (week.folder("feedback", "ann", WEEK) / f"{WEEK}.html").read_text()
    pac(week, "extend", WEEK, "eve", "2999-01-01")
    assert "can still earn points for eve" in pac(week, "feedback", WEEK)
    assert "Finishes" not in (week.folder("feedback", "ann", WEEK) / f"{WEEK}.html").read_text()

    take(week, saved(week, "ta1", {"ann": {"ticked": ["idea", "finish"]}}, minute=5))
    mark(week, "bob", "written", 9)
    assert "0 imported, 2 there already" in take(week, first)
    assert (written(week, "ann").score, written(week, "ann").comment) == (10, "")
    assert written(week, "bob").score == 9
    assert "ta1: mark written: 10 [idea, finish], in place of 6 [idea]" in pac(
        week, "history", WEEK, "ann"
    )


def test_marks_that_disagree_overwrite_nothing(week):
    one = saved(week, "ta1", {"ann": {"score": 1}, "bob": {"score": 5, "comment": "Yes."}})
    two = saved(week, "ta2", {"ann": {"score": 2}, "bob": {"score": 5, "comment": "Fine."}})
    assert "ta1 gave 1, ta2 gave 2" in take(week, one, two, status=1)
    assert (written(week, "bob").score, written(week, "bob").comment) == (5, "Yes.\n\nFine.")
    take(week, one)
    assert "ta1 gave 1, ta2 gave 2" in take(week, two, status=1)
    assert [standing(week)[student].final for student in ("ann", "bob")] == [False, True]

    late = saved(week, "ta2", {"cyd": {"score": 2}}, minute=1)
    mark(week, "cyd", "written", 8)
    assert "ta gave 8, ta2 gave 2" in take(week, late, status=1)
    pac(week, "mark", WEEK)
    assert sum("ta1 gave 1, ta2 gave 2" in answer["reason"] for answer in answers(week)) == 1
    take(week, saved(week, "ta3", {"ann": {"score": 1.5}}))
    assert "0 imported, 4 there already" in take(week, one, two)
    assert (standing(week)["ann"].score, standing(week)["ann"].final) == (11.5, True)


def test_a_mark_on_an_answer_that_has_changed_is_refused(week):
    file = saved(week, "ta1", {"ann": {"score": 1}, "bob": {"score": 2}})
    hand_in(week, "ann", work(week, written="Another."))
    hand_in(week, "bob", work(week, "slip", written="Reason 1."))
    assert "run `pac grade week01`" in take(week, file, status=1)
    pac(week, "grade", WEEK)
    assert "ann, written: ta1's mark was not taken: the answer changed" in take(
        week, file, status=1
    )
    assert (written(week, "ann").score, written(week, "bob").score) == (None, 2)


def test_a_repriced_item_rescores_those_who_got_it(week):
    ticks = {"ann": {"ticked": ["idea"]}, "bob": {"ticked": ["finish"]}, "cyd": {"score": 6}}
    take(week, saved(week, "ta1", ticks))
    rubric = week.root / "staff/week01/rubric.toml"
    rubric.write_text(RUBRIC.replace("points = 6", "points = 5"))
    assert "5  Has the idea" in pac(week, "mark", WEEK, "--rubric")
    assert "sums to 9, not 10" in pac(week, "mark", WEEK)
    assert [written(week, student).score for student in ticks] == [6, 4, 6]
    rubric.write_text(rubric.read_text().replace("points = 4", "points = 5"))
    assert [written(week, student).score for student in ticks] == [5, 5, 6]
    pac(week, "grade", WEEK)
    with week.gradebook() as gradebook:
        assert gradebook.find_submission(WEEK, "ann").score == 15
    rubric.write_text(RUBRIC.replace('"idea"', '"thought"'))
    assert "rubric item idea, which is gone" in standing(week)["ann"].notes[0]


def test_a_doubt_on_a_check_comes_with_its_reason_and_can_be_kept(week):
    hand_in(week, "ann", insert_after(work(week), "intro", new_code_cell("doubtful = 1")))
    pac(week, "grade", WEEK)
    pac(week, "mark", WEEK)
    assert (answers(week)[0]["reason"], answers(week)[0]["score"]) == ("it is odd", 10)
    take(week, saved(week, "ta1", {"ann": {}}, question="double-check"))
    assert standing(week)["ann"].notes == []


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"week01"', '"week02"', "holds marks for week02"),
        ("]}", "", "is damaged"),
        ('"score": 4', '"score": "4"', "is damaged"),
        ('"score": 4', '"score": NaN', "is damaged"),
        ('"score": 4', '"score": 40', "out of 10"),
        ('"ticked": null', '"ticked": ["luck"]', "not in the rubric"),
        ('"student": "', '"student": "x', "no such answer"),
        ("{", "<html>", "is a page"),
    ],
)
def test_a_bad_file_changes_nothing_and_stops_no_other(week, old, new, message):
    bad = saved(week, "ta1", {"ann": {"score": 4}})
    bad.write_text(bad.read_text().replace(old, new, 1))
    assert message in take(week, bad, saved(week, "ta2", {"bob": {"score": 3}}), status=1)
    assert (written(week, "ann").score, written(week, "bob").score) == (None, 3)
