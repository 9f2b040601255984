"""Lay out released weeks as students get them, in handouts/WEEK.zip or in nbgrader's exchange."""

import json
import posixpath
import re
import sys
import tempfile
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

import nbformat
from nbgrader.exchange import ExchangeError
from nbgrader.exchange.default import ExchangeReleaseAssignment
from nbgrader.utils import compute_checksum

from autograder.classroom.uploads import pack
from autograder.core.course import (
    QUIET_LOG,
    Course,
    CourseError,
    explained,
    read_text,
    write_atomically,
)
from autograder.core.digests import digest
from autograder.core.records import read_record, write_record
from autograder.schedule.calendar import load_schedule
from pac_lib.handin.corrections import cell_text, stamped
from pac_tools import shipped_folder
from pac_tools.building.leaks import Secrets
from pac_tools.problems import text_notebook
from pac_tools.release.edition import HEAVY, NEEDED, Edition, packages_so_far, requirements
from pac_tools.release.links import Notebook, notebook_file, relinked
from pac_tools.starter.files import MANIFEST, contents, short_hash, text_hash
from pac_tools.starter.folder import NEWS

HELP = "docs/students.md"
TOOLS = Path(__file__).parents[1]


class StudentFile(NamedTuple):
    """One file. `name` is its path in the course, and `place` its path for students."""

    week: str
    name: str
    place: str
    content: Notebook | bytes


def student_files(course: Course, editions: list[Edition], lectures: str = "") -> list[StudentFile]:
    """All that the editions hold. `lectures` is their folder, such as "{week}/lecture".

    An assignment and its own files lie in the week's folder on every route. Where weeks share a
    folder, they share the last one's start page.
    """
    found, help_page = dict[str, StudentFile](), {HELP: _help_page(course)}
    for edition in editions:
        for name, content in (help_page | edition.notebooks() | edition.other_files()).items():
            base = "help.ipynb" if name == HELP else posixpath.basename(name)
            place = posixpath.join(lectures.format(week=edition.week), base)
            place = name.removeprefix("source/") if name.startswith("source/") else place
            if (other := found.get(place.casefold())) and other.name != name:  # as on Windows
                raise CourseError(f"{other.name} and {name} would both be {place}. Rename one.")
            found[place.casefold()] = StudentFile(edition.week, name, place, content)
    return list(found.values())


def rendered(file: StudentFile, everything: list[StudentFile]) -> bytes:
    """The file's bytes, with links that lead to where students have the others."""
    if isinstance(file.content, bytes):
        return file.content
    places = {other.name: other.place for other in everything}
    places |= {name.replace("source/", "release/", 1): place for name, place in places.items()}
    notebook = json.loads(relinked(file.content, file.name, places))
    for cell in notebook["cells"]:
        # Validate would take a locked cell with other links for one that the student changed.
        if "checksum" in (labels := cell.get("metadata", {}).get("nbgrader", {})):
            node = nbformat.from_dict(cell | {"source": cell_text(cell)})
            labels["checksum"] = compute_checksum(node)
    if file.name.startswith(folder := f"source/{file.week}/"):
        data = [n.removeprefix(folder) for n in places if n.startswith(folder) and n != file.name]
        notebook = stamped(notebook, file.week, data)
    return notebook_file(notebook)


def _help_page(course: Course) -> Notebook:
    """The help as a notebook, because JupyterLab opens a Markdown file as plain text."""
    own, shipped = course.root / HELP, (shipped_folder() / HELP).read_text("utf-8")
    text = read_text(own) if own.is_file() else shipped
    if text != shipped and (leaks := Secrets(course).leaks_in_text(text)):
        raise CourseError(f"{HELP} goes to students, and {leaks[0]}. Take it out.")
    return text_notebook({"help": text})


def send_to_exchange(course: Course, editions: list[Edition]) -> bool:
    """Put the last of `editions` in the exchange, and say whether anything there changed."""
    # Lectures lie in a subfolder, where Validate, autograde and feedback do not look. A submission
    # brings the whole folder back, so earlier lectures are linked and not repeated.
    files, week = student_files(course, editions, lectures="{week}/lecture"), editions[-1].week
    return send_files(course, week, {f.place: rendered(f, files) for f in files if f.week == week})


