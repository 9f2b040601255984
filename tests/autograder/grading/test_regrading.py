"""Running `pac grade` again: after nothing, a resubmission, a correction, or a kill."""

import os
import re
import signal
import sqlite3
import subprocess
import time

import nbformat
import psutil
import pytest
from nbformat.v4 import new_code_cell

from autograder.core.notebooks import is_answer
from autograder.grading.results import Status
from tests.autograder.grading.small import small_course, work
from tests.autograder.grading.support import (
    item,
    mark,
    quick,
    scores,
    standing,
)
from tests.notebooks import cell, insert_after, submit
from tests.support import WHY_NO_SANDBOX, pac

pytestmark = pytest.mark.slow


def test_marks_survive_and_are_flagged_when_the_answer_changes(course):
    submit(course, "a", quick(course))
    submit(course, "b", quick(course))
    assert "2 new or changed" in pac(course, "grade", "week01")
    for student in "ab":
        mark(course, student, "written", 7, "Good.")
        mark(course, student, "experiment", 9)
    assert "0 new or changed" in pac(course, "grade", "week01")

    submit(course, "a", quick(course, written="A new answer."))
    assert (standing(course)["a"].status, standing(course)["a"].score) == (Status.WAITING, None)
    assert "1 new or changed" in pac(course, "grade", "week01")
    pac(course, "grade", "week01", "--force")
    a, b = standing(course).values()
    assert (a.status, a.notes) == (
        Status.PERSON,
        ["written: the answer changed after it was marked"],
    )
    assert (a.score, item(a, "written").comment) == (96, "Good.")
    assert (b.score, b.final) == (96, True)

    mark(course, "a", "written", 3)
    assert (standing(course)["a"].score, standing(course)["a"].final) == (92, True)

    submit(course, "b", b"{")
    pac(course, "grade", "week01", "--student", "b")
    assert standing(course)["b"].score is None
    submit(course, "b", quick(course))
    pac(course, "grade", "week01")
    assert (standing(course)["b"].score, standing(course)["b"].final) == (96, True)


def test_corrected_checks_regrade_and_broken_ones_grade_nobody(course):
    last = cell(quick(course), "erm").source.replace(
        "hypotheses[risks.index", "hypotheses[::-1][risks[::-1].index"
    )
    submit(course, "a", quick(course, erm=last))
    pac(course, "grade", "week01")
    assert scores(standing(course)["a"])["erm"] == 10

    checks = course.root / "staff/week01/checks.py"
    original = checks.read_text()
    checks.write_text(original.replace(" - less]", " + 1]"))
    assert "reference solution" in pac(course, "grade", "week01", status=1)
    assert standing(course)["a"].score is None

    checks.write_text(re.sub(r'(?s)("last minimiser".*?)0\.5', r"\g<1>0.75", original, count=1))
    assert "1 new or changed" in pac(course, "grade", "week01")
    assert scores(standing(course)["a"])["erm"] == 15


def test_a_plain_test_cell_added_after_grading(course):
    submit(course, "a", quick(course))
    submit(course, "b", quick(course, empirical_risk="def empirical_risk(*_): return 1"))
    pac(course, "grade", "week01")
    mark(course, "a", "written", 7)
    path = course.notebook("source", "week01")
    original = path.read_bytes()
    marks = {"grade": True, "grade_id": "extra", "locked": True, "points": 5, "solution": False}
    test = new_code_cell(
        "### BEGIN HIDDEN TESTS\nnp.log(0)\n"
        "assert empirical_risk(np.sign, np.ones(2), np.ones(2)) == 0\n### END HIDDEN TESTS",
        metadata={"nbgrader": marks | {"schema_version": 3}},
    )
    master = insert_after(nbformat.read(path, 4), "empirical_risk-check", test)
    for text in master.cells:  # or the build would refuse the sums that they state
        if text.cell_type == "markdown" and not is_answer(text):
            text.source = text.source.replace(" points", " marks")
    nbformat.write(master, path)
    assert "pac build week01" in pac(course, "grade", "week01", status=1)
    pac(course, "build")
    pac(course, "grade", "week01")
    a, b = standing(course).values()
    assert (a.score, a.max_score, scores(b)["extra"]) == (92, 105, 0)

    mark(course, "b", "extra", 2)
    path.write_bytes(original)
    assert "a TA has marked it" in pac(course, "build", status=1)
    nbformat.write(master, path)
    mark(course, "b", "extra", None)
    path.write_bytes(original)
    pac(course, "build")
    pac(course, "grade", "week01")
    assert (standing(course)["a"].score, standing(course)["a"].max_score) == (87, 100)


