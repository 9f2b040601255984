"""Make the students' version of an assignment, and verify it before it is used.

It is made in memory, by nbgrader's steps and ours, so a failure deletes nothing. It is verified
when its solutions pass, and blank answers do not.
"""

import copy
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbgrader import preprocessors
from nbgrader.api import Comment, Grade, GradeCell, MissingEntry, SolutionCell, SourceCell, TaskCell
from nbgrader.converters import GenerateAssignment
from nbgrader.utils import determine_grade

from autograder.checks.loading import checks_digest, load_exercises
from autograder.confinement import find_confinement
from autograder.core.course import QUIET_LOG, Course, CourseError, explained, write_atomically
from autograder.core.digests import digest
from autograder.core.notebooks import is_answer, is_test, metadata, read_notebook
from autograder.engine.master import Master
from autograder.engine.outputs import errors_in
from autograder.engine.reading import Ungradable, bare_cell
from autograder.engine.rebuild import rebuild
from autograder.engine.running import run_notebook
from autograder.engine.sandbox import Sandbox

AUTOTEST = re.compile(r"(?m)^\s*#+ *(HASHED +)?AUTOTEST\b")
SCHEMA_VERSION = 3
BY_HAND = ("manual_score", "manual_comment", "extra_credit")


def register(course: Course, week: str) -> None:
    """Record the week's cells and points in the gradebook."""
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment(week)
    student_version(course, week, save=True)


def student_version(course: Course, week: str, save: bool = False) -> bytes:
    """The bytes that `nbgrader generate_assignment` would write. Only `register` may `save`."""
    _refuse_unsupported(course, week)
    config = copy.deepcopy(course.config)
    config.SaveCells.enabled = save
    config.Exporter.default_preprocessors = []
    coursedir = course.coursedir(week)
    exporter = NotebookExporter(config=config, log=QUIET_LOG)
    for step in GenerateAssignment(coursedir, config=config).preprocessors:
        exporter.register_preprocessor(step)
    names = {"assignment": week, "notebook": week, "student": ".", "db_url": coursedir.db_url}
    notebook = read_notebook(course.notebook("source", week))
    try:
        return exporter.from_notebook_node(notebook, resources={"nbgrader": names})[0].encode()
    except CourseError:
        raise
    except Exception as error:  # nbgrader reports a mistake in a notebook in many ways
        raise CourseError(f"nbgrader refuses source/{week}: {error}") from error


def _refuse_unsupported(course: Course, week: str) -> None:
    """Stop if the week's master needs something of nbgrader that `pac` does not do."""
    for part in ("header", "footer"):
        if course.config.get("IncludeHeaderFooter", {}).get(part):
            raise CourseError(
                f"nbgrader_config.py sets c.IncludeHeaderFooter.{part}, which pac cannot add: it "
                "checks and grades a release cell by cell against its master. Copy those cells "
                "into the masters, and remove the setting."
            )
    master = course.notebook("source", week)
    others = [path for path in sorted(master.parent.glob("[!.]*.ipynb")) if path != master]
    graded = [path.name for path in others if any(map(metadata, read_notebook(path).cells))]
    if graded or not master.exists():
        raise CourseError(
            f"An assignment is one notebook, source/{week}/{week}.ipynb, but that folder has "
            f"{', '.join(graded or [path.name for path in others]) or 'none'}. Join its notebooks "
            "under that name, or make each an assignment: source/NAME/NAME.ipynb."
        )
    for number, cell in enumerate(read_notebook(master).cells, 1):
        if metadata(cell) and metadata(cell).get("schema_version", 0) < SCHEMA_VERSION:
            raise CourseError(
                f"source/{week} was made with an older nbgrader. "
                f"Run `nbgrader update source/{week}`, and then this command again."
            )
        if cell.cell_type == "code" and AUTOTEST.search(cell.source):
            raise CourseError(
                f"Cell {number} of source/{week} uses ### AUTOTEST, which pac does not expand: "
                "the tests would come from a run of the master, and are not in its cells. "
                "Write them as `assert` lines, or as a hidden check (docs/checks.md)."
            )


