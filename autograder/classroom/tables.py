"""Read CSV files as spreadsheets and LMSs save them, and write ones that are safe to open."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path

from bs4 import UnicodeDammit

from autograder.core.course import CourseError, write_atomically

MAX_BYTES = 20_000_000
SEPARATORS = ",;\t|"
MOST_TITLE_ROWS = 30
END = "\n\n"  # put after the text, where only an open quote can take it into a cell
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how .xlsx, .ods and .xls files begin
OPEN_QUOTE = "a quote is left open, and swallows the lines below. Close it."
Row = list[str]
csv.field_size_limit(2 * MAX_BYTES)  # so that an open quote is found, however much follows it


class CsvTable:
    """A CSV file's header, its `rows` by line number, and `notes` for the user.

    No row is blank or shorter than the header. `expected` tells the user what a header looks like.
    """

    def __init__(
        self, path: Path, encoding: str | None, is_header: Callable[[Row], bool], expected: str
    ) -> None:
        text, self.notes = _read_text(path, encoding)
        # A title row may pass for a header, but it has fewer cells than the real one.
        headers = [
            (-len(set(map(fold, row)) - {""}), line, rank)
            for rank, separator in enumerate(SEPARATORS)
            for line, row in islice(_rows(text, separator), MOST_TITLE_ROWS)
            if is_header(row)
        ]
        if not headers:
            raise CourseError(f"{path} has no header row that I know. {expected}")
        _, start, rank = min(headers)
        rows = dict(_rows(text, SEPARATORS[rank]))
        self.path, self.header = path, [title.strip() for title in rows[start]]
        while not self.header[-1]:
            self.header.pop()
        self.rows: dict[int, Row] = {}
        width = len(self.header)
        for line, row in rows.items():
            if line <= start or row[:width] == rows[start][:width] or row[0].startswith("# "):
                continue
            if row[-1].endswith(END):
                raise self.error(line, OPEN_QUOTE)
            if any(map(str.strip, row[width:])):
                raise self.error(
                    line,
                    f"{row[-1]!r} stands beyond the header's {width} columns. Give the column a "
                    "title, or put quotes around a cell that contains the separator.",
                )
            self.rows[line] = (row + [""] * width)[:width]

    def column(self, *titles: str) -> int | None:
        """Return where the first of these titles stands, whatever its case, spaces and accents."""
        header = [fold(written) for written in self.header]
        for title in titles:
            found = [index for index, written in enumerate(header) if written == fold(title)]
            if len({tuple(row[index] for row in self.rows.values()) for index in found}) > 1:
                raise CourseError(
                    f"{self.path} has {len(found)} columns called {self.header[found[0]]!r}, and "
                    "they differ. Rename or delete all but one."
                )
            if found:
                return found[0]
        return None

    def cells(self, column: int | None) -> list[str]:
        """What each row says in the column. All are blank if there is no such column."""
        return [cell(row, column) for row in self.rows.values()]

    def error(self, line: int, problem: str) -> CourseError:
        return CourseError(f"{self.path}, line {line}: {problem}")


def _read_text(path: Path, encoding: str | None) -> tuple[str, list[str]]:
    """Return the text, and a note for the user if its encoding had to be assumed."""
    if path.stat().st_size > MAX_BYTES:
        raise CourseError(f"{path} is over {MAX_BYTES // 10**6} MB, too large for a class's table.")
    data = path.read_bytes()
    if data.startswith(WORKBOOKS):
        raise CourseError(f"{path} is a workbook or an archive. Save the sheet as CSV UTF-8.")
    allowed = [encoding] if encoding else ["utf-8", "cp1252"]
    decoded = UnicodeDammit(data, allowed if encoding else [], user_encodings=allowed)
    text = decoded.unicode_markup or ""
    # When those fail, the library goes on to guess. A guess could misspell a name.
    if len(decoded.tried_encodings) > len(allowed) or "\0" in text:
        raise CourseError(
            f"{path} is not {encoding or 'UTF-8 or Windows-1252'} text. Save it as CSV UTF-8, "
            "or name its encoding with --encoding (such as cp1250 or mac-roman)."
        )
    if encoding or decoded.original_encoding != "cp1252":
        return text, []
    accented = [w for w in dict.fromkeys(re.findall(r"[^\s,;|]+", text)) if not w.isascii()]
    return text, [
        f"{path.name} is not UTF-8, so it was read as Windows-1252: {', '.join(accented[:5])}. "
        "If these are misspelt, run this again with --encoding (such as cp1250 or mac-roman)."
    ]


def _rows(text: str, separator: str) -> Iterator[tuple[int, Row]]:
    """Yield the rows that are not blank, each with the line on which it starts."""
    lines = io.StringIO(text + END, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    for row in reader:
        if any(map(str.strip, row)):
            yield line, row
        line = reader.line_num + 1


def fold(text: str) -> str:
    """The letters and digits alone, without case or accents: "Zoë O'Demo" is zoeodemo."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


def cell(row: Row, column: int | None) -> str:
    """What a cell says, without stray space or the marks that keep it text in a spreadsheet.

    >>> [cell([written], 0) for written in (' 007 ', '="007"', "'007", "'t Demo")]
    ['007', '007', '007', "'t Demo"]
    """
    if column is None:
        return ""
    value = re.sub("[\u200b\ufeff]", "", unicodedata.normalize("NFC", row[column]))
    value = " ".join(value.split())
    if formula := re.fullmatch(r'="(.*)"', value):
        return formula[1]
    return re.sub(r"^'(?=[\d=+@-])", "", value)


def read_number(value: str) -> float | None:
    """Return the number in a cell, if there is one. Its last point or comma is the decimal mark.

    >>> [read_number(value) for value in ("10", "8,5", "1,000.00", "1 000,00", "(read only)")]
    [10.0, 8.5, 1000.0, 1000.0, None]
    """
    value = "".join(value.split())
    if not re.fullmatch(r"[0-9]+([.,][0-9]{3})*([.,][0-9]+)?", value):
        return None
    *whole, last = re.split("[.,]", value)
    return float(f"{''.join(whole)}.{last}" if whole else last)


def as_text(value: str) -> str:
    """Keep a spreadsheet from running `value` as a formula."""
    return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value


def as_number(value: float | None, like: str = "", decimals: int = 2) -> str:
    """A score for a cell, with the decimal mark that the number `like` is written with.

    >>> [as_number(None), as_number(100.0), as_number(66.666), as_number(8.5, like="1.000,00")]
    ['', '100', '66.67', '8,5']
    """
    number = "" if value is None else f"{value:.{decimals}f}".rstrip("0").rstrip(".")
    return number.replace(".", ",") if like.rfind(",") > like.rfind(".") else number


def write_table(path: Path, rows: Iterable[Row], encoding: str = "utf-8-sig") -> None:
    """Write a CSV file. Without the byte-order mark of the default, Excel misreads accents."""
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    try:
        if path.exists() and not path.is_file():
            raise CourseError(f"{path} is not a plain file, so nothing was written to it.")
        write_atomically(path, text.getvalue().encode(encoding))
    except OSError as error:
        is_blocked = isinstance(error, FileExistsError | NotADirectoryError)
        cause = "a file stands where a folder must" if is_blocked else error.strerror
        raise CourseError(f"{path} cannot be written: {cause}.") from error
