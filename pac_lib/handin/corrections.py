"""Compare a student's copy of an assignment with a newer blank one, and carry the work across.

An assignment goes out with a stamp in its metadata: its week, its data files, and the text of
every cell as it was given. So any copy, under any name, can tell what the student typed.
"""

import copy
import difflib
import hashlib
import json
import re
import textwrap
from collections.abc import Iterable
from typing import Any

Json = dict[str, Any]  # a notebook or a cell, as its file has it

# A link's address depends on the route by which the notebook came, and on the weeks so far.
LINK = re.compile(r"(?<!!)\[([^\[\]]*)\]\([^()]*\)")
# The title of a Markdown heading, without what follows a " · " or a " (".
HEADING = re.compile(r"^#+ +(.+?)(?: · .*| \(.*)?$", re.MULTILINE)
SENTENCE_END = re.compile(r"(?<=[.?!]) +|\n")
MOST_CHANGES = 20  # lines
SHORTEST_PIECE = 40  # characters; a shorter text may be part of a question by chance
TYPED = "*Your earlier copy also had this in the cell above:*"


def cell_text(cell: Json) -> str:
    """A cell's text, which a file may hold as a list of lines."""
    return "".join(cell["source"])


def stamped(blank: Json, week: str, files: Iterable[str]) -> Json:
    """The blank assignment with its stamp. `files` are the names of its data files."""
    stamp = {"week": week, "files": sorted(files), "given": _texts(blank["cells"])}
    return blank | {"metadata": blank["metadata"] | {"pac": stamp_of(blank) | stamp}}


def stamp_of(notebook: Json) -> Json:
    """What the course noted in a notebook's metadata. An editor such as Colab may drop it."""
    return notebook.get("metadata", {}).get("pac", {})


def is_copy(notebook: Json, blank: Json, week: str) -> bool:
    """Whether the notebook began as this week's assignment. Weeks share a few cell names."""
    if "week" in stamp_of(notebook):
        return stamp_of(notebook)["week"] == week
    names = _texts(blank["cells"]).keys()
    return 2 * len(names & _texts(notebook["cells"]).keys()) > len(names)


def is_edited(cell: Json) -> bool:
    """Whether the cell fails nbgrader's checksum, worked out here since laptops lack nbgrader."""
    labels = _labels(cell)
    grade, solution = labels.get("grade", False), labels.get("solution", False)
    locked = not solution and (grade or labels.get("locked", False))
    points = float(labels.get("points", 0)) if grade else ""
    whole = f"{cell_text(cell)}{cell['cell_type']}{grade}{solution}{locked}{_name(cell)}{points}"
    checksum = hashlib.md5(whole.encode(errors="replace"), usedforsecurity=False).hexdigest()
    return labels.get("checksum", checksum) != checksum


def answers_written(notebook: Json) -> int:
    """How many of the answer cells have been written in."""
    return sum(_is_answer(cell) and is_edited(cell) for cell in notebook["cells"])


def changes(notebook: Json, blank: Json) -> list[str]:
    """What was corrected since the notebook was given out, as lines to show.

    Under each heading, a sentence that is gone begins with "-", and a new one with "+".
    """
    new = _texts(blank["cells"])
    old = stamp_of(notebook).get("given") or _probably_given(notebook, blank)
    known, lines = {_plain(each) for each in old.values()}, []
    heading, shown = "At the top", ""
    for cell in blank["cells"]:
        if cell["cell_type"] == "markdown" and (found := HEADING.search(cell_text(cell))):
            heading = found[1]
        if _name(cell) not in old and _plain(cell_text(cell)) in known:
            continue
        if differences := _differences(old.get(_name(cell), ""), cell_text(cell)):
            lines += differences if heading == shown else [f"{heading}:", *differences]
            shown = heading
    if gone := "\n".join(old[name] for name in old if name not in new):
        kept = "\n".join(new[name] for name in new if name not in old)
        if removed := [line for line in _differences(gone, kept) if line.startswith("-")]:
            lines += ["Taken out:", *removed]
    return lines if len(lines) <= MOST_CHANGES else [*lines[:MOST_CHANGES], "... and more."]


