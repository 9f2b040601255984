"""What people have decided about a student's week: marks, comments, extensions, adjustments.

Each decision is added to a log and never taken out; the latest one on a matter is in force. The
log is records/decisions/WEEK/STUDENT.json, and the gradebook carries a copy. The two are merged
whenever they are read, so either can be lost, or restored from a backup, and no decision is lost.
"""

import getpass
import json
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import inspect, text

from autograder.core.course import Course
from autograder.core.gradebook import Gradebook
from autograder.core.records import Record, record_names

EXTENSION, ADJUSTMENT, LATE_DAYS = "extension", "adjustment", "late days"
PREPARE = (
    "CREATE TABLE IF NOT EXISTS pac_log (week VARCHAR(128), student VARCHAR(128), "
    "stamp VARCHAR(64), decisions TEXT, PRIMARY KEY (week, student))",
    # Without these, each of nbgrader's sums reads a whole table.
    "CREATE INDEX IF NOT EXISTS pac_grades ON grade (notebook_id)",
    "CREATE INDEX IF NOT EXISTS pac_comments ON comment (notebook_id)",
    "CREATE INDEX IF NOT EXISTS pac_notebooks ON submitted_notebook (assignment_id)",
)


@dataclass(frozen=True)
class Decision:
    """One mark, comment, extension or adjustment, with who made it and when.

    `about` is the matter, such as "extension" or "mark written". An empty `value` takes an
    earlier decision back. `evidence` describes what the person was looking at. `made` is when
    an imported mark was given, by the clock of its marker's computer.
    """

    about: str
    at: str
    by: str = ""
    value: dict[str, Any] = field(default_factory=dict)
    reason: str = ""
    evidence: dict[str, Any] = field(default_factory=dict)
    made: str = ""


@dataclass
class LogFile(Record):
    """The copy of a student's log of decisions that is kept in records/."""

    FOLDER = "decisions"

    decisions: list[Decision] = field(default_factory=list)


@dataclass
class Log:
    """The decisions on one student's week. `stamp` names the grading in the gradebook."""

    in_records: list[Decision] = field(default_factory=list)
    in_gradebook: list[Decision] = field(default_factory=list)
    stamp: str = ""

    def __post_init__(self) -> None:
        both = {(d.at, d.about): d for d in [*self.in_gradebook, *self.in_records]}
        self.decisions = [both[key] for key in sorted(both)]
        self.in_force = {decision.about: decision for decision in self.decisions}

    @property
    def is_saved(self) -> bool:
        """Whether both copies hold every decision."""
        return len(self.decisions) == len(self.in_records) == len(self.in_gradebook)

    def latest(self, about: str) -> Decision:
        """The decision in force, or an empty one."""
        return self.in_force.get(about, UNDECIDED)

    def until(self, at: str) -> "Log":
        """The log as it was at that time."""
        return Log([decision for decision in self.decisions if decision.at <= at])

    def add(self, about: str, value: dict[str, Any], by: str | None = None, **details: Any) -> None:
        """Decide something, by default in the name of whoever runs this."""
        now = datetime.now(UTC)
        if self.decisions:  # the order must hold even if another machine's clock is ahead
            now = max(now, datetime.fromisoformat(self.decisions[-1].at) + timedelta.resolution)
        at, by = now.isoformat(timespec="microseconds"), getpass.getuser() if by is None else by
        self.in_force[about] = Decision(about, at, by, value, **details)
        self.decisions.append(self.in_force[about])


UNDECIDED = Decision("", "")
Logs = dict[str, Log]  # by student


def read_logs(course: Course, gradebook: Gradebook, week: str, only: Collection[str] = ()) -> Logs:
    """The log of each student who has one, or of `only` these students."""
    copies = {}
    if inspect(gradebook.db.connection()).has_table("pac_log"):
        query = "SELECT * FROM pac_log WHERE week=:week" + " AND student=:one" * (len(only) == 1)
        for row in gradebook.db.execute(text(query), {"week": week, "one": min(only, default="")}):
            copies[row.student] = [Decision(**d) for d in json.loads(row.decisions)], row.stamp
    return {
        student: Log(LogFile.load(course, week, student).decisions, *copies.get(student, ([], "")))
        for student in only or {*copies, *record_names(course, f"decisions/{week}")}
    }


def save_logs(course: Course, gradebook: Gradebook, week: str, logs: Logs) -> None:
    """Write both copies, and commit them with whatever else waits in the gradebook."""
    for statement in PREPARE:
        gradebook.db.execute(text(statement))
    for student, log in logs.items():
        row = {"week": week, "who": student, "stamp": log.stamp}
        row["log"] = json.dumps([vars(decision) for decision in log.decisions])
        # The gradebook first: if it is read-only or busy, nothing has been decided.
        gradebook.db.execute(text("DELETE FROM pac_log WHERE week=:week AND student=:who"), row)
        gradebook.db.execute(text("INSERT INTO pac_log VALUES (:week, :who, :stamp, :log)"), row)
        if len(log.decisions) != len(log.in_records):
            LogFile(log.decisions).save(course, week, student)
        log.in_records = log.in_gradebook = list(log.decisions)
    gradebook.db.commit()
