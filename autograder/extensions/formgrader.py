"""Extend Formgrader's pages: our scripts, errors in words, and marks from the log of decisions.

Each grade and comment goes to the marking page with `pac_saw`, its state, and `pac_stamp`, the
grading. The page sends both back with whatever the marker has changed.
"""

import html
import json
import re
from pathlib import Path
from typing import Any

import jinja2
from nbgrader.api import Comment, MissingEntry
from nbgrader.server_extensions.formgrader import apihandlers
from nbgrader.server_extensions.formgrader.base import BaseHandler, check_notebook_dir, check_xsrf
from tornado import web

from autograder.classroom.roster import ID_RULE, SAFE_ID
from autograder.core.course import Course, CourseError
from autograder.core.gradebook import explain
from autograder.extensions import Method, replaces
from autograder.extensions.commands import SET_ELSEWHERE
from autograder.feedback.markdown import STYLESHEET, comment_html, macros_in, safe_html
from autograder.grading.marks import Marks, State, Value, as_value, is_same
from autograder.grading.results import results_in
from autograder.grading.rows import COLUMNS
from autograder.grading.saving import edit_week
from autograder.grading.week import StudentWork, WeekGrades, read_week

TEMPLATES = Path(__file__).parent / "templates"
Json = dict[str, Any]


@jinja2.pass_context
def markdown2html(context: jinja2.runtime.Context, source: str) -> str:
    """Replace nbconvert's filter of this name, which would run a student's scripts."""
    return safe_html(source, macros=macros_in(context["nb"].cells))


def page_additions(page: str) -> str:
    """Formgrader's marking page, with the course's scripts and styles."""
    style = STYLESHEET + (TEMPLATES / "marking.css").read_text("utf-8")
    return f"{page}<style>{style}</style>{_script('formgrader.js')}{_script('marking.js')}"


def _script(name: str) -> str:
    return f"<script>{(TEMPLATES / name).read_text('utf-8')}</script>"


def guarded(method: Method) -> Method:
    """Add the checks that nbgrader makes of each request, before it does anything."""
    return web.authenticated(check_xsrf(check_notebook_dir(method)))


@replaces(BaseHandler, "render")
def _render(handler: Any, course: Course, theirs: Method, name: str, **values: Any) -> str:
    return theirs(name, **values) + _script("formgrader.js")


@replaces(BaseHandler, "on_finish")
def _close_gradebook(handler: Any, course: Course, theirs: Method) -> None:
    """Kept open, it would go on reading a file that a backup has since replaced."""
    if gradebook := handler.settings["nbgrader_gradebook"]:
        handler.settings["nbgrader_gradebook"] = None
        gradebook.close()
    theirs()


@replaces(BaseHandler, "write_error")
def _write_error(handler: Any, course: Course, theirs: Method, status: int, **details: Any) -> None:
    error = details.get("exc_info", [None, None])[1]
    message = str(error) if isinstance(error, CourseError | OSError) else explain(error)
    if isinstance(error, MissingEntry):
        message = "The gradebook no longer has this submission. Open it again."
    if not message:
        return theirs(status, **details)
    handler.set_status(409)
    is_api = isinstance(handler, apihandlers.BaseApiHandler)
    handler.finish({"pac_error": message} if is_api else f"<p>{html.escape(message)}</p>")


@replaces(apihandlers.AssignmentHandler, "put")
@guarded
def _put_assignment(handler: Any, course: Course, theirs: Method, assignment_id: str) -> None:
    raise CourseError(f"Nothing was changed. {SET_ELSEWHERE}")


@replaces(apihandlers.StudentHandler, "put")
@guarded
def _put_student(handler: Any, course: Course, theirs: Method, student_id: str) -> None:
    if not SAFE_ID.fullmatch(student_id.strip()):
        raise CourseError(ID_RULE)
    # "Add new student" sends a name and an address alone; an edit sends the table's whole row.
    is_new = "score" not in handler.get_json_body()
    if is_new and student_id.strip() in {student.id for student in handler.gradebook.students}:
        raise CourseError(f"Nothing was changed: {student_id} exists already. Edit their row.")
    theirs(student_id)


@replaces(apihandlers.GradeCollectionHandler, "get")
@replaces(apihandlers.CommentCollectionHandler, "get")
@guarded
def _get(handler: Any, course: Course, theirs: Method) -> None:
    found = handler.gradebook.find_submission_notebook_by_id(handler.get_argument("submission_id"))
    is_grade = isinstance(handler, apihandlers.GradeCollectionHandler)
    with read_week(course, found.assignment.name, [found.student.id]) as grades:
        rows = found.grades if is_grade else found.comments
        handler.write(json.dumps(_shown(handler, grades, rows)))


