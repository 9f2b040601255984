"""Temporary courses, and the commands that act on them."""

import contextlib
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from click.testing import CliRunner

from autograder.confinement import find_confinement
from autograder.core.course import CONFIG, Course
from pac_tools.cli import main

ROOT = Path(__file__).parents[1]
LECTURES = sorted(ROOT.glob("course/[0-9][0-9]-*.ipynb"))[1:]
with TemporaryDirectory() as empty:
    Path(empty, CONFIG).touch()
    WHY_NO_SANDBOX = find_confinement(Course(Path(empty))).why_none


def copy_course(folder, weeks, without=()):
    """A course in `folder` with the lectures, and the given weeks' assignments and checks.

    Files whose names match a pattern in `without` are left out.
    """
    ignore = shutil.ignore_patterns(".*", "__pycache__", *without)
    shutil.copytree(ROOT / "course", folder / "course", ignore=ignore)
    shutil.copytree(ROOT / "staff/helpers", folder / "staff/helpers", ignore=ignore)
    shutil.copytree(ROOT / "staff/exams", folder / "staff/exams")
    shutil.copy(ROOT / CONFIG, folder)
    for week in weeks:
        for step in ("source", "release", "staff"):
            shutil.copytree(ROOT / step / week, folder / step / week, ignore=ignore)
    return Course(folder)


def pac(course, *arguments, status=0):
    """Run `pac` in the course, in this process, and return what it printed."""
    if arguments[:1] == ("grade",) and WHY_NO_SANDBOX:  # the tests wrote the submissions
        arguments += ("--no-sandbox",)
    with contextlib.chdir(course.root):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output
