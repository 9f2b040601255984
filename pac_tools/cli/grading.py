"""The commands that grade and mark a week, decide on one student's work, and give feedback."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from autograder.core.course import Course, CourseError
from autograder.core.submissions import misplaced
from pac_tools.cli.group import FILE, InCourse, main, say

JOBS = min(os.cpu_count() or 1, 8)


@main.command(cls=InCourse)
@click.argument("week")
@click.option("--jobs", type=click.IntRange(1), default=JOBS, help=f"Kernels at once: {JOBS} here.")
@click.option("--student", "students", multiple=True, help="Only this id. May be repeated.")
@click.option("--force", is_flag=True, help="Also grade what has not changed. Marks are kept.")
@click.option("--no-sandbox", is_flag=True, help="Let students' code read and change your files.")
def grade(course: Course, week: str, students: tuple[str, ...], **options: Any) -> None:
    """Grade the submissions of WEEK, and list what needs a person."""
    from autograder.grading import batch
    from autograder.grading.results import results
    from autograder.grading.summary import altered_grades, summary

    count = batch.grade(course, week, students=students, **options)
    shown = results(course, week, students)
    say([f"{week}: {count} new or changed.", *summary(week, shown)])
    say(altered_grades(week, shown) + misplaced(course))


@main.command(cls=InCourse)
@click.argument("week")
@click.option("--student", "students", multiple=True, help="Send only this id's. May be repeated.")
@click.option("--no-send", is_flag=True, help="Only write the pages, to look at them first.")
def feedback(course: Course, week: str, students: tuple[str, ...], no_send: bool) -> None:
    """Write a page for each student, and send it back the way the work came."""
    from autograder.classroom.returning import return_feedback
    from autograder.feedback.page import write_pages
    from autograder.feedback.sent import note_sent
    from autograder.grading.results import Status
    from autograder.grading.summary import altered_grades, some_of
    from autograder.schedule.lateness import still_open

    with course.lock():
        pages, results = write_pages(course, week)
        if absent := [student for student in students if student not in pages]:
            raise CourseError(f"{absent[0]} has no grade in {week}. Run `pac grade {week}` first.")
        # Even with no page: one that is out may have to be taken back.
        sent = [] if no_send else return_feedback(course, week, pages, only=students)
        if not pages:
            raise CourseError(f"Nothing of {week} is graded yet. Run `pac grade {week}` first.")
        if not no_send:
            note_sent(course, week, results, only=students)
        say([f"Pages written to feedback/STUDENT/{week}/: {len(pages)}", *sent])
        say(altered_grades(week, results))
    if running := still_open(course, week):
        advice = "so the pages show no rubric. Run this again afterwards."
        say([f"Work can still earn points for {some_of(running)}, {advice}"])
    if unfinished := [r.student for r in results if r.student in pages and not r.final]:
        say([f"Not final, so run this again after marking: {some_of(unfinished)}"])
    if waiting := [r.student for r in results if r.status is Status.WAITING]:
        say([f"No page until they are collected and graded: {some_of(waiting)}"])


@main.command(cls=InCourse)
@click.argument("week")
@click.argument("files", metavar="[FILE]...", nargs=-1, type=FILE)
@click.option("--split", type=click.IntRange(1, 100), help="Share the answers among N pages.")
@click.option("--again", is_flag=True, help="Also include the answers that have a mark.")
@click.option("--student", "students", multiple=True, help="Only this id. May be repeated.")
@click.option("--import", "importing", is_flag=True, help="Take in the marks in each FILE.")
@click.option("--rubric", is_flag=True, help="Only print the week's rubrics.")
def mark(
    course: Course, week: str, files: Sequence[Path], importing: bool, rubric: bool, **options: Any
) -> None:
    """Write pages to mark WEEK in any browser, or import their marks.

    The pages go to marking/. Importing is safe to repeat, and overwrites nobody else's mark.
    """
    if importing != bool(files):
        raise click.UsageError("Give the saved files after --import, as in --import marks.json.")
    if sum([importing, rubric, any(options.values())]) > 1:
        raise click.UsageError("--import and --rubric take no other option.")
    from autograder.core.rubrics import read_rubrics
    from autograder.marking import import_marks, write_marking_pages

    if importing:
        done, refusals = import_marks(course, week, list(files))
        say([done, *refusals])
        if refusals:
            raise CourseError(
                f"{len(refusals)} not taken. `pac mark {week}` offers what is unmarked or in "
                "dispute, and with --again what is marked too."
            )
    elif rubric:
        for question, items in read_rubrics(course, week).items():
            say([question, *(f"  {i.points:4g}  {' '.join(i.text.split())}" for i in items)])
    else:
        say(write_marking_pages(course, week, **options))


@main.command(cls=InCourse)
@click.argument("week", required=False)
def report(course: Course, week: str | None) -> None:
    """Write a page on what the class got wrong, in WEEK or the term."""
    from pac_tools.report import write_report

    path = write_report(course, week)
    say([f"Open {path}. It names students, so it is for staff only."])


@main.command(cls=InCourse)
@click.argument("week")
@click.argument("student")
@click.argument("until", metavar="[DATE]", nargs=-1)
@click.option("--days", type=click.IntRange(0, 365), help="Days after the class's deadline, or 0.")
def extend(
    course: Course, week: str, student: str, until: tuple[str, ...], days: int | None
) -> None:
    """Give one student a later deadline.

    DATE is on the course's clock: 2027-03-05 for the week's usual time, or 2027-03-05 17:00.
    It replaces any earlier extension, before or after the work comes in. --days 0 takes one back.
    """
    if bool(until) == (days is not None):
        raise click.UsageError("Give either a DATE, such as 2027-03-05, or --days.")
    from autograder.grading import deciding

    deadline = " ".join(until) if days is None else days
    click.echo(deciding.extend(course, week, student, deadline))


@main.command(cls=InCourse)
@click.argument("week")
@click.argument("student", required=False)
@click.option("--zero", is_flag=True, help="The week counts as 0.")
@click.option("--excused", is_flag=True, help="The week leaves the total and its maximum.")
@click.option("--late-days", type=click.IntRange(0, 365), help="The work counts as this late.")
@click.option("--attempt", metavar="N|latest", help="Which attempt counts, after a late one.")
@click.option("--undo", is_flag=True, help="Take the latest adjustment back.")
@click.option("--missing", is_flag=True, help="With --zero: all who have handed in nothing.")
@click.option("--reason", default="", help="Why. The student sees it in their feedback.")
def adjust(
    course: Course, week: str, student: str | None, missing: bool, reason: str, **options: Any
) -> None:
    """Record a zero, an excusal, late days or the attempt that counts."""
    reason = reason.strip()
    given = [name for name, value in options.items() if value is not None and value is not False]
    if len(given) != 1:
        raise click.UsageError(
            "Give one of --zero, --excused, --late-days N, --attempt N and --undo."
        )
    kind, value = given[0], options[given[0]]
    if missing == bool(student) or (missing and kind != "zero"):
        raise click.UsageError("Give a STUDENT, or else --missing --zero.")
    if not reason and kind not in ("undo", "attempt"):
        raise click.UsageError("Say why, with --reason TEXT.")
    from autograder.classroom.attempts import StudentFolders
    from autograder.core.decisions import ADJUSTMENT, LATE_DAYS
    from autograder.grading import deciding
    from autograder.grading.arrival import ATTEMPT

    if not student:
        return say(deciding.zero_missing(course, week, reason))
    if kind == "attempt":
        with course.lock():
            StudentFolders(course, week, student).put_back(value)
            deciding.adjust(course, week, student, ATTEMPT, {"attempt": value}, reason)
    elif kind == "undo":
        deciding.take_back(course, week, student, reason)
    elif kind == "late_days":
        deciding.adjust(course, week, student, LATE_DAYS, {"days": value}, reason)
    else:
        deciding.adjust(course, week, student, ADJUSTMENT, {"kind": kind}, reason)
    _show(course, week, student)


@main.command(cls=InCourse)
@click.argument("week")
@click.argument("student")
def history(course: Course, week: str, student: str) -> None:
    """Show every mark and decision on one student's week."""
    from autograder.grading import deciding

    say(deciding.history(course, week, student) or [f"Nothing is decided about {student}."])
    _show(course, week, student)


def _show(course: Course, week: str, student: str) -> None:
    from autograder.grading.results import results

    (result,) = results(course, week, [student])
    say([f"{student}, {week}: {result.describe()}"])
