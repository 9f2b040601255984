"""Keep the attempt that counts in submitted/, and a student's other attempts in attempts/.

An attempt is built aside and then renamed into place. Its record says `moving` meanwhile, so
after a kill nobody takes the student for missing, and the next run finishes the move.
"""

import shutil
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from autograder.classroom.uploads import Attempt, copy_uploads, is_notebook, unzip_notebooks
from autograder.core.collected import Collected, Origin, late_flag, notebook_sizes
from autograder.core.course import Course, CourseError, write_atomically
from autograder.core.digests import file_digest


class StudentFolders:
    """One student's folders for a week, in submitted/ and attempts/, and the record of them."""

    def __init__(self, course: Course, week: str, student: str) -> None:
        self.course, self.week, self.student = course, week, student
        self.record = Collected.load(course, week, student)
        self.submitted = course.folder("submitted", student, week)
        self.attempts = course.folder("attempts", student, week)

    def store(self, attempt: Attempt, force: bool) -> str:
        """File the attempt; with `force`, in submitted/ even if it seems older.

        Returns what it turned out to be: "new", "replaced", "unchanged" or "older".
        """
        record, old, new = self.record, self.record.origin, attempt.origin
        is_current = attempt.key == record.current
        if not force and not is_current and self._is_older(attempt):
            self.keep_earlier(attempt)
            return "older"
        if is_current and not record.chosen and not new.late and new.late_minutes is None:
            new = new.dated_as(old)  # Moodle's zip, without its worksheet, says nothing new
        # An LMS dates the same files anew if they are handed in again. Their first time is kept.
        is_redated = not is_current or "" < old.time < new.time
        again = new.late and new.sender == old.sender and is_redated
        is_whole = self.submitted.is_dir() and not record.refusal(self.submitted)
        if not force and is_current and is_whole:
            if record.chosen or attempt.order < record.order:
                return "unchanged"
            if not again:  # the files stay, with any repair by a TA; but there may be an extension
                self._save(origin=old.dated_as(new), order=attempt.order)
                return "unchanged"

        staged, refused = self._copy(attempt)
        kind = "replaced" if self.submitted.exists() else "new"
        sizes, seen = notebook_sizes(staged), list(dict.fromkeys([*record.seen, attempt.key]))
        if kind == "replaced" and not again and _digests(self.submitted) == _digests(staged):
            kind = "unchanged"
        else:
            self._move_in(staged)
        new, earlier = replace(new, refused=refused), self.record.earlier
        self.record = Collected(new, attempt.key, attempt.order, sizes, seen, earlier=earlier)
        self._save()
        return kind

    def keep_earlier(self, attempt: Attempt) -> None:
        """Put an attempt that does not count into attempts/, unless it is there already."""
        if attempt.key not in self.record.seen:
            self._set_aside(self._copy(attempt)[0], attempt.origin)
            self._save(seen=[*self.record.seen, attempt.key])

    def put_back(self, choice: str) -> None:
        """Let the "latest" attempt count, or move the one of this number back into submitted/."""
        choices = sorted(path.name for path in self.attempts.glob("*[0-9]"))
        choices += [] if self.record.chosen else ["latest"]
        if (number := choice.zfill(2)) not in choices:
            raise CourseError(f"--attempt takes {' or '.join(choices)} for {self.student}.")
        if number != "latest":
            self._move_in(self.attempts / number)
            # The names stay the latest attempt's, since the student looks for feedback there.
            dated = self.record.origin.dated_as(self.record.earlier.pop(number, Origin()))
            self._save(origin=replace(dated, refused=""), chosen=True, moving=False)

    def withdraw(self, has_own: bool) -> None:
        """Take back work that turned out to be someone else's, and the grade that it earned.

        If the student's own work is about to take its place, the next grading deals with the marks.
        """
        course, week, student = self.course, self.week, self.student
        if not has_own:
            with course.gradebook() as gradebook:
                if any(s.student_id == student for s in gradebook.assignment_submissions(week)):
                    gradebook.remove_submission(week, student)
            for step in ("autograded", "feedback"):
                shutil.rmtree(course.folder(step, student, week), ignore_errors=True)
        sender = self.record.origin.sender
        theirs = [number for number, old in self.record.earlier.items() if old.sender == sender]
        for folder in filter(Path.exists, [*(self.attempts / n for n in theirs), self.submitted]):
            self._set_aside(folder, Origin(), "-not-theirs")
        self.record = Collected(earlier=self.record.earlier)
        self._save()

    def _is_older(self, attempt: Attempt) -> bool:
        new, old = attempt.origin, self.record.origin
        if new.route == old.route and new.sender != old.sender:
            return False  # a match has been corrected
        if new.route == old.route and attempt.order != self.record.order:
            return attempt.order < self.record.order
        return attempt.key in self.record.seen

    def _copy(self, attempt: Attempt) -> tuple[Path, str]:
        """A folder with the attempt's files, and why it cannot be graded, if it cannot."""
        staged = self.course.root / ".pac" / "incoming"
        shutil.rmtree(staged, ignore_errors=True)
        staged.mkdir(parents=True)
        refused = copy_uploads(attempt.uploads, staged)
        if not any(is_notebook(upload.name) for upload in attempt.uploads):
            refused += unzip_notebooks(staged)
        if attempt.timestamp:
            (staged / "timestamp.txt").write_text(attempt.timestamp)
        return staged, attempt.origin.refused or "; ".join(refused)

    def _move_in(self, folder: Path) -> None:
        self._save(moving=True)
        if self.submitted.exists():
            self._set_aside(self.submitted, self.record.origin)
        self.submitted.parent.mkdir(parents=True, exist_ok=True)
        folder.rename(self.submitted)

    def _set_aside(self, folder: Path, origin: Origin, label: str = "") -> None:
        name = next(n for i in count(1) if not (self.attempts / (n := f"{i:02}{label}")).exists())
        self._save(earlier=self.record.earlier | {name: origin})
        self.attempts.mkdir(parents=True, exist_ok=True)
        folder.rename(self.attempts / name)

    def _save(self, **changes: Any) -> None:
        self.record = replace(self.record, **changes)
        self.record.save(self.course, self.week, self.student)
        flag = late_flag(self.course, self.week, self.student)
        if self.record.origin.late:
            write_atomically(flag, b"")
        else:
            flag.unlink(missing_ok=True)


def _digests(folder: Path) -> dict[Path, str]:
    return {path.relative_to(folder): file_digest(path) for path in folder.rglob("*")}
