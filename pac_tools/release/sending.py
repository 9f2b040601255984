"""`pac release`: send the weeks that are due, or the worked solutions of one that is closed."""

import re
from collections.abc import Callable
from datetime import datetime

from autograder.classroom.uploads import pack
from autograder.core.course import Course, CourseError, write_atomically
from autograder.core.notebooks import is_test, metadata, read_notebook, without_markers
from autograder.schedule.calendar import FILE, load_schedule, unmet_needs
from autograder.schedule.lateness import copy_due_dates, still_open
from pac_tools.building import build
from pac_tools.building.class_records import ClassRecords
from pac_tools.building.file_text import file_text, notebook_text, readable_texts
from pac_tools.building.leaks import Secrets
from pac_tools.problems import read_sheet, sheet_notebook, sheet_path
from pac_tools.release.delivery import delivery_hash, send_files, send_to_exchange, write_handout
from pac_tools.release.edition import Edition, require_same_numbers
from pac_tools.release.lectures import for_students, strays, weeks_before, weeks_carried
from pac_tools.release.links import Notebook, relinked

Say = Callable[[str], None]
CORRECTED = """\
Students who have {week} already keep their copy and their marks. Tell them to run start.py in the
new handout, or on a server the assignment's last cell. That puts the correction beside their copy,
with their answers and photos in it."""
NAMING = "A week's files begin with its number, as in course/03-notes.pdf."
STAFF_REGION = re.compile(r"(?m)^.*BEGIN (HIDDEN TESTS|MARK SCHEME)(?s:.*?)END \1.*\n?")


class Release:
    """One run of `pac release`: of one week, or of all that the schedule has reached by `now`."""

    def __init__(self, course: Course, week: str | None, now: datetime, say: Say) -> None:
        self.course, self.week, self.now, self.say = course, week, now, say
        self.schedule, self.editions = load_schedule(course), Edition.load_all(course)
        self.out = {week: e.released for week, e in self.editions.items() if e.released}
        self.taught = [w for w in self.schedule.weeks if w not in self.schedule.left_out]
        self.times = {w: time for w in self.taught if (time := self.schedule.weeks[w].release)}
        if week and week not in [*self.taught, *self.out]:
            raise CourseError(f"{FILE} leaves {week} out. See `syllabus` and `dropped` there.")
        if not (week or self.times):
            raise CourseError(f"{FILE} has no dates yet. Set first_day there, or name a week.")
        # A correction goes out only by name: cron must not send an edit that is half done.
        due = [w for w, time in self.times.items() if time <= now and w not in self.out]
        self.wanted = [week] if week else due
        earlier = {other for week in self.wanted for other in weeks_before(course, week)}
        self.carried = [w for w in self.taught if w in earlier - {*self.wanted, *self.out}]

    def preview(self) -> None:
        """Say what `run` would send."""
        for week in self.wanted:
            again = " again" if week in self.out else ""
            draft = Edition.unverified(self.course, week, assignment="")
            names = ["the assignment", *draft.lectures, *draft.files]
            self.say(f"Would verify {week} and release{again}: {', '.join(names)}.")
        for week in self.carried:
            self.say(f"Would verify {week} too, since the handout carries it.")
        self._close(idle=not self.wanted)

    def run(self) -> None:
        """Verify and send. A week that fails stays behind and stops no other."""
        failures = []
        for week in self.carried + self.wanted:
            try:
                self._keep(self._verified(week))
            except CourseError as error:
                failures.append(f"{week} was held back. {error}")
        copy_due_dates(self.course)
        # A correction belongs in later handouts too, and a deleted file comes back.
        sent = [self._send(w) for w in dict.fromkeys(self.taught + self.wanted) if w in self.out]
        if failures:
            raise CourseError("\n".join(failures))
        self._close(idle=not any(sent))

    def _earlier(self, week: str) -> list[Edition]:
        return [self.editions[w] for w in weeks_before(self.course, week) if w in self.editions]

    def _verified(self, week: str) -> Edition:
        unmet = unmet_needs(self.course, self.schedule)
        if reasons := [unmet[name] for name in weeks_carried(self.course, week) if name in unmet]:
            raise CourseError(reasons[0])
        # A week may have gone out before the roster was there to check it against.
        records = ClassRecords(self.course)
        for other in self._earlier(week) if records.people else []:
            files = readable_texts(other.other_files())
            if leaks := records.leaks_in_text(notebook_text([other.notebooks(), files])):
                mend = f"Take that out, and run `pac release {other.week}`."
                raise CourseError(f"Its handout carries {other.week}, which {leaks[0]}. {mend}")
        edition = Edition.make(self.course, week)
        if week not in self.out:  # a correction is kept even so, since others may wait for it
            require_same_numbers([*(e for e in self._earlier(week) if e.released), edition])
        return edition

    def _keep(self, edition: Edition) -> None:
        week = edition.week
        if week in self.out and edition.assignment != self.editions[week].assignment:
            self.say(CORRECTED.format(week=week))
        if edition.files:
            self.say(f"{week} goes out with these files too: {', '.join(edition.files)}.")
        if week in self.wanted:
            edition.released = self.out.setdefault(week, self.now.isoformat())
        edition.save(self.course, week)
        self.editions[week] = edition

    def _send(self, week: str) -> bool:
        so_far = [*self._earlier(week), self.editions[week]]
        stamp = self.course.root / ".pac/sent" / week  # zipping a whole term again takes seconds
        if stamp.exists() and stamp.read_bytes() == delivery_hash(self.course, so_far):
            return False
        try:
            require_same_numbers(so_far)
        except CourseError as error:
            self.say(f"The handout of {week} stays as it was. {error}")
            return False
        places = []
        if write_handout(self.course, self.schedule.name, so_far):
            places.append(f"handouts/{week}.zip")
        if send_to_exchange(self.course, [edition for edition in so_far if edition.released]):
            places.append("the exchange")
        write_atomically(stamp, delivery_hash(self.course, so_far))
        if places:
            due = self.schedule.weeks[week].due
            deadline = f"Due {self.schedule.show(due)}" if due else f"No due date in {FILE}"
            self.say(f"{week} went to {' and '.join(places)}. {deadline}.")
        return bool(places)

    def _close(self, idle: bool) -> None:
        if names := strays(self.course):
            self.say(f"In no week, so sent to nobody: {', '.join(names)}. {NAMING}")
        if self.week:
            if idle and not any(edition.renumbered for edition in self.editions.values()):
                self.say(f"{self.week} is verified, and students have this version already.")
            return
        for week, edition in self.editions.items():
            if edition.released and edition.is_stale(self.course):
                self.say(f"{week} was edited after it went out; `pac release {week}` sends that.")
        to_come = [(at, week) for week, at in self.times.items() if week not in self.out]
        if idle and to_come:
            time, week = min(to_come)
            self.say(f"Nothing new to release. Next: {week}, {self.schedule.show(time)}.")
        elif idle:
            self.say("Nothing new to release.")


