"""Take the installed version's files into a course, and keep the instructor's edits.

Each file is compared three ways: as it was shipped, as the course has it, and as it is shipped
now. A file that is already the new one needs nothing, so a killed upgrade is simply run again.
"""

import re
from collections.abc import Collection
from pathlib import Path

from autograder.checks.loading import check_files
from autograder.core.course import Course, write_atomically
from autograder.core.records import read_record, record_names
from autograder.core.submissions import entries_that_count, submitted_students
from autograder.core.versions import keep_versions
from autograder.schedule.calendar import FILE as SCHEDULE
from autograder.schedule.calendar import read_settings, read_week_settings
from pac_tools import new_course, shipped_folder
from pac_tools.new_course import MADE_WITH, VERSION, course_files, fingerprint
from pac_tools.references import Numbering
from pac_tools.references.record import RECORD, NumberRecord, description
from pac_tools.release.edition import mark_renumbered
from pac_tools.release.lectures import lectures_cited

FOLDER = f"upgrade/{VERSION}"
# A week's files of these kinds change together, and with them the notes and quiz about them.
ASSIGNMENT = re.compile(r"(source|release)/week.*|staff/week.*/(checks.py|probes.py|rubric.toml)")


class Merge:
    """The plan for one course: the files to `replace`, those whose new version is put `aside`,
    and why each week in `waiting` is not taken whole.

    `before`, `ours` and `after` hold the three fingerprints of each file.
    """

    def __init__(self, course: Course, named: Collection[str], taught: Course) -> None:
        self.course, self.taught, self.shipped = course, taught, Course(shipped_folder())
        self.files, self.before = course_files(), new_course.read_made_with(course.root)
        self.after = {name: fingerprint(name, data) for name, data in self.files.items()}
        names = sorted((self.before.keys() | self.files.keys()) - {SCHEDULE, RECORD})
        self.ours = {name: self._fingerprint(name) for name in names}
        weeks = {*map(_week, self.files)}
        self.new_weeks = sorted(weeks - {"", *map(_week, self.before)})
        spelled = {f"week{name.removeprefix('week'):0>2}": name for name in named}
        self.named = {w if w in weeks else course.week(name) for w, name in spelled.items()}
        self.out = self._weeks_out()
        self.replace: list[str] = []
        self.aside: list[str] = []
        self.waiting: dict[str, str] = {}
        self._make_plan()

    def run(self) -> None:
        """Carry out the plan."""
        folder = self.course.root / FOLDER
        if not (self.course.root / RECORD).exists():  # note what numbers mean before they change
            Numbering(self.course).record_as_typed().save(self.course.root)
        for name in self.aside:
            write_atomically(folder / "new" / name, self.files[name])
        for week in {_week(name) for name in self.replace if name.startswith("release/")}:
            keep_versions(self.course, week)
        for name in self.replace:
            path = self.course.root / name
            if path.exists():
                write_atomically(folder / "replaced" / name, path.read_bytes())
            if name in self.files:
                write_atomically(path, self.files[name])
            else:
                path.unlink()
        settled = {*self.replace, *self.aside}
        settled |= {n for n in self.ours if not self._differs(n) and not self._is_withheld(n)}
        hashes = {name: old for name, old in self.before.items() if name not in settled}
        hashes |= {name: new for name, new in self.after.items() if name in settled}
        write_atomically(self.course.root / MADE_WITH, new_course.made_with_file(hashes))

    def report(self) -> list[str]:
        """The plan in words."""
        replaced = f"Replaced, added or removed. The old are in {FOLDER}/replaced/:"
        aside = f"Changed on both sides. Yours stay; the new are in {FOLDER}/new/:"
        lists = {replaced: self.replace, aside: self.aside}
        lines = ["\n  ".join([title, *names]) for title, names in lists.items() if names]
        if added := [week for week in self.new_weeks if week not in self.waiting]:
            lines.append(f"New: {', '.join(added)}. To teach fewer, set `syllabus` in {SCHEDULE}.")
        lines += [f"{week} {reason}." for week, reason in sorted(self.waiting.items())]
        return lines or [f"The course has all that version {VERSION} brings."]

    def _make_plan(self) -> None:
        news = [n for n in self.ours if self.before.get(n) != self.after.get(n)]
        changed = [name for name in news if self._differs(name) and not self._is_dropped(name)]
        helpers = {n for n in changed if n.startswith("staff/helpers/") and self.ours[n]}
        in_use = self._checks_of(self.out & set(self.course.weeks))
        blocked = {name for name in helpers if self._edited(name) or name in in_use}
        for week in self.new_weeks:
            if reason := self._why_not_added(week, blocked):
                self.waiting[week] = reason
        edited = {_week(n) for n in self.ours if ASSIGNMENT.fullmatch(n) and self._edited(n)}
        edited |= {week for week in self.course.weeks if self._needs_one_of(blocked, week)}
        for name in [name for name in changed if not self._waits(name)]:
            follows_edit = _follows_assignment(name) and _week(name) in edited
            stays = name in blocked or self._edited(name) or follows_edit
            if not (stays or self._lacks_lecture(name)):
                self.replace.append(name)
            elif name in self.files:
                self.aside.append(name)
        # A helper that is no longer shipped stays for as long as a week's checks import it.
        staying = [w for w in self.course.weeks if f"staff/{w}/checks.py" not in self.replace]
        needed = self._checks_of(staying) - self.files.keys()
        self.replace = [name for name in self.replace if name not in needed]

    def _why_not_added(self, week: str, blocked: set[str]) -> str:
        """Why a week that this course has never been given stays away, or "" if it comes."""
        root = self.course.root
        patterns = [f"course/{week[-2:]}*-*", f"source/{week}/[!.]*", f"staff/{week}/[!.]*"]
        paths = [path for pattern in patterns for path in root.glob(pattern) if path.is_file()]
        present = [path.relative_to(root).as_posix() for path in paths]
        if any(self._fingerprint(name) != self.after.get(name) for name in present):
            return f"is your own, so the {week} of this version is not added"
        if helper := self._needs_one_of(blocked, week):
            return f"is not added, since its checks need the {helper} of this version"
        for needed in read_week_settings(self.shipped, week).needs:
            if needed in self.new_weeks and needed in self.waiting:
                return f"is new, and can come only with the {needed} of this version"
        is_running = self.out or read_settings(self.course).first_day
        if is_running and week not in self.named and not present:  # present: a run was killed
            return f"is new, and would lengthen the term; `pac upgrade {week}` adds it"
        return ""

    def _fingerprint(self, name: str) -> str | None:
        path = self.course.root / name
        return fingerprint(name, path.read_bytes()) if path.is_file() else None

    def _differs(self, name: str) -> bool:
        return self.ours[name] != self.after.get(name)

    def _edited(self, name: str) -> bool:
        """What lies in release/ was made from the master, and is nobody's edit."""
        shipped = (self.before.get(name), self.after.get(name))
        return bool(self.ours[name]) and self.ours[name] not in shipped and "release/" not in name

    def _is_dropped(self, name: str) -> bool:
        """The instructor deleted the file, or the week that it would join."""
        if not self.ours[name] and name in self.before and not name.startswith("release/"):
            return True
        master = f"source/{_week(name)}/{_week(name)}.ipynb"
        is_gone = master in self.before and not self.ours[master]
        return is_gone and not name.startswith("course/")

    def _lacks_lecture(self, name: str) -> bool:
        """A deck was written for the shipped lecture, and is no use beside another."""
        lecture = name.removesuffix(".qmd") + ".ipynb"
        return lecture in self.files and (self._edited(lecture) or self._is_dropped(lecture))

    def _is_withheld(self, name: str) -> bool:
        """It belongs to a new week that stays away, or is a page numbered 00 that cites one."""
        text = self.files.get(name, b"").decode() if re.match(r"course/00.*ipynb", name) else ""
        weeks = {_week(name), *(f"week{number:02}" for number in lectures_cited(text))}
        return not weeks.isdisjoint(self.waiting.keys() & self.new_weeks)

    def _waits(self, name: str) -> bool:
        week = _week(name)
        if self._is_withheld(name):
            return True
        if week not in self.out or name.endswith(("/bank.md", "/facts.md")):  # these never go out
            return False
        if week not in self.named:
            self.waiting[week] = f"is out, so it stays as it is; `pac upgrade {week}` takes it"
            return True
        if _follows_assignment(name) and self._has_work(week):
            self.waiting[week] = "keeps its assignment, since students have handed that one in"
            return True
        return False

    def _weeks_out(self) -> set[str]:
        course, outbound = self.taught, self.taught.exchange_folder / "outbound"
        out = {week for week in course.weeks if (outbound / week).exists() or self._has_work(week)}
        for week in record_names(course, "editions"):
            # A lecture that has no assignment goes out with the next week.
            out |= {week, *map(_week, read_record(course, f"editions/{week}")["lectures"])}
        return out - {""}

    def _has_work(self, week: str) -> bool:
        course = self.taught
        graded = record_names(course, f"grading/{week}")
        return bool(graded or submitted_students(course, week) or entries_that_count(course, week))

    def _checks_of(self, weeks: Collection[str]) -> set[str]:
        return {name for week in weeks for name in check_files(self.course, week)}

    def _needs_one_of(self, helpers: set[str], week: str) -> str:
        """The first of these helpers that the week's shipped checks import, if any."""
        return min(helpers and helpers.intersection(check_files(self.shipped, week)), default="")


