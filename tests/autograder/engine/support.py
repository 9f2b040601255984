import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell

from autograder.building import student_version
from autograder.core.versions import keep_versions
from autograder.engine.choosing import Chooser
from autograder.engine.master import Master
from tests.notebooks import submit

code, text = new_code_cell, new_markdown_cell


def choose(course, notebook=None, student="s"):
    """The file that is graded and its rebuilt form, after handing this notebook in."""
    if notebook is not None:
        submit(course, student, notebook)
    folder = course.folder("submitted", student, "week01")
    return Chooser(Master.load(course, "week01")).choose(folder)


def rebuilt(course, notebook):
    return choose(course, notebook)[1]


def own_cells(result):
    return [c.source for c in result.notebook.cells if c.metadata.get("added_by_student")]


def without_ids(notebook):
    for each in notebook.cells:
        each.metadata = {}
        del each["id"]
    return notebook


def remove(notebook, *ids):
    notebook.cells = [each for each in notebook.cells if each.id not in ids]
    return notebook


def revise(course, change):
    """Change the master and write its student version, as `pac build` does after verifying."""
    path = course.notebook("source", "week01")
    master = nbformat.read(path, 4)
    change(master)
    nbformat.write(master, path)
    keep_versions(course, "week01")
    course.notebook("release", "week01").write_bytes(student_version(course, "week01"))


def graded_cell(source, grade_id, *, points=None, solution=False, kind=code):
    """A cell with nbgrader's metadata, as its sidebar writes it."""
    role = {"grade": points is not None, "solution": solution, "locked": not solution}
    role |= {"grade_id": grade_id, "schema_version": 3, "task": False}
    if points is not None:
        role["points"] = points
    return kind(source, metadata={"nbgrader": role})
