"""Read a class list, as a spreadsheet or an LMS saved it, into nbgrader's gradebook."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from nbgrader.api import Student

from autograder.classroom.export import LMS_TABLES, LmsTable
from autograder.classroom.matching import Person, enrolled
from autograder.classroom.tables import OPEN_QUOTE, CsvTable, cell, fold
from autograder.core.course import Course, CourseError

# The titles that a class list may use, best first. Case, spaces and accents do not matter.
LOGINS = """ID, Username, Login, Login ID, SIS Login ID, NetID, User ID, User, UID, Anmeldename,
    Nombre de usuario, Nom d'utilisateur""".split(",")
NUMBERS = """Student ID, Student number, Student no, SID, SIS User ID, Matriculation number,
    Matrikelnummer, Matrícula, Identifiant""".split(",")
# Moodle's lists have this column even where the site leaves it blank, for all or for some.
OPTIONAL_NUMBERS = "ID number, ID-Nummer, Número de ID, Numéro d'identification".split(",")
IDS = LOGINS + NUMBERS + OPTIONAL_NUMBERS  # logins first, since the exchange goes by them
FIRST = "First name, First, Given name, Given names, Forename, Vorname, Prénom, Nombre".split(",")
LAST = """Last name, Last, Surname, Family name, Nachname, Nom de famille, Nom, Apellidos,
    Apellido""".split(",")
FULL = "Full name, Student name, Name, Student, Sortable name, Nombre completo".split(",")
EMAIL = """Email, Email address, Mail, E-Mail-Adresse, Adresse de courriel, Courriel,
    Dirección de correo, Dirección email, Correo electrónico, Correo""".split(",")
LMS_ID = "lms_user_id, LMS ID, Canvas ID, Canvas user ID".split(",")

FOOTER = re.compile(r"\s*(total|count)\b[\W\d]*(students|rows)?\W*", re.IGNORECASE)
SWALLOWED = re.compile(r"\n.*[,;\t|]")  # another row, inside a cell
SAFE_ID = re.compile(r"\w([\w.@-]{0,78}\w)?")
SPOILT_NUMBER = re.compile(r"\d+[.,]\d+E\+?\d+|\d+[.,]0+|\d{1,3}([,\s]\d{3})+", re.IGNORECASE)
NO_IDS = "It needs a column called id, username, student number or email, or else --id-column."
ID_RULE = "An id has up to 80 letters and digits, with . _ - or @ between them."
AS_TEXT = "Start from the original file, with that column formatted as text."
SAME_OR_NOT = "If so, give this row the roster's id or name. If not, another address, or none."
# A line's number, its student, and their other ids, under which an earlier list may have had them.
RosterRow = tuple[int, Person, list[str]]


def import_roster(
    course: Course, path: Path, encoding: str | None = None, id_column: str | None = None
) -> list[str]:
    """Add and update students, all or none. Returns lines for the user."""
    table, entries = read_roster(path, encoding, id_column)
    with course.lock():
        before = {person.id: person for person in enrolled(course)}
        listed = _merge(table, entries, list(before.values()))
        with course.gradebook() as gradebook:
            for person in listed.values():
                gradebook.db.merge(Student(**{k: v or None for k, v in person._asdict().items()}))
            gradebook.db.commit()
    added = len(listed.keys() - before.keys())
    same = sum(before.get(student) == person for student, person in listed.items())
    table.notes.append(f"{added} added, {len(listed) - added - same} updated, {same} unchanged.")
    if absent := sorted(before.keys() - listed.keys()):
        table.notes.append(f"Not in this file, and kept: {', '.join(absent)}.")
    return table.notes


def read_roster(
    path: Path, encoding: str | None = None, id_column: str | None = None
) -> tuple[CsvTable, list[RosterRow]]:
    """The table, cut down to its students' rows, and what each of those says."""
    known, lms = set(map(fold, [id_column] if id_column else IDS + EMAIL)), None
    for kind in LMS_TABLES.values():
        with suppress(CourseError):  # it is no such table, or has a fault that is met again below
            lms = lms or kind(path, encoding)
    expected = f"No column is called {id_column!r}." if id_column else NO_IDS
    table = lms or CsvTable(path, encoding, lambda row: bool(known & set(map(fold, row))), expected)
    lines = [line for line, row in table.rows.items() if not FOOTER.fullmatch(" ".join(row))]
    table.rows = {line: table.rows[line] for line in (lms.senders if lms else lines)}
    if not table.rows:
        raise CourseError(f"{path} has a header but no students.")
    return table, list(_students(table, lms, id_column))


