import copy
import json
import linecache
import sys
from contextlib import redirect_stdout
from functools import partial
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from autograder.core.course import Course
from pac_lib.handin import calls, check_notebook, finding, running
from pac_lib.handin.cells import Cell, cells_of, read_notebook
from pac_lib.handin.corrections import is_edited
from pac_lib.handin.reading import damage, lost_cells, unfinished
from tests.autograder.grading.support import quick
from tests.notebooks import blank, cell, insert_after, solved
from tests.support import ROOT


@pytest.fixture
def said(tmp_path, capsys):
    def check(notebook):
        (tmp_path / "week01.ipynb").write_text(json.dumps(notebook))
        check_notebook(tmp_path / "week01.ipynb")
        return capsys.readouterr().out.splitlines()[1:]

    return check


def assert_problems(lines, *beginnings):
    assert lines[0] == "Not ready yet:" and len(lines) == len(beginnings) + 1, lines
    for line, beginning in zip(lines[1:], beginnings, strict=True):
        assert line.startswith(f"- {beginning}")


@pytest.mark.slow
def test_a_finished_notebook_is_ready_though_it_compares_with_the_library(course, said):
    notebook = quick(course)
    comparison = "pac_lib.empirical_risk(np.sign, np.ones(2), np.ones(2))"
    cell(notebook, "empirical_risk").source += f"\nprint([{comparison} for _ in range(2)])"
    insert_after(notebook, "empirical_risk", new_code_cell(f"%time {comparison}"))
    assert said(notebook)[0] == "Ready to hand in: week01.ipynb"


def run_here(steps, scratch):
    """The steps of the fresh kernel, in this process. The first would hide its files for good."""
    names = {"__name__": "__main__"}
    for number, (_, code) in enumerate(steps[1:]):
        label = f"{scratch}, cell {number}"
        linecache.cache[label] = (len(code), None, code.splitlines(keepends=True), label)
        with redirect_stdout(None), patch.dict("os.environ", NBGRADER_EXECUTION="validate"):
            exec(compile(code, label, "exec"), names)
    return [(steps[0][0], new_output("display_data", data={calls.REPORT: calls._found}))], []


@pytest.mark.slow
@pytest.mark.parametrize("week", Course(ROOT).weeks[1:])
def test_no_reference_solution_raises_a_false_alarm(said, week, monkeypatch, request):
    if week != "week09":  # it alone starts workers and opens files, so it needs the real kernel
        monkeypatch.setattr(running, "_run", run_here)
        monkeypatch.setattr(calls, "_found", {})
        request.addfinalizer(partial(sys.settrace, sys.gettrace()))
    notebook = solved(Course(ROOT), week, experiment="print('done')")
    lines = said(notebook)
    assert lines[0].startswith("Ready to hand in"), lines


@pytest.mark.slow
def test_each_problem_is_named_once(course, said):
    notebook = quick(
        course,
        erm='def erm(*_):\n    raise NotImplementedError("TODO")',
        threshold_erm="def threshold_erm(*_): return 0",
        experiment="import os; os._exit(1)",
        written="YOUR ANSWER HERE",
    )
    insert_after(notebook, "decompose", new_code_cell("print(forgotten)"))
    insert_after(notebook, "written", new_markdown_cell("My answer, in a cell of my own."))
    assert_problems(
        said(notebook),
        "Exercise 2, your answer: it is not written yet.",
        "Written answer, your answer: it is empty. Double-click it to write. If you wrote it in",
        "Exercise 3, the self-check: it fails. AssertionError: X=[160, 175]",
        'Exercise 4, the cell that begins "print(forgotten)": it fails. NameError',
        "Experiment, your answer: it stops the kernel",
    )


@pytest.mark.slow
@pytest.mark.parametrize("listed", [True, False], ids=["in metadata", "in the text alone"])
def test_ruled_out_calls(course, said, listed):
    notebook = quick(
        course,
        empirical_risk="from pac_lib import empirical_risk as theirs\nempirical_risk = theirs",
        threshold_erm="threshold_erm = lambda X, y, a, b: helper(range(a, b + 1), X, y).theta",
    )
    helper = "def helper(grid, X, y): return pac_lib.Thresholds(grid).erm(X, y)"
    insert_after(notebook, "setup", new_code_cell(helper))
    for name, line in {
        "decompose": "from sklearn.metrics import zero_one_loss",
        "cost_erm": "import sklearn.metrics; sklearn.metrics.zero_one_loss([1], [1])",
    }.items():
        answer = cell(notebook, name)
        answer.source = answer.source.replace("):\n", f"):\n    {line}\n", 1)
    if not listed:
        for one in notebook.cells:
            one.metadata.pop("pac", None)
    assert [line.partition(", which")[0] for line in said(notebook) if "rules out" in line] == [
        "- Exercise 1, your answer: it calls pac_lib's empirical_risk",
        "- Exercise 3, your answer: it calls pac_lib's FiniteClass.erm",
        "- Exercise 5, your answer: it calls scikit-learn",
    ]


