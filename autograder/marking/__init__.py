"""`pac mark`: write pages on which TAs mark in a browser with no server, and import their marks."""

import base64
import hashlib
import json
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from autograder.core.course import Course, CourseError
from autograder.core.digests import digest
from autograder.core.notebooks import is_answer, read_notebook, without_markers
from autograder.feedback.cells import answers_html, questions_html
from autograder.feedback.formulas import MATHJAX
from autograder.feedback.markdown import IN_COMMENT, macros_in, safe_html
from autograder.feedback.page import write_html
from autograder.grading.evidence import WholeEvidence, what_changed
from autograder.grading.marks import BY_THE_RUBRIC, Marks, Value, as_value, is_same
from autograder.grading.results import Result, Status, results_in
from autograder.grading.saving import edit_week
from autograder.grading.summary import for_a_person, some_of
from autograder.grading.week import SCORED, StudentWork, WeekGrades

Json = dict[str, Any]


def alias(week: str, student: str) -> str:
    """What a page calls a student, so that a marker does not see who it is."""
    return digest(f"{week}/{student}".encode())[:12]


def write_marking_pages(
    course: Course, week: str, split: int | None, again: bool, students: Collection[str] = ()
) -> list[str]:
    """Write one page or `split` of them, and return lines for the TA.

    Earlier pages stay: some browsers give unsaved marks back only to the file that made them.
    """
    with course.lock():
        with edit_week(course, week, students) as grades:
            for student in students:
                grades.require(student)
            found = results_in(grades, students)
        graded = [r for r in found if r.raw is not None and r.status is not Status.ZERO]
        answers = [answer for result in graded for answer in _answers(grades, result, again)]
        # One question at a time, and within it an order that owes nothing to the roster's.
        order = [part.grade_id for part in grades.parts]
        answers.sort(key=lambda answer: (order.index(answer["question"]), answer["key"]))
        lines = list(_write_pages(grades, answers, min(split or 1, len(answers))))
    advice = f"These are for staff only. Mark, save, and run `pac mark {week} --import FILE`."
    lines.append(advice if answers else f"No answer in {week} waits for a mark.")
    lines += [f"Warning: {fault}." for fault in grades.rubric_faults.values()]
    if waiting := [result.student for result in found if result.status is Status.WAITING]:
        lines.append(f"Left out until they are collected and graded: {some_of(waiting)}.")
    others = [result for result in found if not any(item.question for item in result.items)]
    return lines + [f"Needs a person, but not a mark: {line}" for line in for_a_person(others)]


def _answers(grades: WeekGrades, result: Result, again: bool) -> Iterator[Json]:
    """The student's answers that need a person or, with `again`, have had one too."""
    week, work, cells = grades.week, grades.students[result.student], None
    for item in result.items:
        marks = work.marks[item.grade_id]
        evidence, mark = marks.now, marks.latest("score").value
        if not (item.score is None or item.question or (again and mark)):
            continue
        notebook = grades.course.folder("autograded", work.student, week) / f"{week}.ipynb"
        cells = cells or answers_html(read_notebook(notebook).cells)
        student = alias(week, work.student)
        replaces = max(work.log.latest(matter).at for matter in marks.matters)
        # The browser keeps marks under this key: they outlive a new page, but not a new answer.
        same = [week, item.grade_id, student, replaces, evidence | {"submission": ""}]
        yield {
            "key": digest(json.dumps(same).encode())[:20],
            "question": item.grade_id,
            "student": student,
            "evidence": evidence,
            "replaces": replaces,
            "reason": item.question,
            "verdict": item.message,
            "score": mark.get("score", evidence["auto"]),
            "ticked": mark.get("ticked", []),
            "comment": marks.plain("comment") or "",
            "work": cells.get(item.answer_id, ""),
        }


