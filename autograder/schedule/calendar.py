"""Which weeks are taught and in what order, and when each goes out and is due."""

import re
from datetime import date, datetime, timedelta
from typing import NamedTuple

from autograder.core.course import Course, CourseError
from autograder.schedule.dates import moment
from autograder.schedule.settings import FILE, OwnDates, Settings, read_settings, read_week_settings


class Dates(NamedTuple):
    """A week's release time and deadline in UTC, or None where the schedule sets none."""

    release: datetime | None
    due: datetime | None


class Schedule(Settings):
    """The course's settings, with the order and the dates of its weeks worked out from them."""

    weeks: dict[str, Dates]  # type: ignore[assignment]  # of every folder in source/
    order: list[str]  # the weeks that are taught, by lecture or assignment
    left_out: list[str]  # the course's other weeks


def week_number(week: str) -> int | None:
    """3 for week03, and None for a folder with a name of its own, such as exam."""
    match = re.fullmatch(r"week(\d+)", week)
    return int(match[1]) if match else None


def load_schedule(course: Course) -> Schedule:
    """Read course/schedule.toml, and work out the order and the dates."""
    settings, present = read_settings(course), _weeks_present(course)
    if unknown := [week for week in settings.syllabus if week not in present + settings.dropped]:
        raise CourseError(f"{FILE}: syllabus: the course has no {unknown[0]}. Take it out.")
    taught = [week for week in settings.syllabus or present if week not in settings.dropped]
    left_out = [week for week in present if week not in taught]
    folders = course.weeks
    dates = {week: _dates(week, settings) for week in [*taught, *folders]}
    # Weeks that have dates trade places, so that the earliest comes first.
    releases = {week: when for week in taught if (when := dates[week].release)}
    by_date = iter(sorted(releases, key=releases.__getitem__))
    order = [next(by_date) if week in releases else week for week in taught]
    weeks = {week: dates[week] for week in [*order, *folders] if week in folders}
    values = dict(settings, weeks=weeks, order=order, left_out=left_out)
    return Schedule.model_construct(None, **values)  # they have been checked


def unmet_needs(course: Course, schedule: Schedule) -> dict[str, str]:
    """For each week that is taught before one that it needs, or without it, what is wrong."""
    unmet = {}
    for position, week in enumerate(schedule.order):
        for needed in read_week_settings(course, week).needs:
            if needed not in schedule.order[: position + 1]:
                fault = "comes later" if needed in schedule.order else "is left out"
                unmet[week] = (
                    f"{week} needs {needed}, which {fault}. Change {FILE} or, if you have "
                    f"rewritten the week to do without it, `needs` in staff/{week}/week.toml."
                )
    return unmet


def _weeks_present(course: Course) -> list[str]:
    """The weeks that have a lecture or an assignment, by number."""
    names = [path.name for path in course.root.glob("course/*.ipynb")]
    lectures = [f"week{name[:2]}" for name in names if re.match(r"\d\d[a-z]?-", name)]
    weeks = {week_number(week): week for week in [*lectures, *course.weeks]}
    return [weeks[number] for number in sorted(filter(None, weeks))]


def _dates(week: str, settings: Settings) -> Dates:
    own = settings.weeks.get(week, OwnDates())

    def instant(key: str, when: date | None) -> datetime | None:
        if when is None:
            return None
        try:
            return moment(when, getattr(settings, f"{key}_time"), settings.timezone)
        except ValueError as error:
            key = f"weeks.{week}.{key}" if getattr(own, key) else f"{key}_time"
            raise CourseError(f"{FILE}: {key}: {error}.") from error

    # Releasing a week early or late does not move its deadline.
    day = _lecture_day(week, settings)
    start = day or own.release
    due_day = _later(start, settings.due_after_days, settings.breaks) if start else None
    release, due = instant("release", own.release or day), instant("due", own.due or due_day)
    if release and due and due <= release:
        key = f"weeks.{week}.due" if week in settings.weeks else "due_after_days"
        times = f"is due {settings.show(due)} but goes out {settings.show(release)}"
        raise CourseError(f"{FILE}: {key}: {week} {times}.")
    return Dates(release, due)


def _lecture_day(week: str, settings: Settings) -> date | None:
    """By the syllabus or the week's number, so that removing a folder never moves a deadline."""
    number = week_number(week)
    if number is None or settings.first_day is None or week in settings.dropped:
        return None
    planned = [each for each in settings.syllabus if each not in settings.dropped]
    if settings.syllabus and week not in planned:
        return None
    dropped = sum((week_number(each) or 0) < number for each in set(settings.dropped))
    before = planned.index(week) if planned else number - 1 - dropped
    return _later(settings.first_day, 7 * before, settings.breaks)


def _later(start: date, days: int, breaks: list[date]) -> date:
    """So many days after `start`, not counting the weeks of breaks."""
    first = last = date(start.year, start.month, start.day)
    last += timedelta(days=days)
    for day in sorted(set(breaks)):
        if first < day <= last:
            last += timedelta(days=7)
    return last