def test_damaged_cells(course, said):
    notebook = quick(course)
    insert_after(notebook, "erm", copy.deepcopy(cell(notebook, "erm")))
    pasted = copy.deepcopy(cell(notebook, "threshold_erm"))
    del pasted.metadata["deletable"]
    insert_after(notebook, "cost_erm", pasted)
    cell(notebook, "written").cell_type = "code"
    assert_problems(
        said(notebook),
        "Exercise 2, your answer: it was split in 2. Click in the margin",
        "Exercise 3, your answer: there is a copy of this cell under Exercise 5",
        "Written answer, your answer: it must be a markdown cell.",
    )
    notebook.cells.remove(cell(notebook, "decompose-check"))
    cell(notebook, "cost_erm-selfcheck").source = "print('Self-check passed.')"
    assert_problems(
        said(notebook),
        "Exercise 5, the self-check: it was edited",
        "The notebook lacks these cells of the assignment: decompose-check.",
        "Try Edit > Undo",
    )
    assert_problems(said(blank(course) | {"metadata": {}}), "The notebook has lost the", "Try Edit")


@pytest.mark.parametrize("week", Course(ROOT).weeks)
def test_a_blank_assignment_is_whole_and_has_no_answer(week):
    notebook = read_notebook(Course(ROOT).notebook("release", week))
    cells, expected = cells_of(notebook), notebook["metadata"]["pac"]["cells"]
    assert damage(cells, expected) == lost_cells(cells, expected) == []
    assert not any(map(is_edited, notebook["cells"]))
    assert [cell for cell in cells if unfinished(cell)] == [c for c in cells if c.is_answer]


@pytest.mark.parametrize(
    ("kind", "source", "words"),
    [
        ("code", "# later", "no code"),
        ("code", "import math\n'''plan'''\n...", "no code"),
        ("code", "def f(x):\n    'Doc.'\n    pass", "no code"),
        ("code", "%matplotlib inline\nraise NotImplementedError", "still has a line"),
        ("code", "def f(x):\n    raise NotImplementedError()\n    return x", "still has a line"),
        ("code", "def f(x):\n    return x\n    raise NotImplementedError()", None),
        ("code", "def f(x):\n    if x < 0:\n        raise NotImplementedError\n    return x", None),
        ("code", "# YOUR CODE HERE\nprint(1)", None),
        ("markdown", " <!-- think -->\n**TODO** ...", "empty"),
        ("markdown", "YOUR ANSWER HERE\nBecause.", "delete the words"),
        ("markdown", "![](attachment:proof.png)", None),
    ],
)
def test_unfinished_answers(kind, source, words):
    stored = {"cell_type": kind, "source": source, "metadata": {"nbgrader": {"solution": True}}}
    problem = unfinished(Cell(stored, "", ""))
    assert words in problem if words else problem == ""


def test_a_missing_or_unreadable_file(tmp_path, capsys):
    check_notebook(tmp_path / "week01.ipynb")
    assert "Not checked. There is no" in capsys.readouterr().out
    (tmp_path / "week01.ipynb").write_text('{"cells": [')
    check_notebook(tmp_path / "week01.ipynb")
    assert "not a readable notebook" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("module", "cell_id", "words"),
    [
        ("google.colab", "", "In Colab"),
        (None, "vscode-notebook-cell:/week01.ipynb#X1", "In VS Code"),
        (None, "handin", "This notebook was not saved"),
        (None, "", "This cell cannot tell which notebook"),
    ],
)
def test_a_file_that_may_not_be_the_notebook_is_never_checked(
    course, monkeypatch, capsys, module, cell_id, words
):
    path = course.notebook("release", "week01")
    shell = SimpleNamespace(
        kernel=SimpleNamespace(get_parent=lambda: {"metadata": {"cellId": cell_id}}),
        user_ns={},
        starting_dir=path.parent,
        history_manager=SimpleNamespace(input_hist_raw=["", "the code of another notebook"]),
    )
    monkeypatch.setattr("IPython.get_ipython", lambda: shell)
    monkeypatch.setattr(finding, "SECONDS_TO_SAVE", 0.1)
    if module:
        monkeypatch.setitem(sys.modules, module, SimpleNamespace())
    check_notebook(path)
    assert f"Not checked. {words}" in capsys.readouterr().out
