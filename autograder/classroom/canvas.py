"""Read Canvas's gradebook, and write grades into it.

The rules come from lib/gradebook_exporter.rb and lib/gradebook_importer.rb in Canvas's source.
"""

import re
from pathlib import Path

from autograder.classroom.matching import Sender
from autograder.classroom.tables import CsvTable, Row, as_number, as_text, cell, fold, read_number
from autograder.core.course import CourseError

WANTED = "Canvas's gradebook has Student, ID and Section: download it with Grades > Export."
# The importer goes by position: these come first, in this order.
STUDENT_COLUMNS = (
    *("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID"),
    *("Integration ID", "Root Account", "Section"),
)
POINTS = "Points Possible"
# The importer drops every column whose title has one of these phrases in it.
TOTAL = re.compile(r"(Current|Final) (Score|Points|Grade)|Override (Score|Grade|Status)")
ASSIGNMENT_ID = re.compile(r"\s*\(\d+\)$")
# What an instructor may call a week's assignment, and what else may bear the week's number.
HOMEWORK = r"week|wk|assignment|homework|hw|set|pset|ps|sheet|exercises?|notebook|lab"
OTHER = r"quiz|reading|discussion|exam|test|survey|attendance|participation|lecture|notes|sheet"
EXCUSED = "EX"
UNTOUCHABLE = {
    EXCUSED: "is excused in Canvas, and stays so",
    "N/A": "has N/A in Canvas, which takes no grade there: see that the work is assigned to them",
}


