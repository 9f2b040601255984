"""The exams that a course defines in staff/exams/exams.toml, and the weeks that each covers."""

import re
from typing import Literal

from pydantic import Field

from autograder.core.course import Course, CourseError
from autograder.core.validation import Table, read_toml, validate
from autograder.schedule.calendar import Schedule, week_number

FILE = "staff/exams/exams.toml"


class Exam(Table):
    """One exam or quiz, as exams.toml defines it. A quiz asks about one week's assignment."""

    title: str
    weeks: str | list[int] | int = "all"
    minutes: int = Field(default=120, ge=5, le=600)
    variants: int = Field(default=1, ge=1, le=26)
    rules: str = ""
    kind: Literal["exam", "quiz"] = "exam"


def read_exam(course: Course, name: str, options: dict[str, str | int]) -> Exam:
    """The exam of this name, as the options change it. With weeks or minutes, any name will do."""
    tables = {key.lower(): table for key, table in read_toml(course, FILE).items()}
    if not re.fullmatch(r"\w[\w-]{0,39}", name):
        raise CourseError(f"{name!r} cannot name an exam. Use letters, digits and hyphens.")
    if name in tables:
        exam = validate(Exam, tables[name], f"{FILE}: {name}")
    elif "weeks" in options or "minutes" in options:
        exam = Exam(title=name.capitalize())
    else:
        raise CourseError(
            f"{FILE} has no exam {name!r}, only {', '.join(tables) or 'none'}. "
            "Define it there, or give --weeks and --minutes."
        )
    return exam.model_copy(update=options)


def taught_weeks(schedule: Schedule) -> list[int]:
    """The numbers of the weeks that the course teaches, in its order."""
    return [number for week in schedule.order if (number := week_number(week))]


def covered_weeks(exam: Exam, taught: list[int]) -> list[int]:
    """The taught weeks that the exam covers. A range passes over weeks that are left out."""
    text = str(exam.weeks).lower().strip("[] ")
    half = (len(taught) + 1) // 2
    named = {"all": taught, "first half": taught[:half], "second half": taught[half:]}
    if text in named:
        return named[text]
    wanted: set[int] = set()
    for part in re.sub(r"weeks?|\s", "", text).split(","):
        found = re.fullmatch(r"(\d{1,2})(?:(?:[-–]|to)(\d{1,2}))?", part)
        if not found:
            raise CourseError(
                f"The {exam.title} needs its weeks, as in --weeks 7 or --weeks 1-4,6, not {text!r}."
            )
        weeks = {week for week in taught if int(found[1]) <= week <= int(found[2] or found[1])}
        if not weeks:
            raise CourseError(f"The course teaches no week {part}. Its weeks: {taught}.")
        wanted |= weeks
    return [week for week in taught if week in wanted]
