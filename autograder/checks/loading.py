"""Find, load and hash a week's checks: checks.py and probes.py in staff/WEEK/, with helpers."""

import ast
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import resolve_name
from pathlib import Path

from nbformat import NotebookNode

from autograder.checks import runner
from autograder.checks.exercise import Exercise
from autograder.core.course import Course, CourseError, explained
from autograder.core.digests import digest, file_digest
from autograder.core.notebooks import is_answer, is_test, metadata, read_notebook

DATA_SUFFIXES = (".csv", ".json", ".npy", ".npz", ".tsv", ".txt")
# `pac renumber` changes "Lemmas 8.7 and 8.8" in a hint, and no grade depends on that.
RESULT = re.compile(
    rb"(?i)\b(theorem|lemma|proposition|corollar(y|ie)|definition)s? \d+\.\w+"
    rb"((,|,? and| or| to) \d+\.\w+)*"
)


def check_files(course: Course, week: str) -> dict[str, Path]:
    """Every file that the week's checks are made of, by its path in the course."""
    return _used_by(course, week, "checks.py", "probes.py")


def probe_files(course: Course, week: str) -> dict[str, Path]:
    """Those of the files that run beside the student's code, and so must hold no answers."""
    files = _used_by(course, week, "probes.py")
    if judges := [name for name, path in files.items() if path.name == "checks.py"]:
        raise CourseError(
            f"staff/{week}/probes.py imports {judges[0]}, so students' code could read the "
            "answers. Move what both need into probes.py."
        )
    return files


def load_exercises(course: Course, week: str) -> dict[str, Exercise]:
    """The week's EXERCISES, by name."""
    path = course.staff(week) / "checks.py"
    with explained(f"staff/{week}/checks.py does not load", Exception):
        exercises = runner.load(path).EXERCISES if path.exists() else []
    return {exercise.name: exercise for exercise in exercises}


def _used_by(course: Course, week: str, *names: str) -> dict[str, Path]:
    """These files of the week, and all in staff/ that they import or name, directly or not."""
    files, wanted = {}, [course.staff(week) / name for name in names]
    while wanted:
        path = wanted.pop()
        name = path.relative_to(course.root).as_posix()
        if path.is_file() and name not in files:
            files[name] = path
            if path.suffix == ".py":
                wanted += [*_imported(course, path), *_data_named(path)]
    return dict(sorted(files.items()))


def _imported(course: Course, path: Path) -> Iterator[Path]:
    """The file of each module in staff/ that this one may import. Not all of them exist."""
    package = ".".join(path.parent.relative_to(course.root).parts)
    modules = []
    with suppress(SyntaxError, ValueError, ImportError):  # loading the file reports these
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                modules += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                modules += [f"{module}.{alias.name}" for alias in node.names]
    for parts in (module.split(".") for module in modules if module.startswith("staff.")):
        for step in (course.root.joinpath(*parts[:n]) for n in range(2, len(parts) + 1)):
            yield from (step.with_suffix(".py"), step / "__init__.py")


def _data_named(path: Path) -> list[Path]:
    """The data files beside a module. Any may be read by the checks; by a probe, those it names."""
    beside = [each for each in path.parent.glob("[!.]*") if ".py" not in each.name]
    data = [each for each in beside if each.suffix in DATA_SUFFIXES]
    named = [each for each in beside if each.name.encode() in path.read_bytes()]
    return named + data if path.name == "checks.py" else named


def checks_digest(course: Course, week: str) -> str:
    """Changes with whatever can change a grade: the points, the given code, the hidden checks with
    their helpers, the data files and the limits. Prose, comments and self-checks do not count."""
    cells, files = graded_cells(read_notebook(course.notebook("source", week))), {}
    for name, path in (check_files(course, week) | course.week_files(week)).items():
        is_text = path.suffix in (".py", ".md")
        files[name] = digest(RESULT.sub(b"", path.read_bytes())) if is_text else file_digest(path)
    text = json.dumps([cells, files, course.config.Limits], sort_keys=True)
    return digest(RESULT.sub(b"", text.encode()))


def graded_cells(master: NotebookNode) -> list[list[object]]:
    """The grade id, points and kind or code of each cell on which a grade depends."""
    cells = []
    for cell in master.cells:
        grade_id, points = metadata(cell).get("grade_id"), float(metadata(cell).get("points") or 0)
        if is_answer(cell) or (points and cell.cell_type != "code"):
            cells.append([grade_id, points, cell.cell_type])
        elif grade_id and cell.cell_type == "code" and (points or not is_test(cell)):
            lines = [line.rstrip() for line in cell.source.splitlines()]
            code = [line for line in lines if line and not line.lstrip().startswith("#")]
            cells.append([grade_id, points, code])
    return cells
