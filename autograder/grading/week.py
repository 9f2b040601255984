"""Read all that is stored about one week's grades. Nothing here writes; `saving` does."""

import difflib
import json
import mmap
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from functools import cached_property
from pathlib import Path

from autograder.checks.loading import checks_digest
from autograder.core.collected import INTERRUPTED, Collected, late_flag
from autograder.core.course import Course, CourseError
from autograder.core.decisions import ADJUSTMENT, Log, read_logs
from autograder.core.digests import DigestCache, digest
from autograder.core.gradebook import Gradebook
from autograder.core.notebooks import read_notebook
from autograder.core.records import record_names
from autograder.core.rubrics import read_rubrics, rubric_faults
from autograder.core.submissions import own_files, submitted_students
from autograder.engine.master import parts
from autograder.grading.evidence import Report
from autograder.grading.marks import Marks
from autograder.grading.rows import Rows, read_rows, take_outside_marks
from autograder.schedule.dates import read_timestamp
from autograder.schedule.lateness import Lateness, LateRules


class Status(StrEnum):
    """The stage that grading has reached for one student's week."""

    GRADED = "graded"
    REPAIRED = "graded after repair"
    PERSON = "needs a person"
    MISSING = "missing"
    WAITING = "not graded yet"
    ZERO = "given zero"
    EXCUSED = "excused"


SCORED = (Status.GRADED, Status.REPAIRED)  # the automatic scores are known


@dataclass
class StudentWork:
    """All that is stored about one student's week."""

    student: str
    report: Report
    log: Log
    rows: Rows | None
    collected: Collected
    marks: dict[str, Marks]  # by grade id, in the notebook's order
    submission: str = ""  # the digest of what is in submitted/, if anything is
    handed_in: datetime | None = None
    bad_time: str = ""  # why its time cannot be read
    mismatch: str = ""  # how records/, autograded/ and the gradebook disagree on the last grading

    @property
    def is_empty(self) -> bool:
        """Whether nothing counts here. An extension alone keeps nobody in the class."""
        is_adjusted = self.log.latest(ADJUSTMENT).value
        return not (self.submission or self.rows or is_adjusted or self.collected.moving)


