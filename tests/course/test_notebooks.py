"""What every lecture and assignment promises, read off the committed notebooks."""

import re
from itertools import pairwise

import nbformat
import pytest

from autograder.core.course import Course
from autograder.core.notebooks import is_answer, metadata
from autograder.engine.master import Master
from tests.support import LECTURES, ROOT

COURSE = Course(ROOT)


@pytest.mark.parametrize("path", LECTURES, ids=lambda path: path.stem)
def test_lecture(path):
    cells = nbformat.read(path, 4).cells
    code = [cell for cell in cells if cell.cell_type == "code"]
    outputs = [output for cell in code for output in cell.outputs]
    figures = [output for output in outputs if "image/png" in output.get("data", {})]
    assert path.stat().st_size < 1_500_000
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert not [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"]
    assert len(figures) >= 5 and all(figure.metadata["image/png"]["alt"] for figure in figures)
    assert sum(cell.source.count("explore(") for cell in code) >= 2
    assert sum(map(int, re.findall(r"\| (\d+) \|$", cells[0].source, re.M))) == 90


@pytest.mark.parametrize("path", LECTURES, ids=lambda path: path.stem)
def test_a_lecture_keeps_its_answers_apart_and_ends_with_reading(path):
    cells = nbformat.read(path, 4).cells
    for cell, following in pairwise(cells):
        if guess := re.search(r"\*\*(Guess|Predict|Before you run).*", cell.source, re.S):
            assert "\n\n" not in guess[0] and following.metadata.tags == ["pause"], cell.id
        assert "<details>" not in cell.source, f"{cell.id} has a fold with no frame"
    assert cells[-1].source.startswith("## Further reading")
    assert "Shalev-Shwartz" in cells[-1].source and "Mohri" in cells[-1].source
    if (week := int(path.name[:2])) != 9:
        assert cells[-2].source.endswith(f"practice({week})")


def test_every_result_is_proved_and_every_reference_has_a_target():
    cells = [cell for path in LECTURES for cell in nbformat.read(path, 4).cells]
    text = "\n".join(cell.source for cell in cells)
    result = r"(?:Theorem|Lemma|Proposition|Corollary) \d+\.\d+"
    stated = dict(re.findall(rf"^> \*\*({result})\*\* \((.*)", text, re.M))
    assert "Larsen's Theorem 1" in stated["Corollary 8.12"]
    proved_elsewhere = {"Corollary 2.4", "Theorem 8.1"}  # just above it, and sections later
    for name in stated.keys() - proved_elsewhere:
        before_the_next = re.split(rf"\n> \*\*{result}", text.partition(f"> **{name}**")[2])[0]
        assert re.search(r"Proof|∎|blacksquare", before_the_next), name
    assert set(re.findall(result, text)) == set(stated)


def test_the_start_page_links_to_every_lecture():
    text = (ROOT / "course/00-start-here.ipynb").read_text("utf-8")
    assert re.findall(r'"\| \d+ \| \[.*?\]\((.*?)\)', text) == [path.name for path in LECTURES]


@pytest.mark.parametrize("week", COURSE.weeks)
def test_assignment(week):
    master = Master.load(COURSE, week)
    cells = master.source.cells
    points = [metadata(cell).points for cell in cells if metadata(cell).get("points")]
    headings = [line for cell in cells for line in cell.source.splitlines() if line[:3] == "## "]
    shown = [int(n) for line in headings for n in re.findall(r"\((\d+) points\)", line)]
    assert shown == points and sum(points) == 100
    assert 4 <= len(master.checks) <= 6
    by_hand = {cell.cell_type for cell in cells if is_answer(cell) and metadata(cell).grade}
    assert by_hand == {"code", "markdown"}
    assert f'check_notebook("{week}.ipynb")' in cells[-1].source
    notes = (ROOT / "staff" / week / "notes.md").read_text("utf-8")
    for part in ("**Aims.**", "## Plan", "## Usual misconceptions", "## Rubric"):
        assert part in notes


@pytest.mark.parametrize("week", COURSE.weeks)
def test_an_untouched_self_check_says_not_implemented_yet(week):
    namespace = {}
    for cell in nbformat.read(COURSE.notebook("release", week), 4).cells:
        if cell.id.endswith("-selfcheck"):
            with pytest.raises(NotImplementedError, match="^not implemented yet$"):
                exec(cell.source, namespace)
        elif cell.cell_type == "code" and metadata(cell) and not metadata(cell).grade:
            exec(cell.source, namespace)