def _questions(grades: WeekGrades) -> Iterator[tuple[str, Json]]:
    """Each part's grade id, with its text, model answer and rubric as HTML."""
    master = read_notebook(grades.course.notebook("source", grades.week)).cells
    for cell in filter(is_answer, master):
        cell.source = without_markers(cell.source)
    asked, models, macros = questions_html(master), answers_html(master), macros_in(master)
    for part in grades.parts:
        items = grades.rubrics.get(part.grade_id, [])
        rubric = [vars(item) | {"text": safe_html(item.text, macros=macros)} for item in items]
        texts = {"text": asked.get(part.answer_id, ""), "model": models.get(part.answer_id, "")}
        yield part.grade_id, part._asdict() | texts | {"rubric": rubric}


def _write_pages(grades: WeekGrades, answers: list[Json], split: int) -> Iterator[str]:
    """Each page gets one stretch of the list, so that a question has as few markers as can be."""
    week, root, questions = grades.week, grades.course.root, dict(_questions(grades))
    own, mathjax = Path(__file__).with_name("page.js"), MATHJAX / "tex-svg-full.js"
    scripts = [own.read_text("utf-8"), mathjax.read_text("utf-8")]
    hashes = [base64.b64encode(hashlib.sha256(s.encode()).digest()).decode() for s in scripts]
    # A browser keeps the unsaved marks of all courses in one place.
    shared = {"course": digest(bytes(root)), "week": week, "formula": IN_COMMENT}
    for number in range(1, split + 1):
        name = week if split == 1 else f"{week}-{number}-of-{split}"
        share = answers[len(answers) * (number - 1) // split : len(answers) * number // split]
        asked = {answer["question"]: questions[answer["question"]] for answer in share}
        data = shared | {"page": name, "questions": asked, "answers": share}
        path = root / f"marking/{name}.html"
        write_html(path, __package__, "page.html.j2", data=data, scripts=scripts, hashes=hashes)
        yield f"marking/{name}.html: {len(share)} to mark"


class SavedMark(BaseModel):
    """What one marker did to one answer."""

    model_config = ConfigDict(strict=True, allow_inf_nan=False, extra="forbid")
    question: str
    student: str
    evidence: WholeEvidence
    replaces: str  # the time of the last decision that the page knew
    saw_comment: str  # the comment that the page showed
    by: str = Field(min_length=1)
    made: str = Field(min_length=1)  # the time on the marker's computer
    action: Literal["mark", "clear", "comment"] = "mark"  # "comment" leaves the score alone
    score: float | None  # with neither this nor ticks, a mark keeps the automatic score
    ticked: list[str] | None
    comment: str


def import_marks(course: Course, week: str, paths: list[Path]) -> tuple[str, list[str]]:
    """Import each marker's latest marks. Returns a line on what was done, and lines on the rest."""
    found, refusals, is_new = [], [], Counter[bool]()
    for path in paths:
        try:
            found += _read_marks(path, week)
        except CourseError as error:
            refusals.append(f"{path.name} {error}")
    found.sort(key=lambda saved: saved.made)
    latest = {(saved.student, saved.question, saved.by, saved.replaces): saved for saved in found}
    with edit_week(course, week) as grades:
        students = {alias(week, student): work for student, work in grades.students.items()}
        for saved in latest.values():
            work = students.get(saved.student)
            if not (work and (marks := work.marks.get(saved.question))):
                refusals.append(f"{saved.question}: there is no such answer ({saved.student}).")
                continue
            try:
                before = len(work.log.decisions)
                _take(grades, work, marks, saved)
                is_new[len(work.log.decisions) > before] += 1
            except CourseError as cause:
                refusals.append(f"{work.student}, {marks.part.name}: {cause}.")
        items = [(result, item) for result in results_in(grades) for item in result.items]
    left = sum(bool(item.question or (r.unmarked and item.score is None)) for r, item in items)
    done = f"{week}: {is_new[True]} imported, {is_new[False]} there already, {left} still to mark."
    return done, refusals


def _read_marks(path: Path, week: str) -> list[SavedMark]:
    if (data := path.read_bytes()).lstrip().startswith(b"<"):
        raise CourseError("is a page. Open it, press S, and import the saved file.")
    try:
        saved = json.loads(data)
        if saved["format"] != 1:
            raise CourseError(f"has format {saved['format']}: it needs a newer pac.")
        if saved["week"] != week:
            raise CourseError(f"holds marks for {saved['week']}, not for {week}.")
        return [SavedMark.model_validate(entry) for entry in saved["marks"]]
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        cause = error.errors()[0]["msg"] if isinstance(error, ValidationError) else error
        raise CourseError(f"is damaged, or no file of marks ({cause}). Save it again.") from error


def _take(grades: WeekGrades, work: StudentWork, marks: Marks, saved: SavedMark) -> None:
    """Pass on what the marker changed, if the answer is still the one that they saw."""
    if not _was_imported(marks, "score", saved):
        status, notes = grades.status(work)
        if status not in SCORED:
            cause = notes[0] if notes else status
            raise CourseError(f"{cause}; run `pac grade {grades.week}`, and import the file again")
        if (doubt := marks.now["doubt"]) not in ("", saved.evidence["doubt"]):
            raise CourseError(f"{saved.by}'s mark was not taken: a new doubt has come up ({doubt})")
        if changed := what_changed(saved.evidence, marks.now):
            raise CourseError(f"{saved.by}'s mark was not taken: {changed}")
        if saved.action == "clear":  # which answers no doubt
            marks = replace(marks, now=marks.now | {"doubt": ""})
        then = replace(marks, log=marks.log.until(saved.replaces))
        if saved.action != "comment":
            _change(marks, then, "score", _score(marks, saved), saved)
        if "comment" in marks.fields and not _was_imported(marks, "comment", saved):
            _change(marks, then, "comment", as_value("comment", saved.comment), saved)
        # The page cannot change extra credit, but a mark there settles a dispute over it.
        extra = then.state("extra")
        if saved.action == "mark" and extra.disputed and extra == marks.state("extra"):
            marks.change("extra", extra.value, saw=extra, by=saved.by)
    for field in marks.fields:
        if saved.by in marks.state(field).disputed:
            raise CourseError(marks.disagreement(field))


def _was_imported(marks: Marks, field: str, saved: SavedMark) -> bool:
    """Whether the log has this mark, or a later one by the same marker."""
    since = marks.entries(field, since=saved.replaces)
    return any(decision.by == saved.by and decision.made >= saved.made for decision, _ in since)


def _score(marks: Marks, saved: SavedMark) -> Value:
    """The score as the marker left it. Ticks are priced by the rubric as it is now."""
    if saved.ticked is not None:
        return marks.by_rubric(saved.ticked)
    if saved.score is None and saved.action == "mark" and saved.evidence["auto"] is None:
        raise CourseError(f"{saved.by}'s mark has no points")
    if not 0 <= (saved.score or 0) <= marks.part.points:
        raise CourseError(f"{saved.by} gives {saved.score:g}, out of {marks.part.points:g}")
    return as_value("score", saved.score)


def _change(marks: Marks, then: Marks, field: str, value: Value, saved: SavedMark) -> None:
    """Give one field the marker's value, unless they left it as it was `then`, on their page."""
    saw, by, since = then.state(field), saved.by, marks.entries(field, since=saved.replaces)
    if field == "comment":
        saw = saw._replace(value=as_value(field, saved.saw_comment))
    own = [each for decision, each in since if decision.by == by and decision.made]
    deciders = {decision.by for decision, _ in since if "wanted" not in decision.value}
    is_alone = bool(own) and deciders <= {by, BY_THE_RUBRIC}
    approves = saved.action == "mark" and (field == "score" or saw.disputed)
    if is_same(value, [saw.value, *own][-1]) and not (approves and (is_alone or not own)):
        return
    if is_alone:  # all that has changed since is what an earlier file of theirs changed
        saw = saw._replace(value=marks.state(field).value)
    is_refused = marks.change(field, value, saw=saw, by=by, made=saved.made)
    # Two markers who each wrote a first comment, and agree on the score, do not disagree.
    is_first_comment = field == "comment" and value and not saved.saw_comment
    if is_refused and is_first_comment and not marks.state("score").disputed:
        saw = marks.state(field)
        both = "\n\n".join(each["text"] for each in (saw.value, *saw.disputed.values()) if each)
        marks.change(field, {"text": both}, saw=saw, by=f"{by} and others")
