"""Record what feedback was sent, to notice when a student's grade has changed since."""

import json
from collections.abc import Collection
from dataclasses import dataclass, field

from autograder.core.course import Course
from autograder.core.digests import digest
from autograder.core.records import Record
from autograder.grading.results import Result
from autograder.grading.summary import some_of
from autograder.schedule.lateness import still_open


@dataclass
class Sent(Record):
    """A digest of the scores and comments that each student's page held when it was sent."""

    FOLDER = "feedback"
    students: dict[str, str] = field(default_factory=dict)


def note_sent(course: Course, week: str, results: list[Result], only: Collection[str] = ()) -> None:
    """Record that the week's feedback went out: to everyone, or to `only` these students."""
    sent, is_open = Sent.load(course, week).students if only else {}, bool(still_open(course, week))
    sent |= {r.student: _shown(r, is_open) for r in results if not only or r.student in only}
    Sent(sent).save(course, week)


def outdated_feedback(course: Course, week: str, results: list[Result]) -> list[str]:
    """A reminder of final grades that their students have not seen, once any feedback is out."""
    if not (sent := Sent.load(course, week).students):
        return []
    is_open = bool(still_open(course, week))
    seen = {r.student: (_shown(r, is_open), _shown(r, False)) for r in results if r.final}
    behind = some_of([student for student in seen if sent.get(student) not in seen[student]])
    return [f"{week} has newer feedback for {behind}: `pac feedback {week}`."] if behind else []


def _shown(result: Result, is_open: bool) -> str:
    """A digest of the page. While the week is open it lacks its rubrics, which are owed later."""

    def points(score: float | None) -> str:
        return "" if score is None else f"{score:g}"  # the same for 5 and 5.0

    items = [(points(item.score), points(item.points), item.comment) for item in result.items]
    owed = ["rubric"] if is_open and any(item.rubric for item in result.items) else []
    return digest(json.dumps([points(result.score), result.final, items, *owed]).encode())
