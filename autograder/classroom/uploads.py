"""Copy a student's files out of a folder or an archive, within the limits on size and number."""

import errno
import io
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from autograder.core.course import CourseError
from autograder.core.submissions import MAX_NOTEBOOK

MAX_UNPACKED = 2 * 10**9
MAX_FILES = 20_000
MAX_ZIPPED_NOTEBOOKS = 200 * 10**6  # per student, so that a class of small zips cannot fill a disk

# RuntimeError is how zipfile reports a password, and ValueError some damaged headers.
UNREADABLE = (OSError, BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, CourseError)
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)  # our disk's fault, and not the student's


@dataclass(frozen=True)
class Upload:
    """One file of a student's, wherever it lies."""

    name: str  # relative, with / between folders
    size: int
    open: Callable[[], IO[bytes]]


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
    try:
        archive = ZipFile(path)
    except UNREADABLE as error:
        raise CourseError(f"{path.name} is not a whole zip archive ({error})") from error
    with archive:
        names = {member: _name(member) for member in archive.infolist()}
        check_limits(path.name, [member.file_size for member in names])
        for name in names.values():
            if re.match(r"/|[A-Za-z]:/", name) or ".." in name.split("/"):
                raise CourseError(f"{path.name} holds {name!r}, whose path leaves the folder")
        yield {
            member: Upload(name, member.file_size, partial(_open_member, archive, member))
            for member, name in names.items()
            if not name.endswith("/") and not _is_litter(name)
        }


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


def _is_litter(name: str) -> bool:
    """What macOS, Jupyter and virtual environments leave beside a student's work."""
    litter = r"\._.*|\.DS_Store|__MACOSX|\.ipynb_checkpoints|site-packages"
    parts = PurePosixPath(name).parts
    return not parts or any(re.fullmatch(litter, part) for part in parts)


def _open_member(archive: ZipFile, member: ZipInfo) -> IO[bytes]:
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # others unpack without bound
        raise CourseError("it is compressed in an unusual way")
    return archive.open(member)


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
