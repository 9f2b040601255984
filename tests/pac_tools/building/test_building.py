"""`pac build` writes a verified release, or leaves the old one."""

import re
import shutil
import textwrap

import nbformat
import pytest

from autograder.building import student_version
from autograder.core.course import Course
from tests.autograder.grading.support import edit_source
from tests.notebooks import cell
from tests.support import ROOT, pac

slow = pytest.mark.slow
SOLUTION = "risks = [risk(h, X, y) for h in hypotheses]\nleast = min(risks)\n"
SOLUTION += "return hypotheses[risks.index(least)], risks.count(least)"
MODEL_ANSWER = cell(nbformat.read(Course(ROOT).notebook("source", "week01"), 4), "written").source
SENTENCE = "*" + max(re.split(r"\$[^$]*\$|\n", MODEL_ANSWER), key=len)[:150] + "* "


@pytest.mark.parametrize("week", Course(ROOT).weeks)
def test_the_committed_release_is_not_stale(week):
    course = Course(ROOT)
    assert course.notebook("release", week).read_bytes() == student_version(course, week)


def test_saving_a_master_in_jupyter_does_not_change_its_release(course):
    notebook = nbformat.read(course.notebook("source", "week01"), 4)
    notebook.metadata.language_info.version = "3.99.0"
    nbformat.write(notebook, course.notebook("source", "week01"))
    assert student_version(course, "week01") == course.notebook("release", "week01").read_bytes()


@slow
def test_build_is_byte_stable(course):
    before = course.notebook("release", "week01").read_bytes()
    shutil.rmtree(course.root / "release")
    assert "week01: verified, written" in pac(course, "build", "1")
    assert "week01: verified, unchanged" in pac(course, "build")
    assert course.notebook("release", "week01").read_bytes() == before


@pytest.mark.parametrize(
    ("cell_id", "old", "new", "reason"),
    [
        ("erm-check", "BEGIN HIDDEN TESTS", "BEGIN HIDEN TESTS", "marker"),
        ("erm-check", "HIDDEN TESTS", "HIDDEN TEST", "marks it as the staff's"),
        ("erm", "### BEGIN SOLUTION", "# begin solution", "marker"),
        ("erm", "### END SOLUTION", "", "no end solution"),
        ("erm-text", "Write", f"{SOLUTION}\nWrite", "(erm-text) quotes the hidden part"),
        ("written-text", "A classmate", "Rubric: 4 points. A classmate", "holds a rubric"),
        ("setup", "import pac_lib", textwrap.indent(SOLUTION, "# "), "quotes the hidden part"),
        ("erm-text", "Write", textwrap.indent(SOLUTION.upper(), "> "), "quotes the hidden part"),
        ("erm-text", "Write", "`np.average(h(X)!=y,weights=counts)`", "cell empirical_risk"),
        ("erm-text", "Write", SENTENCE, "cell written"),
        ("setup", "import pac_lib", "# def erm(H, X, y, r):\n#     return H[0]", "a definition"),
        ("written", "END SOLUTION", "END SOLUTION\nAccept 30.", "release 'Accept 30.'"),
        ("written", "### BEGIN", "It is about 30.\n### BEGIN", "release 'It is about 30.'"),
        ("erm", "END SOLUTION", "END SOLUTION\n    # argmin works too", "release '# argmin"),
        ("erm-check", "END HIDDEN TESTS", "END HIDDEN TESTS\n# ties!", "release '# ties!'"),
        pytest.param("erm-check", "points=20", "points=25", "points=20", marks=slow),
        pytest.param("erm-check", '"erm"', '"ern"', "not among the EXERCISES", marks=slow),
        pytest.param("erm", "min(risks)", "max(risks)", "erm-check fails", marks=slow),
        pytest.param(
            "empirical_risk",
            "    ### BEGIN",
            "    w = counts\n    return np.average(y != h(X), None, w)\n    ### BEGIN",
            "an untouched notebook earns points on empirical_risk-check",
            marks=slow,
        ),
    ],
)
def test_refusals_leave_the_old_release(course, cell_id, old, new, reason):
    before = course.notebook("release", "week01").read_bytes()
    edit_source(course, cell_id, old, new)
    assert reason in pac(course, "build", "week01", status=1)
    assert course.notebook("release", "week01").read_bytes() == before


@pytest.mark.parametrize("step", ["source", "release"])
def test_a_stray_file_is_refused(course, step):
    (course.root / step / "week01/notes.txt").write_text("the answers")
    assert f"{step}/week01/notes.txt is a stray file" in pac(course, "build", status=1)


def test_a_solutions_picture_is_refused(course):
    notebook = nbformat.read(course.notebook("source", "week01"), 4)
    cell(notebook, "written").attachments = {"proof.png": {"image/png": "AAAA"}}
    nbformat.write(notebook, course.notebook("source", "week01"))
    assert "attached picture" in pac(course, "build", status=1)


def test_a_solution_in_metadata_or_in_a_named_file_is_refused(course):
    path = course.notebook("source", "week01")
    notebook = nbformat.read(path, 4)
    notebook.metadata.notes = SOLUTION
    nbformat.write(notebook, path)
    assert "the notebook quotes" in pac(course, "build", status=1)
    edit_source(course, "setup", "import pac_lib", "import pac_lib\nimport tools")
    path.with_name("tools.py").write_text(textwrap.indent(SOLUTION, "# "))
    assert "tools.py quotes the hidden part of week01's cell erm" in pac(course, "build", status=1)


@slow
def test_a_solution_printed_in_a_lecture_holds_the_week_back(course):
    (path,) = course.root.glob("course/01-*.ipynb")
    lecture = nbformat.read(path, 4)
    printed = nbformat.v4.new_output("stream", text=SOLUTION)
    lecture.cells.append(nbformat.v4.new_code_cell("show()", outputs=[printed]))
    nbformat.write(lecture, path)
    assert f"{path.name} quotes the hidden part" in pac(course, "release", "1", status=1)
    assert not list(course.root.glob("handouts/*")) + list(course.root.glob("exchange/*"))
