"""Read a submitted notebook as a list of cells, trusting nothing else in the file."""

import html
import json
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from autograder.core.notebooks import data_url, picture_in
from autograder.core.submissions import MAX_NOTEBOOK
from autograder.engine.statements import statements

MOST_CELLS, MOST_ATTACHMENTS = 2000, 200  # in a notebook, and in a cell
MOST_USES = 5  # of one attachment, since each use is a copy
LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")
PICTURE_SOURCE = re.compile(r"""\bsrc=("[^"]*"|'[^']*')""")


class Ungradable(Exception):
    """Raised, with the cause, for a submission that gets no score until a person has seen it."""


@dataclass(frozen=True)
class BareCell:
    """A cell's kind, text and labels. nbgrader's two roles count only in the staff's cells."""

    kind: str
    source: str
    id: str = ""
    grade_id: str = ""
    is_answer: bool = False
    is_graded: bool = False
    succeeded: bool = False  # the file shows it as run, with no error

    @cached_property
    def plain(self) -> str:
        """The text without the addresses of links and pictures, which vary between handouts."""
        if self.kind == "code":
            return self.source.strip()
        return PICTURE_SOURCE.sub("src", LINK.sub(r"\1", self.source)).strip()

    @cached_property
    def functions(self) -> set[str]:
        """The names of the functions and classes that it defines."""
        code = statements(self.source) if self.kind == "code" else ()
        return {name for statement in code if statement.is_function for name in statement.binds}

    @cached_property
    def keys(self) -> list[tuple[str, str]]:
        """What it is known by in another copy of the assignment, the surest first."""
        text = "" if self.is_answer else self.plain
        keys = [("grade id", self.grade_id), ("id", self.id), ("text", text)]
        return [key for key in keys if key[1]]


def read_cells(path: Path) -> list[BareCell]:
    if (size := path.stat().st_size) > MAX_NOTEBOOK:
        limit = MAX_NOTEBOOK // 10**6
        raise Ungradable(f"{path.name} has {size / 1e6:.0f} MB, over the limit of {limit} MB")
    data = path.read_bytes()
    try:
        cells = json.loads(data)["cells"]
        if len(cells) > MOST_CELLS:
            raise Ungradable(f"{path.name} has {len(cells)} cells, over the limit of {MOST_CELLS}")
        return [bare_cell(cell) for cell in cells]
    except (ValueError, RecursionError):
        what = "a PDF" if data.startswith(b"%PDF") else "empty, cut short or otherwise not JSON"
        raise Ungradable(f"{path.name} is not a notebook: it is {what}") from None
    except (KeyError, TypeError, AttributeError):
        raise Ungradable(f"{path.name} is JSON, but not a list of notebook cells") from None


def bare_cell(cell: dict[str, Any]) -> BareCell:
    # Half of a surrogate pair is legal in JSON, but could never be written out again.
    source = "".join(cell.get("source") or "").encode(errors="replace").decode()
    nbgrader, outputs = (cell.get("metadata") or {}).get("nbgrader") or {}, cell.get("outputs")
    ran = bool(cell.get("execution_count")) and isinstance(outputs, list)
    return BareCell(
        kind="code" if cell.get("cell_type") == "code" else "markdown",
        source=_with_pictures(source, cell.get("attachments") or {}).replace("\r\n", "\n"),
        id=str(cell.get("id", "")),
        grade_id=str(nbgrader.get("grade_id", "")),
        is_answer=bool(nbgrader.get("solution")),
        is_graded=bool(nbgrader.get("grade")),
        succeeded=ran and not any(isinstance(o, dict) and "ename" in o for o in outputs or ()),
    )


def _with_pictures(source: str, attachments: dict[str, Any]) -> str:
    """Put each attached picture, such as a photo of a proof, in the place of its address."""
    for name, bundle in islice(attachments.items(), MOST_ATTACHMENTS):
        if picture := picture_in(bundle):
            spelt = "".join(map(_spellings, name[:500]))
            address = rf"""(?<!\[)attachment:{spelt}(?=[\s)>"']|/>|$)"""
            source = re.sub(address, data_url(*picture), source, count=MOST_USES)
    return source


def _spellings(character: str) -> str:
    """Return a pattern for a character of an address, as it is or escaped in any of three ways."""
    percent = "".join(f"%{byte:02X}" for byte in character.encode(errors="replace"))
    ways = {character, f"\\{character}", html.escape(character), percent, percent.lower()}
    return f"(?:{'|'.join(map(re.escape, sorted(ways)))})"