class CanvasGrades(CsvTable):
    """Canvas's export of its gradebook: `senders` by line, and a column for each assignment."""

    ENCODING = "utf-8"  # the importer does not know "LastName" after a byte-order mark
    UPLOADING = "Upload it in Canvas with Grades > Import, and read the preview."

    def __init__(self, path: Path, encoding: str | None) -> None:
        super().__init__(path, encoding, _is_header, WANTED)
        self.own_id, self.senders = self.column("ID"), dict[int, Sender]()
        self.points: Row = []  # the row of "Points Possible"
        self.filled: dict[int, str] = {}  # the week that went into each column
        full, last, first = map(self.column, ("Student", "LastName", "FirstName"))
        others = [self.column(title) for title in ("SIS Login ID", "SIS User ID", "Integration ID")]
        for line, row in self.rows.items():
            name = cell(row, full) or f"{cell(row, last)}, {cell(row, first)}"
            is_test_student = fold(name) in ("studenttest", "teststudent")  # Student View adds one
            if fold(POINTS) in (fold(name), fold(row[0])):
                self.points = row
            elif cell(row, self.own_id) and not is_test_student:
                number = cell(row, self.own_id).removesuffix(".0")  # as pandas may have saved it
                aliases = tuple(filter(None, (cell(row, column) for column in others)))
                self.senders[line] = Sender("canvas", number, name, aliases)
        if not self.points:
            self.points = [""] * len(self.header)
            self.rows = {0: self.points} | self.rows

    def choose_column(self, week: str, points: float, title: str | None) -> None:
        """Set the column of `grades`, with its `maximum`, and whether it `is_guess`.

        It is the one of this title or of the week's name, or else the week's own, or a new one.
        """
        header, titles = self.header, self._assignments()
        wanted = (title or week).lower().strip()
        found = [i for i in titles if wanted in (titles[i].lower(), header[i].lower())]
        is_sure, self.is_guess = len(found) == 1, not (found or title)
        if self.is_guess:
            found, is_sure = self._guess(week, points, titles)
            if not found:
                return self._add_column(week, points)
        if not is_sure:
            which = repr(title) if title else f"{week}'s"
            choice = ", ".join(repr(header[index]) for index in found or titles)
            raise CourseError(
                f"Which column is {which}? Export one week, and give --column a "
                f"title. It could be: {choice or 'none, since the file has no assignments'}."
            )
        self.grades, written = found[0], header[found[0]]
        self.maximum = cell(self.points, self.grades)
        if phrase := TOTAL.search(written):
            raise CourseError(
                f"Canvas imports no column with {phrase[0]!r} in its title, as {written!r} has. "
                "Rename the assignment, and download the gradebook again."
            )
        if not self.maximum:
            raise CourseError(
                f"{self.path} does not say how many points {written!r} is out of, in a row "
                f'called "{POINTS}". Download the gradebook again, and leave that row in.'
            )
        if (other := self.filled.setdefault(self.grades, week)) != week:
            raise CourseError(f"{other} and {week} cannot both go into {written!r}.")
        self.notes.append(f"{week}: written into the column {written!r}.")

    def _assignments(self) -> dict[int, str]:
        """The title of each assignment's column, without the id that Canvas adds."""
        titles, about_students = {}, set(map(fold, STUDENT_COLUMNS))
        for index, written in enumerate(self.header):
            maximum = cell(self.points, index)
            read_only = maximum and read_number(maximum) is None  # said in the TA's language
            is_total = TOTAL.search(written) and not ASSIGNMENT_ID.search(written)
            if not (read_only or is_total or fold(written) in about_students):
                titles[index] = ASSIGNMENT_ID.sub("", written)
        return titles

    def _guess(self, week: str, points: float, titles: dict[int, str]) -> tuple[list[int], bool]:
        """The columns that may be the week's, and whether one of them clearly is."""
        number = week.removeprefix("week").lstrip("0")
        numbered = rf"(?i)(?<![a-z])(?:{HOMEWORK})[\W_]*0*{re.escape(number)}(?!\d)"
        found = [index for index in titles if re.search(numbered, titles[index])]
        fitting = [index for index in titles if read_number(cell(self.points, index)) == points]
        if len(found) == 1 and found[0] not in fitting:  # the title may be of other work
            found += [index for index in fitting if not re.search(r"(?i)week\W*\d", titles[index])]
        if len(found) != 1 or re.search(rf"(?i)\b({OTHER})\b", titles[found[0]]):
            return found, False
        # "Week 1: ERM" is clear. "Week 1-2" and "Homework 1" are not.
        return found, bool(re.search(rf"(?i)week[\W_]*0*{number}(?![\W_]?\d)", titles[found[0]]))

    def _add_column(self, week: str, points: float) -> None:
        self.grades, self.maximum = len(self.header), as_number(points)
        self.header.append(week)
        for row in self.rows.values():
            row.append(self.maximum if row is self.points else "")
        self.notes.append(
            f"{week}: no column has that name, so Canvas will offer to make a new assignment. "
            "To fill one that exists, export this week with --column TITLE."
        )

    def enter(self, line: int, score: float | None) -> str:
        """Write a score, or None for excused. Returns anything to say about the student."""
        if reason := UNTOUCHABLE.get(cell(self.rows[line], self.grades).upper()):
            return reason
        self.rows[line][self.grades] = as_number(score, like=self.maximum) or EXCUSED
        return ""

    def to_upload(self) -> list[Row]:
        """Put the students' columns back as the importer needs them, if a spreadsheet moved any."""
        places = {title: self.column(title) for title in STUDENT_COLUMNS}
        front = {title: index for title, index in places.items() if index is not None}
        rest = [index for index in range(len(self.header)) if index not in front.values()]
        rows = [[*front, *(self.header[index] for index in rest)]]
        for row in self.rows.values():
            student = [as_text(row[index]) for index in front.values()]
            if row is self.points:
                student = [POINTS] + [""] * (len(front) - 1)
            rows.append([*student, *(row[index] for index in rest)])
        return rows


def _is_header(row: Row) -> bool:
    titles, names = set(map(fold, row)), {"student", "sisloginid", "sisuserid"}
    return {"id", "section"} <= titles and (bool(names & titles) or row[0] == "LastName")
