"""Load a week's assignment for grading: the notebook with solutions, and the students' version."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from nbformat import NotebookNode, reads

from autograder.checks.exercise import Exercise
from autograder.checks.loading import load_exercises
from autograder.core.course import Course, CourseError
from autograder.core.notebooks import is_answer, is_test, metadata, read_notebook
from autograder.core.versions import known_versions
from autograder.engine.reading import BareCell, bare_cell
from autograder.engine.statements import definition, statements

CHECK = re.compile(r"from autograder import check;check\('(.+)', '(.+)', points=([\d.]+)\)")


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
        """The grade id of the answer cell behind each check, by the check's grade id."""
        return {
            grade_id: metadata(cell).grade_id
            for grade_id, exercise in self.checks.items()
            for cell in reversed(self.source.cells)
            if is_answer(cell) and definition(cell.source, exercise.name)
        }

    @cached_property
    def checks(self) -> dict[str, Exercise]:
        """The exercise behind each hidden cell that calls `check`, by the cell's grade id."""
        exercises, checks, week = load_exercises(self.course, self.week), {}, self.week
        for cell in [c for c in self.source.cells if is_test(c) and "autograder" in c.source]:
            grade_id, points = metadata(cell).grade_id, metadata(cell).points
            call = CHECK.fullmatch(";".join(each.meaning for each in statements(cell.source)))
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
