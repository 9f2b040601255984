"""Fit students' texts to the syllabus: note the lectures left out, and rewrite the start page."""

import json
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from autograder.core.course import Course
from autograder.schedule.calendar import load_schedule, read_week_settings, week_number
from pac_tools.problems import text_notebook
from pac_tools.references.reading import lecture_of, mentions
from pac_tools.release.links import Notebook, source

ROW = re.compile(r"(?m)^(?:\||[-*] ).*?\]\((\d\d)[a-z]?-[^()]*\.ipynb[#)].*\n?")
# "Lecture 6" and "weeks 6 to 8", but not "lecture 6 of" another course.
LECTURES = re.compile(
    r"\b(?:[Ll]ecture|[Ww]eek)s?\s(\d\d?(?:(?:,? and |, | or | to |–)\d\d?)*)\b(?!\.\d|\sof\b)"
)
STOCK_TITLE = "# PAC learning, from the definition to bagging"
# A row of the table of weeks, with its lecture's number and the columns after the link.
WEEK_ROW = r"^\| \d+ \| \[.*?\]\((\d\d[a-z]?)-[^()]*\.ipynb\)(.*)"
WEEK_TABLE = re.compile(rf"(?m){WEEK_ROW}(\n{WEEK_ROW})*")


def lectures_cited(text: str) -> set[int]:
    """The numbers of the lectures that the text names, links to or takes a result from."""
    cited = {lecture_of(mention.name) for mention in mentions(text)}
    for listed in LECTURES.findall(text) + re.findall(r"[(/](\d\d)[a-z]?-[^()]*\.ipynb", text):
        for first, last in re.findall(r"(\d+)(?:(?: to |–)(\d+))?", listed):
            cited.update(range(int(first), int(last or first) + 1))
    return cited


def without_left_out(text: str, taught: list[str], is_start_page: bool = False) -> str:
    """The Markdown, with a last line that names the lectures it cites and students will not get.

    The start page and the others numbered 00 also lose those lectures' rows.
    """
    numbers = {0, *map(week_number, taught)}
    if is_start_page:
        text = ROW.sub(lambda row: row[0] if int(row[1]) in numbers else "", text)
    if not (absent := [str(number) for number in sorted(lectures_cited(text) - numbers)]):
        return text
    names = f"Lectures {', '.join(absent[:-1])} and {absent[-1]} are"
    names = names if absent[1:] else f"Lecture {absent[0]} is"
    return f"{text.rstrip()}\n\n*{names} not part of this course.*\n"


def fit_start_page(course: Course, page: Notebook, lectures: list[Path]) -> None:
    """`lectures` are those taught, in order. A cell tagged `if-taught` must name no others."""
    taught, cells = {f"week{path.name[:2]}": int(path.name[:2]) for path in lectures}, []
    title = "# " + re.sub(r"[\\`*_\[\]<>$#&]", r"\\\g<0>", load_schedule(course).name)
    for cell in page["cells"]:
        text = cell["source"] = source(cell).replace(STOCK_TITLE, title)
        if cell.get("id") == "weeks":
            cell["source"] = WEEK_TABLE.sub(lambda table: _rows(table[0], lectures), text)
        elif cell.get("id") == "weeks-figure":  # as a picture, or Run All would draw every week
            from pac_lib.plots.lecture00 import weeks  # Matplotlib is slow to import

            needs = {week: read_week_settings(course, week).needs for week in taught}
            figure = weeks({taught[w]: [taught[n] for n in needs[w] if n in taught] for w in needs})
            [cell] = text_notebook({cell["id"]: f"![{figure.alt}](attachment:weeks.png)"})["cells"]
            cell["attachments"] = {"weeks.png": {"image/png": figure.encoded()}}
        is_optional = "if-taught" in cell["metadata"].get("tags", [])
        if not is_optional or lectures_cited(text) <= set(taught.values()):
            cells.append(cell)
    page["cells"] = cells


def _rows(table: str, lectures: list[Path]) -> str:
    """A row for each lecture, under its own title, with what else `table` says of it."""
    others, rows = dict(re.findall(WEEK_ROW, table, re.M)), []
    for path in lectures:
        number, _, title = path.stem.partition("-")
        with suppress(ValueError, LookupError):  # a draft of a later week holds nothing back
            text = "\n".join(map(source, json.loads(path.read_bytes())["cells"][:1]))
            title = re.findall(r"(?m)^# (?:\d+[a-z]? · )?(.*\S)", text)[0].replace("|", "\\|")
        link = f"[{title}]({quote(path.name)})"
        rows.append(f"| {int(number[:2])} | {link}{others.get(number, ' | |')}")
    return "\n".join(rows)
