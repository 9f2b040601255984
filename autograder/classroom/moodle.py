"""Read Moodle's offline grading worksheet, with its times and extensions, and write grades into it.

The rules come from mod/assign/gradingtable.php, mod/assign/feedback/offline/ and `format_time` in
Moodle's source. A worksheet is in the TA's language, so it is read by its shape wherever a title
is not known.
"""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import cache
from pathlib import Path
from zoneinfo import ZoneInfo

from babel import Locale

from autograder.classroom.matching import Sender
from autograder.classroom.tables import CsvTable, Row, as_number, as_text, cell, fold, read_number
from autograder.core.collected import Origin
from autograder.core.course import CourseError
from autograder.schedule.dates import read_clock, read_date

WANTED = (
    'Use Moodle\'s "Download grading worksheet". Moodle offers it for an assignment that is graded '
    "in points, with no Moodle rubric or marking guide."
)
DASH = re.compile(" [-–—](?: |$)")
YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")
CLOCK = re.compile(r"(\d\d?)[:.](\d\d)(?![.\d])\s*([ap]\.?m\b)?", re.IGNORECASE)
DAY_AND_MONTH = re.compile(r"(?:(\w+) )?(\d\d?)[.,]?(?: +(?:de |d[’'])?(\w+))?")
MINUTES = {"year": 365 * 24 * 60, "day": 24 * 60, "hour": 60, "min": 1, "sec": 0}
IN_ENGLISH = re.compile(r"(?:\d+ (?:year|day|hour|min|sec)s? )+late")
LANGUAGES = "en ca cs da de el es et fi fr hu id it nb nl pl pt ro ru sk sl sv tr uk"
PARTICIPANT = re.compile(r"(?![A-Za-z]{1,4}\d)\D+(\d+)")  # a word and a number; s123 is a login
IS_TIME = re.compile(r"^'?-$|\d{4}")
STATUS = ("Status", "Estado", "Estatus", "Estat", "Statut", "Stato")
NO = "no non nein nee nej nei ne nie não nu nem ei hayır tidak όχι нет ні 否 いいえ".split()
Extensions = dict[str, dict[str, str]]  # as the log of decisions holds them, by the sender's id


