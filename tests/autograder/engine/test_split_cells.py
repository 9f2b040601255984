"""A function that was split over several cells is joined, or goes to a person."""

import ast
import copy

import pytest
from nbformat.v4 import new_code_cell

from autograder.engine.master import Master
from autograder.engine.reading import BareCell
from autograder.engine.rebuild import join_split_cells
from autograder.engine.running import run_notebook
from autograder.engine.sandbox import Sandbox
from tests.autograder.engine.support import rebuilt
from tests.autograder.grading.support import quick
from tests.notebooks import cell, insert_after

BAGGING = """def bagging(learner, X, y, t):
    voters = [learner(X, y)
              for _ in range(t)]
    if t == 1:
        return voters[0]
    else:
        pass

    def vote(X):
        total = sum(h(X) for h in voters)
        return total >= 0

    return vote"""
STARTS = [i + 1 for i, letter in enumerate(BAGGING) if letter == "\n"]
# The cursor stands at the start of a line, or at its first letter.
CUTS = sorted({*STARTS, *(len(BAGGING) - len(BAGGING[i:].lstrip(" ")) for i in STARTS)})


def split(*cuts):
    """As JupyterLab does: each piece keeps the metadata, and loses its outer line breaks."""
    pieces = [BAGGING[a:b].strip("\n") for a, b in zip((0, *cuts), (*cuts, None), strict=True)]
    return [BareCell("code", piece, grade_id="bagging") for piece in pieces]


def test_a_split_at_any_line_or_two_is_undone():
    above, below = BareCell("code", "import numpy"), BareCell("code", "check()", grade_id="check")
    for cuts in [(a,) for a in CUTS] + [(a, b) for a in STARTS for b in STARTS if a < b]:
        cells = [each for each in join_split_cells([above, *split(*cuts), below]) if each.source]
        assert (cells[0], cells[2:]) == (above, [below]), cuts
        assert ast.dump(ast.parse(cells[1].source)) == ast.dump(ast.parse(BAGGING))


@pytest.mark.parametrize("other", ["    print(bagging)", "def f(:", "%time 1", "!ls", "await f()"])
def test_other_cells_stay_apart(other):
    cells = [*split(), BareCell("code", other)]
    assert join_split_cells(cells) == cells


@pytest.mark.slow
def test_a_split_answer_earns_its_points_or_goes_to_a_person(course):
    notebook = quick(course)
    rest = copy.deepcopy(cell(notebook, "erm"))
    cell(notebook, "erm").source, _, tail = rest.source.rpartition("\n    return")
    rest.source, rest.id = f"    return{tail}", "rest"
    insert_after(notebook, "erm", rest)
    decompose = cell(notebook, "decompose")
    decompose.source, _, tail = decompose.source.rpartition("\n    return")
    without_ids = [new_code_cell("    pass"), new_code_cell(f"    return{tail}")]
    result = rebuilt(course, insert_after(notebook, "decompose", *without_ids))
    sandbox = Sandbox(Master.load(course, "week01"))
    verdicts = run_notebook(result.notebook, sandbox)
    assert result.repairs == ["joined the pieces of a split cell"]
    assert verdicts["erm-check"].credit == 1
    assert "may be a part of it" in verdicts["decompose-check"].doubt
