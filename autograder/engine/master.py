"""Load a week's assignment for grading: its two notebooks, its parts and their checks."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from nbformat import NotebookNode, reads

from autograder.checks.exercise import Exercise
from autograder.checks.loading import load_exercises
from autograder.core.course import Course, CourseError
from autograder.core.notebooks import is_answer, is_test, metadata, read_notebook
from autograder.core.versions import known_versions
from autograder.engine.reading import BareCell, bare_cell
from autograder.engine.statements import definition, statements

CHECK = re.compile(r"from autograder import check;check\('(.+)', '(\w+)', points=([\d.]+)\)")


class Part(NamedTuple):
    """An exercise or written answer. `grade_id` is the cell with its points, `answer_id` the one
    with the answer and the TA's comment, and `name` is what tables and feedback call it."""

    name: str
    grade_id: str
    answer_id: str
    points: float


@dataclass
class Master:
    """A week's notebook with its solutions, and without. Both have the same cells, in order."""

    course: Course
    week: str
    source: NotebookNode
    release: NotebookNode

    @classmethod
    def load(cls, course: Course, week: str, text: bytes = b"") -> "Master":
        """The student version is `text`, or else the one in release/."""
        source = read_notebook(course.notebook("source", week))
        release = reads(text, 4) if text else read_notebook(course.notebook("release", week))
        if len(source.cells) != len(release.cells):
            raise CourseError(f"release/{week} is out of date. Run `pac build {week}`.")
        return cls(course, week, source, release)

    @cached_property
    def files(self) -> dict[str, Path]:
        """The week's data files and helper modules, by their path from the notebook's folder."""
        return self.course.week_files(self.week)

    @cached_property
    def versions(self) -> list[list[BareCell]]:
        """Every version that a student may hold, beginning with `release`."""
        older = [old for old in known_versions(self.course, self.week) if old != self.release]
        return [list(map(bare_cell, version.cells)) for version in [self.release, *older]]

    @cached_property
    def boxes(self) -> dict[str, str]:
        """The grade id of each part's answer cell, by the part's own."""
        return {part.grade_id: part.answer_id for part in parts(self.source)}

    @cached_property
    def checks(self) -> dict[str, Exercise]:
        """The exercise behind each hidden cell that calls `check`, by the cell's grade id."""
        exercises, checks, week = load_exercises(self.course, self.week), {}, self.week
        for cell in [c for c in self.source.cells if is_test(c) and "autograder" in c.source]:
            grade_id, points = metadata(cell).grade_id, metadata(cell).points
            call = _check_call(cell)
            if not call or (call[1], float(call[3])) != (week, points):
                raise CourseError(
                    f"In {week}, the cell {grade_id} must hold only `from autograder import "
                    f'check` and `check("{week}", "NAME", points={points:g})`.'
                )
            if call[2] not in exercises:
                raise CourseError(
                    f"In {week}, the cell {grade_id} checks {call[2]!r}, which is not among the "
                    f"EXERCISES of staff/{week}/checks.py."
                )
            checks[grade_id] = exercises[call[2]]
        return checks


def parts(master: NotebookNode) -> list[Part]:
    """In the notebook's order. Self-checks are among them, since they can get extra credit."""
    found: list[Part] = []
    answers = [cell for cell in master.cells if is_answer(cell) and cell.cell_type == "code"]
    answer_id = ""
    for cell in master.cells:
        grade_id, is_task = metadata(cell).get("grade_id", ""), metadata(cell).get("task")
        if is_answer(cell) or is_task:
            answer_id = grade_id
        if not (metadata(cell).get("grade") or is_task):
            continue
        function = call[2] if (call := _check_call(cell)) else ""
        points = float(metadata(cell).get("points") or 0)
        name = grade_id.removesuffix("-check")
        if grade_id.startswith("cell-") and points:  # an id that nbgrader's sidebar made up
            name = function or f"question {sum(part.points > 0 for part in found) + 1}"
        if name in [part.name for part in found]:
            name = grade_id
        defining = (metadata(c).grade_id for c in answers if definition(c.source, function))
        found.append(Part(name, grade_id, next(defining, answer_id), points))
    return found


def _check_call(cell: NotebookNode) -> re.Match[str] | None:
    """The week, the function and the points in a cell that only calls `check`."""
    code = statements(cell.source) if "autograder" in cell.source else ()
    return CHECK.fullmatch(";".join(statement.meaning for statement in code))
