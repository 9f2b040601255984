"""Find whose the files in a download are, and copy students' files within the limits.

The names in a download follow lib/content_zipper.rb in Canvas's source, and mod/assign in Moodle's.
"""

import errno
import io
import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from autograder.classroom.matching import Sender
from autograder.core.collected import Origin
from autograder.core.course import CourseError, explained
from autograder.core.digests import digest
from autograder.core.submissions import MAX_NOTEBOOK, RECEIPTS

MAX_UNPACKED = 2 * 10**9
MAX_FILES = 20_000
MAX_ZIPPED_NOTEBOOKS = 200 * 10**6  # per student, so that a class of small zips cannot fill a disk

# RuntimeError is how zipfile reports a password, and ValueError some damaged headers.
UNREADABLE = (OSError, BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, CourseError)
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)  # our disk's fault, and not the student's
# What macOS, Jupyter and virtual environments leave beside a student's work.
LITTER = re.compile(r"(^|/)(\._.*|\.DS_Store|__MACOSX|\.ipynb_checkpoints|site-packages)(/|$)")
MOODLE_NAME = re.compile(
    r"""
    (?:.*?/)??  # a download that was unpacked and zipped again has a folder around everything
    (?P<name>[^_/]+)_(?P<id>\d+)_assignsubmission_[a-z]+
    (?:_?/|_)  # a folder for each student, or none
    (?P<file>.+)
    """,
    re.VERBOSE,
)
MOODLE_FEEDBACK = r"\g<name>_\g<id>_assignsubmission_file_/\g<file>"  # the form that it takes back
CANVAS_NAME = re.compile(
    r"""
    (?:.*/)?  # a download that was unpacked and zipped again has a folder around everything
    (?P<whole>
        (?: (?=(?:LATE_)?anon_\w{5}_) | (?P<name>[^/]*?)_ )  # anonymous grading gives no name
        (?P<late>LATE_|late_)?
        (?P<id>anon_\w{5}|\d+)_
        (?: (?P<attachment>\d+)_ | (?=(?:text|link)\.html$) )  # typed text has no attachment
        (?P<file>[^/]+)
    )
    """,
    re.VERBOSE,
)


class Upload(NamedTuple):
    """One file of a student's, wherever it lies."""

    name: str  # relative, with / between folders
    size: int
    open: Callable[[], IO[bytes]]


@dataclass
class Attempt:
    """The files that a student handed in at one time."""

    origin: Origin
    key: str  # the same whenever the same attempt is collected
    order: list[int]  # larger for a later attempt by the same sender
    uploads: list[Upload]
    timestamp: str = ""  # only the exchange gives one


def is_notebook(name: str) -> bool:
    return name.lower().endswith(".ipynb")


def check_limits(name: str, sizes: list[int]) -> None:
    if len(sizes) > MAX_FILES:
        raise CourseError(f"{name} holds more than the limit of {MAX_FILES:,} files")
    if sum(sizes) > MAX_UNPACKED:
        raise CourseError(f"{name} unpacks to more than the limit of {MAX_UNPACKED // 10**9} GB")


@contextmanager
def open_zip(path: Path) -> Iterator[dict[ZipInfo, Upload]]:
    """The files in an archive, which is checked from its index before any is read."""
    with explained(f"{path.name} is not a whole zip archive", *UNREADABLE):
        archive = ZipFile(path)
    with archive:
        names = {member: _name(member) for member in archive.infolist()}
        check_limits(path.name, [member.file_size for member in names])
        uploads = {}
        for member, name in names.items():
            if re.match(r"/|[A-Za-z]:/", name) or ".." in name.split("/"):
                raise CourseError(f"{path.name} holds {name!r}, whose path leaves the folder")
            if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # others have no bound
                raise CourseError(f"{path.name} holds {name!r}, compressed in an unusual way")
            if name and not name.endswith("/") and not LITTER.search(name):
                uploads[member] = Upload(name, member.file_size, partial(archive.open, member))
        yield uploads


def pack(files: dict[str, bytes]) -> bytes:
    """Return a zip of these files. It is undated, so the same files give the same bytes."""
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, data in sorted(files.items()):
            member = ZipInfo(name)
            member.create_system, member.external_attr = 3, 0o100644 << 16  # Unix, rw-r--r--
            archive.writestr(member, data, ZIP_DEFLATED)
    return packed.getvalue()


def _name(member: ZipInfo) -> str:
    name = member.filename.replace("\\", "/")
    try:  # Canvas and macOS write UTF-8 without saying so, and zipfile then assumes cp437
        return name if member.flag_bits & 0x800 else name.encode("cp437").decode()
    except UnicodeError:
        return name


