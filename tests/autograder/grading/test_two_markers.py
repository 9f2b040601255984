"""Marks that collide, whichever way they come; and reading, which writes nothing."""

import pytest
from nbgrader.apps import NbGraderAPI

from autograder.feedback.markdown import comment_html
from autograder.grading.marks import in_words
from tests.autograder.grading.small import RUBRIC, WEEK, hand_in, work
from tests.autograder.grading.support import item, mark, mark_in_gradebook, standing
from tests.autograder.grading.test_accidents import outcome, regraded, to_the_exchange
from tests.autograder.grading.test_marking import saved, take
from tests.shortcuts import prepared_once
from tests.support import pac


@prepared_once
def graded(small):
    """One student, with 10 automatic points, a written answer to mark, and a page for it."""
    (small.root / "staff/week01/rubric.toml").write_text(RUBRIC)
    hand_in(small, "a", work(small))
    pac(small, "grade", WEEK)
    pac(small, "mark", WEEK)


def give(course, by, minute=0, status=0, **values):
    return take(course, saved(course, by, {"a": values}, minute), status=status)


def comment(course):
    return item(standing(course)["a"], "written").comment


def test_a_disagreement_lasts_until_someone_who_saw_it_settles_it(graded):
    give(graded, "ta1", score=4)
    give(graded, "ta2", score=7, status=1)
    give(graded, "ta1", minute=1, score=5)  # on the old page, which shows no disagreement
    assert regraded(graded) == (15, False)
    assert "ta1 gave 5, ta2 gave 7" in pac(graded, "history", WEEK, "a")
    pac(graded, "mark", WEEK)
    give(graded, "ta3", score=5)
    assert outcome(graded) == (15, True)
    history = pac(graded, "history", WEEK, "a")
    assert "ta2: disagreement on score written: asked for 7" in history
    assert "ta3: disagreement on score written: settled" in history


def test_a_student_is_not_shown_the_disagreement(graded):
    give(graded, "ta1", score=4)
    give(graded, "ta2", score=7, comment="Fine.", status=1)
    pac(graded, "feedback", WEEK, "--no-send")
    page = (graded.folder("feedback", "a", WEEK) / f"{WEEK}.html").read_text()
    assert "a TA will look at this" in page and "ta2 gave" not in page


@pytest.mark.parametrize(("who", "score"), [("ta1", 7), ("ta2", 4)])
def test_a_marker_who_comes_round_ends_the_disagreement(graded, who, score):
    give(graded, "ta1", score=4)
    give(graded, "ta2", score=7, status=1)
    give(graded, who, minute=1, score=score)
    assert outcome(graded) == (10 + score, True)


def test_having_agreed_once_gives_no_right_to_overrule(graded):
    give(graded, "ta1", score=6)
    give(graded, "ta2", ticked=["idea"])
    assert outcome(graded) == (16, True)
    give(graded, "ta2", minute=1, score=9, status=1)
    assert outcome(graded) == (16, False)


def test_a_later_comment_from_an_old_page_does_not_reopen_a_regrade(graded):
    give(graded, "ta1", score=4)
    mark(graded, "a", "written", 8)
    give(graded, "ta1", minute=1, score=4, comment="See the notes.")
    assert (outcome(graded), comment(graded)) == ((18, True), "See the notes.")


def test_a_comment_alone_and_a_cleared_mark_arrive(graded):
    mark(graded, "a", "written", 8, "Old.")
    pac(graded, "mark", WEEK, "--again")
    give(graded, "ta1", action="comment", comment="New.")
    assert (outcome(graded), comment(graded)) == ((18, True), "New.")
    assert "gave 'New.', ta2 gave 'Other.'" in give(
        graded, "ta2", action="comment", comment="Other.", status=1
    )
    pac(graded, "mark", WEEK)
    give(graded, "ta3", action="clear", comment="Both.")
    assert (outcome(graded), comment(graded)) == ((10, False), "Both.")
    assert standing(graded)["a"].notes == []


@pytest.mark.parametrize("score", [9, None])
def test_a_write_to_the_gradebook_counts_but_overrides_no_person(graded, score):
    mark_in_gradebook(graded, "a", "written", 2)
    assert regraded(graded) == (12, True)
    mark_in_gradebook(graded, "a", "written", 3)
    assert outcome(graded) == (13, True)
    mark(graded, "a", "written", 7)
    mark_in_gradebook(graded, "a", "written", score)
    assert outcome(graded) == regraded(graded) == (17, False)
    (graded.root / "gradebook.db").unlink()
    assert regraded(graded) == (17, False)
    assert f"the gradebook gave {score or 'none'}" in standing(graded)["a"].notes[0]
    mark(graded, "a", "written", 8)
    assert outcome(graded) == (18, True)


def test_a_write_to_the_gradebook_stays_with_the_answer_that_it_was_for(graded):
    mark_in_gradebook(graded, "a", "written", 7, "Good.")
    hand_in(graded, "a", work(graded, written="Another."))
    assert (regraded(graded), comment(graded)) == ((17, False), "Good.")
    mark_in_gradebook(graded, "a", "written", 7)  # as nbgrader's Resolve does
    assert outcome(graded) == (17, True)


def test_reading_writes_nothing(graded):
    def files():
        paths = [path for path in graded.root.rglob("*") if "__pycache__" not in path.parts]
        return {p: p.stat().st_mtime_ns for p in paths if p.is_file() and p.suffix != ".csv"}

    mark_in_gradebook(graded, "a", "written", 7, "Good.")
    before = files()
    for command in (["status"], ["export"], ["history", WEEK, "a"], ["mark", WEEK, "--rubric"]):
        pac(graded, *command)
    api = NbGraderAPI(graded.coursedir(), config=graded.config)
    assert api.get_students()[0]["score"] == api.get_submissions(WEEK)[0]["score"] == 17
    assert api.get_assignments()[0]["average_score"] == 17
    assert files() == before


def test_formgrader_has_one_average(graded):
    hand_in(graded, "b", work(graded), hours_late=3)
    pac(graded, "grade", WEEK)
    api = NbGraderAPI(graded.coursedir(), config=graded.config)
    rows = api.get_assignment(WEEK), *api.get_notebooks(WEEK)
    assert [row["average_score"] for row in rows] == [9, 9]


def test_the_history_shows_resubmissions_and_knows_the_class(small):
    for hour in (9, 10):
        to_the_exchange(
            small, "ann", f"2021-03-08 {hour:02}:00:00 UTC", work(small, written=f"{hour}")
        )
        pac(small, "collect", WEEK)
    first, second, *_ = pac(small, "history", WEEK, "ann").splitlines()
    assert "09:00" in first and "attempts/ann/week01/01" in first
    assert "10:00" in second and "counts" in second
    assert "Did you mean ann" in pac(small, "history", WEEK, "anne", status=1)


def test_a_comment_is_text_but_for_its_formulas():
    shown = comment_html("2*3*4, _a_ <b> $5 or $7\nbut $x^2$ and $$y$$")
    assert "2*3*4, _a_ &lt;b&gt; $5 or $7<br>but " in shown
    assert (shown.count('class="formula"'), shown.count('class="formula display"')) == (1, 1)


def test_a_mark_in_words():
    assert in_words({"score": 6.0, "ticked": ["idea"], "extra": 1}) == "6 [idea] +1 extra"
    assert in_words({}) == "none"
