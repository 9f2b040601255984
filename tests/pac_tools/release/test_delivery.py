"""Where an edition's files go on each route, and where their links then lead."""

import base64
import json
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook
from nbgrader.utils import compute_checksum

from autograder.core.course import CourseError
from pac_tools.release.delivery import send_to_exchange, write_handout
from pac_tools.release.edition import Edition
from tests.notebooks import cell, solved


def page(text, **metadata):
    return new_notebook(cells=[new_markdown_cell(text, id="only", metadata=metadata)])


def edition(assignment, lecture="Topic", files=()):
    lectures = {
        "course/03-the topic.ipynb": page(lecture),
        "staff/week03/week03-problems.ipynb": page("[Back](../../course/03-the%20topic.ipynb)"),
    }
    files = {name: base64.b64encode(name.encode()).decode() for name in files}
    return Edition("week03", None, "", nbformat.writes(assignment), lectures, files)


def sent(course, edition):
    """The files on a laptop, and those on a server."""
    write_handout(course, "Test course", [edition])
    send_to_exchange(course, [edition])
    with zipfile.ZipFile(course.root / "handouts/week03.zip") as archive:
        laptop = {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}
    outbound = course.root / "exchange/pac/outbound"
    server = {str(path.relative_to(outbound)): path.read_bytes() for path in outbound.rglob("*.*")}
    return laptop, server


def text(notebook):
    return "".join(json.loads(notebook)["cells"][0]["source"])


def test_files_lie_beside_their_notebooks_and_links_follow(term):
    assignment = page(
        "[a](../../course/03-the%20topic.ipynb) [b](data/x.csv) [c](../../course/03-notes.pdf) "
        "[d](../../docs/students.md) [e](../../docs/tas.md)"
    )
    lecture = (
        "[a](03-notes.pdf) [b](../source/week03/data/x.csv) [c](../source/week03/week03.ipynb)"
    )
    files = ["source/week03/data/x.csv", "course/03-notes.pdf"]
    laptop, server = sent(term, edition(assignment, lecture, files))
    assert text(laptop["week03/week03.ipynb"]) == (
        "[a](../03-the%20topic.ipynb) [b](data/x.csv) [c](../03-notes.pdf) [d](../help.ipynb) e"
    )
    assert text(server["week03/week03.ipynb"]) == (
        "[a](lecture/03-the%20topic.ipynb) [b](data/x.csv) [c](lecture/03-notes.pdf) "
        "[d](lecture/help.ipynb) e"
    )
    for route, shelf, week in [(laptop, "", "week03"), (server, "week03/lecture/", "..")]:
        assert route["week03/data/x.csv"] == b"source/week03/data/x.csv"
        assert route[f"{shelf}03-notes.pdf"] == b"course/03-notes.pdf"
        assert text(route[f"{shelf}03-the topic.ipynb"]) == (
            f"[a](03-notes.pdf) [b]({week}/data/x.csv) [c]({week}/week03.ipynb)"
        )
        assert text(route[f"{shelf}week03-problems.ipynb"]) == "[Back](03-the%20topic.ipynb)"
        assert text(route[f"{shelf}help.ipynb"]).startswith("# For students")


def test_validate_accepts_a_locked_cell_that_was_relinked(term):
    assignment = page(
        "After [it](../../course/03-the%20topic.ipynb)",
        nbgrader={"grade_id": "title", "locked": True},
    )
    assignment.cells[0].metadata.nbgrader.checksum = compute_checksum(assignment.cells[0])
    _, server = sent(term, edition(assignment))
    (cell,) = nbformat.reads(server["week03/week03.ipynb"].decode(), 4).cells
    assert "](lecture/" in cell.source
    assert cell.metadata.nbgrader.checksum == compute_checksum(cell)


@pytest.mark.parametrize("name", ["course/Help.ipynb", "course/start.py"])
def test_a_file_that_would_take_the_place_of_another_is_refused(term, name):
    with pytest.raises(CourseError, match="Rename"):
        sent(term, edition(page("Questions"), files=[name]))


def test_the_courses_own_help_page_goes_out_unless_it_quotes_a_solution(course):
    (course.root / "docs").mkdir()
    (course.root / "docs/students.md").write_text("Office hours: Tuesday", encoding="utf-8-sig")
    laptop, _ = sent(course, edition(page("Questions")))
    assert text(laptop["help.ipynb"]) == "Office hours: Tuesday"
    (course.root / "docs/students.md").write_text(cell(solved(course), "written").source)
    with pytest.raises(CourseError, match="docs/students.md goes to students, and quotes"):
        sent(course, edition(page("Questions")))
