"""Tell from the names in Canvas's or Moodle's zip of submissions whose each file is.

The forms come from lib/content_zipper.rb in Canvas's source, and mod/assign in Moodle's.
"""

import re
from collections import defaultdict
from dataclasses import replace
from zipfile import ZipInfo

from autograder.classroom.attempts import Attempt
from autograder.classroom.matching import Sender
from autograder.classroom.uploads import Upload, is_notebook
from autograder.core.collected import Origin
from autograder.core.digests import digest
from autograder.core.submissions import RECEIPTS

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


def read_download(members: dict[ZipInfo, Upload]) -> tuple[dict[Sender, Attempt], list[str]]:
    """Each sender's attempt, and the names of the files that belong to nobody."""
    files, strays = defaultdict(list), []
    for member, upload in members.items():
        # Moodle is asked first, since its file names would also pass for Canvas's.
        if name := MOODLE_NAME.fullmatch(upload.name) or CANVAS_NAME.fullmatch(upload.name):
            files[name["id"]].append((name, replace(upload, name=_harmless(name["file"])), member))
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