class WeekGrades:
    """A week's parts, rubrics and deadlines, and each student's work in `students`."""

    def __init__(
        self, course: Course, gradebook: Gradebook, week: str, only: Collection[str] = ()
    ) -> None:
        self.course, self.gradebook, self.week = course, gradebook, week
        self.parts = parts(read_notebook(course.notebook("source", week)))
        self.rubrics = read_rubrics(course, week)
        points = {part.grade_id: part.points for part in self.parts}
        self.rubric_faults = rubric_faults(week, self.rubrics, points)
        self.digests = DigestCache(course.root / ".pac" / "digests" / f"{week}.json")
        self.logs = read_logs(course, gradebook, week, only)
        self.lateness = Lateness(course, week, self.logs)
        rows = read_rows(gradebook, week, only)
        collected = record_names(course, f"origins/{week}")
        students = only or {*submitted_students(course, week), *collected, *rows, *self.logs}
        self.students = {s: self._read(s, rows.get(s)) for s in sorted(students)}

    @cached_property
    def checks(self) -> str:
        """The digest of the week's checks as they are now."""
        return checks_digest(self.course, self.week)

    def as_graded(self) -> Lateness | None:
        """The deadlines by which the week was graded, if the schedule has changed since."""
        exists = LateRules.exists(self.course, self.week)
        if exists and (rules := LateRules.load(self.course, self.week)) != self.lateness.rules:
            return Lateness(self.course, self.week, self.logs, rules)
        return None

    def require(self, student: str) -> StudentWork:
        """The work of a student who is on the roster or has handed something in."""
        known = {row.id for row in self.gradebook.students}
        known |= {folder.name for folder in self.course.root.glob("submitted/*")}
        if student not in known:
            near = " or ".join(difflib.get_close_matches(student, known))
            advice = f"Did you mean {near}?" if near else "`pac roster FILE` adds students."
            raise CourseError(f"No student has the id {student!r}. {advice}")
        return self.students[student]

    def reload(self, student: str) -> StudentWork:
        """Read one student again, since someone may have marked them meanwhile."""
        self.logs |= read_logs(self.course, self.gradebook, self.week, [student])
        rows = read_rows(self.gradebook, self.week, [student]).get(student)
        self.students[student] = self._read(student, rows)
        return self.students[student]

    def status(self, work: StudentWork) -> tuple[Status, list[str]]:
        """Whether the automatic scores follow from the present work and checks, and if not, why."""
        report = work.report
        if work.collected.moving:
            return Status.PERSON, [INTERRUPTED]
        if not work.submission and not work.rows:
            return Status.MISSING, []
        if work.submission and work.submission != report.submission:
            if report.submission:
                return Status.WAITING, ["handed in again since it was graded"]
            return Status.WAITING, [work.mismatch] if work.rows else []
        if report.failure or work.bad_time:
            return Status.PERSON, [work.bad_time or report.failure]
        if not work.submission and (report.stamp or work.mismatch):
            return Status.PERSON, [f"submitted/{work.student}/{self.week}/ is gone; put it back"]
        if work.mismatch:
            return Status.WAITING, [work.mismatch]
        if report.checks != self.checks:
            return Status.WAITING, ["the checks changed since it was graded"]
        if any(part.points and part.grade_id not in report.evidence for part in self.parts):
            return Status.WAITING, ["the gradebook lacks a part of it"]
        return Status.REPAIRED if report.repairs else Status.GRADED, list(report.repairs)

    def timestamp(self, folder: str | Path) -> tuple[datetime | None, str]:
        """The time in an attempt's timestamp.txt, if it has one, and why that cannot be read."""
        try:
            with open(f"{folder}/timestamp.txt", "rb") as file:
                text = file.read(200).decode("utf-8-sig").strip()
            return read_timestamp(text, self.lateness.own_zones) if text else None, ""
        except FileNotFoundError:
            return None, ""
        except (ValueError, OSError) as error:
            return None, f"timestamp.txt cannot be used: {error}"

    def _read(self, student: str, rows: Rows | None) -> StudentWork:
        report = Report.load(self.course, self.week, student)
        collected = Collected.load(self.course, self.week, student)
        log = self.logs.setdefault(student, Log())
        work = StudentWork(student, report, log, rows, collected, {})
        folder = os.path.join(self.course.root, "submitted", student, self.week)
        if os.path.isdir(folder):
            try:
                files = {n: self.digests.of(os.path.join(folder, n)) for n in own_files(folder)}
                work.submission = digest(json.dumps([files, collected.refusal(folder)]).encode())
            except OSError as error:  # grading will meet the same error, and report it
                work.submission = str(error)
            work.handed_in, work.bad_time = self.timestamp(folder)
            if not collected.origin.late and late_flag(self.course, self.week, student).exists():
                work.bad_time = "records/ no longer says how late it was: run `pac collect` again"
        elif rows:
            work.handed_in = rows.submission.timestamp
        work.mismatch = self._mismatch(work)
        for part in self.parts:
            now = report.evidence.get(part.grade_id, {})
            rubric = self.rubrics.get(part.grade_id, [])
            marks = work.marks[part.grade_id] = Marks(work.log, part, now, rubric)
            if rows and (marks.is_decided or now.get("doubt") or rows.has_marks(part)):
                take_outside_marks(replace(marks, now={}) if work.mismatch else marks, rows)
                if part.grade_id not in self.rubric_faults:
                    marks.reprice()
        return work

    def _mismatch(self, work: StudentWork) -> str:
        stamp, evidence = work.report.stamp, work.report.evidence
        if work.rows is None:
            return "the gradebook has no entry for it"
        if not stamp:
            return "records/ does not say how it was graded"
        rows = [row for row in work.rows.grades.values() if row.name in evidence]
        if work.log.stamp != stamp or any(evidence[r.name]["auto"] != r.auto_score for r in rows):
            return "the gradebook holds the scores of another grading"
        # TAs mark from that notebook. Saving it in Jupyter changes its bytes, but not its stamp.
        path = f"{self.course.root}/autograded/{work.student}/{self.week}/{self.week}.ipynb"
        with suppress(OSError, ValueError), open(path, "rb") as file:
            if mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ).rfind(stamp.encode()) >= 0:
                return ""
        return "autograded/ does not hold the notebook that was graded"


@contextmanager
def read_week(course: Course, week: str, only: Collection[str] = ()) -> Iterator[WeekGrades]:
    """The week's grades, of everyone or of `only` some students. No change to them is saved."""
    with course.gradebook() as gradebook:
        yield WeekGrades(course, gradebook, week, only)
