"""Read the staff's notebooks, and tell each cell's role and the pictures that it holds."""

import base64
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from autograder.core.course import explained

UNREADABLE = (OSError, ValueError, nbformat.ValidationError)
SVG = "image/svg+xml"
# Inside <img>, none of these formats can run or fetch anything.
FORMATS = (*(f"image/{kind}" for kind in "png jpeg jpg gif webp avif bmp".split()), SVG)
BASE64 = "[A-Za-z0-9+/=]+"
DATA_URL = re.compile(rf"data:(?:{'|'.join(map(re.escape, FORMATS))});base64,{BASE64}")


def metadata(cell: NotebookNode) -> NotebookNode:
    """The cell's nbgrader metadata."""
    return cell.metadata.get("nbgrader", NotebookNode())


def is_answer(cell: NotebookNode) -> bool:
    return bool(metadata(cell).get("solution"))


def is_test(cell: NotebookNode) -> bool:
    return bool(metadata(cell).get("grade")) and not is_answer(cell) and cell.cell_type == "code"


def without_markers(source: str) -> str:
    """A master's answer, less its BEGIN SOLUTION and END SOLUTION lines."""
    return re.sub(r"(?m)^.*(BEGIN|END) SOLUTION.*\n?", "", source).rstrip()


def read_notebook(path: Path) -> NotebookNode:
    """One of the staff's own notebooks."""
    with explained(f"{Path(*path.parts[-3:])} cannot be read", *UNREADABLE):
        return nbformat.read(path, as_version=4)


def picture_in(bundle: Mapping[str, Any]) -> tuple[str, str] | None:
    """Return the format and base64 of the picture in an output or attachment, if it has one."""
    for mime in FORMATS:
        data = bundle.get(mime)
        if isinstance(data, list):  # a notebook may store any text as a list of lines
            data = "".join(map(str, data))
        if not isinstance(data, str):
            continue
        if mime == SVG and "<" in data:
            return mime, base64.b64encode(data.encode(errors="replace")).decode()
        data = "".join(data.split())
        if re.fullmatch(BASE64, data):
            return mime, data
    return None


def data_url(mime: str, data: str) -> str:
    return f"data:{mime};base64,{data}"
