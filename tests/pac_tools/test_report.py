"""`pac report`, on small classes whose counts are worked out by hand."""

import stat
import subprocess

import pytest
from bs4 import BeautifulSoup

from autograder.grading.results import Result
from pac_tools.report.summary import PartSummary, WeekSummary, slipping
from tests.autograder.grading.small import (
    RUBRIC,
    WEEK,
    hand_in,
    small_course,
    without_kernels,
    work,
)
from tests.autograder.grading.support import mark
from tests.autograder.grading.test_marking import saved, take
from tests.notebooks import blank
from tests.support import ROOT, pac
from tests.tiny_course import write_notebook

COPIED = "If a<b then the <script>union</script> bound gives all that we need, and so we are done."
WORK = {
    "ann": ("right", COPIED),
    "bob": ("slip", COPIED.upper().replace(" ", "\n ")),
    "cyd": ("slip", "Too short."),
    "dee": ("right", "Too short."),
    "eve": ("slip", COPIED),
}


def report(course, *week):
    pac(course, "report", *week)
    path = course.root / "reports" / f"{week[0] if week else 'term'}.html"
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


def rows(page, heading):
    table = page.find("h2", string=lambda text: text.startswith(heading)).find_next("table")
    return [" ".join(row.text.split()) for row in table.select("tr")]


def test_a_week_and_the_term(tmp_path, monkeypatch):
    without_kernels(monkeypatch)
    course = small_course(tmp_path)
    assert "pac grade week01" in pac(course, "report", WEEK, status=1)
    write_notebook(course.root / "course/01-topic.ipynb", "## 1. Start\n\n## 2. The end")
    rubric = RUBRIC.replace("points = 4", 'points = 4\nsection = "The end"')
    (course.staff(WEEK) / "rubric.toml").write_text(rubric)
    for student, answers in WORK.items():
        hand_in(course, student, work(course, *answers), hours_late=5 if student == "ann" else -1)
    hand_in(course, "fay", work(course))
    hand_in(course, "gus", blank(course))
    pac(course, "grade", WEEK)
    pac(course, "mark", WEEK)
    take(course, saved(course, "ta1", {"ann": {"ticked": ["idea"]}, "bob": {"ticked": []}}))
    mark(course, "cyd", "written", 10, by="ta2")
    mark(course, "dee", "written", 3, by="ta2")  # which says nothing about the items
    pac(course, "adjust", WEEK, "eve", "--zero", "--reason", "Copied.")

    page = report(course, WEEK)
    first, second, third, fourth = rows(page, "What to go over")
    assert first == "67% 2 of 3 missed it written · did not earn Finishes. Lecture 1, §2: The end"
    assert second.startswith("33% 2 of 6 double · the check found adds two")
    assert third.startswith("33% 1 of 3 missed it written · did not earn Has the idea.")
    assert fourth == "17% 1 of 6 double · no answer left blank"
    assert "1 answer to mark" in page.text and "1 left it blank" in page.text
    # ann 80, bob 25, cyd 75, dee 65, fay 100 so far, gus 0
    assert "median of 70%" in page.text
    assert page.select_one(".histogram")["aria-label"].endswith("1, 0, 1, 0, 0, 0, 1, 1, 1, 1")
    assert rows(page, "How markers")[1:] == ["writtenta12 3.0 of 10", "ta22 6.5 of 10"]
    (same,) = rows(page, "Written answers")
    assert same.startswith("writtenann, bob") and "<script>union" in same.lower()
    assert not page.script
    assert [row[:3] for row in rows(report(course), "Who is")[1:]] == ["eve", "bob", "gus"]

    assert not (course.root / "reports").stat().st_mode & stat.S_IRWXO
    ignored = subprocess.run(["git", "check-ignore", "-q", "reports/term.html"], cwd=ROOT)
    assert ignored.returncode != 1


@pytest.mark.parametrize(("harsh", "stands_out"), [([2, 3, 4] * 9, True), ([5, 7, 8] * 9, False)])
def test_a_marker_stands_out_only_beyond_chance(harsh, stands_out):
    summary = PartSummary(None, by_marker={"one": harsh, "two": [5, 7, 9] * 9})
    assert summary.stands_out("one") is stands_out
    assert not PartSummary(None, by_marker={"one": [0], "two": [10]}).stands_out("one")


def test_a_hard_week_is_nobodys_slip():
    terms = {f"steady{n}": [90, 90, 60, 60] for n in range(5)} | {
        "falling": [90, 90, 55, 30],
        "low": [50, 50, 30, 30],
        "excused": [90, 90, 60, None],
        "gone": [90, 90, 60, None],
    }
    results, weeks = [Result(student) for student in terms], []
    for n in range(4):
        percents = {student: own[n] for student, own in terms.items() if own[n]}
        weeks.append(WeekSummary(None, f"week{n}", results, percents, ["gone"] * (n == 3), []))
    assert {result.student: why.split()[0] for result, why in slipping(weeks)} == {
        "falling": "fell",
        "low": "is",
        "gone": "has",
    }