def _students(table: CsvTable, lms: LmsTable | None, id_column: str | None) -> Iterator[RosterRow]:
    first, full, email = table.column(*FIRST), table.column(*FULL), table.column(*EMAIL)
    last = table.column(*LAST, *(() if first is None else FULL))  # as in "Vorname, Name"
    if email is None and lms:  # its language is not known
        columns = range(len(table.header))
        email = next((c for c in columns if all("@" in text for text in table.cells(c))), None)
    found, lms_column = dict.fromkeys(map(table.column, IDS)), table.column(*LMS_ID)
    ids = [column for column in found if column is not None and not (lms and column == lms.own_id)]
    key = table.column(id_column) if id_column else _best(table, lms, ids, email)
    if key is None:
        cause = f"no column called {id_column!r}." if id_column else f"no lasting ids. {NO_IDS}"
        raise CourseError(f"{table.path} has {cause}")
    table.notes.append(f"Ids come from the column {table.header[key]!r}.")

    for line, row in table.rows.items():
        if any(SWALLOWED.search(row[c]) for c in (first, last, full, email) if c is not None):
            raise table.error(line, OPEN_QUOTE)
        student, name = cell(row, key), cell(row, full)
        lms_id = cell(row, lms_column).removesuffix(".0")  # pandas adds it in a column with gaps
        aliases = list(filter(None, (cell(row, column) for column in ids)))
        if lms:
            sender = lms.senders[line]
            name, lms_id, aliases = sender.name, sender.lms_user_id, [*aliases, *sender.aliases]
            if lms_id and not student:  # who has not yet accepted the invitation has no login
                student = [*aliases, lms_id][0]
        if key == email:
            student = re.sub(r"[+']", "_", student.lower())
        _check_id(table, line, student)
        names = cell(row, first), cell(row, last)
        person = Person(student, *(names if any(names) else _split(name)), cell(row, email), lms_id)
        yield line, person, aliases


def _best(table: CsvTable, lms: LmsTable | None, ids: list[int], email: int | None) -> int | None:
    """The best column of ids that is in use."""
    optional, has_emails = table.column(*OPTIONAL_NUMBERS), all(table.cells(email))
    for column in ids:
        cells = table.cells(column)
        if all(cells) or any(cells) and not (column == optional and has_emails):
            return column
    if lms and all(sender.lms_user_id for sender in lms.senders.values()):
        return lms.own_id
    return ids[0] if email is None and ids else email  # so that a message names a row with no id


def _split(name: str) -> tuple[str, str]:
    """First and last name, from "Last, First" or "First Last"."""
    last, comma, first = name.rpartition(",")
    if not comma:
        first, _, last = name.rpartition(" ")
    return first.strip(), last.strip()


def _check_id(table: CsvTable, line: int, student: str) -> None:
    if not student:
        said = " ".join(filter(str.strip, table.rows[line]))
        raise table.error(line, f"{said!r} has no id. Fill it in, or delete the row.")
    if SPOILT_NUMBER.fullmatch(student):
        raise table.error(line, f"a spreadsheet turned an id into the number {student}. {AS_TEXT}")
    if not SAFE_ID.fullmatch(student):
        raise table.error(line, f"the id {student!r} cannot name a folder. {ID_RULE}")


def _merge(table: CsvTable, entries: list[RosterRow], known: list[Person]) -> dict[str, Person]:
    """Each row's student, who keeps the id and any details that the gradebook has and it lacks."""
    by_id = {person.id.casefold(): person for person in known}
    by_email = _known_by_email(entries, known)
    by_lms_id = {person.lms_user_id: person for person in known if person.lms_user_id}
    by_number = {person.id.lstrip("0"): person for person in known if person.id.isdigit()}
    merged, first_row = {}, dict[str, tuple[int, Person]]()
    for line, new, aliases in entries:
        candidates = [by_id.get(alias.casefold()) for alias in (new.id, *aliases)]
        old = next(filter(None, candidates), by_lms_id.get(new.lms_user_id))
        if not old and (old := by_email.get(new.email.casefold())):
            ours, theirs = _name_words(old), _name_words(new)
            # Without names, it takes other rows that do the same: the list has another kind of id.
            if not (ours <= theirs or theirs <= ours) or not (ours and theirs or len(by_email) > 1):
                question = f"is {new.id} the roster's {old.id}? Both have the address {new.email}."
                raise table.error(line, f"{question} {SAME_OR_NOT}")
        elif not old and (twin := by_number.get(new.id.lstrip("0"))):
            cause = "A spreadsheet has probably dropped leading zeros."
            raise table.error(line, f"the roster has {twin.id}, not {new.id}. {cause} {AS_TEXT}")
        old = old or new
        earlier, as_then = first_row.setdefault(old.id.casefold(), (line, new))
        if as_then != new:
            raise table.error(line, f"{old.id} is also on line {earlier}, with other details.")
        if old.id != new.id:
            table.notes.append(f"{new.id} is on the roster as {old.id}, and keeps that id.")
        merged[old.id] = Person(old.id, *(a or b for a, b in zip(new[1:], old[1:], strict=True)))
    return merged


def _known_by_email(entries: list[RosterRow], known: list[Person]) -> dict[str, Person]:
    """The students whom the list has under no id, by an address that one of its rows has too.

    An address that two rows or two students share is a placeholder, and shows nothing.
    """
    ids = {alias.casefold() for _, person, aliases in entries for alias in (person.id, *aliases)}
    in_list = Counter(person.email.casefold() for _, person, _ in entries)
    on_roster = Counter(person.email.casefold() for person in known)
    others = {p.email.casefold(): p for p in known if "@" in p.email and p.id.casefold() not in ids}
    return {email: p for email, p in others.items() if in_list[email] == on_roster[email] == 1}


def _name_words(person: Person) -> set[str]:
    return set(map(fold, f"{person.first_name} {person.last_name}".split()))
