"""Check that what a week tells students agrees with what it is graded by.

Points are set in the cells' nbgrader metadata, and ruled-out calls in checks.py. Text need not
repeat them, and may be laid out in any way; but where it does repeat them, it must be right.
"""

import difflib
import inspect
import math
import re
from collections.abc import Iterator
from fnmatch import filter as matching
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode

import pac_lib
from autograder.core.notebooks import is_answer, is_test, metadata
from autograder.core.rubrics import read_rubrics, rubric_faults
from autograder.engine.master import Master
from autograder.engine.statements import definition
from pac_tools.problems import read_sheet, sheet_path
from pac_tools.references.reading import lecture_sections

POINTS = r"\((\d+(?:\.\d+)?) points?\)"
HEADING = re.compile(r"```.*?```|^(#+) ([^\n]*)", re.M | re.S)
PART = re.compile(r"^\*\*(\(.\))\*\*", re.M)


def inconsistencies(master: Master) -> list[str]:
    """Return a sentence for each place where the week contradicts itself."""
    checks = (_wrong_points, _wrong_rubrics, _wrong_calls, _wrong_names)
    return [fault for check in checks for fault in check(master)]


def _wrong_rubrics(master: Master) -> Iterator[str]:
    by_hand = [c for c in master.source.cells if not is_test(c) and "points" in metadata(c)]
    points = {metadata(cell).grade_id: _points([cell]) for cell in by_hand}
    rubrics = read_rubrics(master.course, master.week)
    yield from rubric_faults(master.week, rubrics, points).values()
    named = {item.section for items in rubrics.values() for item in items if item.section}
    titles = lecture_sections(master.course, master.week) if named else {}
    for title in sorted(named - titles.keys()):
        nearest = "".join(difflib.get_close_matches(title, titles, n=1, cutoff=0))
        yield f"its rubric names {title!r}, but its lecture has no such heading. Try {nearest!r}"


def _points(cells: list[NotebookNode]) -> float:
    graded = [metadata(c) for c in cells if metadata(c).get("grade") or metadata(c).get("task")]
    return sum(float(cell.get("points", 0)) for cell in graded)


def _prose(cells: list[NotebookNode]) -> str:
    return "\n\n".join(c.source for c in cells if c.cell_type == "markdown" and not is_answer(c))


def _sections(cells: list[NotebookNode]) -> Iterator[tuple[str, list[NotebookNode]]]:
    """Yield each heading with the cells from its own to the next heading of that level."""
    headings = [
        (index, len(found[1]), found[2])
        for index, cell in enumerate(cells)
        for found in HEADING.finditer(_prose([cell]))
        if found[1]
    ]
    for n, (start, level, title) in enumerate(headings):
        ends = (index for index, other, _ in headings[n + 1 :] if other <= level and index > start)
        yield title, cells[start : next(ends, None)]


def _wrong_points(master: Master) -> Iterator[str]:
    cells = master.source.cells
    claims = []  # the words, the numbers that they give, and the cells that they speak of
    for title, section in _sections(cells):
        if shown := re.findall(POINTS, title):
            claims.append((f"the heading {title!r}", shown[-1:], section))
            if parts := re.findall(rf"^\*\*\w+\. {POINTS}\*\*", _prose(section), re.M):
                claims.append((f"the list of parts under {title!r}", parts, section))
    if total := re.search(r"There are \*\*([\d.]+) points\*\*(: .*)?", _prose(cells[:1])):
        shares = re.findall(r"(\d+(?:\.\d+)?) for ", re.split(r"\.\s", total[2] or "")[0])
        claims += [("the first cell", [total[1]], cells), ("the first cell's list", shares, cells)]
    for cell in filter(is_test, cells):
        shown = re.findall(rf"^# The hidden check .*{POINTS}", cell.source, re.M)
        claims.append((f"the comment in {metadata(cell).grade_id}", shown, [cell]))
    for words, numbers, meant in claims:
        said, worth = sum(map(float, numbers)), _points(meant)
        # An exercise may have been added at the end, with no heading. Only the total must grow.
        ends = [len(meant)] if words == "the first cell" else range(1, len(meant) + 1)
        if numbers and not any(math.isclose(said, _points(meant[:end])) for end in ends):
            yield f"{words} says {said:g} points, but nbgrader is set to give {worth:g}"


def _wrong_calls(master: Master) -> Iterator[str]:
    sections = list(_sections(master.source.cells))
    functions = {name.rpartition(".")[2] for name in _library_functions()}
    for exercise in master.checks.values():
        name = exercise.name
        where = f"the delegates of {name} in staff/{master.week}/checks.py"
        answers = [c for c in master.source.cells if is_answer(c) and definition(c.source, name)]
        own = [cells for _, cells in sections if answers and answers[0] in cells]
        sentence = _prose(own[-1] if own else []).partition("*Do not call*")[2].split("\n\n")[0]
        told = {word.rpartition(".")[2] for word in re.findall(r"`([\w.]+)`", sentence)}
        is_list = told - {"pac_lib", "bounds"} and "rules out" not in sentence
        barred: set[str] = set()
        for pattern in exercise.delegates:
            barred.update(words := ".".join(matching(_library_functions(), pattern)).split("."))
            if words == [""]:
                yield f"{pattern!r}, among {where}, is no function of pac_lib"
            elif is_list and told.isdisjoint(words):
                yield f"the text of {name} does not rule out {pattern!r}, but {where} do"
        for word in sorted(told & functions - barred) if is_list else []:
            yield f"the text of {name} rules out {word!r}, but {where} do not"


@cache
def _library_functions() -> list[str]:
    """The names of pac_lib's functions, such as bagging, Vote.margins and outer.<locals>.inner."""
    files = Path(pac_lib.__file__).parent.rglob("*.py")
    codes = [compile(path.read_bytes(), path, "exec") for path in files]
    for code in codes:
        codes += [inner for inner in code.co_consts if inspect.iscode(inner)]
    return [code.co_qualname for code in codes if code.co_flags & inspect.CO_OPTIMIZED]


def _wrong_names(master: Master) -> Iterator[str]:
    """What copying a week, or renaming a lecture, leaves behind; and parts without a solution."""
    course, week = master.course, master.week
    text = "\n".join(cell.source for cell in master.source.cells)
    for name in re.findall(r"""check_notebook\(["'](.*?)["']\)""", text):
        if name != f"{week}.ipynb":
            yield f'its last cell checks {name}. Write check_notebook("{week}.ipynb")'
    if (path := sheet_path(course, week)).exists():
        for problem in read_sheet(path).problems:
            asked, solved = PART.findall(problem.text), PART.findall(problem.solution)
            if asked and solved and asked != solved:
                yield f"problem {problem.number} of its sheet and its solution have different parts"
        text += path.read_text("utf-8-sig")
    for link in sorted(set(re.findall(r"\]\(\.\./\.\./(course/[^)#]*\.ipynb)", text))):
        if not (course.root / unquote(link)).exists():
            yield f"its assignment or sheet links to {link}, which does not exist"