class ListCells(preprocessors.NbGraderPreprocessor):
    """Note the grade ids and the ruled-out calls in the notebook, for its last cell to check."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        # Jupyter writes its Python's version here on every save, which is no change to release.
        nb.metadata["language_info"] = {"name": "python"}
        nb.metadata["pac"] = {"cells": [metadata(c).grade_id for c in nb.cells if metadata(c)]}
        course = Course(Path(self.config.CourseDirectory.get("root", ".")))
        for name, exercise in load_exercises(course, resources["nbgrader"]["assignment"]).items():
            for cell in nb.cells:
                if is_answer(cell) and re.search(rf"(?m)^def {re.escape(name)}\b", cell.source):
                    cell.metadata["pac"] = {"ruled_out": list(exercise.delegates)}
        return nb, resources


class SaveCells(preprocessors.SaveCells):
    """nbgrader's step that lists cells in the gradebook, but allowing changes after grading."""

    def _create_notebook(self, nb: NotebookNode) -> None:
        with suppress(MissingEntry):
            notebook = self.gradebook.find_notebook(self.notebook_id, self.assignment_id)
            if notebook.submissions:
                self._follow(notebook, GradeCell, self.new_grade_cells, Grade)
                self._follow(notebook, SolutionCell, self.new_solution_cells, Comment)
                self._follow(notebook, TaskCell, self.new_task_cells, Grade, Comment)
                self._follow(notebook, SourceCell, self.new_source_cells)
                self.gradebook.db.commit()
        super()._create_notebook(nb)

    def _follow(self, notebook: Any, kind: Any, new: dict[str, Any], *tables: Any) -> None:
        """Give every graded submission its rows for new cells, and drop those of removed ones."""
        db = self.gradebook.db
        old = {cell.name: cell for cell in db.query(kind).filter_by(notebook_id=notebook.id)}
        for name in sorted(old.keys() - new.keys()):
            rows = [row for t in tables for row in db.query(t).filter_by(cell_id=old[name].id)]
            if any(getattr(row, part, None) not in (None, "") for row in rows for part in BY_HAND):
                db.rollback()
                raise CourseError(
                    f"The cell {name} is gone from source/{self.assignment_id}, but a TA has "
                    "marked it. Put it back, or clear those marks in Formgrader first."
                )
            for row in [*rows, old[name]]:
                db.delete(row)
        for name in sorted(new.keys() - old.keys()):
            db.add(cell := kind(name=name, notebook=notebook, **new[name]))
            db.flush()
            for submitted in notebook.submissions:
                db.add_all(table(cell_id=cell.id, notebook=submitted) for table in tables)


def require_verified(course: Course, week: str) -> Master:
    """The master to grade against. A broken check or installation must not become a class's 0."""
    master = Master.load(course, week, student_version(course, week))
    path = course.notebook("release", week)
    # Only the text counts: merely looking at a notebook in JupyterLab can rewrite its metadata.
    released = [cell.source for cell in read_notebook(path).cells] if path.exists() else []
    if released != [cell.source for cell in master.release.cells]:
        raise CourseError(f"source/{week} differs from its release. Run `pac build {week}` first.")
    stamp = course.root / ".pac" / "verified" / week
    if not stamp.exists() or stamp.read_bytes() != _state(master):
        verify(master)
    return master


def verify(master: Master) -> None:
    """Refuse a master unless its reference earns every automatic point, and a blank none."""
    refuse(master.week, grading_faults(master))
    write_atomically(master.course.root / ".pac" / "verified" / master.week, _state(master))


def grading_faults(master: Master) -> list[str]:
    """Grade the reference solution and an untouched copy as a student's, and say what is amiss."""
    boxes = [filter(is_answer, notebook.cells) for notebook in (master.source, master.release)]
    reference, blank = (rebuild(master, list(map(bare_cell, each))).notebook for each in boxes)
    failure = f"{master.week} cannot be run on this machine"
    with explained(failure, Ungradable, RuntimeError), ThreadPoolExecutor(2) as pool:
        list(pool.map(run_notebook, [reference, blank], [Sandbox(master)] * 2))
    problems = []
    for cell in reference.cells:
        if errors := errors_in(cell.get("outputs", [])):
            problems.append(f"with the reference solution, cell {cell.id} fails. {errors[0]}")
        elif is_test(cell) and determine_grade(cell)[0] < metadata(cell).points:
            problems.append(f"the reference solution earns only part of {metadata(cell).grade_id}")
    earning = [metadata(c).grade_id for c in blank.cells if is_test(c) and determine_grade(c)[0]]
    return problems + [f"an untouched notebook earns points on {name}" for name in earning]


def refuse(week: str, problems: list[str]) -> None:
    """Stop with a list of the problems, if there are any."""
    if problems:
        listed = "".join(f"\n  - {problem}" for problem in problems)
        raise CourseError(f"{week} is refused, and release/ is left as it was:{listed}")


def _state(master: Master) -> bytes:
    """What a verification vouches for: these cells and checks, on this installation."""
    cells = [cell.source for cell in master.source.cells]
    sandbox = find_confinement(master.course).name
    parts = [cells, checks_digest(master.course, master.week), sys.executable, sandbox]
    return digest(repr([*parts, version("pac-course")]).encode()).encode()