class Worksheet(CsvTable):
    """One assignment's worksheet: `senders` by line, and a column of `grades` out of `maximum`."""

    ENCODING = "utf-8-sig"
    UPLOADING = (
        'Upload it in Moodle with "Upload grading worksheet", and tick "Allow updating records '
        'that have been modified more recently": without it, Moodle may skip rows and not say so.'
    )

    def __init__(self, path: Path, encoding: str | None) -> None:
        super().__init__(path, encoding, _is_header, WANTED)
        self.own_id = self.column("Identifier") or 0
        found = {n: PARTICIPANT.fullmatch(cell(row, self.own_id)) for n, row in self.rows.items()}
        numbers = {line: number[1] for line, number in found.items() if number}
        self.rows = {line: self.rows[line] for line in numbers}
        columns = [self.cells(index) for index in range(len(self.header))]
        maximum = self.column("Maximum grade") or _maximum_column(columns)
        if not numbers or maximum is None or read_number(columns[maximum][0]) is None:
            raise CourseError(f"{path} is not Moodle's table of grades. {WANTED}")

        def first(start: int, stop: int | None, fits: Callable[[str], object]) -> int | None:
            indices = range(len(columns))[start:stop]
            return next((index for index in indices if any(map(fits, columns[index]))), None)

        self.grades, self.maximum = self.column("Grade") or maximum - 1, columns[maximum][0]
        name = self.column("Full name") or 1
        status = self.column(*STATUS) or first(name, self.grades, DASH.search)
        time = self.column("Last modified (submission)") or first(maximum + 1, None, IS_TIME.search)
        self.changeable = self.column("Grade can be changed") or (time and time - 1)
        # The site chooses the columns after the name. A department or a group tells nobody apart.
        identity = {self.column(title) for title in ("Email address", "Username", "ID number")}
        for index in range(name + 1, status or self.grades):
            values = list(filter(None, columns[index]))
            if len(values) == len(set(values)) or "@" in values[0]:
                identity.add(index)
        # With overrides, three dates follow the status, and the second is the student's deadline.
        due = self.column("Due date")
        if not due and status and self.grades > status + 3:
            due = first(status + 2, status + 3, IS_TIME.search)
        deadlines = Counter(self.cells(due))
        usual = min(deadlines, key=lambda text: (read_time(text) or datetime.max, -deadlines[text]))

        self.senders: dict[int, Sender] = {}
        self.dated: dict[str, Origin] = {}  # by the sender's id, as the next two are
        self.extended: dict[str, str] = {}  # in the worksheet's words
        self.drafts: set[str] = set()  # uploaded, but never submitted
        for line, row in self.rows.items():
            aliases = tuple(sorted({cell(row, index) for index in identity} - {""}))
            known_as = "" if name == status else cell(row, name)  # anonymous marking gives no name
            self.senders[line] = Sender("moodle", numbers[line], known_as, aliases)
            own_deadline = "" if cell(row, due) == usual else cell(row, due)
            self._read_status(numbers[line], cell(row, status), cell(row, time), own_deadline)

    def _read_status(self, sender: str, status: str, modified: str, own_deadline: str) -> None:
        """A status has parts, such as "Submitted for grading - 2 hours late - Graded"."""
        first, *parts = DASH.split(status)
        if re.search("[(（]", first):  # only a draft has brackets there: "Draft (not submitted)"
            self.drafts.add(sender)
        extension = next(filter(YEAR.search, parts), "")
        self.extended[sender] = extension or own_deadline
        # A length of time comes second if the work was late.
        second = parts[0] if parts and parts[0] != extension else ""
        late = bool(re.search(r"\d", second))
        minutes = None if late or not status else 0
        if IN_ENGLISH.fullmatch(second):
            lengths = re.findall(rf"(\d+) ({'|'.join(MINUTES)})", second)
            minutes = sum(int(count) * MINUTES[unit] for count, unit in lengths)
        time = str(read_time(modified) or "")
        self.dated[sender] = Origin(late=late, late_minutes=minutes, time=time)

    def check_week(self, week: str, collected: set[str]) -> None:
        """Participant numbers belong to one assignment, so they give away another's worksheet."""
        if collected and collected.isdisjoint(self.dated):
            raise CourseError(
                f"{self.path} is another assignment's worksheet: none of its participant "
                f"numbers is among {week}'s submissions. Download {week}'s."
            )

    def extensions(self, zone: ZoneInfo) -> Extensions:
        """Each sender's extension, which is empty if they have none."""
        found = {sender: {"says": text} if text else {} for sender, text in self.extended.items()}
        for sender, text in self.extended.items():
            if until := read_time(text):
                found[sender] = {"until": until.replace(tzinfo=zone).isoformat()}
        return found

    def enter(self, line: int, score: float | None) -> str:
        """Write a score, or None for excused. Returns anything to say about the student."""
        row, most = self.rows[line], read_number(self.maximum) or 0
        if score is None:
            return "is excused, which a worksheet cannot say: exclude the grade in Moodle itself"
        if cell(row, self.changeable).lower() in NO:
            return "has a grade that is locked in Moodle, and stays so"
        # Some versions take a grade of 0 for none, however it is written (`process_import_grades`).
        # Moodle keeps five decimals, so it stores a millionth as 0.
        grade = round(min(score, most), 2) or 1e-6
        row[self.grades] = as_number(grade, like=self.maximum, decimals=6)
        if round(score, 2) > most:
            return f"earned {as_number(score)}, but Moodle takes no more than the maximum"
        is_draft = self.senders[line].id in self.drafts
        return "is graded on work that Moodle calls a draft" if is_draft else ""

    def to_upload(self) -> list[Row]:
        """Only the cells before the grade are made safe, since Moodle reads the others back."""
        rows, split = self.rows.values(), self.grades
        return [self.header, *([*map(as_text, row[:split]), *row[split:]] for row in rows)]


def _is_header(row: Row) -> bool:
    written = [title for title in row if title.strip()]
    return len(written) >= 6 and not any("@" in t or read_number(t) is not None for t in written)


def _maximum_column(columns: list[list[str]]) -> int | None:
    """In every language: the grades, one number all the way down, words, and at least one more."""
    for index in reversed(range(3, len(columns) - 2)):
        grades, maxima, words = map(set, columns[index - 1 : index + 2])
        are_numbers = all(read_number(value) is not None for value in maxima | (grades - {""}))
        are_words = all(word and not word[0].isdigit() for word in words)
        if len(maxima) == 1 and are_numbers and are_words:
            return index
    return None


def read_time(text: str) -> datetime | None:
    """The wall-clock time in a text such as "bis 5. Januar 2030, 14:05", if it is certain."""
    with suppress(ValueError):  # year first, as a spreadsheet may have saved it
        if isinstance(when := read_date(text), datetime):
            return when.replace(tzinfo=None)
    year, clock = YEAR.search(text), CLOCK.search(text)
    # The month stands next to the day. A word further off may only look like one.
    beside = DAY_AND_MONTH.search(YEAR.sub(" ", CLOCK.sub(" ", text)))
    if not (year and clock and beside):
        return None
    before, day, after = map(fold, beside.groups(""))
    try:
        (month,) = {number for name, number in _months() if name in (before, after)}
        time = read_clock(f"{clock[1]}:{clock[2]} {clock[3] or ''}")
        return datetime.combine(datetime(int(year[0]), month, int(day)), time)
    except ValueError:
        return None


@cache
def _months() -> set[tuple[str, int]]:
    """Each name of each month, with its number."""
    return {
        (fold(re.sub("^(de |d’)", "", name)), number)
        for language in LANGUAGES.split()
        for use in ("format", "stand-alone")
        for number, name in Locale(language).months[use]["wide"].items()
    }
