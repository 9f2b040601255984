"""handouts/WEEK.zip: the course so far, pac_lib and start.py, for a student's own computer."""

import io
import json
import zipfile
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

import pac_lib
from autograder.core.course import Course, CourseError, write_atomically
from autograder.core.records import read_record, write_record
from autograder.schedule.calendar import load_schedule
from pac_tools.release.edition import Edition
from pac_tools.release.layout import HELP, StudentFile, rendered, student_files
from pac_tools.release.packages import HEAVY, NEEDED, packages_so_far, requirements, requirements_of
from pac_tools.starter.files import contents, short_hash, text_hash
from pac_tools.starter.folder import NEWS
from pac_tools.starter.received import MANIFEST

LIBRARY = Path(pac_lib.__file__).parent
TOOLS = Path(__file__).parents[1]


def write_handout(course: Course, name: str, editions: list[Edition]) -> bool:
    """Write the handout of the last of `editions`, and say whether the file changed."""
    week = editions[-1].week
    everything = student_files(course, editions, lectures="")
    chosen = {file.place: file for file in everything}  # of the start page, the last week's
    files = {place: rendered(file, everything) for place, file in chosen.items()}
    code = _package(LIBRARY) | _package(TOOLS / "starter")
    code["start.py"] = (TOOLS / "start.py").read_bytes()
    needed = requirements_of([part for e in editions for part in e.code()], editions[-1].packages)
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
        "files": {p: entry(*_version(file), text_hash(files[p])) for p, file in chosen.items()},
        "requirements": needed,
    }
    ours = code | {
        MANIFEST: json.dumps(manifest, indent=1, sort_keys=True).encode(),
        "README.md": _template("README.txt", name=name, week=week),
        "pyproject.toml": _pyproject(needed, all_term),
    }
    if place := min(files.keys() & {*ours, NEWS}, default=""):
        raise CourseError(f"A handout has a {place} of its own. Rename {chosen[place].name}.")
    if history != before:
        write_record(course, "handouts", {"files": history})
    # Other files go in another folder, so that unpacking a correction overwrites nobody's work.
    suffix = short_hash(sorted((files | ours).items()))[:6]
    data = zipped({f"pac-{week}-{suffix}/{place}": data for place, data in (files | ours).items()})
    path = course.root / "handouts" / f"{week}.zip"
    if path.exists() and path.read_bytes() == data:
        return False
    write_atomically(path, data)
    return True


def _version(file: StudentFile) -> tuple[str, str]:
    """The file's key in records/handouts.json, and its hash with the links as the staff wrote them.

    The help and the files numbered 00 have none, so that start.py refreshes them in silence.
    """
    if file.name.startswith((HELP, "course/00")):
        return "", ""
    data = file.content if isinstance(file.content, bytes) else json.dumps(file.content).encode()
    return f"{file.week}: {file.place}", text_hash(data)


def library_files(packages: Iterable[str] = ()) -> dict[str, bytes]:
    """pac_lib as a project of its own, which asks for the course's packages and these."""
    needed = requirements([*NEEDED, *HEAVY], packages)
    return _package(LIBRARY) | {"pyproject.toml": _pyproject(needed, [])}


def _package(folder: Path) -> dict[str, bytes]:
    return {f"{folder.name}/{name}": data for name, data in contents(folder).items()}


def _pyproject(needed: dict[str, str], all_term: list[str]) -> bytes:
    """A server is installed once for the term, so its extra has every week's packages."""
    project, server = metadata.metadata("pac-course"), requirements(["nbgrader", *HEAVY], all_term)
    lists = {"needed": json.dumps([*needed.values()]), "server": json.dumps([*server.values()])}
    python = project["Requires-Python"]
    return _template("pyproject.txt", version=project["Version"], python=python, **lists)


def _template(file: str, **values: str) -> bytes:
    return (TOOLS / "release/templates" / file).read_text().format(**values).encode()


def zipped(files: dict[str, bytes]) -> bytes:
    """A zip file. The same files give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in sorted(files.items()):
            member = zipfile.ZipInfo(name)
            member.create_system, member.external_attr = 3, 0o100644 << 16  # Unix, rw-r--r--
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
