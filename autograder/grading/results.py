"""Each student's grade in a week, and whether it is final. Tables, feedback and exports use it."""

from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from nbgrader.api import Student
from sqlalchemy import select

from autograder.core import submissions
from autograder.core.collected import Backlog
from autograder.core.course import Course
from autograder.core.decisions import ADJUSTMENT, LATE_DAYS
from autograder.engine.master import Part
from autograder.grading.arrival import arrival
from autograder.grading.week import SCORED, Status, StudentWork, WeekGrades, read_week
from autograder.schedule.dates import read_timestamp
from autograder.schedule.lateness import Lateness

DETAILS = ("first_name", "last_name", "email", "lms_user_id")
UNCOLLECTED = "an attempt waits in the exchange, for `pac collect`"


@dataclass
class Item:
    """One exercise or written answer. Its score is None until it is graded or marked.

    `question` says why a person must look at it. `rubric` is filled if it was marked by ticking:
    each item's text, its points, and whether it was ticked.
    """

    name: str
    score: float | None
    points: float
    grade_id: str = ""
    answer_id: str = ""
    question: str = ""
    mistake: str = ""
    message: str = ""
    comment: str = ""
    rubric: list[tuple[str, float, bool]] = field(default_factory=list)


@dataclass
class Result:
    """One student's grade in one week.

    `raw` is the sum of the points so far, or None when there is no grade. `adjustment` is the
    reason given for a zero or an excusal. `if_accepted` says what a change of the schedule would
    make of a final grade, such as "77 to 47".
    """

    student: str
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    lms_user_id: str = ""
    status: Status = Status.MISSING
    notes: list[str] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    raw: float | None = None
    penalty: float = 0
    lateness: str = ""
    unsandboxed: str = ""
    adjustment: str = ""
    handed_in: datetime | None = None
    extended_until: datetime | None = None
    if_accepted: str = ""

    @property
    def score(self) -> float | None:
        """The points after any penalty."""
        return None if self.raw is None else round(self.raw - self.penalty, 2)

    @property
    def max_score(self) -> float:
        return sum(item.points for item in self.items)

    @property
    def counted_points(self) -> float:
        """What the week adds to the student's greatest possible total."""
        return 0 if self.status is Status.EXCUSED else self.max_score

    @property
    def unmarked(self) -> int:
        """How many answers wait for a TA's mark."""
        if self.raw is None or self.status is Status.ZERO:
            return 0
        return sum(item.score is None for item in self.items)

    @property
    def final(self) -> bool:
        """Whether nothing that pac knows of can still change the score."""
        return self.status in (*SCORED, Status.ZERO, Status.EXCUSED) and not self.unmarked

    def describe(self) -> str:
        """The status and score in a line, with any lateness and notes."""
        line = str(self.status)
        if self.score is not None:
            line += f", {self.score:g}/{self.max_score:g}"
        line += ", final" if self.final else ", not final"
        unmarked = [f"{self.unmarked} to mark"] if self.unmarked else []
        sentences = filter(None, [line, *unmarked, self.lateness, *self.notes])
        return " ".join(f"{sentence.removesuffix('.')}." for sentence in sentences)

    def hold(self, note: str) -> None:
        """Keep the grade from being final until a person has acted."""
        self.status = Status.PERSON
        self.notes.append(note)

    def drop_points(self, status: Status, note: str) -> None:
        """Set a status under which the points so far do not count."""
        self.status, self.notes = status, [note]
        self.raw, self.penalty, self.lateness, self.adjustment = None, 0, "", ""
        self.items = [_blank(item) for item in self.items if item.points]


def results(course: Course, week: str, only: Collection[str] = ()) -> list[Result]:
    """One result for each student who is on the roster or has handed something in."""
    with read_week(course, week, only) as grades:
        return results_in(grades, only)


def results_in(grades: WeekGrades, only: Collection[str] = ()) -> list[Result]:
    """The results of a week that has been read already."""
    columns = select(Student.id, *(getattr(Student, detail) for detail in DETAILS))
    roster = {row.id: row for row in grades.gradebook.db.execute(columns)}
    waiting, as_graded = _uncollected(grades), grades.as_graded()
    known = {student for student, work in grades.students.items() if not work.is_empty}
    unfiled = defaultdict(list)  # why work may yet turn up, by student; "" is anyone who has none
    for pending in Backlog.load(grades.course, grades.week).pending.values():
        for student in pending.may_be or [""]:
            unfiled[student].append(f"work that is not filed may be theirs: {pending.reason}")
    # A folder may be in the wrong place, or differ from a student's id in its capitals.
    folders = submissions.submitted_students(grades.course, grades.week)
    paths = [Path(name, grades.week) for name in folders]
    paths += submissions.misplaced_paths(grades.course)
    strays = {p.parts[0].casefold(): f"submitted/{p} is in the wrong place" for p in paths}

    def result_by(lateness: Lateness, student: str) -> Result:
        details: dict[str, Any] = {d: getattr(roster.get(student), d, "") or "" for d in DETAILS}
        result = Result(student, **details)
        result.items = [_blank(part) for part in grades.parts if part.points]
        if work := grades.students.get(student):
            result.status, result.notes = grades.status(work)
            result.handed_in = work.handed_in
            result.extended_until = lateness.extensions.get(student)
            if result.status in SCORED:
                _add_scores(result, grades, work)
                _add_penalty(result, grades, lateness, work)
            _add_adjustment(result, lateness, work)
        if result.status is Status.EXCUSED:
            return result
        if student in waiting:
            result.drop_points(Status.WAITING, UNCOLLECTED)
        elif not (work and work.submission):
            awaited = [*unfiled[student], *unfiled[""], lateness.undated.get(student)][0]
            awaited = awaited or strays.get(student.casefold())
            if awaited and result.status in (Status.ZERO, Status.MISSING):
                result.drop_points(Status.MISSING, awaited)
        elif unfiled[student] and result.status is not Status.WAITING:
            result.hold(unfiled[student][0])
        return result

    found = []
    for student in sorted(only or roster.keys() | known | waiting):
        result = result_by(grades.lateness, student)
        old = result_by(as_graded, student) if as_graded else result
        if old.final and (old.score != result.score or not result.final):
            new = f"{result.score:g}" if result.final else "not final"
            result, old.if_accepted = old, f"{old.score:g} to {new}"
        found.append(result)
    return found


