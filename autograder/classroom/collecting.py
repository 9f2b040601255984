"""`pac collect`: from the exchange or a download, through the roster, into submitted/."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.classroom.attempts import StudentFolders
from autograder.classroom.exchange import read_exchange
from autograder.classroom.matching import NOBODY, Matches, Person, Sender, enrolled, match
from autograder.classroom.moodle import Extensions, Worksheet
from autograder.classroom.uploads import Attempt, is_notebook, open_zip, read_download
from autograder.core.collected import INTERRUPTED, Backlog, Collected, Pending, collected_senders
from autograder.core.course import Course, CourseError, explained
from autograder.core.decisions import read_logs, save_logs
from autograder.schedule.calendar import load_schedule
from autograder.schedule.lateness import LMS_EXTENSION, Lateness

NEWER = "Moodle has newer work or lateness: download both, for `pac collect` with --worksheet"
Attempts = dict[Sender, list[Attempt]]  # each sender's, from the one that counts backwards


@dataclass
class Collector:
    """One run of `pac collect`, with `lines` for the TA. The caller holds the course's lock.

    `pairs` are the TA's NAME_OR_ID=STUDENT. `force` takes work that seems older or misplaced.
    """

    course: Course
    week: str
    pairs: Sequence[str] = ()
    worksheet: Worksheet | None = None
    force: bool = False
    on_time: bool = False  # with no worksheet, Moodle's work is taken as on time
    lines: list[str] = field(default_factory=list)

    def from_exchange(self) -> None:
        """Collect what students submitted on the shared server."""
        course, week = self.course, self.week
        people, doubted = enrolled(course), Backlog.load(course, week).pending
        attempts, self.lines = read_exchange(course, week, {person.id for person in people})
        matches = match(course, week, attempts, self.pairs)
        # A login is an id already, so there is nothing to guess and no reason to hold work back.
        taken = set(matches.students.values())
        for sender in [sender for sender in matches.unmatched if sender.id not in taken]:
            matches.students[sender] = sender.id
            del matches.unmatched[sender]
        # Grading puts such a login on the roster, but with no name, and that settles nothing.
        roster = {p.id for p in people if p != Person(p.id) or f"exchange/{p.id}" not in doubted}
        for sender, student in matches.students.items():
            if people and student not in roster:
                why = "is not on the roster, and is collected under that login"
                matches.unmatched[sender] = sender.unmatched(why)
        self._file(attempts, matches)

    def from_download(self, path: Path) -> None:
        """Collect from Canvas's or Moodle's zip."""
        course, week = self.course, self.week
        with open_zip(path) as members:
            found, strays = read_download(members)
            if len(routes := {sender.route for sender in found}) != 1:
                example = f" It holds {strays[0]!r}." if strays else ""
                raise CourseError(
                    f"{path.name} is not Canvas's or Moodle's download of submissions.{example} "
                    f"Other work can be put into submitted/STUDENT/{week}/ by hand."
                )
            self._check_week(path, list(found.values()))
            if not enrolled(course):
                raise CourseError("The roster is empty. Run `pac roster FILE` first.")
            senders = {sender.id: sender for sender in found}
            self.lines += [f"Not a submission, so left out: {name!r}." for name in strays]
            if self.worksheet:  # it has everyone, with their emails and times
                self.worksheet.check_week(week, set(senders))
                senders |= {sender.id: sender for sender in self.worksheet.senders.values()}
                for sender, attempt in found.items():
                    if dated := self.worksheet.dated.get(sender.id):
                        attempt.origin = attempt.origin.dated_as(dated)
            elif routes == {"moodle"}:
                if not self.on_time and Lateness(course, week).may_cost_points():
                    raise CourseError(
                        "Moodle's zip does not say who was late, so nothing was collected. Add "
                        "--worksheet FILE, or --on-time to take all of it as on time."
                    )
                self.lines.append("Moodle's zip holds drafts too. --worksheet would list them.")
            matches = match(course, week, senders.values(), self.pairs)
            self._file({senders[s.id]: [attempt] for s, attempt in found.items()}, matches)

    def from_worksheet(self, worksheet: Worksheet) -> None:
        """Before the worksheet is filled, take in its extensions and any news of later work."""
        course, week, senders = self.course, self.week, worksheet.senders.values()
        worksheet.check_week(week, set(collected_senders(course, week, "moodle")))
        students = match(course, week, senders, self.pairs).students
        backlog, schedule = Backlog.load(course, week), load_schedule(course)

        def is_behind(sender: Sender, student: str) -> bool:
            now, record = worksheet.dated[sender.id], Collected.load(course, week, student)
            before = backlog.worksheet_times.get(sender.id, "")
            if record.origin.route != "moodle":
                return now.time > before and not course.folder("submitted", student, week).exists()
            is_newly_late = now.late and not (record.origin.late or record.chosen)
            return "" < before < now.time or bool(schedule.weeks[week].due and is_newly_late)

        if behind := [who for sender, who in students.items() if is_behind(sender, who)]:
            backlog.pending["worksheet"] = Pending(NEWER, behind)
            backlog.save(course, week)
        self._log_extensions(worksheet.extensions(schedule.timezone), students)

    def _check_week(self, path: Path, attempts: list[Attempt]) -> None:
        """Refuse a download in which most students' notebooks bear another week's name."""
        names = [" ".join(u.name for u in a.uploads if is_notebook(u.name)) for a in attempts]
        for other in self.course.weeks:
            votes = sum(other in name and self.week not in name for name in names)
            if votes > max(1, len(attempts) / 2) and not self.force:
                raise CourseError(
                    f"{path.name} looks like {other}'s download: {votes} students handed in a "
                    f"notebook of that name. To collect it as {self.week} anyway, add --force."
                )

    def _file(self, attempts: Attempts, matches: Matches) -> None:
        """Store the matched senders' work and extensions, and leave the rest in the backlog."""
        course, week, sheet, students = self.course, self.week, self.worksheet, matches.students
        backlog = Backlog.load(course, week)
        extensions = sheet.extensions(load_schedule(course).timezone) if sheet else {}
        for sender in [*students, *matches.unmatched, *matches.nobody]:
            if (before := backlog.pending.pop(sender.key(week), None)) and before.extension:
                extensions.setdefault(sender.id, before.extension)
        for sender, doubt in matches.unmatched.items():
            if (extension := extensions.get(sender.id, {})) or sender in attempts:
                backlog.pending[sender.key(week)] = replace(doubt, extension=extension)
                self.lines.append(f"Not matched: {doubt.reason}.")
        if students:
            backlog.pending["interrupted"] = Pending(INTERRUPTED, sorted(students.values()))
        with explained("Collecting stopped part-way", OSError, advice="Mend that, and repeat it."):
            backlog.save(course, week)
            self._store(attempts, matches)
        self._log_extensions(extensions, students)
        if sheet:
            listed = [sender.id for sender in students if sender.id in sheet.dated]
            backlog.worksheet_times = {number: sheet.dated[number].time for number in listed}
            backlog.pending.pop("worksheet", None)
            if drafts := sorted(who for s, who in students.items() if s.id in sheet.drafts):
                self.lines.append(f"Only a draft, which was never submitted: {', '.join(drafts)}.")
        backlog.pending.pop("interrupted", None)
        backlog.save(course, week)

    def _store(self, attempts: Attempts, matches: Matches) -> None:
        course, week, lines, late, kinds = self.course, self.week, self.lines, [], Counter[str]()
        students = {sender: who for sender, who in matches.students.items() if sender in attempts}
        earlier = collected_senders(course, week, next(iter(attempts)).route) if attempts else {}
        for sender, student in (dict.fromkeys(matches.nobody, NOBODY) | students).items():
            if (wrong := earlier.get(sender.id, student)) != student:
                StudentFolders(course, week, wrong).withdraw(has_own=wrong in students.values())
                lines.append(f"{wrong}: the work collected earlier is {student}'s; taken back.")
        for sender, student in sorted(students.items(), key=lambda pair: pair[1]):
            folders, (newest, *older) = StudentFolders(course, week, student), attempts[sender]
            for attempt in reversed(older):  # first, so that a kill hides none that was on time
                folders.keep_earlier(attempt)
            kind = folders.store(newest, self.force)
            kinds[kind] += 1
            if kind == "replaced":
                lines.append(f"{student}: replaced; the earlier files are in attempts/{student}/.")
            if kind == "older":
                lines.append(f"{student}: older than what is in submitted/; --force takes it.")
            if refusal := folders.record.refusal(folders.submitted):
                lines.append(f"{student}: {refusal}.")
            late += [student] if folders.record.origin.late else []
        lines += [f"Late, says the LMS: {', '.join(late)}."] if late else []
        counts = ", ".join(f"{n} {kind}" for kind, n in sorted(kinds.items())) or "nothing"
        lines.insert(0, f"Collected {week}: {counts}.")

    def _log_extensions(self, given: Extensions, students: dict[Sender, str]) -> None:
        """Log the extensions that Moodle has given, moved or taken back, by its senders' ids."""
        if not (told := {who: given[s.id] for s, who in students.items() if s.id in given}):
            return
        with self.course.marks_lock(), self.course.gradebook() as gradebook:
            logs = read_logs(self.course, gradebook, self.week, told)
            logs = {s: log for s, log in logs.items() if log.latest(LMS_EXTENSION).value != told[s]}
            for student, log in logs.items():
                log.add(LMS_EXTENSION, told[student], by="Moodle")
            if logs:
                save_logs(self.course, gradebook, self.week, logs)
                self.lines.append(f"Extensions taken from Moodle: {', '.join(sorted(logs))}.")
