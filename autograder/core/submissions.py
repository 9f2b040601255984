"""List and compare the students' folders and files in submitted/ and in the exchange."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from autograder.core.course import Course
from autograder.core.digests import digest
from autograder.core.records import read_record

RECEIPTS = ("timestamp.txt", "submission_secret.txt")  # nbgrader's files, not the student's
CLUTTER = ("__MACOSX", "__pycache__", "feedback")
MAX_NOTEBOOK = 50 * 10**6
# LOGIN+WEEK+TIME+RANDOM. The time may end in a zone such as +03.
ENTRY_NAME = re.compile(r"(?P<login>[^+]*)\+[^+]*\+(?P<time>[^+]*(?:(?<= )\+[\d:]+)?)(?:\+[^+]*)?")
UNFINISHED = " (unfinished)"  # added to the key of an attempt that was still being written


def submitted_students(course: Course, week: str) -> list[str]:
    folder = course.root / "submitted"
    students = os.listdir(folder) if folder.is_dir() else []
    return sorted(s for s in students if s[0] != "." and os.path.isdir(f"{folder}/{s}/{week}"))


def misplaced_paths(course: Course) -> list[Path]:
    """Whatever was put into submitted/ where no grading will find it, by its path from there."""
    folder, weeks, strays = course.root / "submitted", set(course.weeks), []
    for student in sorted(folder.glob("[!.]*")):
        names = os.listdir(student) if student.is_dir() else [""]
        strays += [Path(student.name, n) for n in names if n not in weeks and n[:1] != "."]
    return strays


def misplaced(course: Course) -> list[str]:
    """A line for each of the first few misplaced paths."""
    advice = "work belongs in submitted/STUDENT/WEEK/"
    return [f"submitted/{path} is not graded: {advice}." for path in misplaced_paths(course)[:10]]


def same_contents(one: Path, other: Path) -> bool:
    """Whether two attempts differ only in names, receipts, and what running a notebook changes."""

    def contents(folder: Path) -> list[str]:
        paths = [folder / name for name in own_files(str(folder))]
        return sorted(_typed(path) for path in paths if path.name not in RECEIPTS)

    return contents(one) == contents(other)


def _typed(path: Path) -> str:
    """A digest of the text and pictures in a notebook's cells, or of any other file's bytes."""
    data = path.read_bytes()
    try:
        cells = [("".join(c["source"]), c.get("attachments")) for c in json.loads(data)["cells"]]
    except (ValueError, KeyError, TypeError, RecursionError):
        return digest(data)
    return digest(repr([(text, pictures or {}) for text, pictures in cells if text]).encode())


def own_files(folder: str) -> Iterator[str]:
    """The student's files, by their path from `folder`. A link could point at a staff file, so
    links do not count."""
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.startswith(".") or entry.name in CLUTTER:
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from (os.path.join(entry.name, name) for name in own_files(entry.path))
        elif entry.is_file(follow_symlinks=False):
            yield entry.name


class InboxEntry(NamedTuple):
    """A folder in the exchange. A name that has not nbgrader's form gives no login and no time."""

    name: str
    login: str = ""
    time: str = ""


def inbox_entries(course: Course, week: str) -> list[InboxEntry]:
    """All of the week's folders in the exchange's inbox, where students choose every name."""
    names = sorted(os.listdir(course.exchange_folder / "inbound"))
    parts = {name: ENTRY_NAME.fullmatch(name) for name in names if f"+{week}+" in name}
    return [InboxEntry(name, *(found.groups() if found else ())) for name, found in parts.items()]


def entries_that_count(course: Course, week: str) -> list[InboxEntry]:
    """Those that `pac collect` has not passed over. There may be no exchange that we can read."""
    passed_over = set(read_record(course, f"exchange/{week}").get("passed_over", []))
    try:
        return [e for e in inbox_entries(course, week) if e.login and e.name not in passed_over]
    except OSError:
        return []
