"""`pac status`, `export`, `extend` and `report` on graded and marked weeks, as the class grows."""

import json
import resource
import shutil
import sqlite3
import subprocess
import time

from autograder.core.course import Course
from autograder.core.digests import DigestCache
from autograder.grading.results import results
from autograder.grading.saving import update_gradebook
from tests.autograder.grading import small
from tests.autograder.grading.support import mark
from tests.notebooks import solved, submit
from tests.support import ROOT, copy_course, pac

WEEKS = Course(ROOT).weeks[:9]
COMMANDS = ("status", "export", "extend week05 s0001 --days 2")
# Each table of a student's rows, and the columns that must differ from one student to the next.
TABLES = {
    "submitted_assignment": {"id": "id || :s", "student_id": ":s"},
    "submitted_notebook": {"id": "id || :s", "assignment_id": "assignment_id || :s"},
    "grade": {"id": "id || :s", "notebook_id": "notebook_id || :s"},
    "comment": {"id": "id || :s", "notebook_id": "notebook_id || :s"},
    "pac_log": {"student": ":s"},
    "student": {"id": ":s"},
}


def one_student(folder):
    course = copy_course(folder, WEEKS)
    schedule = course.root / "course/schedule.toml"
    schedule.write_text(schedule.read_text().replace("# first_day", "first_day"))
    for week in WEEKS:
        path = submit(course, "s0000", solved(course, week), week)
        path.with_name("timestamp.txt").write_text("2027-03-20 10:00:00.000000 UTC")
        pac(course, "grade", week)
        for item in results(course, week)[0].items:
            if item.score is None:
                mark(course, "s0000", item.grade_id, 5, "A comment.", week)
        assert results(course, week)[0].final
    return course


def copies_of(one, folder, size):
    """A class in which everyone has done what the one student did."""
    course = Course(shutil.copytree(one.root, folder))
    students = [f"s{n:04}" for n in range(1, size)]
    for path in list(course.root.glob("records/*/*/s0000.json")):
        for student in students:
            shutil.copy(path, path.with_stem(student))
    for step in ("submitted", "autograded"):
        for student in students:
            shutil.copytree(folder / step / "s0000", folder / step / student)
    with sqlite3.connect(folder / "gradebook.db") as db:
        for table, own in TABLES.items():
            columns = [own.get(row[1], row[1]) for row in db.execute(f"PRAGMA table_info({table})")]
            db.execute(f"CREATE TEMP TABLE first_{table} AS SELECT * FROM {table}")
            insert = f"INSERT INTO {table} SELECT {', '.join(columns)} FROM first_{table}"
            db.executemany(insert, [{"s": student} for student in students])
    time.sleep(DigestCache.SETTLED_NS / 1e9)
    return course


def keep_digests(course):
    """As `pac grade` would have done for a class that was not copied."""
    for week in course.weeks:
        update_gradebook(course, week)


def cpu_seconds(course, command):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(["pac", *command.split()], cwd=course.root, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return round(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, 2)


def test_scale(tmp_path):
    one, seconds = one_student(tmp_path / "one"), {}
    for size in (200, 500, 2000):
        course = copies_of(one, tmp_path / "class", size)
        seconds[size] = {"first status": cpu_seconds(course, "status")}
        keep_digests(course)
        seconds[size] |= {command: cpu_seconds(course, command) for command in COMMANDS}
        assert (course.root / "grades.csv").read_text().count(",final,") == size
        print(f"\n{size} students, seconds of CPU: {json.dumps(seconds[size])}")
        shutil.rmtree(course.root)
    for command, at_500 in seconds[500].items():
        assert at_500 < 5 and seconds[2000][command] < 10 * seconds[200][command]


def test_report_on_500_students(tmp_path):
    """Beside `pac export`, which reads the same grades."""
    course = copies_of(one_student(tmp_path / "one"), tmp_path / "class", 500)
    keep_digests(course)
    commands = ("export week05", "report week05", "export", "report")
    seconds = {command: cpu_seconds(course, command) for command in commands}
    print(f"\n500 students, {len(WEEKS)} weeks, seconds of CPU: {json.dumps(seconds)}")
    assert "500 of 500 students have a score" in (course.root / "reports/week05.html").read_text()
    assert seconds["report week05"] < 5 and seconds["report"] < 5


def test_export_grows_linearly(tmp_path, monkeypatch):
    """One small week, in this process, so that starting Python does not flatter the ratio."""
    small.without_kernels(monkeypatch)
    one, seconds = small.small_course(tmp_path / "one"), {}
    small.hand_in(one, "s0000", small.work(one), hours_late=30)
    pac(one, "grade", small.WEEK)
    mark(one, "s0000", "written", 7, "A comment.")
    courses = {size: copies_of(one, tmp_path / str(size), size) for size in (2000, 8000)}
    for course in courses.values():
        keep_digests(course)
    for size, course in 3 * list(courses.items()):  # in turn, since the machine's speed drifts
        start = time.process_time()
        pac(course, "export")
        seconds[size] = min(time.process_time() - start, seconds.get(size, float("inf")))
        assert (course.root / "grades.csv").read_text().count(",13,20,final,") == size
    print(f"\npac export, seconds of CPU by class size: {seconds}")
    assert seconds[8000] < 4.6 * seconds[2000]
