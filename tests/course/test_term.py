"""Adopting the course: a whole term from an installed wheel, and the recipes for changing it."""

import csv
import re
import shutil
import sys
import zipfile
from datetime import datetime, timedelta
from functools import partial

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from nbgrader.auth import Authenticator
from nbgrader.exchange import default as exchange

from autograder.core.course import Course
from autograder.grading.results import results
from autograder.schedule.calendar import FILE, load_schedule
from pac_tools.new_course import course_files, init_course
from tests.course.environments import Environment, build_wheel, run
from tests.course.manual import blocks
from tests.notebooks import cell, solved
from tests.support import ROOT, pac

pytestmark = pytest.mark.slow
WEEKS = Course(ROOT).weeks
FIRST_DUE = datetime(2021, 3, 8, 22, 59)  # UTC; summer time begins before the fourth deadline
IGNORES_COUNTS = "def empirical_risk(h, X, y, counts=None):\n    return np.mean(h(X) != y)"
PASSES_ANYTHING = """
import dataclasses
EXERCISES[0] = dataclasses.replace(EXERCISES[0], judge=lambda cases, results: None)
"""
# Importing nbgrader takes seconds, so commands that follow each other share a process.
SEVERAL_COMMANDS = """
import sys
from pac_tools.cli import main
for command in sys.argv[1:]:
    main(command.split(), standalone_mode=False)
"""


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def set_dates(course):
    edit(course.root / FILE, '"UTC"', '"Europe/Prague"')
    edit(course.root / FILE, "# first_day = 2027-02-15", "first_day = 2021-03-01")


class Student:
    """Uses nbgrader's exchange as the Assignment List does, but with a clock that can be set."""

    def __init__(self, course, name):
        self.course, self.name, self.home = course, name, course.root.parent / name

    def exchange(self, action, week):
        return action(
            self.course.coursedir(week, self.name),
            Authenticator(),
            config=self.course.config,
            assignment_dir=str(self.home),
            cache=str(self.home / "cache"),
        )

    def hand_in(self, week, notebook, when):
        self.exchange(exchange.ExchangeFetchAssignment, week).start()
        nbformat.write(notebook, self.home / week / f"{week}.ipynb")
        submit = self.exchange(exchange.ExchangeSubmit, week)
        submit.timestamp_format = f"{when:%Y-%m-%d %H:%M:%S.%f} UTC"
        submit.start()

    def feedback(self, week):
        self.exchange(exchange.ExchangeFetchFeedback, week).start()
        (page,) = self.home.glob(f"{week}/feedback/*/{week}.html")
        return page.read_text(encoding="utf-8")


def mark_in_full(course, week):
    """What a TA does in Formgrader."""
    with course.gradebook() as gradebook:
        for notebook in gradebook.notebook_submissions(week, week):
            for grade in notebook.grades:
                if grade.needs_manual_grade:
                    grade.manual_score, grade.needs_manual_grade = grade.max_score, False
        gradebook.db.commit()


def scores(course, week):
    return {result.student: result.score for result in results(course, week)}


def test_a_whole_term_from_a_wheel(tmp_path):
    staff = Environment(tmp_path / "env", build_wheel(ROOT, tmp_path), ["sklearn", "dask"])
    where = staff.run("python", "-c", "import autograder; print(autograder.__file__)", cwd=tmp_path)
    assert where.startswith(str(staff.folder))
    assert "not in a course" in staff.run("pac", "status", cwd=tmp_path, status=1)
    staff.run("pac", "init", "course", cwd=tmp_path)
    course = Course(tmp_path / "course")
    assert {name: (course.root / name).read_bytes() for name in course_files()} == course_files()
    installed = partial(staff.run, "python", "-c", SEVERAL_COMMANDS, cwd=course.root)

    set_dates(course)
    names = ("punctual", "late", "excused", "mistaken")
    punctual, late, excused, mistaken = (Student(course, name) for name in names)
    (tmp_path / "roster.csv").write_text("id,name\n" + "".join(f"{n},Demo {n}\n" for n in names))
    checks = course.root / "staff/week01/checks.py"
    checks.write_bytes(checks.read_bytes() + PASSES_ANYTHING.encode())
    installed("roster ../roster.csv", "release week01", "extend week01 excused --days 2")
    assert [path.name for path in course.root.glob("handouts/*")] == ["week01.zip"]
    late.hand_in("week01", solved(course), FIRST_DUE + timedelta(hours=30))
    excused.hand_in("week01", solved(course), FIRST_DUE + timedelta(hours=30))
    wrong = solved(course, empirical_risk=IGNORES_COUNTS)
    mistaken.hand_in("week01", wrong, FIRST_DUE - timedelta(days=1))

    assert "Nothing new to release" in installed("release", "release")
    assert sorted(path.stem for path in course.root.glob("handouts/*")) == WEEKS
    for number, week in enumerate(WEEKS):
        deadline = FIRST_DUE + timedelta(weeks=number, hours=-1 if number >= 3 else 0)
        with course.gradebook() as gradebook:
            assert gradebook.find_assignment(week).duedate == deadline
        # The release has just run the model's experiment, which earns nothing automatically.
        punctual.hand_in(week, solved(course, week, experiment="print('done')"), deadline)
    output = installed(*(f"{v} {week}" for week in WEEKS for v in ("collect", "grade")), "status")
    assert re.search(r"week01 +yes, .* 4 +4 +4 +0\n", output)
    for week in WEEKS:
        mark_in_full(course, week)

    assert scores(course, "week01")["mistaken"] == 100
    edit(checks, PASSES_ANYTHING, "")
    installed("build week01", "grade week01", *(f"feedback {week}" for week in WEEKS), "export")
    assert all("Penalty" not in punctual.feedback(week) for week in WEEKS)
    assert "2 days late" in late.feedback("week01")
    assert "Extension until Wed 2021-03-10 23:59 CET" in excused.feedback("week01")
    assert "counts three times" in mistaken.feedback("week01")

    with open(course.root / "grades.csv", encoding="utf-8-sig", newline="") as file:
        rows = {row["student"]: row for row in csv.DictReader(file)}
    totals = {name: float(row["total"]) for name, row in rows.items()}
    assert totals == {"punctual": 100 * len(WEEKS), "late": 80, "excused": 100, "mistaken": 90}
    assert float(rows["late"]["week01 penalty"]) == 20
    assert "Extension" in rows["excused"]["week01 lateness"]
    assert rows["punctual"]["status"] == "final"


