"""Read and write folders as dicts of bytes, and cache those that are slow to make."""

import marshal
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from autograder.core.course import Course, write_atomically
from autograder.core.digests import digest

Files = dict[str, bytes]  # by their path below a folder
Check = Callable[[Any], bool]
PACKAGE = Path(__file__).parent
LISTING = ".published"  # names the files of a folder that `update_folder` wrote


def read_folder(folder: Path, *patterns: str) -> Files:
    """The files below `folder`, or only those that match one of the glob patterns."""
    paths = sorted(path for pattern in patterns or ["**/*"] for path in folder.glob(pattern))
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in paths if p.is_file()}


def update_folder(folder: Path, files: Files) -> bool:
    """Write the files in place of those written last time, and return whether any changed.

    Files that somebody else put there, such as .git, are left alone.
    """
    listing = folder / LISTING
    before = read_folder(folder, LISTING).get(LISTING, b"").decode().splitlines()
    # Listed first, so that a run that is cut short leaves no file that the next would keep.
    write_atomically(listing, "\n".join({*before, *files}).encode())
    changed = [
        n for n in files if not (folder / n).exists() or (folder / n).read_bytes() != files[n]
    ]
    for name in changed:
        write_atomically(folder / name, files[name])
    for name in (withdrawn := set(before) - files.keys()):
        (folder / name).unlink(missing_ok=True)
        with suppress(OSError):  # not empty
            (folder / name).parent.rmdir()
    write_atomically(listing, "\n".join(sorted(files)).encode())
    return bool(changed or withdrawn)


def cached(
    course: Course, job: str, inputs: object, make: Callable[[], Any], is_fresh: Check = bool
) -> Any:
    """The plain data that `make` returns, or returned for the same inputs if that `is_fresh`."""
    path, key = course.root / f".pac/rendered/{job}.cache", digest(repr(inputs).encode())
    with suppress(FileNotFoundError, EOFError, ValueError):
        old_key, result = marshal.loads(path.read_bytes())
        if old_key == key and is_fresh(result):
            return result
    result = make()
    write_atomically(path, marshal.dumps((key, result)))
    return result