def send_files(course: Course, name: str, files: dict[str, bytes]) -> bool:
    """Make the files, given by their path from outbound/, the exchange's entry `name`."""
    outbound = course.exchange_folder / "outbound"
    if contents(outbound, [name]) == files or sys.platform == "win32":  # which has no exchange
        return False
    coursedir = course.coursedir(name)
    exchange = ExchangeReleaseAssignment(
        coursedir=coursedir, config=course.config, log=QUIET_LOG, force=True
    )
    with tempfile.TemporaryDirectory() as staging:
        coursedir.root = staging
        for place, data in files.items():
            write_atomically(Path(staging, coursedir.release_directory, place), data)
        failure = f"The exchange at {exchange.root} cannot be written"
        with explained(failure, ExchangeError, OSError, advice="Check c.Exchange.root."):
            exchange.start()
    return True


def write_handout(course: Course, name: str, editions: list[Edition]) -> bool:
    """Zip the course so far, with pac_lib and start.py, and say whether the file changed."""
    week, given = editions[-1].week, student_files(course, editions)
    files = {file.place: rendered(file, given) for file in given}
    code = contents(TOOLS.parent, ["pac_lib"]) | contents(TOOLS, ["starter", "start.py"])
    cells = "\n".join(text for edition in editions for _, text in edition.code())
    heavy = [name for name, pattern in HEAVY.items() if re.search(pattern, cells)]
    needed = requirements(NEEDED + heavy, editions[-1].packages)
    all_term = packages_so_far(course, [week, *load_schedule(course).order][-1])
    history = read_record(course, "handouts").get("files", {})
    before = dict(history)

    def entry(key: str, version: str, fingerprint: str) -> dict[str, object]:
        # A version is named after all that led to it, so a change that is undone is a new one.
        # With them start.py tells a correction from an old handout that a student runs late.
        past = history.get(key, [])
        if key and past[-1:] != [version]:
            past = history[key] = [*past, version]
        versions = [short_hash(past[:count]) for count in range(1, len(past) + 1)] or ["any"]
        return {"versions": versions, "fingerprint": fingerprint, "weeks": len(editions)}

    code_hash = short_hash(sorted(code.items()))
    manifest = {
        "code": entry("code", code_hash, code_hash),
        "files": {f.place: entry(*_version(f), text_hash(files[f.place])) for f in given},
        "requirements": needed,
    }
    ours = code | {
        MANIFEST: json.dumps(manifest, indent=1, sort_keys=True).encode(),
        "README.md": _template("README.txt", name=name, week=week),
        "pyproject.toml": pyproject(needed, all_term),
    }
    if clashes := [file for file in given if file.place in (*ours, NEWS)]:
        raise CourseError(f"A handout has its own {clashes[0].place}. Rename {clashes[0].name}.")
    if history != before:
        write_record(course, "handouts", {"files": history})
    # Other files go in another folder, so that unpacking a correction overwrites nobody's work.
    suffix = short_hash(sorted((files | ours).items()))[:6]
    data = pack({f"pac-{week}-{suffix}/{place}": data for place, data in (files | ours).items()})
    path = course.root / "handouts" / f"{week}.zip"
    if path.exists() and path.read_bytes() == data:
        return False
    write_atomically(path, data)
    return True


def delivery_hash(course: Course, editions: list[Edition]) -> bytes:
    """A hash of the last week's handout and exchange entry, and of all that they are made from."""
    week, schedule = editions[-1].week, load_schedule(course)
    records = [f"records/editions/{edition.week}.json" for edition in editions]
    files = contents(course.root, [HELP, f"handouts/{week}.zip", *records])
    files |= contents(course.exchange_folder, [f"outbound/{week}"])
    files |= contents(TOOLS.parent, ["pac_lib"]) | contents(TOOLS, ["starter", "start.py"])
    all_term = packages_so_far(course, [week, *schedule.order][-1])
    facts = [schedule.name, metadata.version("pac-course"), *all_term]
    return short_hash([*facts, *files, *map(digest, files.values())]).encode()


def _version(file: StudentFile) -> tuple[str, str]:
    """The file's key in records/handouts.json, and its hash with the links as the staff wrote them.

    The help and the files numbered 00 have none, so that start.py refreshes them in silence.
    """
    if file.name.startswith((HELP, "course/00")):
        return "", ""
    data = file.content if isinstance(file.content, bytes) else json.dumps(file.content).encode()
    return f"{file.week}: {file.place}", text_hash(data)


def pyproject(needed: dict[str, str], all_term: list[str]) -> bytes:
    """A server is installed once for the term, so its extra has every week's packages."""
    project, server = metadata.metadata("pac-course"), requirements(["nbgrader", *HEAVY], all_term)
    lists = {"needed": json.dumps([*needed.values()]), "server": json.dumps([*server.values()])}
    python = project["Requires-Python"]
    return _template("pyproject.txt", version=project["Version"], python=python, **lists)


def _template(file: str, **values: str) -> bytes:
    return (TOOLS / "release/templates" / file).read_text().format(**values).encode()
