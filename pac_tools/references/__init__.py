"""Numbered results, such as Theorem 4.2: check what each mention means, and renumber them."""

import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise, repeat

from nbformat import ValidationError

from autograder.core.course import Course, CourseError
from pac_tools.references.reading import NumberedResult, lecture_of, mentions, numbered_results
from pac_tools.references.record import File, NumberRecord, Use, description, strings, week_of

FOLDERS = ("course", "source", "staff")  # what is generated or sent out is left alone
SUFFIXES = (".ipynb", ".md", ".qmd", ".toml", ".py", ".tex", ".typ")
LECTURE = re.compile(r"course/(\d\d)[a-z]?-[^/]*\.ipynb")
Meanings = set[NumberedResult | None]  # None stands for a result that was removed
AS_TYPED = "run `pac renumber --as-typed`"


def require_sound(course: Course, weeks: list[str] | None = None, exams: bool = False) -> None:
    """Refuse a number that is used twice, points nowhere or has come to mean another result.

    Given `weeks`, only their files count, so that a draft of a later week holds nothing back.
    With `exams`, the files that all weeks share count too.
    """
    own = {week_of(week) for week in weeks or []}
    # A lecture that has no assignment goes out with the next one.
    earlier = {f"{n:02}" for n in range(int(max(filter(str.isdigit, own), default=0)))}
    own |= earlier - set(map(week_of, course.weeks))
    own |= {"shared"} if exams else set()
    with course.lock():
        numbering = Numbering(course)
        if not (numbering.mistakes or numbering.unusable):
            with suppress(PermissionError):  # a TA may build without the right to edit staff/
                numbering.record_as_typed().save(course.root)
    faults = numbering.mistakes + numbering.unusable + numbering.doubts
    if faults := [fault for fault in faults if weeks is None or week_of(fault) in own]:
        lines = "".join(f"\n  - {fault}" for fault in faults[:12])
        raise CourseError(f"Run `pac renumber`. Wrong numbers of results: {len(faults)}.{lines}")


def renumber(course: Course, as_typed: bool, mark_sent: Callable[[set[str]], None]) -> list[str]:
    """Renumber the course, or change nothing if any mention is in doubt. Return what was done.

    Before any file changes, `mark_sent` is given the names that lose their meaning.
    """
    numbering = Numbering(course, as_typed)
    if faults := numbering.unusable + numbering.doubts:
        raise CourseError("Nothing was changed." + "".join(f"\n  - {fault}" for fault in faults))
    names = {old: numbering.names[new] if new else "gone" for old, new in numbering.now.items()}
    moves = {old: new for old, new in names.items() if old != new}
    mark_sent(set(moves))
    report = [f"{old} is now {new}." for old, new in moves.items()]
    report += [f"{new} is new." for new in numbering.names.values() if new not in names.values()]
    # The record goes first. It has each mention's old and new name, so a stopped run can resume.
    record = numbering.record_once_renumbered()
    record.save(course.root)
    uses = sorted(numbering.heads + numbering.mentions, key=lambda use: -use.mention.start)
    files = {use.file for use in uses if use.result and use.rewrite(numbering.names[use.result])}
    for file in sorted(files, key=lambda file: file.name):
        file.save()
        report.append(f"Mended {file.name}")
    replace(record, pending={}).save(course.root)
    return report


