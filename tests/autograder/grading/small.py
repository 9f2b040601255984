"""A course with one small assignment, graded in this process: for tests of the stores, which
need hundreds of gradings and are not about kernels."""

import shutil
import threading
from datetime import datetime, timedelta
from types import SimpleNamespace

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from autograder.checks import runner
from autograder.checks.exercise import Verdict
from autograder.confinement import Confinement
from autograder.core.course import CONFIG, Course
from autograder.core.notebooks import is_test, metadata
from tests.notebooks import blank, cell, insert_after, submit
from tests.support import ROOT, pac

WEEK = "week01"
DUE = datetime(2021, 3, 8, 12)
PROBING = threading.Lock()  # a probe redirects the whole process's output, and grading has threads
SCHEDULE = """name = "Small"
timezone = "UTC"
first_day = 2021-03-01
due_time = "12:00"
[late]
percent_per_day = 10
"""
CHECKS = """from autograder.checks import Exercise, Slip, compare
from staff.helpers.credits import SLIP

slip = Slip("adds two", lambda x: x + 2, "Multiply.", SLIP)
judge = compare(lambda x: 2 * x, slip, hint="Double it.")
EXERCISES = [Exercise("double", lambda: [{"x": 1}, {"x": 5}], judge)]
"""
RUBRIC = """format = 1
[[written]]
id = "idea"
points = 6
text = "Has the idea."
[[written]]
id = "finish"
points = 4
text = "Finishes."
"""
HIDDEN = """### BEGIN HIDDEN TESTS
from autograder import check
check("week01", "double", points=10)
### END HIDDEN TESTS"""
HELPERS = {"right": "return x + x", "also right": "return 2 * x", "slip": "return x + 2"}
HELPERS |= {"wrong": "return 0"}


def graded_cell(make, grade_id, source, **roles):
    flags = {"grade": False, "solution": False, "locked": False, "task": False} | roles
    labels = flags | {"grade_id": grade_id, "schema_version": 3}
    return make(source, id=grade_id, metadata={"nbgrader": labels})


def master():
    answer = "def double(x):\n    ### BEGIN SOLUTION\n    return x * 2\n    ### END SOLUTION"
    written = "### BEGIN SOLUTION\nBecause.\n### END SOLUTION"
    cells = [
        new_markdown_cell("Write `double`.", id="intro"),
        graded_cell(new_code_cell, "double", answer, solution=True),
        graded_cell(new_code_cell, "double-selfcheck", "double(1)\npass", grade=True, points=0),
        graded_cell(new_code_cell, "double-check", HIDDEN, grade=True, points=10),
        new_markdown_cell("Say why.", id="written-text"),
        graded_cell(new_markdown_cell, "written", written, solution=True, grade=True, points=10),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


def small_course(folder):
    course = Course(folder)
    files = {
        "course/schedule.toml": SCHEDULE,
        "staff/week01/checks.py": CHECKS,
        "staff/helpers/credits.py": "SLIP = 0.5",
        f"source/{WEEK}/{WEEK}.ipynb": nbformat.writes(master()),
    }
    for name, text in files.items():
        (course.root / name).parent.mkdir(parents=True, exist_ok=True)
        (course.root / name).write_text(text)
    shutil.copy(ROOT / CONFIG, course.root)
    pac(course, "build")
    return course


def work(course, helper="right", written="It is so."):
    """The answer calls a helper in a cell of the student's own."""
    notebook = blank(course)
    cell(notebook, "double").source = "def double(x):\n    return twice(x)"
    cell(notebook, "written").source = written
    return insert_after(
        notebook, "intro", new_code_cell(f"def twice(x): {HELPERS[helper]}", id="x")
    )


def hand_in(course, student, notebook, hours_late=-1):
    path = submit(course, student, notebook)
    path.with_name("timestamp.txt").write_text(f"{DUE + timedelta(hours=hours_late)} UTC")


def without_kernels(monkeypatch):
    def sandbox(master, confinement):
        return SimpleNamespace(master=master, confinement=confinement, stop=threading.Event())

    monkeypatch.setattr("autograder.building.grading_faults", lambda master: [])
    monkeypatch.setattr("autograder.confinement._first_to_pass", lambda *_: Confinement("landlock"))
    monkeypatch.setattr("autograder.grading.batch.Sandbox", sandbox)
    monkeypatch.setattr("autograder.grading.batch.run_notebook", _run_here)


def _run_here(notebook, sandbox):
    names, verdicts = {}, {}
    for each in notebook.cells:
        grade_id = metadata(each).get("grade_id")
        if exercise := sandbox.master.checks.get(grade_id):
            with PROBING:
                record = runner.run(exercise.name, exercise.inputs, ROOT / "no/probes", names)
            verdicts[grade_id] = verdict = exercise.verdict(record)
            if "doubtful" in names:
                verdicts[grade_id] = Verdict(verdict.credit, verdict.mistake, "", "it is odd")
            points = {"text/plain": repr(metadata(each).points * verdict.credit)}
            each.outputs = [new_output("execute_result", data=points)]
        elif each.cell_type == "code" and not is_test(each):
            exec(each.source, names)
    return verdicts
