"""Reading, comparing and writing the files of a course folder."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any


class StartError(Exception):
    """A problem that the student can mend. It is printed without a traceback."""


def write(path: Path, data: bytes) -> None:
    """Whenever the process is killed, `path` holds either its old bytes or all the new ones."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(data)
    partial.replace(path)


def mirror(origin: Path, target: Path, tops: Iterable[str]) -> None:
    """Make these files and folders of `target` the same as those of `origin`."""
    wanted, present = contents(origin, tops), contents(target, tops)
    for name in present.keys() - wanted.keys():
        (target / name).unlink()
    for name, data in wanted.items() - present.items():
        write(target / name, data)


def read_json(path: Path) -> dict[str, Any]:
    """One of the starter's own JSON files. It can do without one that is missing or damaged."""
    try:
        return json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return {}


def write_json(path: Path, notes: dict[str, Any]) -> None:
    write(path, json.dumps(notes, indent=1).encode())


def visible_files(folder: Path) -> dict[str, Path]:
    """The files below a folder by their path in it, without hidden ones and Python's caches."""
    paths = {path.relative_to(folder): path for path in sorted(folder.rglob("*"))}
    return {
        name.as_posix(): path
        for name, path in paths.items()
        if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in name.parts)
    }


def contents(root: Path, tops: Iterable[str] = (".",)) -> dict[str, bytes]:
    """The files named in `tops`, and the visible ones in those folders, by their path in `root`."""
    paths = [path for top in tops for path in (root / top, *visible_files(root / top).values())]
    return {p.relative_to(root).as_posix(): p.read_bytes() for p in paths if p.is_file()}


def short_hash(value: object) -> str:
    """A hash of bytes, of text, or of lists of them."""
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]


def notebook_in(data: bytes) -> dict[str, Any]:
    """A notebook's JSON, with each cell's source as one string. Any other file has no cells."""
    try:
        notebook = json.loads(data)
        cells = [cell | {"source": "".join(cell["source"])} for cell in notebook["cells"]]
    except (ValueError, KeyError, TypeError):
        return {"cells": []}
    return notebook | {"cells": cells}


def page(paragraphs: list[str]) -> bytes:
    """A notebook that shows some Markdown. JupyterLab would open a .md file as plain text."""
    cell = {"cell_type": "markdown", "metadata": {}, "source": "\n\n".join(paragraphs)}
    about = {"metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}}}
    return json.dumps(about | {"cells": [cell], "nbformat": 4, "nbformat_minor": 4}).encode()


def text_hash(data: bytes) -> str:
    """A hash that changes when a file is edited, but not when a notebook is only run."""
    texts = [cell["source"] for cell in notebook_in(data)["cells"] if cell["source"].strip()]
    return short_hash(texts or data)


def file_hash(path: Path) -> str:
    """The `text_hash` of a file, or nothing if there is none."""
    return text_hash(path.read_bytes()) if path.is_file() else ""