class Numbering:
    """A course's results, the `names` that they get in order, and every use of their numbers.

    `pac renumber` mends the `mistakes`. The `doubts` and the `unusable` files need a person.
    With `as_typed`, a mention that could mean two results means the one that has its number now.
    """

    def __init__(self, course: Course, as_typed: bool = False) -> None:
        self.record, self.as_typed = NumberRecord.load(course.root), as_typed
        self.mistakes: list[str] = []
        self.doubts: list[str] = []
        self.unusable: list[str] = []
        files = []
        paths = [path for top in FOLDERS for path in course.root.glob(f"{top}/**/*")]
        for name in sorted(path.relative_to(course.root).as_posix() for path in paths):
            try:
                if name.endswith(SUFFIXES) and "/." not in name and (course.root / name).is_file():
                    files.append(File(course, name))
            except (ValueError, AttributeError, ValidationError) as error:
                self.unusable.append(f"{name} cannot be read: {error}")
        heads = self._read_results(files)
        self.now = self.record.successors(list(self.names))  # by the name that it had
        self.former = {result: name for name, result in self.now.items() if result}
        self._read_uses(files, heads)
        for key, uses in self.alike.items():
            tables = self.record.mentions, self.record.pending, self.record.before
            # Mentions that look alike are told apart by their order, unless their number changed.
            recorded = [t[key] if len(t.get(key, [])) == len(uses) else repeat("") for t in tables]
            for use, *names in zip(uses, *recorded, strict=False):
                self._resolve(use, self._possible(use.mention.name, *names))
        for first, end in pairwise(self.mentions):
            if end.mention.ends_range and not as_typed and self._range_changed(first, end):
                self.doubts.append(f"{end} ends a range that has changed. List it, or {AS_TYPED}.")

    def _read_results(self, files: list[File]) -> dict[tuple[File, int, int], NumberedResult]:
        """Fill in `names`, and return the results by their file, cell and position."""
        lectures: dict[int, dict[NumberedResult, File]] = {}
        for file in files:
            if named := LECTURE.fullmatch(file.name):
                found = dict.fromkeys(numbered_results(file.content), file)
                earlier = lectures.setdefault(int(named[1]), {})
                if twins := [earlier[a] for a in earlier for b in found if a.text == b.text]:
                    self.unusable.append(f"{file.name} repeats {twins[0].name}. Keep only one.")
                else:
                    earlier |= found
        at_home = {s.name for n in lectures for s in lectures[n] if lecture_of(s.name) == n}
        self.names: dict[NumberedResult, str] = {}
        self.lectures = set(lectures)
        # A lecture that has never had a statement may have a form of its own, so nothing is known.
        self.unread = set(lectures) - set(map(lecture_of, self.record.results))
        for n, found in lectures.items():
            # A result of another lecture that is stated again is only a mention of it.
            own = [s for s in found if lecture_of(s.name) == n or s.name not in at_home]
            self.names |= {s: f"{s.kind} {n}.{count}" for count, s in enumerate(own, start=1)}
            self.unread -= {n} if own else set()
        stated = {s: file for found in lectures.values() for s, file in found.items()}
        return {(stated[s], s.cell, s.start): s for s in self.names}

    def _read_uses(
        self, files: list[File], heads: dict[tuple[File, int, int], NumberedResult]
    ) -> None:
        self.heads: list[Use] = []
        self.mentions: list[Use] = []
        self.alike: dict[str, list[Use]] = defaultdict(list)  # by their surroundings
        # An author's name is matched with a result's title under its former number too.
        known = [*self.names, *(replace(r, number=n.split()[1]) for r, n in self.former.items())]
        for use in (
            Use(file, index, holder, key, mention)
            for file in files
            for index, cell in enumerate(file.content["cells"])
            for holder, key in strings(cell)
            for mention in mentions(holder[key], known)
        ):
            if use.key == "source" and (head := heads.get((use.file, use.cell, use.mention.start))):
                self.heads.append(replace(use, result=head))
                if fault := self._misnumbered(head):
                    self.mistakes.append(f"{use} {fault}.")
            elif not self._is_passed_over(use):
                self.mentions.append(use)
                self.alike[use.surroundings()].append(use)

    def _is_passed_over(self, use: Use) -> bool:
        """The pages that serve the whole term may cite a lecture that this course has deleted."""
        name = use.mention.name
        is_deleted = lecture_of(name) not in self.lectures and not self.now.get(name)
        is_shared = week_of(use.file.name) in ("00", "shared")
        return lecture_of(name) in self.unread or (is_deleted and is_shared)

    def _misnumbered(self, result: NumberedResult) -> str:
        if not result.number.replace(".", "").isdigit():
            return "has no number yet"
        # A lecture may always have counted each kind apart: Definition 10.1, Theorem 10.1.
        for twin in (s for s in self.names if s.number == result.number and s is not result):
            if twin.kind == result.kind or (twin in self.former) != (result in self.former):
                return "shares its number with another result"
        former = self.former.get(result, result.name)
        return f"was {former}" if former != result.name else ""

    def _possible(self, name: str, cited: str, pending: str, before: str) -> Meanings:
        """What a mention of `name` may mean, given its names in the record's three tables."""
        named: Meanings = {result for result in self.names if result.name == name}
        meant = self.now.get(cited)
        if name in (cited, pending):
            rewritten = named - set(self.former)
            return rewritten if self.as_typed and not meant and len(rewritten) == 1 else {meant}
        if meant and name == meant.name:  # it was mended by hand
            return {meant}
        if self.as_typed and named:
            return named
        if name == before:  # changed back on purpose, or by an editor that had the file open
            return named | {meant}
        return named | ({self.now[name]} if name in self.now else set())

    def _resolve(self, use: Use, possible: Meanings) -> None:
        name, result = use.mention.name, next(iter(possible), None)
        bearers, doubt = sum(each.name == name for each in self.names), ""
        if not possible:
            doubt = "is in no lecture. If it is another author's, write whose: 'their ...'"
        elif len(possible) > 1 and bearers > 1:
            doubt = "could be either result of that number. Number the new one .x, as in 4.x"
        elif len(possible) > 1:
            doubt = f"has meant two results. Give it the number shown now, and {AS_TYPED}"
        elif not result:
            doubt = "is no longer in the lectures. Cite another result"
            doubt += f", or if it was only rewritten, {AS_TYPED}" if bearers else ""
        elif result.kind != use.mention.kind and use.mention.in_list:
            doubt = f"is now {result.name}. Take it out of this list"
        else:
            use.result = result
            if {result.name, self.former.get(result, name)} != {name}:
                self.mistakes.append(f"{use} cites a result whose number has changed.")
        self.doubts += [f"{use} {doubt}."] if doubt else []

    def _range_changed(self, first: Use, last: Use) -> bool:
        """Whether "Lemmas 8.6 to 8.9" would take in other results than it did."""
        if not (first.result in self.former and last.result in self.former):
            return False
        spans = []
        for order in (list(self.now.values()), list(self.names)):
            span = order[order.index(first.result) : order.index(last.result) + 1]
            spans.append([each for each in span if not each or each.kind == last.mention.kind])
        return spans[0] != spans[1]

    def typed(self) -> dict[str, list[str]]:
        """The names that the mentions give, by their surroundings."""
        return {key: [use.mention.name for use in self.alike[key]] for key in sorted(self.alike)}

    def record_as_typed(self) -> NumberRecord:
        """Until `pac renumber` is run, a removed result keeps its number, and its mentions."""
        results = {result.name: description(result) for result in self.names}
        results |= {name: old for name, old in self.record.results.items() if not self.now[name]}
        cited = self.typed()
        for key, uses in self.alike.items():
            if not all(use.result and use.result.name == use.mention.name for use in uses):
                cited[key] = self.record.mentions.get(key, [])
        return NumberRecord(results, cited, self.record.before)

    def record_once_renumbered(self) -> NumberRecord:
        results = {name: description(result) for result, name in self.names.items()}
        typed = self.typed()
        cited = {key: [self.names[u.result] for u in self.alike[key] if u.result] for key in typed}
        changed = {key: typed[key] for key in typed if typed[key] != cited[key]}
        return NumberRecord(results, cited, changed or self.record.before, pending=changed)