def _week(name: str) -> str:
    """The week that a file belongs to, or "" if it serves them all."""
    found = re.search(r"week(\d\d)|^course/(?!00)(\d\d)", name)
    return f"week{found[1] or found[2]}" if found else ""


def _follows_assignment(name: str) -> bool:
    return bool(ASSIGNMENT.fullmatch(name)) or name.endswith(("/notes.md", "/quiz.py"))


def merge_records(course: Course, shipped: Path) -> list[str]:
    """Record which of today's results each mention means. Say so if any has another number.

    Either side may have renumbered a lecture, so "Theorem 4.3" in the one may be 4.4 in the other.
    """
    numbering = Numbering(course)
    results = sorted(numbering.names, key=lambda r: r in numbering.former)  # a twin's elder last
    merged = NumberRecord(dict.fromkeys((r.name for r in numbering.names), []))
    merged.results |= {result.name: description(result) for result in results}
    for record in (NumberRecord.load(shipped), numbering.record):
        now = record.successors(results)
        # A result that has no successor may have been written anew under its number.
        names = {result.name: result.name for result in results if result not in now.values()}
        names |= {name: result.name for name, result in now.items() if result}
        for key, typed in numbering.typed().items():
            if typed in (record.mentions.get(key), record.before.get(key)):
                meant = [names.get(name, "gone") for name in record.mentions[key]]
                if "gone" not in meant or key not in merged.mentions:
                    merged.mentions[key], merged.before[key] = meant, typed
    merged.before = {key: old for key, old in merged.before.items() if old != merged.mentions[key]}
    mark_renumbered(course, {name for name in numbering.now if names.get(name) != name})
    merged.pending = merged.before
    merged.save(course.root)
    advice = "Your files and the new ones number some results differently: run `pac renumber`."
    return [advice] if merged.before else []
