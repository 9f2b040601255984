"""Read, compare and write a student's files, and keep a blank copy of each in .pac/handout/.

A handout's manifest lists every version that each file has had, the present one last. A version
that is not known here yet is newer than those that are, so handouts may be run in any order.
`weeks` is how many weeks a handout has: one with more has the same notebooks with more links.
"""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

KEPT, MANIFEST = ".pac/handout", "handout.json"
CODE = ("pac_lib", "starter", "start.py")  # these are replaced together
OURS = (*CODE, MANIFEST, "README.md", "pyproject.toml", "build")
UNZIP_AGAIN = "Unzip the newest handout into a new folder, and run the start.py there."

Entry = dict[str, Any]  # versions, weeks, and the file's hash under the key "fingerprint"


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


class Received:
    """An unzipped handout, or the course folder's copy of the newest files from all of them."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        manifest = read_json(folder / MANIFEST)
        self.code: Entry = manifest.get("code", {})
        self.files: dict[str, Entry] = manifest.get("files", {})
        self.requirements: dict[str, str] = manifest.get("requirements", {})

    def is_whole(self) -> bool:
        """Whether the library and the starter are as they were sent."""
        code = contents(self.folder, CODE)
        return self.code.get("fingerprint") == short_hash(sorted(code.items()))

    def holds(self, name: str) -> bool:
        """Whether the file is here, and still as it was sent."""
        return self.files.get(name, {}).get("fingerprint") == file_hash(self.folder / name)

    def students_work(self) -> dict[str, bytes]:
        """What a student wrote or added here, in the handout and not in the course folder."""
        paths = visible_files(self.folder)
        environments = tuple(n.removesuffix("pyvenv.cfg") for n in paths if "pyvenv.cfg" in n)
        added = [name for name in paths if name.partition("/")[0] not in OURS]
        own = [name for name in added if not (name.startswith(environments) or self.holds(name))]
        return contents(self.folder, own)

    def take(self, handout: "Received") -> None:
        """Keep what is newer in the handout, unless it was edited or lost there."""
        self.requirements = handout.requirements | self.requirements
        if not (self.is_whole() and handout.code) or _is_newer(handout.code, self.code):
            if not handout.is_whole():
                raise StartError(f"Files in {handout.folder} are missing or changed. {UNZIP_AGAIN}")
            mirror(handout.folder, self.folder, CODE)
            self.code = handout.code
            self.requirements |= handout.requirements
        for name, entry in handout.files.items():
            if self.holds(name) and not _is_newer(entry, self.files[name]):
                continue
            if handout.holds(name):
                write(self.folder / name, (handout.folder / name).read_bytes())
                self.files[name] = entry
            elif not self.holds(name) or entry["versions"][-1] not in self.files[name]["versions"]:
                print(f"{name} in this handout was changed, so it is no blank copy. {UNZIP_AGAIN}")
        manifest = {"code": self.code, "files": self.files, "requirements": self.requirements}
        write_json(self.folder / MANIFEST, manifest)


def _is_newer(offered: Entry, held: Entry) -> bool:
    if offered["versions"][-1] == held["versions"][-1]:
        return offered["weeks"] >= held["weeks"]
    return offered["versions"][-1] not in held["versions"]
