"""Export grades: all of them as plain CSV, or the final ones in Canvas's or Moodle's table."""

from collections import defaultdict
from collections.abc import Sequence

from autograder.classroom.canvas import EXCUSED, POINTS, CanvasGrades
from autograder.classroom.matching import Matches, match
from autograder.classroom.moodle import Worksheet
from autograder.classroom.tables import Row, as_number, as_text, cell, read_number
from autograder.core.collected import collected_senders
from autograder.core.course import Course, CourseError
from autograder.core.records import read_record, record_names, write_record
from autograder.core.submissions import submitted_students
from autograder.grading.results import Result
from autograder.grading.summary import some_of
from autograder.schedule.calendar import load_schedule

Results = dict[str, list[Result]]  # by week
Export = tuple[list[Row], list[str]]  # a table, and lines for the TA
LmsTable = CanvasGrades | Worksheet
LMS_TABLES: dict[str, type[LmsTable]] = {"canvas": CanvasGrades, "moodle": Worksheet}
NBGRADERS = """assignment duedate timestamp student_id last_name first_name email
    raw_score late_submission_penalty score max_score status"""


def begun_weeks(course: Course) -> list[str]:
    """The weeks that have been released, or for which someone has submitted."""
    return [week for week in course.weeks if has_begun(course, week)]


def has_begun(course: Course, week: str) -> bool:
    """Whether the week has been released, or someone has submitted for it."""
    has_work = submitted_students(course, week) or record_names(course, f"grading/{week}")
    return bool(has_work or read_record(course, f"editions/{week}").get("released"))


def plain_csv(weeks: Results) -> Export:
    """A row per student: the total, then each week's score, status and exercises."""
    points = {week: _points(results) for week, results in weeks.items()}
    records = [_record(points, own) for own in _by_student(weeks).values()]
    header = list(dict.fromkeys(title for record in records for title in record))
    header.sort(key=lambda title: [title.startswith(f"{w} ") for w in reversed(weeks)])
    rows = [[_written(record.get(title)) for title in header] for record in records]
    return [header, *rows], _not_final(weeks, "pending")


def in_nbgraders_columns(course: Course, weeks: Results) -> list[Row]:
    """The rows of `nbgrader export`, with the scores of the plain CSV, and their status."""
    dates, rows = load_schedule(course).weeks, [NBGRADERS.split()]
    for week, results in weeks.items():
        due = f"{when:%Y-%m-%d %H:%M:%S}" if (when := dates[week].due) else ""
        for r in results:
            who = r.student, r.last_name, r.first_name, r.email
            scores = r.raw, r.penalty, r.score, r.counted_points, _status(r)
            rows.append(list(map(_written, [week, due, str(r.handed_in or ""), *who, *scores])))
    return rows


def _record(weeks: dict[str, float], own: dict[str, Result]) -> dict[str, str | float | None]:
    """One student's cells, by their columns' titles. `weeks` has each week's points."""
    someone = next(iter(own.values()))
    record = {key: getattr(someone, key) for key in ("student", "first_name", "last_name", "email")}
    scores = [result.score for result in own.values() if result.score is not None]
    pending = [week for week in weeks if week not in own or not own[week].final]
    most = sum(own[w].counted_points if w in own else weeks[w] for w in weeks)
    record |= {"total": sum(scores) if scores else None, "max_total": most}
    record["status"] = f"not final: {', '.join(pending)}" if pending else "final"
    for week, result in own.items():
        cells: dict[str, str | float | None] = {
            "score": result.score,
            "max_score": result.counted_points,
            "status": _status(result),
            "before_penalty": result.raw,
            "penalty": None if result.score is None else result.penalty,
            "lateness": result.lateness,
            "notes": "; ".join(result.notes),
        }
        for item in result.items:
            cells[f"{item.name} (exercise)" if item.name in cells else item.name] = item.score
        record |= {f"{week} {title}": value for title, value in cells.items()}
    return record


def _written(value: str | float | None) -> str:
    return as_text(value) if isinstance(value, str) else as_number(value)


