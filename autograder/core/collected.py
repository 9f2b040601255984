"""The records of `pac collect`: how and when work arrived, kept where students cannot write."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.core.course import Course
from autograder.core.records import Record, record_names

INTERRUPTED = "collecting was interrupted; run the same `pac collect` again"


@dataclass(frozen=True)
class Origin:
    """The route by which one attempt arrived, such as Canvas, and the time that the route gave."""

    route: str = "folder"  # "exchange", "canvas", "moodle", or "folder": put there by hand
    late: bool = False  # the LMS said so
    refused: str = ""  # why some or all of the work is not in submitted/
    sender: str = ""  # the route's own id for the student
    names: list[str] = field(default_factory=list)  # as submitted, and as feedback must be named
    late_minutes: int | None = None  # past the LMS's own deadline, if it said how many
    time: str = ""  # when its files last changed, by the LMS or by the exchange's file system

    def dated_as(self, other: "Origin") -> "Origin":
        """This origin, with the other's time and lateness."""
        return replace(self, late=other.late, late_minutes=other.late_minutes, time=other.time)


@dataclass
class Collected(Record):
    """The attempts collected for one student's week. `current` and `seen` hold their keys."""

    FOLDER = "origins"

    origin: Origin = field(default_factory=Origin)  # of the attempt in submitted/
    current: str = ""
    order: list[int] = field(default_factory=list)  # grows from one attempt to the next
    notebooks: dict[str, int] = field(default_factory=dict)  # as collected, with their sizes
    seen: list[str] = field(default_factory=list)
    moving: bool = False  # submitted/ may not yet hold the current attempt
    earlier: dict[str, Origin] = field(default_factory=dict)  # by their folder in attempts/
    chosen: bool = False  # a person put an earlier attempt back into submitted/

    def refusal(self, folder: str | Path) -> str:
        """Why some or all of the work is not in `folder`, until someone puts a usable copy in."""
        if self.moving:
            return INTERRUPTED
        if self.origin.refused and notebook_sizes(Path(folder)) == self.notebooks:
            return self.origin.refused
        return ""


@dataclass(frozen=True)
class Pending:
    """Work or an extension that has arrived, but is not yet filed under a student."""

    reason: str
    may_be: list[str] = field(default_factory=list)  # if empty, anyone who has handed in nothing
    extension: dict[str, str] = field(default_factory=dict)  # as in the log of decisions


@dataclass
class Backlog(Record):
    """A week's work that is still to be collected. No grade that it could change is final."""

    FOLDER = "backlog"

    pending: dict[str, Pending] = field(default_factory=dict)  # by its sender, or its cause
    worksheet_times: dict[str, str] = field(default_factory=dict)  # as collected, by sender


def origin(course: Course, week: str, student: str) -> Origin:
    """How the files in submitted/STUDENT/WEEK/ got there."""
    collected = Collected.load(course, week, student)
    folder = course.folder("submitted", student, week)
    if not (collected.moving or folder.is_dir()):
        return Origin()
    return replace(collected.origin, refused=collected.refusal(folder))


def late_flag(course: Course, week: str, student: str) -> Path:
    """An empty file beside work that an LMS called late. It shows if records/ has forgotten."""
    return course.folder("submitted", student, f".{week}-late")


def collected_senders(course: Course, week: str, route: str) -> dict[str, str]:
    """The student under whom each of the route's senders was collected."""
    students = record_names(course, f"origins/{week}")
    origins = {student: Collected.load(course, week, student).origin for student in students}
    return {known.sender: student for student, known in origins.items() if known.route == route}


def notebook_sizes(folder: Path) -> dict[str, int]:
    """The size of each notebook in the folder, by its path from there."""
    return {
        path.relative_to(folder).as_posix(): path.lstat().st_size
        for path in sorted(folder.rglob("*.ipynb"))
        if path.parent.name != ".ipynb_checkpoints"
    }
