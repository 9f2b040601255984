"""Hash all that decides a week's automatic scores, to tell when grades are out of date."""

import json
import re
from pathlib import Path

from autograder.checks.loading import check_files
from autograder.core.course import Course
from autograder.core.digests import digest, file_digest
from autograder.core.notebooks import is_answer, is_test, metadata, read_notebook

# `pac renumber` changes "Lemmas 8.7 and 8.8" in a hint, and no grade depends on that.
RESULT = re.compile(
    rb"(?i)\b(theorem|lemma|proposition|corollar(y|ie)|definition)s? \d+\.\w+"
    rb"((,|,? and| or| to) \d+\.\w+)*"
)


def checks_digest(course: Course, week: str) -> str:
    """Changes with whatever can change a grade: the points, the given code, the hidden checks with
    their helpers, the data files and the limits. Prose, comments and self-checks do not count."""
    cells = []
    for cell in read_notebook(course.notebook("source", week)).cells:
        grade_id, points = metadata(cell).get("grade_id"), float(metadata(cell).get("points") or 0)
        if is_answer(cell) or (points and cell.cell_type != "code"):
            cells.append([grade_id, points, cell.cell_type])
        elif grade_id and cell.cell_type == "code" and (points or not is_test(cell)):
            lines = [line.rstrip() for line in cell.source.splitlines()]
            code = [line for line in lines if line and not line.lstrip().startswith("#")]
            cells.append([grade_id, points, code])
    paths = check_files(course, week) | course.week_files(week)
    files = {name: _digest(path) for name, path in paths.items()}
    text = json.dumps([cells, files, course.config.Limits], sort_keys=True)
    return digest(RESULT.sub(b"", text.encode()))


def _digest(path: Path) -> str:
    is_text = path.suffix in (".py", ".md")
    return digest(RESULT.sub(b"", path.read_bytes())) if is_text else file_digest(path)
