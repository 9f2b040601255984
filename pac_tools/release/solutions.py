"""`pac release WEEK --solutions`: the worked solutions, once nobody can still earn points.

They travel apart from the week, so that no handout, correction or web page ever carries them.
"""

import re

from autograder.core.course import Course, CourseError, write_atomically
from autograder.core.notebooks import is_test, metadata, read_notebook, without_markers
from autograder.schedule.lateness import still_open
from pac_tools.building import build
from pac_tools.building.file_text import file_text
from pac_tools.building.secrets import Secrets
from pac_tools.problems import read_sheet, sheet_notebook, sheet_path
from pac_tools.release.edition import Edition, require_same_numbers
from pac_tools.release.exchange import send_files
from pac_tools.release.handout import zipped
from pac_tools.release.lectures import for_students
from pac_tools.release.links import Notebook, relinked

STAFF_REGION = re.compile(r"(?m)^.*BEGIN (HIDDEN TESTS|MARK SCHEME)(?s:.*?)END \1.*\n?")


def release_solutions(course: Course, week: str, dry_run: bool = False) -> str:
    """Send the worked assignment and sheet of a week that is closed. Return a line to print."""
    out = {name: each for name, each in Edition.load_all(course).items() if each.released}
    if week not in out:
        raise CourseError(f"{week} has not gone out, so its solutions stay in.")
    if whom := ", ".join(still_open(course, week)):
        raise CourseError(f"No solutions were sent: {week} can still earn points for {whom}.")
    if dry_run:
        return f"Would send the solutions of {week}: every deadline has passed."
    require_same_numbers(out.values())
    build(course, week)
    files, secrets = solution_files(course, week), Secrets(course)
    for name in [name for name in files if name.endswith("-solutions.ipynb")]:
        text = file_text(name, files[name])
        quoted = [s for s in secrets.found_in(text) if is_still_secret(course, s, week)]
        leaks = [f"quotes {secret}, on which points can still be earned" for secret in quoted]
        if leaks := leaks + secrets.class_records.leaks_in_text(text):
            raise CourseError(f"No solutions were sent: {name} {leaks[0]}.")
    write_atomically(course.root / "handouts" / f"{week}-solutions.zip", zipped(files))
    send_files(course, f"{week}-solutions", files)
    return f"The solutions of {week} went to handouts/{week}-solutions.zip and the exchange."


def solution_files(course: Course, week: str) -> dict[str, bytes]:
    """The worked assignment with its data files, and the solved sheet, by their place."""
    notebooks = {f"{week}-solutions.ipynb": worked_assignment(course, week)}
    if (sheet := sheet_path(course, week)).is_file():
        solved = sheet_notebook(read_sheet(sheet), solved=True)
        notebooks[f"{week}-problems-solutions.ipynb"] = for_students(course, solved, sheet)
    files = {name: path.read_bytes() for name, path in course.week_files(week).items()}
    places = {name: name for name in [*notebooks, *files]}
    files = {name: relinked(nb, name, places) for name, nb in notebooks.items()} | files
    return {f"{week}-solutions/{name}": data for name, data in files.items()}


def worked_assignment(course: Course, week: str) -> Notebook:
    """The master without its markers, its hidden checks and nbgrader's labels."""
    notebook, kept = read_notebook(course.notebook("source", week)), []
    for cell in notebook.cells:
        is_check = is_test(cell) and metadata(cell).get("points")
        if not (is_check or "check_notebook" in cell.source or cell.get("id") == "handin-text"):
            if STAFF_REGION.search(cell.source) and cell.cell_type == "code":
                cell.outputs = []
            cell.source, cell.metadata = without_markers(STAFF_REGION.sub("", cell.source)), {}
            kept.append(cell)
    return {**notebook, "cells": kept}


def is_still_secret(course: Course, secret: str, week: str) -> bool:
    """Whether the named secret belongs to the exams, or to another week that is open."""
    owners = [other for other in course.weeks if re.search(rf"\b{re.escape(other)}['/]", secret)]
    if secret.endswith(("/bank.md", "/quiz.py")) or not owners:
        return True
    return week not in owners and bool(still_open(course, owners[0]))
