"""Save gradings and decisions, and keep the gradebook's copies of them up to date."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace

import nbformat
from nbformat import NotebookNode

from autograder.core.course import Course, write_atomically
from autograder.core.decisions import save_logs
from autograder.core.digests import digest
from autograder.core.submissions import RECEIPTS
from autograder.grading import rows
from autograder.grading.evidence import Report
from autograder.grading.results import Status, results_in
from autograder.grading.week import StudentWork, WeekGrades, read_week
from autograder.schedule.lateness import Lateness


@contextmanager
def edit_week(course: Course, week: str, only: Collection[str] = ()) -> Iterator[WeekGrades]:
    """The week's grades, locked against other writers, and saved if the block raises nothing."""
    with course.marks_lock(), read_week(course, week, only) as grades:
        if grades.as_graded() and not _may_alter_a_final_grade(course, week):
            grades.lateness.rules.save(course, week)
        yield grades
        grades.lateness = Lateness(course, week, grades.logs)  # with any new extension
        _copy_lateness(grades, only)
        _save(grades, grades.students.values())
        grades.digests.save()


def update_gradebook(course: Course, week: str, only: Collection[str] = ()) -> None:
    """Bring the gradebook up to date, for programs that read it themselves."""
    with edit_week(course, week, only):
        pass


def accept_schedule(course: Course, week: str) -> None:
    """Let the week's final grades follow a changed deadline or late policy."""
    with edit_week(course, week) as grades:
        if grades.as_graded():
            grades.lateness.rules.save(course, week)


def _may_alter_a_final_grade(course: Course, week: str) -> bool:
    """A marked week that waits, as for a new check, may have been final and will be again."""
    with read_week(course, week) as grades:
        marked = {s for s, work in grades.students.items() if work.rows and work.log.decisions}
        return any(
            r.if_accepted or (r.student in marked and r.status in (Status.WAITING, Status.PERSON))
            for r in results_in(grades)
        )


def save_grading(
    grades: WeekGrades, student: str, report: Report, notebook: NotebookNode | None
) -> None:
    """Store a grading's notebook, report and rows in the gradebook. The student's marks stay.

    All three carry one stamp, so a run that is killed part-way shows, and is simply repeated.
    """
    course, week = grades.course, grades.week
    with course.marks_lock():
        work = grades.reload(student)
        _save(grades, [work])  # marks on the earlier answers, while those are still known
        if notebook is None:
            # No row in the gradebook, where it would read as 0. An earlier attempt's rows stay.
            failed = replace(work.report, submission=report.submission, failure=report.failure)
            failed.save(course, week, student)
            return
        report.stamp = digest(json.dumps([report.checks, report.evidence]).encode())
        notebook.metadata.setdefault("pac", {})["stamp"] = report.stamp
        folder = course.folder("autograded", student, week)
        write_atomically(folder / f"{week}.ipynb", nbformat.writes(notebook).encode())
        for name in RECEIPTS:  # nbgrader's tools look for these
            original = course.folder("submitted", student, week) / name
            if original.is_file() and not original.is_symlink():
                write_atomically(folder / name, original.read_bytes())
        work.report, work.log.stamp = report, report.stamp
        report.save(course, week, student)
        for grade_id, marks in work.marks.items():
            marks.now = report.evidence[grade_id]
        _copy_automatic_scores(grades, work)
        _save(grades, [work], stamped=True)


def _save(grades: WeekGrades, students: Collection[StudentWork], stamped: bool = False) -> None:
    """Store these students' logs and copy their marks. `stamped` follows a grading."""
    course, gradebook, week = grades.course, grades.gradebook, grades.week
    for work in students:
        for marks in work.marks.values():
            if work.rows:
                rows.copy_marks(gradebook, marks, work.rows)
    rules = grades.lateness.rules
    for assignment in (each for each in gradebook.assignments if each.name == week):
        # Until the rules are first stored, the gradebook's date is the one that was graded by.
        if any(work.rows for work in students) and not rules.exists(course, week):
            replace(rules, due=assignment.duedate).save(course, week)
        assignment.duedate = rules.due
    if logs := {work.student: work.log for work in students if stamped or not work.log.is_saved}:
        save_logs(course, gradebook, week, logs)
    gradebook.db.commit()


def _copy_automatic_scores(grades: WeekGrades, work: StudentWork) -> None:
    gradebook, week, student = grades.gradebook, grades.week, work.student
    if not work.rows:
        gradebook.update_or_create_student(student)
    with gradebook.db.no_autoflush:  # or SQLAlchemy warns of nbgrader's half-made rows
        submission = gradebook.update_or_create_submission(week, student, timestamp=work.handed_in)
    (stored,) = submission.notebooks
    for grade in stored.grades:
        grade.auto_score = work.report.evidence[grade.name]["auto"]
    answered = {marks.part.answer_id for marks in work.marks.values() if marks.now["answer"]}
    for comment in stored.comments:
        comment.auto_comment = None if comment.name in answered else "No response."
    gradebook.db.flush()
    work.rows = rows.read_rows(gradebook, week, [student])[student]


def _copy_lateness(grades: WeekGrades, only: Collection[str]) -> None:
    gradebook, class_due = grades.gradebook, grades.lateness.rules.due
    for result in results_in(grades, only):
        work, due = grades.students.get(result.student), grades.lateness.due(result.student)
        if work and work.rows and result.raw is not None:
            extension = due - class_due if due and class_due and due != class_due else None
            dates = {"timestamp": work.handed_in, "extension": extension}
            rows.update_row(gradebook, rows.SUBMISSION, work.rows.submission, **dates)
            penalty = {"late_submission_penalty": result.penalty}
            rows.update_row(gradebook, rows.NOTEBOOK, work.rows.notebook, **penalty)
