"""Match the names and ids in an LMS or the exchange to the students on the roster."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from autograder.classroom.tables import fold
from autograder.core.collected import Pending, collected_senders
from autograder.core.course import Course, CourseError
from autograder.core.records import read_record, write_record

NOBODY = "nobody"  # in --match, for a sender who is no student of the course


class Person(NamedTuple):
    """A student on the roster."""

    id: str
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    lms_user_id: str = ""


class Sender(NamedTuple):
    """A student as an LMS or the exchange knows them."""

    route: str
    id: str
    name: str = ""
    aliases: tuple[str, ...] = ()  # logins, student numbers and email addresses

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.name else self.id

    @property
    def lms_user_id(self) -> str:
        """The id, if it is of the kind that the roster can hold: Canvas's, and not anonymous."""
        return self.id if self.route == "canvas" and not self.id.startswith("anon_") else ""

    def key(self, week: str) -> str:
        """The name under which the records know this sender. Some ids hold for one week only."""
        is_lasting = self.route == "exchange" or self.lms_user_id
        return f"{self.route}/{self.id}" if is_lasting else f"{self.route}/{week}/{self.id}"

    def unmatched(self, why: str, may_be: Iterable[str] = ()) -> Pending:
        """A doubt about who this is, with the way to settle it."""
        remedy = f"Settle it with --match {self.id}=STUDENT, or ={NOBODY}"
        return Pending(f"{self} {why}. {remedy}", sorted(may_be))


class Matches(NamedTuple):
    """Senders matched to students. `nobody` holds those whom the TA has said are not students."""

    students: dict[Sender, str]
    unmatched: dict[Sender, Pending]
    nobody: list[Sender]


def enrolled(course: Course) -> list[Person]:
    """The roster."""
    with course.gradebook() as gradebook:
        return [Person(*(getattr(s, f) or "" for f in Person._fields)) for s in gradebook.students]


def match(course: Course, week: str, listed: Iterable[Sender], pairs: Sequence[str]) -> Matches:
    """Pair one route's senders with students, surest evidence first. No student gets two senders.

    `pairs` are the TA's NAME_OR_ID=STUDENT, and are remembered.
    """
    senders, people = list(dict.fromkeys(listed)), enrolled(course)
    told = _remember(course, week, senders, {person.id for person in people}, pairs)
    before = collected_senders(course, week, senders[0].route) if senders else {}
    by_lms_id, by_alias, by_name = (defaultdict[str, set[str]](set) for _ in range(3))
    for person in people:
        by_lms_id[person.lms_user_id].add(person.id)
        for alias in filter(None, [person.id, person.email]):
            by_alias[alias.casefold()].add(person.id)
        words = f"{person.first_name} {person.last_name}".split()
        for first in range(len(words)):  # LMSs differ on which word comes first
            by_name[fold("".join(words[first:] + words[:first]))].add(person.id)
    no_lms_id, have_sender = by_lms_id.pop("", set()), set(before.values())
    namesakes = Counter(fold(sender.name) for sender in senders)

    def evidence(sender: Sender) -> list[set[str]]:
        name = fold(sender.name)
        # A name counts only if one student and one sender bear it. A student whom the route knows
        # under another id is a namesake.
        named = by_name[name] - have_sender if len(by_name[name]) == namesakes[name] == 1 else set()
        return [
            {told.get(sender.key(week), "")} - {""},
            by_lms_id[sender.lms_user_id],
            {student for alias in sender.aliases for student in by_alias[alias.casefold()]},
            {before.get(sender.id, "")} - {""},
            named & no_lms_id if sender.lms_user_id else named,
        ]

    nobody = [sender for sender in senders if told.get(sender.key(week)) == ""]
    clues = {sender: evidence(sender) for sender in senders if sender not in nobody}
    students: dict[Sender, str] = {}
    for one_kind in zip(*clues.values(), strict=True):
        claims = {s: ids for s, ids in zip(clues, one_kind, strict=True) if s not in students}
        claimants = Counter(chain(students.values(), *claims.values()))
        for sender, ids in claims.items():
            if len(ids) == 1 and claimants[min(ids)] == 1:
                students[sender] = min(ids)
    unmatched, taken = {}, set(students.values())
    for sender in [sender for sender in clues if sender not in students]:
        ids = by_name[fold(sender.name)].union(*clues[sender])
        doubt = f"may be {' or '.join(sorted(ids))}, but the name does not settle it"
        unmatched[sender] = sender.unmatched(doubt if ids else "is not on the roster", ids - taken)
    return Matches(students, unmatched, nobody)


def _remember(
    course: Course, week: str, senders: list[Sender], roster: set[str], pairs: Sequence[str]
) -> dict[str, str]:
    """Store the pairs, or none if one is bad, and return all that TAs have ever said."""
    stored, told = read_record(course, "matches").get("matches", {}), {}
    for pair in pairs:
        who, _, student = (part.strip() for part in pair.rpartition("="))
        if not who:
            raise CourseError(f"--match takes NAME_OR_ID=STUDENT, got {pair!r}.")
        if student not in roster and student != NOBODY:
            raise CourseError(f"--match {pair}: {student!r} is not an id on the roster.")
        meant = [sender for sender in senders if sender.id == who]
        meant = meant or [sender for sender in senders if fold(sender.name) == fold(who)]
        if len(meant) != 1:
            found = " and ".join(map(str, meant)) or "nobody here"
            raise CourseError(f"--match {pair}: {who!r} names {found}. Give one sender's id.")
        told[meant[0].key(week)] = student if student in roster else ""
    if told:  # the newest word stands: no other sender here stays matched to the same student
        here, taken = {sender.key(week) for sender in senders}, set(told.values()) - {""}
        stored = {key: who for key, who in stored.items() if key not in here or who not in taken}
        write_record(course, "matches", {"matches": stored | told})
    return stored | told
