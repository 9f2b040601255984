"""Week 1 through nbgrader's own commands, with no `pac` typed at all."""

import copy
import csv
import json
import os

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from nbgrader.apps import NbGraderAPI

from autograder.core.course import Course
from tests.autograder.grading.small import WEEK, hand_in, small_course, work
from tests.autograder.grading.support import mark, needs_sandbox, quick, standing
from tests.course.environments import run
from tests.nbgrader_server import nbgrader
from tests.notebooks import blank, cell, insert_after, solved, submit
from tests.support import ROOT, pac

slow = pytest.mark.slow


def exported(course):
    nbgrader(course.root, "export")
    with (course.root / "grades.csv").open() as file:
        return {row["student_id"]: row["score"] for row in csv.DictReader(file)}


@slow
@pytest.mark.rehearsal
@needs_sandbox
def test_generate_to_export(course, tmp_path):
    committed = course.notebook("release", "week01").read_bytes()
    nbgrader(course.root, "generate_assignment", "week01", "--force")
    assert course.notebook("release", "week01").read_bytes() == committed
    nbgrader(course.root, "release_assignment", "week01", "--course=pac")

    partly = quick(course, decompose="def decompose(*_): return 0, 0, 0")
    cell(partly, "threshold_erm").source = cell(partly, "threshold_erm").source.replace("<=", "<")
    for student, answers in {"right": solved(course), "partly": partly, "blank": None}.items():
        home = tmp_path / student
        home.mkdir()
        options = ["week01", "--course=pac", f"--Exchange.root={course.root / 'exchange'}"]
        nbgrader(home, "fetch_assignment", *options)
        if answers:
            nbformat.write(answers, home / "week01/week01.ipynb")
        nbgrader(home, "submit", *options, f"--student={student}", f"--Exchange.cache={home}/sent")

    messy = quick(course)
    cell(messy, "decompose").metadata = {}
    insert_after(messy, "erm", copy.deepcopy(cell(messy, "erm")), new_code_cell("'x' * 10**7"))
    submit(course, "messy", b"\xef\xbb\xbf" + json.dumps(messy).encode())
    submit(course, "cut", b"{")
    for step in ("collect", "autograde", "generate_feedback", "release_feedback"):
        nbgrader(course.root, step, "week01")
    expected = {"right": "80", "partly": "55", "blank": "0", "messy": "80", "cut": ""}
    assert exported(course) == expected
    assert [result.score for result in standing(course).values()] == [0, None, 80, 55, 80]
    page = (course.folder("feedback", "partly", "week01") / "week01.html").read_text("utf-8")
    assert "A height equal to the threshold" in page and "cdnjs" not in page


@slow
@needs_sandbox
@pytest.mark.rehearsal
def test_late_work_has_one_score_and_other_commands_change_nothing(tmp_path):
    course = small_course(tmp_path / "course")
    hand_in(course, "a", work(course), hours_late=30)
    pac(course, "release", WEEK)
    nbgrader(tmp_path, "autograde", WEEK, "--force", f"--course-dir={course.root}")
    mark(course, "a", "written", 7)
    assert exported(course) == {"a": "13"}
    before = pac(course, "status")
    for command, advice in {
        f"autograde {WEEK} --no-execute": f"pac grade {WEEK}",
        f"list {WEEK} --remove": f"pac release {WEEK}",
        f"zip_collect {WEEK}": "pac collect",
        f"generate_solution {WEEK}": "--solutions",
        f"db assignment add {WEEK} --duedate=2030-01-01": "schedule.toml",
    }.items():
        said = nbgrader(course.root, *command.split(), status=1)
        assert "Nothing was changed" in said and advice in said and "Traceback" not in said
    assert (pac(course, "status"), standing(course)["a"].score) == (before, 13)
    for option in ("--first-name=Demo", "--email=a@example.org"):
        nbgrader(course.root, "db", "student", "add", "a", option)
    assert (standing(course)["a"].first_name, standing(course)["a"].email) == ("Demo", option[8:])


def test_another_course_in_the_same_process_keeps_nbgraders_own_ways(course, tmp_path):
    assert NbGraderAPI(course.coursedir(), config=course.config).get_source_assignments()
    (tmp_path / "other/source/ps1").mkdir(parents=True)
    nbformat.write(nbformat.v4.new_notebook(), tmp_path / "other/source/ps1/p.ipynb")
    (tmp_path / "other/nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'other'")
    other = Course(tmp_path / "other")
    assert NbGraderAPI(other.coursedir(), config=other.config).generate_assignment("ps1")["success"]
    assert (other.root / "release/ps1/p.ipynb").exists()


@slow
@pytest.mark.rehearsal
def test_validate_needs_no_autograder(course, tmp_path):
    (tmp_path / "autograder.py").write_text("raise ImportError('students do not have this')")
    for name, notebook in {"blank": blank(course), "solved": solved(course)}.items():
        nbformat.write(notebook, tmp_path / f"{name}.ipynb")
    path = os.pathsep.join([str(tmp_path), str(ROOT / "tests/stand_ins")])
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": path}}
    untouched = run("nbgrader", "validate", "blank.ipynb", **options)
    assert "VALIDATION FAILED ON 7 CELL(S)" in untouched
    assert untouched.count("NotImplementedError: not implemented yet") == 6
    assert "Success!" in run("nbgrader", "validate", "solved.ipynb", **options)
