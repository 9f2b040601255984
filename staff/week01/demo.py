"""The invented class of `pac demo`: what each student hands in, and a marker's comment.

It follows this week's solutions and rubric. `pac init` leaves it out of a new course.
"""

import nbformat

from autograder.core.notebooks import is_answer, without_markers
from autograder.engine.master import Master

FILE = "week01.ipynb"
WRITTEN = r"""One distribution gives no upper bound on $m_{\mathcal H}(\varepsilon, \delta)$.
And $\varepsilon$ bounds $R(h_S) - R(h_{\mathcal H})$, not the risk itself.

At $x$, saying $+1$ costs $a(1 - \eta)$ and saying $-1$ costs $b\eta$, so $\tau = a/(a + b)$."""
COMMENT = "Both objections hold, and so does the threshold. What does $h$ lose at $x$?"


def submissions(master: Master) -> dict[str, dict[str, str]]:
    """Each student's files. demo09 hands in nothing."""
    right, blank = _solved(master), nbformat.writes(master.release)
    short_grid, accuracy = ("high + 1", "high"), ("h(X) != y", "h(X) == y")
    crash = ("bayes = joint", "__import__('os')._exit(1)\n    bayes = joint")
    return {
        "demo01": {FILE: right},
        "demo02": {FILE: _solved(master, short_grid, accuracy)},
        "demo03": {FILE: right},
        "demo04": {FILE: _solved(master, short_grid, crash)},
        "demo05": {FILE: _solved(master, strip=True)},
        "demo06": {FILE: blank, "week01 (1).ipynb": right},
        "demo07": {FILE: right[: len(right) // 2]},
        "demo08": {FILE: blank},
    }


def _solved(master: Master, *slips: tuple[str, str], strip: bool = False) -> str:
    """The reference answers in the released notebook, with some text replaced."""
    notebook = nbformat.from_dict(master.release)
    for cell, reference in zip(notebook.cells, master.source.cells, strict=True):
        if is_answer(cell):
            cell.source = without_markers(reference.source) if cell.cell_type == "code" else WRITTEN
            for right, wrong in slips:
                cell.source = cell.source.replace(right, wrong)
        cell.metadata = {} if strip else cell.metadata
    return nbformat.writes(notebook)