def new_gradebook(course: Course, weeks: Results) -> Export:
    """A gradebook made from the roster, for those who have not downloaded Canvas's own."""
    sent = [collected_senders(course, week, "canvas") for week in weeks]
    ids = {who: sender for senders in sent for sender, who in senders.items() if sender.isdigit()}
    columns = [week for week in weeks if any(result.final for result in weeks[week])]
    rows = [["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *columns]]
    rows.append([POINTS, "", "", "", "", *(as_number(_points(weeks[week])) for week in columns)])
    partial, lines = [], _not_final(weeks, "not exported")
    for student, own in _by_student(weeks).items():
        if not (final := [result for result in own.values() if result.final]):
            continue
        if len(final) < len(columns):  # Canvas reads a blank as "erase this grade"
            partial.append(student)
            continue
        name = ", ".join(filter(None, (final[0].last_name, final[0].first_name))) or student
        who = name, ids.get(student, final[0].lms_user_id), "", student, ""
        rows.append([*map(as_text, who), *(as_number(r.score) or EXCUSED for r in final)])
    if unknown := [login for _, number, _, login, *_ in rows[2:] if not number]:
        lines.append(f"No Canvas id, so Canvas must go by login: {', '.join(unknown)}.")
    if partial:
        lines.append(
            f"Left out, since a blank week would erase a grade in Canvas: {', '.join(partial)}. "
            "To send their other weeks, use --fill FILE, or export one week at a time."
        )
    return rows, lines


def fill_table(
    course: Course, weeks: Results, table: LmsTable, title: str | None, pairs: Sequence[str] = ()
) -> Export:
    """The LMS's own table with the final grades written in, and no other cell changed.

    `title` names Canvas's column for the one week, and is remembered.
    """
    chosen = read_record(course, "columns").get("columns", {})
    for week, results in weeks.items():
        if isinstance(table, CanvasGrades):
            remembered = chosen[week] if chosen.get(week) in table.header else None
            table.choose_column(week, _points(results), title or remembered)
        _fill_week(week, results, table, match(course, week, table.senders.values(), pairs))
        if title:
            chosen[week] = table.header[table.grades]
            write_record(course, "columns", {"columns": chosen})
    return table.to_upload(), table.notes + _not_final(weeks, "left untouched")


def _fill_week(week: str, results: list[Result], table: LmsTable, matches: Matches) -> None:
    def grade(line: int) -> str:
        written = cell(table.rows[line], table.grades)
        return as_number(read_number(written)) or written

    notes, replaced, scale = table.notes, [], 1.0
    ours, theirs = _points(results), read_number(table.maximum)
    if ours and theirs and theirs != ours:
        scale = theirs / ours
        notes.append(f"{week}: scaled from {ours:g} points to the LMS's {theirs:g}.")
    final = {result.student: result.score for result in results if result.final}
    for line, sender in table.senders.items():
        if (student := matches.students.get(sender, "")) in final:
            old, score = grade(line), final[student]
            if remark := table.enter(line, None if score is None else score * scale):
                notes.append(f"{week}: {student} {remark}.")
            if old and old != grade(line):
                replaced.append(f"{student} ({old} to {grade(line)})")
    if replaced and isinstance(table, CanvasGrades) and table.is_guess:
        raise CourseError(
            f"Which column is {week}'s? {table.header[table.grades]!r} holds other grades: "
            f"{some_of(replaced)}. Nothing was written. Export one week, and give --column that "
            "title or another."
        )
    if replaced:
        notes.append(f"{week}: replaces the LMS's grade of {some_of(replaced)}.")
    if absent := ", ".join(sorted(final.keys() - set(matches.students.values()))):
        notes.append(f"{week}: graded, but with no row in {table.path.name}: {absent}.")
    notes += [f"Not matched: {doubt.reason}." for doubt in matches.unmatched.values()]


def _by_student(weeks: Results) -> dict[str, dict[str, Result]]:
    """Each student's results by week, with the students in order."""
    students: dict[str, dict[str, Result]] = defaultdict(dict)
    for week, results in weeks.items():
        for result in results:
            students[result.student][week] = result
    return dict(sorted(students.items()))


def _points(results: list[Result]) -> float:
    """What the week is out of."""
    return max((result.max_score for result in results), default=0)


def _status(result: Result) -> str:
    if result.final or result.score is None:
        return str(result.status)
    return f"{result.status}, not final" + f" ({result.unmarked} to mark)" * bool(result.unmarked)


def _not_final(weeks: Results, fate: str) -> list[str]:
    """The students who have no final grade, grouped by the reason, and grades to look at twice."""
    students = defaultdict(list)
    for week, results in weeks.items():
        for result in results:
            if not result.final:
                students[f"{week} {fate}, {_status(result)}"].append(result.student)
            if (result.score or 0) > result.max_score:
                students[f"{week} above the maximum, through extra credit"].append(result.student)
    return [f"{reason}: {some_of(ids)}." for reason, ids in students.items()]
