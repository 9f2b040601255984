"""A course folder: its weeks, its nbgrader configuration and its gradebook."""

import difflib
import logging
import os
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from filelock import BaseFileLock, FileLock, Timeout
from traitlets.config import Config
from traitlets.config.loader import PyFileConfigLoader

if TYPE_CHECKING:  # nbgrader takes seconds to import, and `pac --help` should not wait
    from nbgrader.coursedir import CourseDirectory

    from autograder.core.gradebook import Gradebook

NEEDS_UPGRADE = (
    "This course was made by an earlier version of pac, so nothing was done. "
    "Run `pac upgrade` in it: your edits and all grades are kept."
)
CONFIG = "nbgrader_config.py"
GUARD = "nbgrader_config.json"  # nbgrader reads it even when CONFIG has a syntax error
# traitlets accepts any name, and a mistyped one would silently leave the default in force.
SETTINGS = {
    "Limits": ["time_factor", "memory_mb", "disk_mb", "processes"],
    "Exchange": ["root", "timezone", "timestamp_format"],
    "CourseDirectory": ["course_id", "root", "db_url", "groupshared"],
}
QUIET_LOG = logging.Logger("nbgrader", logging.ERROR)  # its progress messages would bury ours


class CourseError(Exception):
    """A problem that the user can mend. `pac` prints the message without a traceback."""


@contextmanager
def explained(what: str, *kinds: type[Exception], advice: str = "") -> Iterator[None]:
    """Turn an error of these kinds into a CourseError that says `what` failed, and why."""
    try:
        yield
    except kinds as error:  # staff's own code may raise anything, and then the kind is news too
        cause = repr(error) if Exception in kinds else str(error).rstrip(".")
        raise CourseError(f"{what}: {cause}. {advice}".rstrip()) from error


class Course:
    """The folder of a course, and the paths and settings in it."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()

    @classmethod
    def find(cls, *, upgrading: bool = False, default: Path | None = None) -> "Course":
        """The course that holds the current folder. An old one is refused unless `upgrading`."""
        here = Path.cwd()
        for folder in (here, *here.parents):
            if (folder / CONFIG).is_file() and (folder / "source").is_dir():
                course = cls(folder)
                if course.needs_upgrade() and not upgrading:
                    raise CourseError(NEEDS_UPGRADE)
                if course.config.CourseDirectory.get("groupshared"):
                    os.umask(0o002)  # a TA on another account must be able to replace our files
                return course
        if default:
            return cls(default)
        raise CourseError(
            f"{here} is not in a course: no folder here or above has {CONFIG} and source/. "
            "Change to your course's folder, or make one with `pac init DIR`."
        )

    def needs_upgrade(self) -> bool:
        """Whether the course has a layout from before 3.0.0, which only `pac upgrade` reads."""
        if (made_with := self.root / "made-with.json").exists():
            return bool(re.search(rb'"version": *"[12]\.', made_with.read_bytes()))
        # The first version wrote none, and a clone has none either.
        return (self.root / "autograder").is_dir() and not (self.root / "pac_tools").is_dir()

    @property
    def weeks(self) -> list[str]:
        """The folders in source/."""
        return sorted(path.name for path in self.root.glob("source/[!.]*") if path.is_dir())

    def week(self, name: str) -> str:
        """The week that the user means: week03, week3, 3 and source/week03/ are the same."""
        given = Path(name).name
        number = given.lower().removeprefix("week")
        for candidate in (given, f"week{number.zfill(2)}"):
            if candidate in self.weeks:
                return candidate
        raise CourseError(f"There is no {name!r} in source/. The weeks: {', '.join(self.weeks)}.")

    def notebook(self, step: str, week: str) -> Path:
        """The week's notebook in source/ or release/."""
        return self.root / step / week / f"{week}.ipynb"

    def week_files(self, week: str) -> dict[str, Path]:
        """The data files and modules that go with the master, by their path from its folder.

        Subfolders count. Hidden files, hidden folders and __pycache__ do not.
        """
        master = self.notebook("source", week)
        paths = [path for path in sorted(master.parent.rglob("*")) if path != master]
        files = {p.relative_to(master.parent).as_posix(): p for p in paths if p.is_file()}
        return {n: p for n, p in files.items() if not re.search(r"(^|/)(\.|__pycache__/)", n)}

    def staff(self, week: str) -> Path:
        """The folder of the week's checks, rubric, sheet, exam questions and notes."""
        return self.root / "staff" / week

    def folder(self, step: str, student: str, week: str) -> Path:
        """A student's folder in submitted/, autograded/ or feedback/."""
        return self.root / step / student / week

    @cached_property
    def config(self) -> Config:
        return load_config(self.root)

    @property
    def exchange_folder(self) -> Path:
        """The course's folder in nbgrader's exchange."""
        from nbgrader.exchange.default import Exchange

        return self.root / Exchange(config=self.config).root / self.coursedir().course_id

    def coursedir(self, week: str = "", student: str = "*") -> "CourseDirectory":
        """What nbgrader's converters and exchange take as their first argument."""
        from nbgrader.coursedir import CourseDirectory

        return CourseDirectory(config=self.config, assignment_id=week, student_id=student)

    def gradebook(self) -> "Gradebook":
        """Open the gradebook; use it in a `with` block."""
        from autograder.core.gradebook import Gradebook

        coursedir = self.coursedir()
        return Gradebook(coursedir.db_url, coursedir.course_id)

    def lock(self) -> BaseFileLock:
        """Keeps other `pac` commands from changing the course, in a `with` block. May be nested."""
        if self.is_locked():
            print("Another pac command is at work in this course; waiting.", file=sys.stderr)
        return self._lock_file("lock")

    def marks_lock(self) -> BaseFileLock:
        """Held for the moment in which marks are read and written. May be nested."""
        return self._lock_file("marks.lock")

    def is_locked(self) -> bool:
        """Whether another process is changing the course."""
        try:
            with self._lock_file("lock").acquire(timeout=0):
                return False
        except OSError as error:  # taking the lock will say what else is wrong with the folder
            return isinstance(error, Timeout)

    def _lock_file(self, name: str) -> BaseFileLock:
        return FileLock(self.root / ".pac" / name, mode=0o666, is_singleton=True)