def test_a_git_url_gives_the_same_wheel_and_the_demo_runs_from_it(tmp_path):
    # Through an sdist, which holds the files of the work tree whether committed or not.
    run(sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", tmp_path, cwd=ROOT)
    shutil.unpack_archive(next(tmp_path.glob("*.tar.gz")), tmp_path / "unpacked")
    (repository,) = (tmp_path / "unpacked").iterdir()
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
    for command in (["init"], ["add", "."], [*identity, "commit", "--no-gpg-sign", "-m", "All"]):
        run("git", *command, cwd=repository)
    wheel = build_wheel(f"git+{repository.as_uri()}", tmp_path / "from-git")
    assert wheel.read_bytes() == build_wheel(ROOT, tmp_path / "from-folder").read_bytes()
    staff = Environment(tmp_path / "env", wheel)
    staff.run("pac", "demo", "demo", cwd=tmp_path)
    assert list(tmp_path.glob("demo/grades*.csv"))


def test_changing_and_adding_an_exercise_in_a_week_that_has_marks(tmp_path):
    course = init_course(tmp_path / "course", ["week01"])
    pac(course, "release", "week01")
    Student(course, "early").hand_in("week01", solved(course, "week01"), FIRST_DUE)
    for verb in ("collect", "grade"):
        pac(course, verb, "week01")
    mark_in_full(course, "week01")

    path = course.notebook("source", "week01")
    master = nbformat.read(path, 4)
    hidden = cell(master, "empirical_risk-check")
    hidden.source = hidden.source.replace("points=10", "points=8")
    hidden.metadata.nbgrader.points = 8
    *sources, check = blocks("Add an exercise", "python", page="authoring")
    test = {"grade": True, "solution": False, "locked": True}
    kinds = [{"grade": False, "solution": True, "locked": False}]
    kinds += [test | {"points": 0}, test | {"points": 5}]
    for number, (source, kind) in enumerate(zip(sources, kinds, strict=True)):
        metadata = kind | {"grade_id": f"cell-{number}", "schema_version": 3, "task": False}
        master.cells.insert(-2, new_code_cell(source, metadata={"nbgrader": metadata}))
    nbformat.write(master, path)
    with open(course.root / "staff/week01/checks.py", "a", encoding="utf-8") as file:
        file.write(f"\n{check}\n")
    assert "says 100 points, but nbgrader is set to give 103" in pac(course, "build", status=1)
    for text in master.cells:  # the totals need not be typed at all
        text.source = re.sub(r" \(\d+ points\)|There are \*\*100 points.*", "", text.source)
    nbformat.write(master, path)
    pac(course, "build", "week01")
    assert "keep their copy" in pac(course, "release", "week01")
    with zipfile.ZipFile(course.root / "handouts/week01.zip") as archive:
        sent = archive.read(next(name for name in archive.namelist() if "/week01/" in name))
    assert b"def share_positive" in sent and b"y == 1" not in sent

    Student(course, "right").hand_in("week01", solved(course, "week01"), FIRST_DUE)
    slip = solved(course, "week01")
    slip.cells[-5].source = "def share_positive(y):\n    return y.mean()"
    Student(course, "slips").hand_in("week01", slip, FIRST_DUE)
    pac(course, "collect", "week01")
    assert "mean label" in pac(course, "grade", "week01")
    assert scores(course, "week01")["early"] == 98
    mark_in_full(course, "week01")
    assert scores(course, "week01") == {"early": 98, "right": 103, "slips": 98}


def test_dropping_a_week(tmp_path):
    course = init_course(tmp_path / "course")
    set_dates(course)
    before = load_schedule(course).weeks
    edit(course.root / FILE, "dropped = []", *blocks("Drop a week", "toml"))
    after = load_schedule(course).weeks
    assert (after["week07"], after["week09"]) == (before["week07"], before["week08"])
    plan = pac(course, "release", "week09", "--dry-run")
    assert "course/09-" in plan and "week08" not in plan and "course/08-" not in plan


def test_adding_a_week(tmp_path):
    course = init_course(tmp_path / "course", ["week01"])
    set_dates(course)
    for path in course.root.glob("course/[0-9][0-9]-*"):
        if path.name[:2] > "03":
            path.unlink()
    run("bash", "-ec", *blocks("Add a week", "sh", page="authoring"), cwd=course.root)
    assert "Due Mon 2021-06-14" in pac(course, "release", "week15")
    assert (course.root / "exchange/pac/outbound/week15/lecture/15-my-topic.ipynb").exists()
    Student(course, "first").hand_in("week15", solved(course, "week15"), FIRST_DUE)
    for verb in ("collect", "grade"):
        pac(course, verb, "week15")
    mark_in_full(course, "week15")
    assert scores(course, "week15") == {"first": 100}
