"""Show a notebook's questions and answers as HTML that is safe to put in any page."""

import html
import re
from collections import defaultdict

from nbconvert.filters import strip_ansi
from nbformat import NotebookNode

from autograder.core.notebooks import data_url, is_answer, is_test, metadata, picture_in
from autograder.feedback.markdown import Macros, macros_in, safe_html


def cell_html(cell: NotebookNode, macros: Macros = ()) -> str:
    """Return a cell with its outputs. The page should include `markdown.STYLESHEET`."""
    if cell.cell_type != "code":
        return safe_html(cell.source, macros=macros)
    outputs = "".join(_output_html(output, macros) for output in cell.outputs)
    return f'<pre class="source">{html.escape(cell.source)}</pre>{outputs}'


def _output_html(output: NotebookNode, macros: Macros) -> str:
    data = output.get("data", {})
    if picture := picture_in(data):
        return f'<img class="figure" src="{data_url(*picture)}" alt="A figure drawn by this code">'
    if "text/markdown" in data:
        return safe_html(data["text/markdown"], macros=macros)
    text = output.get("text") or data.get("text/plain", "")
    if output.output_type == "error":
        text = f"{output.ename}: {output.evalue}"
    return f'<pre class="printed">{html.escape(strip_ansi(text))}</pre>'


def answers_html(cells: list[NotebookNode]) -> dict[str, str]:
    """Return each answer with the cells that the student added near it, by its grade id.

    An added cell goes with the answer above it or, if a new question stands between, with the
    answer below. Tests and given cells are left out.
    """
    found: dict[str, str] = defaultdict(str)
    macros, waiting, last, in_next_question = macros_in(cells), "", "", True
    for cell in cells:
        if cell.metadata.get("from_older_version"):
            continue
        if is_answer(cell):
            last, in_next_question = metadata(cell).grade_id, False
        if is_answer(cell) or cell.metadata.get("added_by_student"):
            waiting += cell_html(cell, macros)
        elif cell.cell_type == "markdown":
            in_next_question = True
        if not in_next_question:
            found[last], waiting = found[last] + waiting, ""
    found[last] += waiting
    return found


def questions_html(cells: list[NotebookNode]) -> dict[str, str]:
    """Return the text above each answer, from its last heading on, by the answer's grade id."""
    found, text, macros = {}, "", macros_in(cells)
    for cell in cells:
        if is_answer(cell) and text:
            found[metadata(cell).grade_id] = safe_html(text, macros=macros)
        if is_answer(cell) or is_test(cell):
            text = ""
        elif cell.cell_type == "markdown":
            text = cell.source if re.match("#{1,6} ", cell.source) else f"{text}\n\n{cell.source}"
    return found
