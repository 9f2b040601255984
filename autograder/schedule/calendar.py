"""Read course/schedule.toml and each week.toml: which weeks are taught, in what order and when."""

import difflib
import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import Annotated, Any, Literal, NamedTuple, Self
from zoneinfo import ZoneInfo

from packaging.requirements import InvalidRequirement, Requirement
from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, model_validator

from autograder.core.course import Course, CourseError, explained
from autograder.core.validation import Table, no_such_key, read_toml, validate
from autograder.schedule.dates import YEARS, all_zones, moment, read_clock, read_date

FILE = "course/schedule.toml"


def _zone(value: Any) -> ZoneInfo:
    name = str(value).strip()
    # EST and the like are zones too, but ones that never change to summer time.
    if name in ("UTC", "GMT") or "/" in name:
        with suppress(KeyError, ValueError, OSError):
            return ZoneInfo(name)
    places = sorted(zone for zone in all_zones() if "/" in zone)
    cities = [zone for zone in places if zone.lower().endswith("/" + name.lower())]
    example = (cities or difflib.get_close_matches(name, places) or ["Europe/Prague"])[0]
    raise ValueError(f'"{value}" is not a place\'s time zone; write one such as "{example}"')


def _day(value: Any) -> date:
    day = read_date(value)
    if isinstance(day, datetime) or day.year not in YEARS:
        raise ValueError(f"expected a day with no time, as in 2027-03-05, got {value}")
    return day


def _week(value: Any) -> str:
    if found := re.fullmatch(r"(?:week ?)?(\d+)", str(value).strip().lower()):
        return f"week{int(found[1]):02}"
    raise ValueError(f'expected a week, such as 8 or "week08", got {value!r}')


def _percent(value: float) -> float:
    if 0 < value < 1:
        raise ValueError(f"{value} is less than one percent; write {value:.0%} as {value * 100:g}")
    return value


def _package(value: str) -> str:
    try:
        return str(Requirement(value))
    except InvalidRequirement:
        raise ValueError(f'expected a package, such as "pandas>=2", got {value!r}') from None


ONE_OR_MORE = BeforeValidator(lambda value: value if isinstance(value, list) else [value])
Day = Annotated[date, PlainValidator(_day)]
DayAndTime = Annotated[date, PlainValidator(read_date)]
Time = Annotated[time, PlainValidator(read_clock)]
Text = Annotated[str, AfterValidator(str.strip)]
Weeks = Annotated[list[Annotated[str, PlainValidator(_week)]], ONE_OR_MORE]


class LatePolicy(Table):
    """The table [late]: what late work costs."""

    grace_minutes: int = Field(default=0, ge=0, le=7 * 24 * 60)
    percent_per_day: Annotated[float, Field(ge=0, le=100), AfterValidator(_percent)] = 0
    max_days: int | None = Field(default=None, ge=0, le=365)


class OwnDates(Table):
    """The dates set for one week, in a table such as [weeks.week03]."""

    release: DayAndTime | None = None
    due: DayAndTime | None = None


class Settings(Table):
    """The contents of course/schedule.toml."""

    format: Literal[1] = 1
    name: Text = Field(min_length=1)
    code: Text = ""
    author: Text = ""
    institution: Text = ""
    timezone: Annotated[ZoneInfo, PlainValidator(_zone)]
    first_day: Day | None = None
    release_time: Time = time(8)
    due_after_days: int = Field(default=7, ge=0, le=365)
    due_time: Time = time(23, 59)
    breaks: Annotated[list[Day], ONE_OR_MORE] = []
    syllabus: Weeks = []
    syllabi: dict[str, Weeks] = {}
    dropped: Weeks = []
    late: LatePolicy = LatePolicy()
    weeks: dict[str, OwnDates] = {}

    @model_validator(mode="before")
    @classmethod
    def _look_up_syllabus(cls, table: dict[str, Any]) -> dict[str, Any]:
        name, syllabi = table.get("syllabus"), table.get("syllabi", {})
        if not isinstance(name, str) or not isinstance(syllabi, dict):
            return table
        if name not in syllabi:
            known = ", ".join(syllabi) or "none"
            raise ValueError(f"syllabus: [syllabi] has {known}; name one, or list your weeks")
        return table | {"syllabus": syllabi[name]}

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        if twice := [week for week in self.syllabus if self.syllabus.count(week) > 1]:
            raise ValueError(f"syllabus: it lists {twice[0]} twice")
        for day in self.breaks:
            if (first := self.first_day) and day <= first:
                raise ValueError(f"breaks: {day} is not after first_day, {first}")
            if first and day.weekday() != first.weekday():
                raise ValueError(
                    f"breaks: {day} is a {day:%A}; give the {first:%A} that has no lecture"
                )
        return self

    def show(self, when: datetime) -> str:
        """The instant on the course's clock. One without a zone is in UTC, as in the gradebook."""
        local = when.replace(tzinfo=when.tzinfo or UTC).astimezone(self.timezone)
        return f"{local:%a %Y-%m-%d %H:%M %Z}"


class WeekSettings(Table):
    """staff/WEEK/week.toml: the weeks that it builds on, and the packages that it adds."""

    format: Literal[1] = 1
    needs: Weeks = []
    packages: Annotated[list[Annotated[str, AfterValidator(_package)]], ONE_OR_MORE] = []


class Dates(NamedTuple):
    """A week's release time and deadline in UTC, or None where the schedule sets none."""

    release: datetime | None
    due: datetime | None


class Schedule(Settings):
    """The course's settings, with the order and the dates of its weeks worked out from them."""

    weeks: dict[str, Dates]  # type: ignore[assignment]  # of every folder in source/
    order: list[str]  # the weeks that are taught, by lecture or assignment
    left_out: list[str]  # the course's other weeks


def read_settings(course: Course) -> Settings:
    """The schedule's values, checked, with defaults for what it leaves out."""
    if not (course.root / FILE).exists():
        raise CourseError(f"{FILE} is missing. Copy it from a new `pac init` folder.")
    settings = validate(Settings, read_toml(course, FILE), FILE)
    if unknown := settings.weeks.keys() - set(course.weeks):
        raise CourseError(f"{FILE}: weeks: {no_such_key(min(unknown), course.weeks)}.")
    return settings


def read_week_settings(course: Course, week: str) -> WeekSettings:
    """A week with no week.toml needs nothing."""
    name = f"staff/{week}/week.toml"
    return validate(WeekSettings, read_toml(course, name), name)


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
        setting = f"weeks.{week}.{key}" if getattr(own, key) else f"{key}_time"
        with explained(f"{FILE}: {setting}", ValueError):
            usual = getattr(settings, f"{key}_time")
            return moment(when, usual, settings.timezone) if when else None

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
