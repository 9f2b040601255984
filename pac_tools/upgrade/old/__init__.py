"""The migration of a course made by version 1.0.0 or 2.0.0. No other module knows their formats.

Every step can be repeated, and made-with.json changes last. Until then no other command runs.
"""

import re
from datetime import date
from pathlib import Path

from sqlalchemy import make_url

from autograder.core.course import Course, CourseError, write_atomically
from autograder.schedule.calendar import read_settings
from pac_tools import shipped_folder
from pac_tools.building.file_text import file_text
from pac_tools.exams.history import History, Sitting
from pac_tools.exams.questions import ExamQuestion
from pac_tools.new_course import MADE_WITH
from pac_tools.upgrade.old.layout import BACKUP, MOVED, Layout
from pac_tools.upgrade.old.records import convert_records

PROOF = re.compile(r"Question \d+: ([^:]+?) \(\d+ points; ((\d+)\.\d+) in the bank\)")


def migrate(course: Course) -> str:
    """Move the course's files to today's places, convert its records too, and say what moved."""
    root = course.root
    if not (root / MADE_WITH).exists():
        _fetch_stray_gradebook(root)
        made = Path(__file__).with_name("made-with-1.0.0.json")  # that version wrote none
        write_atomically(root / MADE_WITH, made.read_bytes())
    layout = Layout(course)
    files = layout.new_files()
    for name, data in files.items():
        if (root / name).exists() and (root / name).read_bytes() != data:
            raise CourseError(f"The upgrade would overwrite {name}. Move it away, and try again.")
    for name, data in files.items():
        write_atomically(root / name, data)
    layout.relink_notebooks()
    _extend_gitignore(layout)
    convert_records(layout)
    if (exams := exam_history(course)).sittings:
        exams.save(course)
    for name in (*MOVED, "records/extensions"):
        if (root / name).exists():
            (root / BACKUP / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).rename(root / BACKUP / name)
    write_atomically(root / MADE_WITH, layout.new_made_with(files))
    return f"Moved checks, rubrics, sheets, bank and notes to staff/. The old are in {BACKUP}/."


def _fetch_stray_gradebook(root: Path) -> None:
    """1.0.0 read a ? or a % in the course's path as part of a URL, and kept the gradebook there."""
    home = root / "gradebook.db"
    stray = Path(make_url(f"sqlite:///{home}").database or home)
    if not home.exists() and stray.is_file():
        write_atomically(home, stray.read_bytes())


def _extend_gitignore(layout: Layout) -> None:
    """The old file let class lists into git, so even an edited one must begin with today's."""
    path, new = layout.course.root / ".gitignore", (shipped_folder() / ".gitignore").read_bytes()
    if path.is_file() and not (old := path.read_bytes()).startswith(new):
        write_atomically(layout.course.root / BACKUP / path.name, old)
        own = b"" if layout.is_as_shipped(path.name, old) else b"\n# Your earlier file\n" + old
        write_atomically(path, new + own)


def exam_history(course: Course) -> History:
    """The course's record of exams, with those that 2.0.0 left only as keys in exams/."""
    history, term = History.load(course), str(read_settings(course).first_day)
    known = {sitting.stem for sitting in history.sittings}
    for key in sorted(course.root.glob("exams/*-A-key.pdf")):
        found = re.fullmatch(r"((midterm|final)-seed(\d+))-A-key", key.stem)
        if found and found[1] not in known:
            text = file_text(key.name, key.read_bytes())
            proofs = [
                ExamQuestion(week=week, name=name, title=title, text="", solution="", points=0)
                for title, name, week in PROOF.findall(" ".join(text.split()))
            ]
            day, seed = date.fromtimestamp(key.stat().st_mtime), int(found[3])
            history.sittings.append(
                Sitting(name=found[2], seed=seed, term=term, day=day, proofs=proofs)
            )
    return history
