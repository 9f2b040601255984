"""`pac init`: write a new course into a folder, with a record of the files as they were shipped.

That record, made-with.json, is how an upgrade tells an instructor's edit from a file that is old.
"""

import json
import re
import stat
from importlib import metadata
from pathlib import Path

from packaging.version import Version

from autograder.building import register
from autograder.core.course import CONFIG, Course, CourseError, explained, write_atomically
from autograder.core.digests import digest
from autograder.schedule.lateness import copy_due_dates
from pac_tools import shipped_folder
from pac_tools.starter.files import contents

# pyproject.toml puts the same folders and files into the wheel.
FOLDERS = ("course", "source", "release", "staff", "docs")
LOOSE_FILES = (".gitignore", CONFIG, "nbgrader_config.json")
FOR_DEVELOPERS = r"(contributing|performance)\.md|(book|slide|erm-against-bagging)\.png|/demo\.py"
LINK_FOR_DEVELOPERS = re.compile(rf"\[([^]]*)\]\(({FOR_DEVELOPERS})[^)]*\)".encode())
MADE_WITH = "made-with.json"
VERSION = metadata.version("pac-course")


def course_files(weeks: list[str] | None = None) -> dict[str, bytes]:
    """A new course's files by path, with the assignments of `weeks` alone if it is given."""
    unwanted = set() if weeks is None else set(Course(shipped_folder()).weeks) - set(weeks)
    files = {"README.md": Path(__file__).with_name("README.md").read_bytes()}
    for name, data in contents(shipped_folder(), FOLDERS + LOOSE_FILES).items():
        if re.fullmatch(r"docs/.*\.md", name):
            data = LINK_FOR_DEVELOPERS.sub(rb"\1 (\2 in the repository)", data)
        if unwanted.isdisjoint(name.split("/")) and not re.search(FOR_DEVELOPERS, name):
            files[name] = data
    return files


def init_course(folder: Path, weeks: list[str] | None = None) -> Course:
    """Write the installed course into `folder`, with the assignments of `weeks` alone if given."""
    shipped = {name: fingerprint(name, data) for name, data in course_files().items()}
    return write_course(folder, course_files(weeks) | {MADE_WITH: made_with_file(shipped)})


def write_course(folder: Path, files: dict[str, bytes]) -> Course:
    """Make a course of `files`, and overwrite nothing. A killed run can be repeated."""
    unfinished = folder / ".pac" / "unfinished"
    if folder.is_file():
        raise CourseError(f"{folder} is a file. Give the name of a folder.")
    if (folder / CONFIG).exists() and not unfinished.exists():
        raise CourseError(f"{folder} has {CONFIG}, so it holds a course. Choose another folder.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    # On a shared server, students could read the solutions in a folder of the usual kind.
    # A setgid folder was made for the staff's group, which keeps its rights.
    mode = folder.stat().st_mode
    if mode & (barred := 0o007 if mode & stat.S_ISGID else 0o077):
        folder.chmod(mode & ~barred)
    write_atomically(unfinished, b"")
    # The configuration marks a course, so other commands see none until all files are there.
    for name in sorted(files, key=lambda name: name == CONFIG):
        if not ((folder / name).exists() or (folder / name).is_symlink()):
            write_atomically(folder / name, files[name])
    course = Course(folder)
    for week in course.weeks:
        if f"source/{week}/{week}.ipynb" in files:
            register(course, week)
    copy_due_dates(course)
    unfinished.unlink()
    return course


def made_with_file(fingerprints: dict[str, str]) -> bytes:
    """The contents of made-with.json, for files that the installed version ships."""
    record = {"format": 1, "version": VERSION, "files": fingerprints}
    return json.dumps(record, indent=1, sort_keys=True).encode() + b"\n"


def read_made_with(root: Path) -> dict[str, str]:
    """Each file's fingerprint as it was shipped. A record from a newer version is refused."""
    path, damage = root / MADE_WITH, (OSError, ValueError, TypeError, KeyError)
    with explained(f"{path} is unusable", *damage, advice="Restore it from a backup."):
        record = json.loads(path.read_bytes())
        if Version(record["version"]) > Version(VERSION) or record.get("format", 1) != 1:
            raise CourseError(f"{root} needs pac {record['version']} or newer, which made it.")
        return dict(record["files"])


def fingerprint(name: str, data: bytes) -> str:
    """A hash of a file that stays the same if it is run, or saved with Windows's line endings."""
    if name.endswith(".ipynb"):
        try:
            data = json.dumps(list(map(_essence, json.loads(data)["cells"]))).encode()
        except (ValueError, KeyError, TypeError, AttributeError):
            return digest(data)[:16]  # a damaged notebook is certainly not the shipped one
    return digest(data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n"))[:16]


def _essence(cell: dict) -> list[object]:
    """All of a cell that an instructor sets, without its outputs."""
    labels = cell["metadata"].get("nbgrader", {})
    roles = [bool(labels.get(role)) for role in ("solution", "grade", "locked", "task")]
    points = float(labels.get("points") or 0)
    tags, pictures = cell["metadata"].get("tags", []), sorted(cell.get("attachments") or {})
    text = "".join(cell["source"])
    return [cell["cell_type"], text, labels.get("grade_id"), roles, points, tags, pictures]
