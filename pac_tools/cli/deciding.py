"""The commands for one student's week: `pac extend`, `pac adjust` and `pac history`."""

import click

from autograder.core.course import Course
from pac_tools.cli.group import InCourse, main, say


@main.command(cls=InCourse)
@click.argument("week")
@click.argument("student")
@click.argument("until", metavar="[DATE]", nargs=-1)
@click.option(
    "--days",
    type=click.IntRange(0, 365),
    help="Days after the class's deadline, in place of DATE. 0 takes an extension back.",
)
def extend(
    course: Course, week: str, student: str, until: tuple[str, ...], days: int | None
) -> None:
    """Give one student a later deadline.

    DATE is on the course's clock: 2027-03-05 for the week's usual time, or 2027-03-05 17:00.
    It replaces any earlier extension, and may be given before or after the work comes in.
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
    course: Course,
    week: str,
    student: str | None,
    zero: bool,
    excused: bool,
    late_days: int | None,
    attempt: str | None,
    undo: bool,
    missing: bool,
    reason: str,
) -> None:
    """Record a zero, an excusal, late days or the attempt that counts."""
    reason = reason.strip()
    if sum([zero, excused, late_days is not None, bool(attempt), undo]) != 1:
        raise click.UsageError(
            "Give one of --zero, --excused, --late-days N, --attempt N and --undo."
        )
    if missing == bool(student) or (missing and not zero):
        raise click.UsageError("Give a STUDENT, or else --missing --zero.")
    if not (reason or undo or attempt):
        raise click.UsageError("Say why, with --reason TEXT.")
    from autograder.classroom.attempts import StudentFolders
    from autograder.core.decisions import ADJUSTMENT, LATE_DAYS
    from autograder.grading import deciding
    from autograder.grading.arrival import ATTEMPT

    if not student:
        return say(deciding.zero_missing(course, week, reason))
    if attempt:
        with course.lock():
            StudentFolders(course, week, student).put_back(attempt)
            deciding.adjust(course, week, student, ATTEMPT, {"attempt": attempt}, reason)
    elif undo:
        deciding.take_back(course, week, student, reason)
    elif late_days is not None:
        deciding.adjust(course, week, student, LATE_DAYS, {"days": late_days}, reason)
    else:
        kind = {"kind": "zero" if zero else "excused"}
        deciding.adjust(course, week, student, ADJUSTMENT, kind, reason)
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
