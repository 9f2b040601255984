"""Verify an assignment before it is used: its solutions must pass, and blank answers must not."""

import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version

from nbgrader.utils import determine_grade

from autograder.building.generate import register as register
from autograder.building.generate import student_version
from autograder.checks.loading import checks_digest
from autograder.confinement import find_confinement
from autograder.core.course import Course, CourseError, write_atomically
from autograder.core.digests import digest
from autograder.core.notebooks import is_answer, is_test, metadata, read_notebook
from autograder.engine.master import Master
from autograder.engine.reading import Ungradable, bare_cell
from autograder.engine.rebuild import rebuild
from autograder.engine.running import run_notebook
from autograder.engine.sandbox import Sandbox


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
    try:
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(run_notebook, [reference, blank], [Sandbox(master)] * 2))
    except (Ungradable, RuntimeError) as error:
        raise CourseError(f"{master.week} cannot be run on this machine: {error}") from error
    problems = []
    for cell in reference.cells:
        if errors := [f"{o.ename}: {o.evalue}" for o in cell.get("outputs", []) if "ename" in o]:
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
