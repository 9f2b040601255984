"""The commands that grade and mark a week, return its feedback and report on it."""

import os
from pathlib import Path

import click

from autograder.core.course import Course, CourseError
from autograder.core.submissions import misplaced
from pac_tools.cli.group import InCourse, main, say


@main.command(cls=InCourse)
@click.argument("week")
@click.option("--jobs", type=click.IntRange(1), help="Kernels at once. Default: cores, at most 8.")
@click.option("--student", "students", multiple=True, help="Only this id. May be repeated.")
@click.option("--force", is_flag=True, help="Also grade what has not changed. Marks are kept.")
@click.option("--no-sandbox", is_flag=True, help="Let students' code read and change your files.")
def grade(
    course: Course,
    week: str,
    jobs: int | None,
    students: tuple[str, ...],
    force: bool,
    no_sandbox: bool,
) -> None:
    """Grade the submissions of WEEK, and list what needs a person."""
    from autograder.grading import batch
    from autograder.grading.results import results
    from autograder.grading.summary import altered_grades, summary

    jobs = jobs or min(os.cpu_count() or 1, 8)
    count = batch.grade(
        course, week, jobs=jobs, students=students, force=force, no_sandbox=no_sandbox
    )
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
@click.argument(
    "files", metavar="[FILE]...", nargs=-1, type=click.Path(exists=True, path_type=Path)
)
@click.option("--split", type=click.IntRange(1, 100), help="Share the answers among N pages.")
@click.option("--again", is_flag=True, help="Also include the answers that have a mark.")
@click.option("--student", "students", multiple=True, help="Only this id. May be repeated.")
@click.option("--import", "importing", is_flag=True, help="Take in the marks in each FILE.")
@click.option("--rubric", is_flag=True, help="Only print the week's rubrics.")
def mark(
    course: Course,
    week: str,
    files: tuple[Path, ...],
    split: int | None,
    again: bool,
    students: tuple[str, ...],
    importing: bool,
    rubric: bool,
) -> None:
    """Write pages to mark WEEK in any browser, or import their marks.

    The pages go to marking/. Importing is safe to repeat, and overwrites nobody else's mark.
    """
    if importing != bool(files):
        raise click.UsageError("Give the saved files after --import, as in --import marks.json.")
    if sum([importing, rubric, bool(split or again or students)]) > 1:
        raise click.UsageError("--import and --rubric take no other option.")
    from autograder.core.rubrics import read_rubrics
    from autograder.marking.importing import import_marks
    from autograder.marking.pages import write_marking_pages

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
        say(write_marking_pages(course, week, split or 1, again, students))


@main.command(cls=InCourse)
@click.argument("week", required=False)
def report(course: Course, week: str | None) -> None:
    """Write a page on what the class got wrong, in WEEK or the term."""
    from pac_tools.report import write_report

    path = write_report(course, week)
    say([f"Open {path}. It names students, so it is for staff only."])