def release_solutions(course: Course, week: str, dry_run: bool = False) -> str:
    """Send the worked assignment and sheet of a week that is closed. Return a line to print.

    They travel apart from the week, so that no handout, correction or web page ever carries them.
    """
    out = {name: each for name, each in Edition.load_all(course).items() if each.released}
    if week not in out:
        raise CourseError(f"{week} has not gone out, so its solutions stay in.")
    if whom := ", ".join(still_open(course, week)):
        raise CourseError(f"No solutions were sent: {week} can still earn points for {whom}.")
    if dry_run:
        return f"Would send the solutions of {week}: every deadline has passed."
    require_same_numbers(out.values())
    build(course, week)
    files, secrets = solution_files(course, week), Secrets(course)
    for name in [name for name in files if name.endswith("-solutions.ipynb")]:
        text = file_text(name, files[name])
        quoted = [s for s in secrets.found_in(text) if is_still_secret(course, s, week)]
        leaks = [f"quotes {secret}, on which points can still be earned" for secret in quoted]
        if leaks := leaks + secrets.class_records.leaks_in_text(text):
            raise CourseError(f"No solutions were sent: {name} {leaks[0]}.")
    write_atomically(course.root / "handouts" / f"{week}-solutions.zip", pack(files))
    send_files(course, f"{week}-solutions", files)
    return f"The solutions of {week} went to handouts/{week}-solutions.zip and the exchange."


def solution_files(course: Course, week: str) -> dict[str, bytes]:
    """The worked assignment with its data files, and the solved sheet, by their place."""
    notebooks = {f"{week}-solutions.ipynb": worked_assignment(course, week)}
    if (sheet := sheet_path(course, week)).is_file():
        solved = sheet_notebook(read_sheet(sheet), solved=True)
        notebooks[f"{week}-problems-solutions.ipynb"] = for_students(course, solved, sheet)
    files = {name: path.read_bytes() for name, path in course.week_files(week).items()}
    places = {name: name for name in [*notebooks, *files]}
    files = {name: relinked(nb, name, places) for name, nb in notebooks.items()} | files
    return {f"{week}-solutions/{name}": data for name, data in files.items()}


def worked_assignment(course: Course, week: str) -> Notebook:
    """The master without its markers, its hidden checks and nbgrader's labels."""
    notebook, kept = read_notebook(course.notebook("source", week)), []
    for cell in notebook.cells:
        is_check = is_test(cell) and metadata(cell).get("points")
        if not (is_check or "check_notebook" in cell.source or cell.get("id") == "handin-text"):
            if STAFF_REGION.search(cell.source) and cell.cell_type == "code":
                cell.outputs = []
            cell.source, cell.metadata = without_markers(STAFF_REGION.sub("", cell.source)), {}
            kept.append(cell)
    return {**notebook, "cells": kept}


def is_still_secret(course: Course, secret: str, week: str) -> bool:
    """Whether the named secret belongs to the exams, or to another week that is open."""
    owners = [other for other in course.weeks if re.search(rf"\b{re.escape(other)}['/]", secret)]
    if secret.endswith(("/bank.md", "/quiz.py")) or not owners:
        return True
    return week not in owners and bool(still_open(course, owners[0]))
