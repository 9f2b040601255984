"""Deadlines, extensions and late penalties. Times are in UTC with no zone, as in the gradebook."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from autograder.core.collected import Backlog
from autograder.core.course import Course
from autograder.core.decisions import ADJUSTMENT, EXTENSION, Log, Logs, read_logs
from autograder.core.records import Record
from autograder.schedule.calendar import FILE, LatePolicy, load_schedule
from autograder.schedule.dates import in_utc

# A decision's value has the end as `until`; or, if that cannot be read, what the LMS `says`.
LMS_EXTENSION = "extension in the LMS"
Penalty = tuple[float, str]  # the points taken off, and the reason as the student reads it


@dataclass(frozen=True)
class LateRules(Record):
    """A week's deadline and late policy. The stored ones are those by which it was graded."""

    FOLDER = "deadlines"

    due: datetime | None
    late: LatePolicy


class Lateness:
    """One week's deadlines for each student. `rules` are the schedule's, unless they are given."""

    def __init__(
        self, course: Course, week: str, logs: Logs | None = None, rules: LateRules | None = None
    ) -> None:
        if logs is None:
            with course.gradebook() as gradebook:
                logs = read_logs(course, gradebook, week)
        self.logs, self.schedule = logs, load_schedule(course)
        due = self.schedule.weeks[week].due
        self.rules = rules or LateRules(due and in_utc(due), self.schedule.late)
        self.own_zones = {course.config.Exchange.get("timezone", "UTC"), self.schedule.timezone.key}
        self.extensions: dict[str, datetime] = {}
        self.undated: dict[str, str] = {}  # extensions whose end is not known, with what to do
        for sender, pending in Backlog.load(course, week).pending.items():
            self._extend(f"{sender}, who is not matched", pending.extension)
        for student, log in logs.items():
            ours, theirs = log.latest(EXTENSION), log.latest(LMS_EXTENSION)
            self._extend(student, ours.value)
            if "until" in theirs.value or theirs.at > max(ours.at, log.latest(ADJUSTMENT).at):
                self._extend(student, theirs.value)

    def _extend(self, student: str, value: dict[str, str]) -> None:
        if "until" in value:
            until = in_utc(datetime.fromisoformat(value["until"]))
            self.extensions[student] = max(until, self.extensions.get(student, until))
        elif value:
            self.undated[student] = f"the LMS says {value['says']!r}: give the date to `pac extend`"

    def due(self, student: str) -> datetime | None:
        """An extension never shortens the time, even if the class's deadline moves past it."""
        return max(filter(None, [self.rules.due, self.extensions.get(student)]), default=None)

    def has_time_left(self, student: str) -> bool:
        """Whether work handed in now would be on time, by a deadline that has been set."""
        due, grace = self.due(student), timedelta(minutes=self.rules.late.grace_minutes + 1)
        return due is not None and _now() < due + grace

    def may_cost_points(self) -> bool:
        """Whether work that has come in by now could be late enough to lose points."""
        return self.percent_lost(self.days_late("", _now())) > 0

    def is_closed_for(self, student: str) -> bool:
        """Whether the student is excused, was given zero, or is too late to earn anything."""
        decided = self.logs.get(student, Log()).latest(ADJUSTMENT)
        is_excused = decided.value.get("kind") == "excused"
        has_zero = bool(decided.value) and decided.evidence.get("due") == str(self.due(student))
        return is_excused or has_zero or self.percent_lost(self.days_late(student, _now())) == 100

    def days_late(self, student: str, handed_in: datetime | None) -> int:
        """Days begun, by the clock on the wall: one may have 23 hours or 25."""
        if not (handed_in and self.rules.due and (due := self.due(student))):
            return 0
        # 23:59:40 meets a deadline of 23:59.
        arrived = handed_in.replace(second=0, microsecond=0)
        arrived -= timedelta(minutes=self.rules.late.grace_minutes)
        zone = self.schedule.timezone
        start, end = (when.replace(tzinfo=UTC).astimezone(zone) for when in (due, arrived))
        return max(1, math.ceil((end - start) / timedelta(days=1))) if arrived > due else 0

    def percent_lost(self, days: int) -> float:
        """The share of the full points that so many late days cost."""
        policy = self.rules.late
        if policy.max_days is not None and days > policy.max_days:
            return 100
        return min(100, days * policy.percent_per_day)

    def penalty(
        self, student: str, handed_in: datetime | None, score: float, max_score: float
    ) -> Penalty:
        """The points to take from `score`. Work with no known time is not late."""
        due, show = self.due(student), self.schedule.show
        if not (due and self.rules.due):
            return 0.0, ""
        extended = due != self.rules.due
        if not (handed_in and (days := self.days_late(student, handed_in))):
            return 0.0, f"Extension until {show(due)}." if extended else ""
        dates = f"handed in {show(handed_in)}, due {show(due)}" + " with an extension" * extended
        return self.penalty_for(days, dates, score, max_score)

    def penalty_for(self, days: int, why: str, score: float, max_score: float) -> Penalty:
        """The points to take for work that counts as so many days late."""
        percent, daily = self.percent_lost(days), self.rules.late.percent_per_day
        points = min(score, round(max_score * percent / 100, 2))
        rule = f"{daily:g}% of the full points for each day or part of one"
        if percent == 100:
            points, rule = score, "too late to earn points"
        late = "1 day late" if days == 1 else f"{days} days late"
        outcome = f"Penalty {points:g} ({rule})." if points else "No penalty."
        return float(points), f"{late}: {why.rstrip('.')}. {outcome}"


def still_open(course: Course, week: str) -> list[str]:
    """For whom work handed in now could still earn points, and why. Empty once the week is over."""
    lateness = Lateness(course, week)
    if lateness.rules.due is None:
        return [f"the whole class (there is no deadline: set the dates in {FILE})"]
    running = []
    for student in ["", *sorted(lateness.extensions.keys() | lateness.undated.keys())]:
        who, due = student or "the whole class", lateness.due(student)
        if student in lateness.undated:
            running.append(f"{who} ({lateness.undated[student]})")
        elif due and not lateness.is_closed_for(student):
            when = "due" if lateness.has_time_left(student) else "in the late days after"
            running.append(f"{who} ({when} {lateness.schedule.show(due)})")
    return running


def copy_due_dates(course: Course) -> None:
    """Copy the deadlines to the gradebook, for nbgrader's own tools."""
    weeks = load_schedule(course).weeks
    with course.gradebook() as gradebook:
        for assignment in gradebook.assignments:
            if dates := weeks.get(assignment.name):
                assignment.duedate = dates.due and in_utc(dates.due)
        gradebook.db.commit()


def _now() -> datetime:
    return in_utc(datetime.now(UTC))
