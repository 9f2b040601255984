"""Write the table of weeks and the to-do list that `pac status` prints."""

from datetime import datetime

from autograder.classroom.export import has_begun
from autograder.core.course import Course
from autograder.core.submissions import misplaced
from autograder.feedback.sent import outdated_feedback
from autograder.grading.results import UNCOLLECTED, Result, Status, results
from autograder.grading.saving import accept_schedule
from autograder.grading.summary import MOST_NAMED, altered_grades, for_a_person
from autograder.schedule.calendar import FILE, Schedule, load_schedule, unmet_needs
from pac_tools.release.edition import Edition

HEADINGS = ("Week", "Released", "Due", "Submitted", "Graded", "For a person", "Final")


def status_lines(course: Course, now: datetime, accept_dates: bool = False) -> list[str]:
    """A row for each week, then what there is to do."""
    schedule, editions = load_schedule(course), Edition.load_all(course)
    rows: list[tuple[str, ...]] = [HEADINGS]
    notes = []
    if not any(dates.release for dates in schedule.weeks.values()):
        notes.append(f"There are no dates yet: set first_day in {FILE}.")
    for week, dates in schedule.weeks.items():
        if not course.notebook("source", week).is_file():
            notes.append(f"source/{week} has no {week}.ipynb: add it, or remove the folder.")
            continue
        edition = editions.get(week)
        if week in schedule.left_out and not has_begun(course, week):
            continue
        if edition and edition.released:
            released = f"yes, {schedule.show(datetime.fromisoformat(edition.released))}"
            if edition.is_stale(course):
                notes.append(f"{week} was edited after it went out: `pac release {week}`.")
        else:
            released = f"no, {schedule.show(dates.release)}" if dates.release else "no"
            if dates.release and dates.release <= now:
                notes.append(f"{week} should be out: `pac release`.")
        if accept_dates:
            accept_schedule(course, week)
        found = results(course, week)
        due = schedule.show(dates.due) if dates.due else "-"
        rows.append((week, released, due, *map(str, _counts(found))))
        notes += altered_grades(week, found) + _to_do(week, found, schedule)
        notes += outdated_feedback(course, week, found)
    notes += [*unmet_needs(course, schedule).values(), *misplaced(course)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return [schedule.name, "", *table, *([""] if notes else []), *notes]


def _counts(found: list[Result]) -> list[int]:
    """How many have submitted, are graded, wait for a person, and are final."""
    absent = (Status.MISSING, Status.ZERO, Status.EXCUSED)
    return [
        sum(result.status not in absent for result in found),
        sum(result.status in (Status.GRADED, Status.REPAIRED) for result in found),
        sum(result.status is Status.PERSON or result.unmarked > 0 for result in found),
        sum(result.final for result in found),
    ]


def _to_do(week: str, found: list[Result], schedule: Schedule) -> list[str]:
    waiting = [result for result in found if result.status is Status.WAITING]
    uncollected = sum(UNCOLLECTED in result.notes for result in waiting)
    lines = []
    if uncollected:
        lines.append(f"{week} has {uncollected} to collect: `pac collect {week}`.")
    if ungraded := len(waiting) - uncollected:
        lines.append(f"{week} has {ungraded} to grade: `pac grade {week}`.")
        reasons = sorted({note for result in waiting for note in result.notes} - {UNCOLLECTED})
        lines += [f"  ({reason})" for reason in reasons]
    lines += [f"{week}, {line}" for line in for_a_person(found)[:MOST_NAMED]]
    for result in found:
        if until := result.extended_until:
            lines.append(f"{week}: {result.student} has an extension until {schedule.show(until)}.")
    return lines
