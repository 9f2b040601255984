"""What a feedback page says."""

import csv
import sys

import pytest
from bs4 import BeautifulSoup

from autograder.confinement import BY_SYSTEM, find_confinement
from autograder.core.course import Course
from autograder.grading.results import results
from tests.support import pac


@pytest.mark.slow
@pytest.mark.rehearsal
def test_the_demo_from_nothing_to_feedback_and_grades(course, tmp_path, monkeypatch):
    pac(course, "demo", tmp_path / "demo")
    demo = Course(tmp_path / "demo")
    assert "not an empty folder" in pac(course, "demo", demo.root, status=1)
    with (demo.root / "grades.csv").open(encoding="utf-8-sig") as file:
        totals = [row["total"] for row in csv.DictReader(file)]
    assert totals == ["97", "60", "77", "72", "97", "97", "", "0", ""]

    def page(student):
        html = (demo.folder("feedback", student, "week01") / "week01.html").read_text("utf-8")
        assert "<script" not in html and "http" not in html.replace("http-equiv", "")
        return BeautifulSoup(html, "html.parser")

    wrong = page("demo02").text
    assert "Score so far: 60 / 100" in wrong
    assert "threshold_erm(X=[199], y=[-1], low=140, high=200) returned 140" in wrong
    for secret in ("autograder", "HIDDEN", "high + 1", "must serve every distribution"):
        assert secret not in wrong
    late = page("demo03")
    assert "late penalty−20" in late.text and "Both objections hold" in late.text
    assert late.math and late.select("img.figure")
    assert "What have you shown?" in late.select(".question")[-1].text
    assert "could not be graded" in page("demo07").text
    assert len(list(demo.root.glob("exchange/pac/feedback/*.html"))) >= 8
    report = BeautifulSoup((demo.root / "reports/week01.html").read_text("utf-8"), "html.parser")
    assert "5 of 5" in report.tr.text and "Lecture 1, §3" in report.tr.text

    first = results(demo, "week01")
    for sandbox in BY_SYSTEM[sys.platform][1:]:  # the demo took the first that works
        monkeypatch.setenv("PAC_SANDBOX", sandbox)
        if find_confinement(demo).name:
            assert "8 new or changed" in pac(demo, "grade", "week01", "--force")
            assert results(demo, "week01") == first
