"""A week's rows in nbgrader's gradebook, which hold a copy of each mark.

They are read in bulk, since nbgrader's own objects ask the database once for each attribute.
"""

from collections.abc import Collection
from dataclasses import replace
from typing import Any, NamedTuple

from nbgrader import api
from sqlalchemy import Row, select, update

from autograder.core.decisions import Log
from autograder.engine.master import Part
from autograder.grading.marks import FIELDS, Marks, State, as_value

ASSIGNMENT, SUBMISSION = api.Assignment.__table__, api.SubmittedAssignment.__table__
NOTEBOOK, CELL = api.SubmittedNotebook.__table__, api.BaseCell.__table__
GRADE, COMMENT = api.Grade.__table__, api.Comment.__table__
COLUMNS = {"score": "manual_score", "extra": "extra_credit", "comment": "manual_comment"}
OUTSIDE = "someone who wrote to the gradebook"
UNSEEN = State({"unknown": True}, {})  # what a writer saw, when nothing says


class Rows(NamedTuple):
    """One student's rows, with nbgrader's columns. Grades and comments go by grade id."""

    submission: Row
    notebook: Row
    grades: dict[str, Row]
    comments: dict[str, Row]

    def has_marks(self, part: Part) -> bool:
        """Whether anyone has given the part a score, extra credit or a comment."""
        grade, comment = self.grades.get(part.grade_id), self.comments.get(part.answer_id)
        is_scored = grade and (grade.manual_score is not None or grade.extra_credit)
        return bool(is_scored or (comment and comment.manual_comment))

    def holding(self, marks: Marks) -> dict[str, Row]:
        """The row that holds each of the part's fields."""
        grade = self.grades.get(marks.part.grade_id)
        comment = self.comments.get(marks.part.answer_id)
        return {f: row for f in marks.fields if (row := comment if f == "comment" else grade)}


def read_rows(gradebook: api.Gradebook, week: str, only: Collection[str] = ()) -> dict[str, Rows]:
    """Each student's rows, or those of `only` these students."""
    submitted = ASSIGNMENT.join(SUBMISSION).join(NOTEBOOK)
    wanted = [ASSIGNMENT.c.name == week, *([SUBMISSION.c.student_id.in_(only)] if only else [])]

    def fetch(tables: Any, *columns: Any) -> Any:
        query = select(SUBMISSION.c.student_id.label("student"), *columns).select_from(tables)
        return gradebook.db.connection().execute(query.where(*wanted)).all()

    # Grading may add a student between two queries, so only those of the first one count.
    first = {row.student: row for row in fetch(submitted, SUBMISSION)}
    notebooks = [row for row in fetch(submitted, NOTEBOOK) if row.student in first]
    rows = {row.student: Rows(first[row.student], row, {}, {}) for row in notebooks}
    for kind, table in {"grades": GRADE, "comments": COMMENT}.items():
        for row in fetch(submitted.join(table).join(CELL), CELL.c.name, table):
            if row.student in rows:
                getattr(rows[row.student], kind)[row.name] = row
    return rows


def update_row(gradebook: api.Gradebook, table: Any, row: Row, **values: Any) -> None:
    """Write those values that differ from the row as it was read.

    A column that another program has changed since then is left for the next reading to find.
    """
    for column, value in values.items():
        if value != (before := getattr(row, column)):
            unchanged = table.c.id == row.id, table.c[column].is_not_distinct_from(before)
            gradebook.db.execute(update(table).where(*unchanged).values({column: value}))


def copy_marks(gradebook: api.Gradebook, marks: Marks, rows: Rows) -> None:
    """Write the log's values into the rows, and flag a part that needs a person."""
    for field, row in rows.holding(marks).items():
        values = {COLUMNS[field]: marks.plain(field)}
        if field == "score" and marks.now:
            values["needs_manual_grade"] = marks.score() is None or bool(marks.question())
        update_row(gradebook, COMMENT if field == "comment" else GRADE, row, **values)


def take_outside_marks(marks: Marks, rows: Rows, by: str = OUTSIDE) -> None:
    """Add to the log whatever another program wrote into the rows; the next save keeps it.

    `marks.now` is the grading that the rows belong to, or empty if that is not known.
    """
    log, now, held = marks.log, marks.now, rows.holding(marks)
    if "score" not in held:
        return
    is_flagged, is_outdated = held["score"].needs_manual_grade, bool(now and marks.outdated())
    # While nbgrader's flag is up, nobody has dealt with the grader's doubt.
    writer = replace(marks, now=now | {"doubt": ""}) if is_flagged and now.get("doubt") else marks
    copy, missed, is_behind = marks, None, False
    if not log.is_saved:  # the gradebook may have been restored from a backup
        copy = replace(marks, log=Log(log.in_gradebook))
        missed = replace(marks, log=Log([d for d in log.decisions if d not in log.in_gradebook]))
    for field, row in held.items():
        value, key = as_value(field, getattr(row, COLUMNS[field])), FIELDS[field][0]
        later = [each.get(key) for _, each in missed.entries(field)] if missed else []
        is_behind |= bool(later)
        if value.get(key) in [copy.plain(field), *later] or not (value or now):  # it may be new
            continue
        # Such a writer does not say what it saw, so it replaces no other person's valid mark.
        present = marks.state(field).value
        is_free = not later and (is_outdated or not present or marks.author(field) == by)
        writer.change(field, value, saw=State(present, {}) if is_free else UNSEEN, by=by)
    if is_outdated and not (is_flagged or is_behind or (saw := marks.state("score")).disputed):
        marks.change("score", saw.value, saw=saw, by=by)  # as nbgrader's Resolve does