@replaces(apihandlers.GradeHandler, "put")
@replaces(apihandlers.CommentHandler, "put")
@guarded
def _put(handler: Any, course: Course, theirs: Method, row_id: str) -> None:
    """Save the fields that were changed. With `pac_resolve`, approve the others as they stand."""
    book, is_grade = handler.gradebook, isinstance(handler, apihandlers.GradeHandler)
    row = book.find_grade_by_id(row_id) if is_grade else book.find_comment_by_id(row_id)
    body, refused = handler.get_json_body(), ""
    by = str(body.get("pac_marker") or _login(handler))
    with edit_week(course, row.assignment.name, [row.student.id]) as grades:
        work = grades.students[row.student.id]
        marks, fields = _marks_in(work, row)
        if body.get("pac_stamp", work.report.stamp) != work.report.stamp:
            raise CourseError("Not saved: this was graded again meanwhile. Reload the page.")
        if marks is None:
            raise CourseError("Not saved: this cell belongs to no part that has points.")
        if work.mismatch or not marks.now:
            raise CourseError(f"Not saved: run `pac grade {grades.week}` first.")
        for field in fields:
            saw = State(*body.get("pac_saw", {}).get(field, ({}, {})))
            value = _value(marks, field, body, saw.value)
            approves = body.get("pac_resolve") and (field == "score" or saw.disputed)
            if approves or not is_same(value, saw.value):
                refused += marks.change(field, value, saw=saw, by=by)
        (answer,) = _shown(handler, grades, [row])
    handler.set_status(409 if refused else 200)
    handler.write(answer | {"pac_refused": refused})


def _value(marks: Marks, field: str, body: Json, saw: Value) -> Value:
    """The value that the request gives the field, which is `saw` if it leaves the field alone."""
    if field == "score" and "pac_ticked" in body:
        return marks.by_rubric(body["pac_ticked"])
    if body.get("pac_resolve") and marks.unknown_ticks(saw.get("ticked", [])):
        saw = {"score": saw["score"]}  # the points are kept, without the items that are gone
    if COLUMNS[field] not in body:
        return saw
    typed = "" if body[COLUMNS[field]] is None else str(body[COLUMNS[field]])
    if field == "comment" or not typed.strip():
        return as_value("comment", typed)
    if not re.fullmatch(r"\d{1,6}[.,]?|\d{0,6}[.,]\d+", typed.strip()):
        raise CourseError(f"Not saved: {typed!r} is not a number of points.")
    if (number := float(typed.replace(",", "."))) == saw.get(field):
        return saw
    if field == "score" and number > (points := marks.part.points):
        raise CourseError(f"Not saved: {number:g} is more than the {points:g} points here.")
    return as_value(field, number)


def _shown(handler: Any, grades: WeekGrades, rows: list[Any]) -> list[Json]:
    """nbgrader's descriptions of one student's grades or comments, with the log's values."""
    (work,), (result,) = grades.students.values(), results_in(grades, list(grades.students))
    shared = {"pac_standing": result.describe(), "pac_login": _login(handler)}
    shared["pac_stamp"] = work.report.stamp
    return [row.to_dict() | shared | _logged(*_marks_in(work, row)) for row in rows]


def _logged(marks: Marks | None, fields: list[str]) -> Json:
    if marks is None:
        return {}
    shown = {COLUMNS[field]: marks.plain(field) for field in fields}
    shown["pac_saw"] = {field: marks.state(field) for field in fields}
    if "comment" in fields:
        shown["pac_question"] = marks.disagreement("comment")
        return shown | {"pac_preview": comment_html(marks.plain("comment") or "")}
    shown["pac_rubric"] = [vars(item) | {"text": safe_html(item.text)} for item in marks.rubric]
    if marks.now:
        shown["pac_question"] = question = marks.question(fields)
        shown["needs_manual_grade"] = bool(question) or marks.score() is None
    return shown


def _marks_in(work: StudentWork, row: Any) -> tuple[Marks | None, list[str]]:
    """The marks that one of nbgrader's grades or comments stands for, and which of their fields."""
    if not isinstance(row, Comment):
        return work.marks.get(row.name), ["score", "extra"]
    found = (m for m in work.marks.values() if m.part.answer_id == row.name and m.part.points)
    return next(found, None), ["comment"]


def _login(handler: Any) -> str:
    """The user's name on a hub. A plain server makes one up for each browser: "Anonymous Io"."""
    user = handler.current_user
    return user["name"] if isinstance(user, dict) else getattr(user, "name", str(user))
