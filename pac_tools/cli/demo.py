"""Run `pac demo`: an invented class hands in week 1, and the real commands do the rest."""

import contextlib
import re
import secrets
import shlex
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import click

from autograder.checks.runner import load
from autograder.confinement import find_confinement
from autograder.core.course import Course, CourseError
from autograder.engine.master import Master
from autograder.grading.marks import State
from autograder.grading.saving import edit_week
from autograder.schedule.lateness import Lateness
from pac_tools import shipped_folder
from pac_tools.cli.group import main
from pac_tools.new_course import init_course

WEEK = "week01"


def run_demo(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise CourseError(f"{folder} is not an empty folder. Give the demo a new one.")
    course = init_course(folder, [WEEK])
    schedule, first_day = course.root / "course/schedule.toml", date.today() - timedelta(days=14)
    settings = f"first_day = {first_day}\nsyllabus = [1]"
    schedule.write_text(re.sub("# first_day = .*", settings, schedule.read_text("utf-8")), "utf-8")
    rows = [f"demo{n:02},Demo,Student {n:02},demo{n:02}@example.org\n" for n in range(1, 10)]
    (course.root / "roster.csv").write_text("".join(["id,first name,last name,email\n", *rows]))

    invented = load(shipped_folder() / "staff" / WEEK / "demo.py")
    with contextlib.chdir(course.root):
        _pac("roster", "roster.csv")
        _pac("release", WEEK)
        _hand_in(course, invented.submissions(Master.load(course, WEEK)))
        _pac("collect", WEEK)
        # The demo wrote these notebooks itself, so it can do without a sandbox.
        _pac("grade", WEEK, *([] if find_confinement(course).name else ["--no-sandbox"]))
        _mark(course, invented.COMMENT)
        _pac("mark", WEEK)
        _pac("feedback", WEEK)
        _pac("export")
        _pac("report", WEEK)
    click.echo(f"\nThe demo is in {folder}. Open grades.csv, feedback/ and reports/{WEEK}.html.")
    click.echo(f"demo02 is left for you to mark: open marking/{WEEK}.html in a browser.")


def _pac(verb: str, *arguments: str) -> None:

    click.secho(f"\n$ pac {shlex.join([verb, *arguments])}", bold=True)
    main([verb, *arguments], standalone_mode=False)


def _hand_in(course: Course, work: dict[str, dict[str, str]]) -> None:
    """Put into the exchange what `nbgrader submit` would have."""
    due = Lateness(course, WEEK).due("demo01")
    assert due is not None
    for student, files in work.items():
        time = f"{due + timedelta(hours=30 if student == 'demo03' else -5)}.000000 UTC"
        folder = course.exchange_folder / f"inbound/{student}+{WEEK}+{time}+demo"
        folder.mkdir()
        receipts = {"timestamp.txt": time, "submission_secret.txt": secrets.token_hex(64)}
        for name, text in (files | receipts).items():
            (folder / name).write_text(text, "utf-8")


def _mark(course: Course, comment: str) -> None:
    click.echo("\nThe demo now enters invented marks, as two TAs would, for all but demo02.")
    with edit_week(course, WEEK) as grades:
        for n, work in enumerate(grades.students.values()):
            for marks in work.marks.values():
                if marks.now and marks.score() is None and work.student != "demo02":
                    writer: dict[str, Any] = {"saw": State({}, {}), "by": f"Demo TA {n % 2 + 1}"}
                    ticked = [item.id for item in marks.rubric[:4]]
                    marks.change("score", marks.by_rubric(ticked), **writer)
                    if marks.part.name == "written":
                        marks.change("comment", {"text": comment}, **writer)
