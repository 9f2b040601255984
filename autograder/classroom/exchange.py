"""Read the attempts in nbgrader's exchange, where students control every name and file."""

import os
import stat
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from fnmatch import fnmatch
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO

from nbgrader.exchange.default import ExchangeCollect
from nbgrader.utils import find_owner

from autograder.classroom.matching import Sender
from autograder.classroom.roster import SAFE_ID
from autograder.classroom.uploads import MAX_FILES, Attempt, Upload, check_limits
from autograder.core.collected import Origin
from autograder.core.course import Course, CourseError, explained
from autograder.core.records import write_record
from autograder.core.submissions import UNFINISHED, InboxEntry, inbox_entries
from autograder.schedule.dates import read_timestamp
from autograder.schedule.lateness import Lateness

COPYING = timedelta(minutes=10)  # the longest that handing in may take, with a clock that is off


def read_exchange(
    course: Course, week: str, students: set[str]
) -> tuple[dict[Sender, list[Attempt]], list[str]]:
    """Each sender's attempts, from the one that counts backwards, and lines for the TA."""
    settings = ExchangeCollect(course.coursedir(week), config=course.config)
    inbound, lateness = course.exchange_folder / "inbound", Lateness(course, week)
    advice = f"Run `pac release {week}` or, for an LMS, `pac collect {week} FILE.zip`."
    with explained("The exchange cannot be read", OSError, advice=advice):
        entries = inbox_entries(course, week)
    notes, passed_over, by_login = [], [], defaultdict(list)
    for entry in entries:
        try:
            notes += _check_entry(inbound / entry.name, entry.login, students, settings.check_owner)
            time = read_timestamp(entry.time, lateness.own_zones)
            by_login[entry.login].append((time, entry))
        except (CourseError, OSError) as error:
            notes.append(f"Skipped {entry.name!r} in the exchange: {error}.")
            passed_over.append(entry.name)
        except ValueError as error:  # it is the student's own work, so their grade waits for it
            notes.append(f"Skipped {entry.name!r} in the exchange: {error}. Mend its name.")
    attempts = {}
    for login, dated in by_login.items():
        due = settings.before_duedate and lateness.due(login)
        counted = [(time, entry) for time, entry in dated if due and time <= due] or dated
        passed_over += [entry.name for time, entry in dated if (time, entry) not in counted]
        attempts[Sender("exchange", login, aliases=(login,))] = [
            _attempt(inbound / entry.name, entry, time, settings.coursedir.ignore)
            for time, entry in sorted(counted, reverse=True)
        ]
    write_record(course, f"exchange/{week}", {"passed_over": passed_over})  # these hold up no grade
    return attempts, notes


def _check_entry(path: Path, login: str, students: set[str], check_owner: bool) -> list[str]:
    """Refuse a folder that a classmate made, and point out one that another account made."""
    if not stat.S_ISDIR(path.lstat().st_mode):
        raise CourseError("it is a file or a symbolic link, not a folder")
    if not SAFE_ID.fullmatch(login):
        raise CourseError("its name does not begin with a student's id, or is not nbgrader's")
    if not check_owner or path.lstat().st_uid == os.getuid():
        return []
    try:
        owner = find_owner(str(path))
    except KeyError:  # an account of another machine, as under JupyterHub with containers
        return []
    if owner != login and owner in students:
        raise CourseError(f"it is in {login}'s name, but {owner} made it")
    return [f"A submission in {login}'s name belongs to the account {owner}."] * (owner != login)


def _attempt(folder: Path, entry: InboxEntry, time: datetime, ignore: list[str]) -> Attempt:
    refused = changed = ""
    try:
        uploads = list(islice(_uploads(folder, ignore), MAX_FILES + 1))
        check_limits("the submitted folder", [upload.size for upload in uploads])
        # A student writes the time in the name, and can edit the files later, but cannot set ctime.
        paths = [folder, *(folder / upload.name for upload in uploads)]
        last = datetime.fromtimestamp(max(path.lstat().st_ctime for path in paths), UTC)
        if folder.lstat().st_uid != os.getuid() and last - time.replace(tzinfo=UTC) > COPYING:
            changed = last.isoformat()
    except (OSError, RecursionError, CourseError) as error:
        uploads, refused = [], f"it could not be collected from the exchange: {error}"
    names = [upload.name for upload in uploads]
    # The secret is written last: an entry collected before that is taken again when it is whole.
    key = folder.name + ("" if "submission_secret.txt" in names else UNFINISHED)
    notebooks = [name for name in names if name.endswith(".ipynb") and "/" not in name]
    return Attempt(
        Origin("exchange", refused=refused, sender=entry.login, names=notebooks, time=changed),
        key,
        [*time.timetuple()[:6], time.microsecond],
        [upload for upload in uploads if upload.name.split("/")[0].lower() != "timestamp.txt"],
        timestamp=entry.time,
    )


def _uploads(folder: Path, ignore: list[str], prefix: str = "") -> Iterator[Upload]:
    owner = folder.lstat().st_uid
    for path in sorted((folder / prefix).iterdir()):
        if not any(fnmatch(path.name, pattern) for pattern in ignore):
            status, name = path.lstat(), prefix + path.name
            if stat.S_ISDIR(status.st_mode):
                yield from _uploads(folder, ignore, f"{name}/")
            else:
                yield Upload(name, status.st_size, partial(_open_own, path, owner))


def _open_own(path: Path, owner: int) -> IO[bytes]:
    """Staff can read the solutions, so open only what is the student's own plain file."""
    if path.is_symlink():
        raise CourseError("it is a symbolic link")
    descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    status = os.fstat(descriptor)
    if not stat.S_ISREG(status.st_mode) or status.st_uid != owner:
        os.close(descriptor)
        raise CourseError("it is not a plain file of the student's own")
    return os.fdopen(descriptor, "rb")