def lateness_evidence(lateness: Lateness, work: StudentWork) -> dict[str, str]:
    """What a zero or a count of late days is decided for."""
    return {"submission": work.submission, "due": str(lateness.due(work.student))}


def _blank(part: Part | Item) -> Item:
    return Item(part.name, None, part.points, part.grade_id, part.answer_id)


def _uncollected(grades: WeekGrades) -> set[str]:
    """The students for whom the exchange has something newer than what is collected."""
    by_login, waiting = dict(grades.students), set()
    for own in grades.students.values():
        if own.collected.origin.route == "exchange":
            by_login[own.collected.origin.sender] = own
    for entry in submissions.entries_that_count(grades.course, grades.week):
        work = by_login.get(entry.login)
        if work and {entry.name, entry.name + submissions.UNFINISHED} & set(work.collected.seen):
            continue
        with suppress(ValueError):  # `pac collect` says what is wrong with the time
            time = read_timestamp(entry.time, grades.lateness.own_zones)
            if work and work.handed_in and time <= work.handed_in:
                continue
        waiting.add(work.student if work else entry.login)
    return waiting


def _add_scores(result: Result, grades: WeekGrades, work: StudentWork) -> None:
    result.items, commented = [], set()
    for grade_id, marks in work.marks.items():
        part, mark = marks.part, marks.latest("score").value
        if not marks.now:
            continue
        score, question = marks.score(), marks.question()
        if not (part.points or score or question):
            continue  # a self-check, unless it has extra credit
        item = Item(part.name, score, part.points, grade_id, part.answer_id, question)
        item.mistake = work.report.mistakes.get(grade_id, "")
        item.message = work.report.messages.get(grade_id, "")
        if part.points and part.answer_id not in commented:
            item.comment = marks.plain("comment") or ""
            commented.add(part.answer_id)
        if "ticked" in mark:
            item.rubric = [(i.text, i.points, i.id in mark["ticked"]) for i in marks.rubric]
            if fault := grades.rubric_faults.get(grade_id):
                result.hold(fault)
        if item.question:
            result.hold(f"{item.name}: {item.question}")
        result.items.append(item)
    result.raw = sum(item.score or 0 for item in result.items)
    result.unsandboxed = work.report.unsandboxed


def _add_penalty(result: Result, grades: WeekGrades, lateness: Lateness, work: StudentWork) -> None:
    points, decided = (result.raw or 0, result.max_score), work.log.latest(LATE_DAYS)
    result.handed_in, doubt = arrival(grades, lateness, work)
    result.penalty, result.lateness = lateness.penalty(work.student, result.handed_in, *points)
    if decided.value:
        days = decided.value["days"]
        is_valid = lateness_evidence(lateness, work).items() <= decided.evidence.items()
        result.penalty, result.lateness = lateness.penalty_for(days, decided.reason, *points)
        doubt = "" if is_valid else "the work or its deadline changed after its late days were set"
    elif work.collected.origin.late and not lateness.rules.due:
        result.lateness = "The LMS calls this late. The schedule has no deadline, so no penalty."
    if doubt:
        result.hold(doubt)


def _add_adjustment(result: Result, lateness: Lateness, work: StudentWork) -> None:
    if not (decided := work.log.latest(ADJUSTMENT)).value:
        return
    is_same_work = decided.evidence.get("submission") == work.submission
    is_same_due = decided.evidence.get("due") == str(lateness.due(work.student))
    if decided.value["kind"] == "excused":
        result.drop_points(Status.EXCUSED, decided.reason)
        result.adjustment = decided.reason
    elif is_same_work and (is_same_due or work.submission):
        result.drop_points(Status.ZERO, decided.reason)
        result.adjustment, result.raw = decided.reason, 0
    elif result.status is not Status.WAITING:
        what = "deadline" if is_same_work else "work"
        result.hold(f"the {what} changed after it was given zero: `pac adjust --undo` counts it")
