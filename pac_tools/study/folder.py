"""`pac study`: fill a learner's folder with what a class gets, and on request with solutions."""

from pathlib import Path

import nbformat

from autograder.core.course import Course, CourseError
from autograder.core.rubrics import read_rubrics
from autograder.schedule.calendar import load_schedule
from pac_tools.problems import read_sheet, sheet_path
from pac_tools.release.delivery import rendered, student_files
from pac_tools.release.edition import Edition
from pac_tools.release.sending import solution_files
from pac_tools.starter.files import KEPT, page, text_hash
from pac_tools.starter.folder import CourseFolder
from pac_tools.study.scores import load_master

WELCOME = Path(__file__).with_name("welcome.md").read_text("utf-8")


def fill_folder(course: Course, root: Path, solved_week: str | None) -> str:
    """Add what the folder lacks, and say so. Return the page that JupyterLab should show."""
    staffs = [course.root / name for name in ("course", "source", "release", "staff")]
    if course.root.is_relative_to(root) or any(map(root.is_relative_to, staffs)):
        raise CourseError(f"{root} has the course's own files. Name a new one, as in ~/pac-study.")
    if (root / KEPT).exists():
        raise CourseError(f"{root} is the folder of a class, made by start.py. Name another.")
    weeks = [week for week in load_schedule(course).order if week in course.weeks]
    blanks = {week: nbformat.writes(load_master(course, week).release) for week in weeks}
    editions = [Edition.unverified(course, week, blank) for week, blank in blanks.items()]
    given = student_files(course, editions)
    files = {file.place: rendered(file, given) for file in given}
    files["00-on-your-own.ipynb"] = page([WELCOME])  # by its name, the first page to open
    if solved_week:
        files |= solution_files(course, solved_week)
        files[f"{solved_week}-solutions/{solved_week}-rubric.ipynb"] = _rubric(course, solved_week)
    folder = CourseFolder(root)
    for place, data in files.items():
        folder.offer(place, data, version=text_hash(data))
    return folder.report()


def _rubric(course: Course, week: str) -> bytes:
    lines = [f"# Mark your own work: {week}", "Any correct proof earns full points."]
    for question, items in read_rubrics(course, week).items():
        lines += [f"## Assignment: {question}", *(f"- **{i.points:+g}** {i.text}" for i in items)]
    if (sheet := sheet_path(course, week)).is_file():
        for problem in read_sheet(sheet).problems:
            lines += [f"## Problem {problem.number}. {problem.title}", problem.rubric]
    return page(lines)