def write_atomically(path: Path, data: bytes) -> None:
    """Whenever the process is killed, `path` holds either its old bytes or all the new ones."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(data)
    partial.replace(path)


def read_text(path: Path) -> str:
    """A text file that staff have typed."""
    with explained(f"{path} is not UTF-8 text", UnicodeDecodeError, advice="Save it as UTF-8."):
        return path.read_text("utf-8-sig")


def load_config(root: Path) -> Config:
    """Read the folder's nbgrader_config.py. A mistake gets a message with its line or setting."""
    # traitlets' own loader would expand a $ in the folder's name.
    config, path = Config(), root / CONFIG

    def load_subconfig(name: str, path: str | None = None) -> None:
        config.merge(PyFileConfigLoader(name, path or str(root)).load_config())

    names = {"c": config, "get_config": lambda: config, "load_subconfig": load_subconfig}
    try:
        exec(compile(path.read_bytes(), path, "exec"), names | {"__file__": str(path)})
    except Exception as error:  # the file is Python, and may raise anything
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename.endswith(CONFIG)]
        where = f", line {lines[-1]}" if lines else ""
        raise CourseError(f"{CONFIG}{where}: {type(error).__name__}: {error}") from error
    for section in config:
        _refuse_typo("c", section, list(SETTINGS))
    for section, known in SETTINGS.items():
        for name in config.get(section, {}):
            _refuse_typo(f"c.{section}", name, known)
    if is_guarded(root) and "preprocessors" not in config.GenerateAssignment:
        raise CourseError(f"{CONFIG} has lost its line `configure(c)`. Put that back at its end.")
    config.CourseDirectory.root = str(root)
    config.CourseDirectory.setdefault("db_url", gradebook_url(root))
    return config


def is_guarded(root: Path) -> bool:
    """Whether the folder has our nbgrader_config.json, and not another course's of that name."""
    return (root / GUARD).is_file() and b"load_guards" in (root / GUARD).read_bytes()


def gradebook_url(root: Path) -> str:
    """nbgrader's own default does not quote the path, and so loses all that follows a ?."""
    return "sqlite:///" + quote((root / "gradebook.db").as_posix(), safe="/:")


def _refuse_typo(prefix: str, name: str, known: list[str]) -> None:
    # The list for Limits is whole. nbgrader's sections have more, so only a near miss is refused.
    near = difflib.get_close_matches(name, known, n=1, cutoff=0 if prefix == "c.Limits" else 0.7)
    if near and name not in known and not (prefix == "c" and name.startswith("Exchange")):
        raise CourseError(f"{CONFIG}: there is no {prefix}.{name}; try {prefix}.{near[0]}.")
