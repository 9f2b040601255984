"""Make Formgrader's tables show the same dates, scores and statuses as `pac`."""

import os
from statistics import fmean
from typing import Any

from nbgrader.apps import NbGraderAPI

from autograder.classroom.export import begun_weeks, has_begun
from autograder.core.course import Course
from autograder.core.submissions import submitted_students
from autograder.extensions import Method, replaces
from autograder.grading.results import Result, Status, results
from autograder.schedule.calendar import load_schedule

Row = dict[str, Any]


# nbgrader finds these three by pattern, and so finds nothing in a folder such as "pac [2027]".
@replaces(NbGraderAPI, "get_source_assignments")
def _weeks(api: Any, course: Course, theirs: Method) -> set[str]:
    return set(course.weeks)


@replaces(NbGraderAPI, "get_released_assignments")
def _released(api: Any, course: Course, theirs: Method) -> set[str]:
    outbound = course.exchange_folder / "outbound"
    return set(os.listdir(outbound)) if outbound.is_dir() else set()


@replaces(NbGraderAPI, "get_submitted_students")
def _submitted(api: Any, course: Course, theirs: Method, assignment_id: str) -> set[str]:
    weeks = course.weeks if assignment_id == "*" else [assignment_id]
    return {student for week in weeks for student in submitted_students(course, week)}


@replaces(NbGraderAPI, "get_assignment")
def _assignment(api: Any, course: Course, theirs: Method, *given: Any, **options: Any) -> Any:
    schedule, row = load_schedule(course), theirs(*given, **options)
    if row and (due := schedule.weeks[row["name"]].due):
        row["duedate"] = row["duedate_notimezone"] = due.replace(tzinfo=None).isoformat()
        row["display_duedate"] = schedule.show(due)
    return row and row | _average(course, row["name"])


@replaces(NbGraderAPI, "get_notebooks")
def _notebooks(api: Any, course: Course, theirs: Method, assignment_id: str) -> list[Row]:
    return [row | _average(course, assignment_id) for row in theirs(assignment_id)]


@replaces(NbGraderAPI, "get_submissions")
def _submissions(api: Any, course: Course, theirs: Method, assignment_id: str) -> list[Row]:
    rows = _submission_rows(course, assignment_id)
    return [row for row in rows if row["pac_status"] != Status.MISSING]


@replaces(NbGraderAPI, "get_submission")
def _submission(
    api: Any, course: Course, theirs: Method, assignment_id: str, student_id: str, **_: Any
) -> Row | None:
    if not course.notebook("source", assignment_id).is_file():
        return theirs(assignment_id, student_id)
    return _submission_rows(course, assignment_id, student_id)[0]


@replaces(NbGraderAPI, "get_notebook_submissions", "get_student_notebook_submissions")
def _graded(api: Any, course: Course, theirs: Method, *given: Any, **options: Any) -> list[Row]:
    """Without any score that is left from an earlier attempt. A week is named like its notebook."""
    rows = theirs(*given, **options)
    found = results(course, rows[0]["name"], {row["student"] for row in rows}) if rows else []
    graded = {result.student: _grade(result) for result in found if result.score is not None}
    return [row | graded[row["student"]] for row in rows if row["student"] in graded]


@replaces(NbGraderAPI, "get_students")
def _students(api: Any, course: Course, theirs: Method) -> list[Row]:
    """With the totals of `pac export`."""
    rows = {row["id"]: row | {"score": 0, "max_score": 0} for row in theirs()}
    for result in (result for week in begun_weeks(course) for result in results(course, week)):
        if row := rows.get(result.student):
            row["score"] += result.score or 0
            row["max_score"] += result.counted_points
    return list(rows.values())


def _average(course: Course, week: str) -> Row:
    """The mean of the scores that `pac` shows, which are after any penalty."""
    found = results(course, week) if has_begun(course, week) else []
    return {"average_score": fmean([r.score for r in found if r.score is not None] or [0])}


def _submission_rows(course: Course, week: str, *only: str) -> list[Row]:
    schedule, submitted = load_schedule(course), submitted_students(course, week)
    with course.gradebook() as gradebook:
        stored = {row["student"]: row for row in gradebook.submission_dicts(week)}
    blank: Row = {"id": None, "name": week}
    for kind in ("code", "written", "task"):
        blank |= {f"{kind}_score": 0, f"max_{kind}_score": 0}
    rows = []
    for result in results(course, week, only):
        row = blank | (stored.get(result.student, {}) if result.score is not None else {})
        row |= {key: getattr(result, key) or None for key in ("student", "first_name", "last_name")}
        row["timestamp"] = result.handed_in and result.handed_in.isoformat()
        row["display_timestamp"] = result.handed_in and schedule.show(result.handed_in)
        row |= {"submitted": result.student in submitted, "autograded": result.score is not None}
        rows.append(row | _grade(result))
    return rows


def _grade(result: Result) -> Row:
    return {
        "score": result.score or 0,
        "max_score": result.max_score,
        "needs_manual_grade": not result.final and result.score is not None,
        "pac_status": str(result.status),
        "pac_standing": result.describe(),
    }