def read_download(members: dict[ZipInfo, Upload]) -> tuple[dict[Sender, Attempt], list[str]]:
    """Each sender's attempt, and the names of the files that belong to nobody."""
    files, strays = defaultdict(list), []
    for member, upload in members.items():
        # Moodle is asked first, since its file names would also pass for Canvas's.
        if name := MOODLE_NAME.fullmatch(upload.name) or CANVAS_NAME.fullmatch(upload.name):
            files[name["id"]].append((name, upload._replace(name=_harmless(name["file"])), member))
        else:
            strays.append(upload.name)
    return dict(map(_attempt, files.values())), strays


def _harmless(name: str) -> str:
    """Keep a file in its folder, and from passing for one of the receipts that nbgrader trusts."""
    parts = name.lstrip("/").split("/")
    if ".." in parts or parts[0].lower() in RECEIPTS:
        return "uploaded-" + "-".join(parts)
    return "/".join(parts)


def _attempt(files: list[tuple[re.Match[str], Upload, ZipInfo]]) -> tuple[Sender, Attempt]:
    def serial(name: re.Match[str]) -> int:
        """Canvas's id for a file, which grows with time."""
        return int(name.groupdict().get("attachment") or 0)

    files.sort(key=lambda file: (not is_notebook(file[1].name), -serial(file[0])))
    names, uploads, members = zip(*files, strict=True)
    if names[0].re is CANVAS_NAME:
        route, late = "canvas", any(name["late"] for name in names)
        for_feedback = [name["whole"] for name in names if name["attachment"]]
    else:
        route, late = "moodle", False
        for_feedback = [name.expand(MOODLE_FEEDBACK) for name in names]
    sender = Sender(route, names[0]["id"], names[0]["name"] or "")
    contents = sorted((u.name, serial(name), u.size, member.CRC) for name, u, member in files)
    key = digest(repr((route, sender.id, contents)).encode())[:16]
    # The dates in the zip tell when it was made: they order downloads, but date no submission.
    order = [max(map(serial, names)), *max(member.date_time for member in members)]
    minutes = 0 if route == "canvas" and not late else None  # Moodle's names do not tell
    origin = Origin(route, late, sender=sender.id, names=for_feedback, late_minutes=minutes)
    return sender, Attempt(origin, key, order, list(uploads))


def copy_uploads(uploads: list[Upload], folder: Path) -> list[str]:
    """Copy into `folder` what can be copied. Returns why each other file was left out."""
    refused = []
    for upload in uploads:
        if is_notebook(upload.name) and upload.size > MAX_NOTEBOOK:
            size, limit = f"{upload.size / 10**6:.1f} MB", f"{MAX_NOTEBOOK // 10**6} MB"
            refused.append(f"{upload.name} is {size}, over the limit of {limit} for a notebook")
            continue
        try:
            _copy(upload, folder / upload.name)
        except UNREADABLE as error:
            if isinstance(error, OSError) and error.errno in NO_ROOM:
                raise
            cause = getattr(error, "strerror", None) or error
            refused.append(f"{upload.name} could not be copied: {cause}")
    return refused


def _copy(upload: Upload, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    others = (target.with_stem(f"{target.stem} ({n})") for n in count(2))
    while target.exists():  # Canvas lets one attempt have two files of one name
        target = next(others)
    try:
        with upload.open() as source, target.open("xb") as copy:
            # No more than the size that was checked, in case the file is still growing.
            while chunk := source.read(min(2**20, upload.size - copy.tell())):
                copy.write(chunk)
    except UNREADABLE:
        target.unlink(missing_ok=True)
        raise


def unzip_notebooks(folder: Path) -> list[str]:
    """Take the notebooks out of the student's own zips. Returns refusals, as `copy_uploads`."""
    refused, room = [], MAX_ZIPPED_NOTEBOOKS
    for path in sorted(folder.rglob("*.[zZ][iI][pP]")):
        try:
            with open_zip(path) as members:
                notebooks = [upload for upload in members.values() if is_notebook(upload.name)]
                room -= sum(upload.size for upload in notebooks if upload.size <= MAX_NOTEBOOK)
                if room < 0:
                    limit = MAX_ZIPPED_NOTEBOOKS // 10**6
                    raise CourseError(f"{path.name} holds more than {limit} MB of notebooks")
                # Not the bare stem: that of "...zip" is "..".
                refused += copy_uploads(notebooks, path.with_name(f"{path.stem}-unzipped"))
        except CourseError as error:
            refused.append(str(error))
    return refused
