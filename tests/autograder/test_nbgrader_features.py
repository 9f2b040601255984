"""What nbgrader offers and a course cannot use is refused, and a typo switches no guard off."""

import shutil

import nbformat
import pytest
from nbgrader.apps import NbGraderAPI
from nbgrader.coursedir import CourseDirectory

from autograder.core.course import CONFIG, GUARD
from autograder.extensions import load_guards
from tests.autograder.grading.support import configure, edit_source
from tests.nbgrader_server import nbgrader
from tests.notebooks import blank, submit
from tests.support import ROOT, pac


def test_a_header_is_not_dropped_in_silence(course):
    configure(course, "c.IncludeHeaderFooter.header = 'source/header.ipynb'")
    assert "Copy those cells into the masters" in pac(course, "build", status=1)


def test_autotest_is_named(course):
    edit_source(course, "erm-check", "from autograder", "### AUTOTEST erm\nfrom autograder")
    assert "uses ### AUTOTEST" in pac(course, "build", status=1)


def test_an_assignment_of_two_notebooks(course):
    master = course.notebook("source", "week01")
    shutil.copy(master, master.with_name("part2.ipynb"))
    assert "one notebook" in pac(course, "build", status=1)
    master.rename(master.with_name("part1.ipynb"))
    assert "has part1.ipynb, part2.ipynb" in pac(course, "build", status=1)


def test_an_old_schema_is_sent_to_nbgrader_update(course):
    master = nbformat.read(course.notebook("source", "week01"), 4)
    for each in master.cells:
        each.metadata.get("nbgrader", {})["schema_version"] = 1
    nbformat.write(master, course.notebook("source", "week01"))
    assert "nbgrader update source/week01" in pac(course, "build", status=1)


def mistype(course, old, new):
    shutil.copy(ROOT / GUARD, course.root)
    path = course.root / CONFIG
    path.write_text(path.read_text().replace(old, new))
    submit(course, "a", blank(course))


@pytest.mark.slow
def test_after_a_syntax_error_plain_nbgrader_runs_nothing(course, tmp_path):
    mistype(course, "\nc.Exchange.root", "\n c.Exchange.root")
    elsewhere = f"--course-dir={course.root}"
    for folder, *command in [(course.root, "export"), (tmp_path, "autograde", "1", elsewhere)]:
        said = nbgrader(folder, *command, status=1)
        assert f"Nothing was changed. {CONFIG}: IndentationError" in said
    assert not (course.root / "autograded").exists() and not (course.root / "grades.csv").exists()


@pytest.mark.parametrize("new", ["\nconfigure(d)", "\n# configure(c)", "\nconfigure(c)\noops"])
@pytest.mark.parametrize("button", ["autograde", "generate_feedback", "release_feedback"])
def test_nor_do_formgraders_buttons(course, new, button):
    mistype(course, "\nconfigure(c)", new)
    load_guards()
    api = NbGraderAPI(CourseDirectory(root=str(course.root), course_id="pac"))
    answer = getattr(api, button)("week01", "a")
    assert not answer["success"] and CONFIG in str(answer)
    assert not (course.root / "autograded").exists()