def test_a_doubt_waits_for_a_person_once(course):
    roundabout = cell(quick(course), "threshold_erm").source.replace(
        "    return",
        "    pac_lib.Discrete(X, y).risks(pac_lib.Thresholds([0]))\n    return",
    )
    submit(course, "a", quick(course, threshold_erm=roundabout))
    assert "through other library code" in pac(course, "grade", "week01")
    assert (standing(course)["a"].status, standing(course)["a"].score) == (Status.PERSON, 80)
    mark(course, "a", "threshold_erm-check", None)
    pac(course, "grade", "week01", "--force")
    assert standing(course)["a"].status is Status.GRADED


def test_unseeded_code_gives_the_same_outputs_twice(course):
    draws = "import random\nprint(np.random.default_rng().random(), random.random(), hash('a'))"
    for student in "ab":
        submit(course, student, quick(course, experiment=draws))
    pac(course, "grade", "week01")
    a, b = (
        nbformat.read(course.folder("autograded", s, "week01") / "week01.ipynb", 4) for s in "ab"
    )
    assert cell(a, "experiment").outputs[0].text == cell(b, "experiment").outputs[0].text


def test_a_submission_that_takes_too_long_in_all_gets_no_score(course):
    busy = "import time\nend = time.process_time() + 0.6\nwhile time.process_time() < end: pass"
    submit(course, "a", quick(course, experiment=busy))
    pac(course, "build")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("autograder.engine.kernel.SUBMISSION_SECONDS", 0.1)
        pac(course, "grade", "week01")
    assert (standing(course)["a"].score, standing(course)["a"].status) == (None, Status.PERSON)


def start(course):
    command = ["pac", "grade", "week01", "--jobs", "2", *["--no-sandbox"] * bool(WHY_NO_SANDBOX)]
    # A suite that was started in the background ignores Ctrl-C, and its children inherit that.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    grader = subprocess.Popen(command, cwd=course.root, stdout=subprocess.PIPE, text=True)
    signal.signal(signal.SIGINT, before)
    return grader


def alive(processes):
    return [p for p in processes if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]


@pytest.mark.rehearsal
def test_after_ctrl_c_and_kill_two_tas_finish_the_job(tmp_path):
    course = small_course(tmp_path / "course")
    lingers = insert_after(work(course), "intro", new_code_cell("import time\ntime.sleep(0.5)"))
    for n in range(10):
        submit(course, f"s{n}", lingers)
    reports = course.root / "records/grading/week01"
    for sign in (signal.SIGINT, signal.SIGKILL):
        done, grader = len(list(reports.glob("*.json"))), start(course)
        while len(list(reports.glob("*.json"))) < done + 2:
            assert grader.poll() is None
            time.sleep(0.05)
        kernels = psutil.Process(grader.pid).children(recursive=True)
        assert kernels
        os.kill(grader.pid, sign)
        grader.communicate()
        psutil.wait_procs(kernels, timeout=5)
        assert not alive(kernels)
        with sqlite3.connect(course.root / "gradebook.db") as db:
            assert db.execute("pragma integrity_check").fetchall() == [("ok",)]
        assert {result.score for result in standing(course).values()} == {10, None}

    outputs = [grader.communicate()[0] for grader in [start(course), start(course)]]
    assert sum("week01: 0 new or changed" in output for output in outputs) == 1
    assert [result.score for result in standing(course).values()] == [10] * 10