def carried(work: Json, blank: Json) -> bytes:
    """The file of `blank` with the answers, photos and added cells of `work` in their places."""
    given = stamp_of(work).get("given") or _texts(blank["cells"])
    places = {_name(cell): [copy.deepcopy(cell)] for cell in blank["cells"]}
    above: list[Json] = []
    place, answered = above, set()
    pictures = {k: v for cell in work["cells"] for k, v in cell.get("attachments", {}).items()}
    for cell in work["cells"]:
        name = _name(cell)
        place = places.get(name, place)
        is_answer_cell = name in places and _is_answer(place[0])
        source = _students_text(cell, given, is_answer_cell or _is_answer(cell))
        if not source.strip():
            continue
        # JupyterLab protects both halves of a split cell from deletion, but not a pasted copy.
        is_half = len(place) == 1 and cell.get("metadata", {}).get("deletable") is False
        if is_answer_cell and name not in answered:
            target, place[0]["source"] = place[0], ""
            answered.add(name)
        elif is_answer_cell and is_half:
            target, source = place[0], f"\n{source}"
        else:
            is_code = cell["cell_type"] == "code" and source == cell_text(cell)
            target = _new_cell("code" if is_code else "markdown")
            place.append(target)
        target["source"] += source
        # A split leaves a photo's data with one half, which need not be the one that shows it.
        if "attachment:" in source and target["cell_type"] == "markdown":
            own = cell.get("attachments") or pictures
            target["attachments"] = target.get("attachments", {}) | own
    cells = above + [cell for group in places.values() for cell in group]
    if blank.get("nbformat_minor", 0) >= 5:  # from which on every cell needs an id
        for number, cell in enumerate(cells):
            cell.setdefault("id", f"yours-{number}")
    return json.dumps(blank | {"cells": cells}, indent=1).encode()


def _students_text(cell: Json, given: dict[str, str], is_answer: bool) -> str:
    """What the student wrote in the cell."""
    name, source = _name(cell), cell_text(cell)
    if "checksum" in _labels(cell) and not is_edited(cell):
        return ""
    if is_answer:
        return "" if source == given.get(name) else source
    if name not in given:
        is_piece = any(_plain(source) in _plain(each) for each in given.values())
        is_text = cell["cell_type"] == "markdown"
        return "" if is_piece and is_text and len(source) >= SHORTEST_PIECE else source
    lines, was = source.splitlines(), [_plain(line) for line in given[name].splitlines()]
    steps = difflib.SequenceMatcher(None, was, [_plain(line) for line in lines]).get_opcodes()
    typed = "\n".join(line for tag, _, _, i, j in steps if tag != "equal" for line in lines[i:j])
    if not typed.strip():
        return ""
    return f"{TYPED}\n\n{textwrap.indent(typed, '    ') if cell['cell_type'] == 'code' else typed}"


def _probably_given(notebook: Json, blank: Json) -> dict[str, str]:
    """The given texts of a notebook with no stamp. A stub that was written over counts as new."""
    given, new = {}, _texts(blank["cells"])
    answers = {_name(cell) for cell in blank["cells"] if _is_answer(cell)}
    for cell in notebook["cells"]:
        name = _name(cell)
        if name in new and name not in given:
            is_own = name in answers or is_edited(cell) or new[name] in cell_text(cell)
            given[name] = new[name] if is_own else cell_text(cell)
        elif cell_text(cell) in new.values():
            given[_plain(cell_text(cell))] = cell_text(cell)
    return given


def _differences(old: str, new: str) -> list[str]:
    before, after = (SENTENCE_END.split(_plain(each)) for each in (old, new))
    lines = list(difflib.unified_diff(before, after, n=0))[2:]  # after the two file names
    return [f"{line[0]} {line[1:]}" for line in lines if line[0] in "+-" and line[1:].strip()]


def _new_cell(kind: str) -> Json:
    cell: Json = {"cell_type": kind, "metadata": {}, "source": ""}
    return cell | {"outputs": [], "execution_count": None} if kind == "code" else cell


def _texts(cells: list[Json]) -> dict[str, str]:
    return {_name(cell): cell_text(cell) for cell in cells}


def _name(cell: Json) -> str:
    """What identifies a cell in every version of its assignment."""
    return _labels(cell).get("grade_id") or cell.get("id") or _plain(cell_text(cell))


def _plain(source: str) -> str:
    return LINK.sub(r"\1", source).strip()


def _labels(cell: Json) -> Json:
    return cell.get("metadata", {}).get("nbgrader", {})


def _is_answer(cell: Json) -> bool:
    return bool(_labels(cell).get("solution"))
