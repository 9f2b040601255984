"""Put a student's work into a clean notebook, ready to run.

The order of the cells is that of the version that the student received. Questions, given code and
tests come from the present master, so of the submitted file only the student's own text counts.
"""

import copy
import re
from collections import defaultdict
from dataclasses import replace
from functools import reduce
from itertools import groupby
from typing import NamedTuple

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder.core.notebooks import is_answer, is_test, metadata
from autograder.engine.master import Master
from autograder.engine.placing import TOP, Answers, Placement, same_cell
from autograder.engine.reading import BareCell
from autograder.engine.statements import compiles, statements

INSTALLER = "pac-install"  # the first cell of a notebook from the web site
NEARBY = "(The answer is in the cells that the student added next to this one.)"
ELSEWHERE = "# The student defines this function in another cell."
OLDER = "# Given code, as it stood in the version that this student received."


class Rebuilt(NamedTuple):
    """A submission as a clean notebook, with what was found and repaired on the way.

    `answers` and `doubts` go by the id of the cell that carries the points. An answer left blank
    has no entry. The notebook's cells may have these flags in their metadata:

    added_by_student: the student's text, outside any answer cell;
    from_older_version: it is no longer part of the assignment, but the student's code may need it;
    passed_for_student: a self-check that the submitted file shows as passed.
    """

    notebook: NotebookNode
    answers: dict[str, str]
    repairs: list[str]
    doubts: dict[str, str]


def rebuild(master: Master, cells: list[BareCell]) -> Rebuilt:
    """Return the clean notebook that holds the work in these submitted cells."""
    installers = [c for c in cells if c.id == INSTALLER and not c.functions]
    joined, versions = join_split_cells([c for c in cells if c not in installers]), master.versions
    placed = max((Placement(joined, slots, versions) for slots in versions), key=Placement.fit)
    if len(joined + installers) < len(cells):
        placed.repairs.append("joined the pieces of a split cell")
    answers = Answers(master, placed)
    notebook = new_notebook(metadata=copy.deepcopy(master.release.metadata))
    # The installer runs, since a student may have added an import to it.
    notebook.cells = [*map(_new, installers), *_assemble(master, placed, answers)]
    for i, cell in enumerate(notebook.cells):
        cell.setdefault("id", f"added-{i}")
    return Rebuilt(notebook, answers.texts, list(dict.fromkeys(placed.repairs)), answers.doubts)


def join_split_cells(cells: list[BareCell]) -> list[BareCell]:
    """Join the pieces of a code cell that was split, if they compile only together.

    JupyterLab gives each piece the cell's grade id.
    """
    joined = []
    for grade_id, group in groupby(cells, lambda cell: cell.kind == "code" and cell.grade_id):
        pieces = list(group)
        sources = [piece.source for piece in pieces if piece.source.strip()]
        if grade_id and not all(map(compiles, sources)):
            whole = reduce(_join, sources)
            pieces = [replace(pieces[0], source=whole)] if compiles(whole) else pieces
        joined += pieces
    return joined


def _join(above: str, below: str) -> str:
    """A split at the first letter of a line leaves that line's indentation in the cell above."""
    indentation_left = re.search(r"\n +\Z", above) and not below[0].isspace()
    return above + ("" if indentation_left else "\n") + below


def _assemble(master: Master, placed: Placement, answers: Answers) -> list[NotebookNode]:
    """Gather, for each slot, the cells that stand in it and those that follow it."""
    inside, after = defaultdict(list), defaultdict(list)
    free, last = dict(enumerate(placed.slots)), TOP
    answered = [master.boxes[check] for check in answers.defined_at]
    for number, now in enumerate(master.versions[0]):
        cell = copy.deepcopy(master.release.cells[number])
        if is_test(cell):  # with its hidden part
            cell.source = master.source.cells[number].source
        if (slot := next((i for i in free if same_cell(free[i], now)), None)) is not None:
            last = slot
            _fill(cell, slot, placed, answers)
            inside[slot] = _older_code(free.pop(slot), slot, placed, now.source)
        elif now.grade_id in answered:  # a new exercise, whose stub must not replace the function
            cell.source = ELSEWHERE
        # A new cell follows its neighbour, and a check waits for its function's last definition.
        if (defined_at := answers.defined_at.get(now.grade_id, TOP)) >= last or slot is None:
            after[max(last, defined_at)].append(cell)
        else:
            inside[last].insert(0, cell)
    for slot, gone in free.items():
        inside[slot] = _older_code(gone, slot, placed, "")
        if slot in placed.filled:  # the answer to an exercise that is gone may still be called
            answer = BareCell(gone.kind, placed.filled[slot])
            inside[slot] = [_new(answer, "added_by_student", "from_older_version")]
    cells = []
    for slot in range(TOP, len(placed.slots)):
        added = [_new(cell, "added_by_student") for cell in placed.added[slot]]
        cells += inside[slot] + added + after[slot]
    return cells


def _fill(cell: NotebookNode, slot: int, placed: Placement, answers: Answers) -> None:
    theirs = placed.found.get(slot)
    if slot in placed.filled:
        cell.source = placed.filled[slot]
        if not is_answer(cell):
            cell.metadata["added_by_student"] = True
    elif slot in answers.elsewhere:  # the stub must not replace the answer, or earn it a 0
        nearby = f"# {NEARBY}" if cell.cell_type == "code" else NEARBY
        cell.source = nearby if metadata(cell).get("grade") else ELSEWHERE
    elif is_test(cell) and theirs and theirs.succeeded and theirs.source == cell.source:
        cell.metadata["passed_for_student"] = True


def _older_code(old: BareCell, slot: int, placed: Placement, present: str) -> list[NotebookNode]:
    """Return the given code that a slot had, if the present master lacks some of it."""
    is_given = old.kind == "code" and not (old.is_answer or old.is_graded or slot in placed.filled)
    if not is_given or present == placed.found.get(slot, old).source:
        return []
    was, now = ({each.meaning for each in statements(text)} for text in (old.source, present))
    older = BareCell("code", f"{OLDER}\n{old.source}")
    return [_new(older, "from_older_version")] if was - now else []


def _new(cell: BareCell, *flags: str) -> NotebookNode:
    make = new_code_cell if cell.kind == "code" else new_markdown_cell
    made = make(cell.source, metadata=dict.fromkeys(flags, True))
    del made["id"]  # a random one would make each grading's notebook differ
    return made
