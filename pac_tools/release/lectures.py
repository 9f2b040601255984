"""The lectures, sheet and other files that go out with a week, fitted to the course's syllabus."""

import json
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from autograder.core.course import Course, CourseError
from autograder.core.notebooks import read_notebook
from autograder.schedule.calendar import FILE, load_schedule, read_week_settings, week_number
from pac_lib.handin.corrections import cell_text
from pac_tools.problems import read_sheet, sheet_notebook, sheet_path, text_notebook
from pac_tools.references.reading import lecture_of, mentions
from pac_tools.release.links import Notebook, attach_pictures, pictures_in
from pac_tools.starter.files import visible_files

# Notebooks, sheets, decks, and the copies that editors and merges leave behind.
NOT_EXTRA = re.compile(r"\.ipynb|^problems\.md$|(~|\.(qmd|bak|new|old|orig|rej|tmp))$", re.I)
ROW = re.compile(r"(?m)^(?:\||[-*] ).*?\]\((\d\d)[a-z]?-[^()]*\.ipynb[#)].*\n?")
# "Lecture 6" and "weeks 6 to 8", but not "lecture 6 of" another course.
LECTURES = re.compile(
    r"\b(?:[Ll]ecture|[Ww]eek)s?\s(\d\d?(?:(?:,? and |, | or | to |–)\d\d?)*)\b(?!\.\d|\sof\b)"
)
STOCK_TITLE = "# PAC learning, from the definition to bagging"
# A row of the table of weeks, with its lecture's number and the columns after the link.
WEEK_ROW = r"^\| \d+ \| \[.*?\]\((\d\d[a-z]?)-[^()]*\.ipynb\)(.*)"
WEEK_TABLE = re.compile(rf"(?m){WEEK_ROW}(\n{WEEK_ROW})*")


def numbered(course: Course, number: int, suffix: str = ".ipynb") -> list[Path]:
    """The lectures with this number, such as 01-x and 01b-y. The start page has number 0."""
    paths = [course.root.glob(f"course/{number:02}{letter}-*{suffix}") for letter in ("", "[a-z]")]
    return sorted(path for found in paths for path in found if path.is_file())


def weeks_before(course: Course, week: str) -> list[str]:
    """The weeks that are taught before this one, in order."""
    order = load_schedule(course).order
    return order[: order.index(week)] if week in order else []


def weeks_carried(course: Course, week: str) -> list[str]:
    """The week, after those taught just before it that have no assignment of their own."""
    earlier, carried = weeks_before(course, week), [week]
    while earlier and earlier[-1] not in course.weeks:
        carried.insert(0, earlier.pop())
    return carried


def week_paths(course: Course, week: str) -> list[Path]:
    """The files in course/ numbered 00 or as a carried week is, and those weeks' sheets."""
    carried = weeks_carried(course, week)
    numbers = [0, *filter(None, map(week_number, carried))]
    paths = [path for number in numbers for path in numbered(course, number, suffix="")]
    return paths + [path for name in carried if (path := sheet_path(course, name)).is_file()]


def read_lectures(course: Course, week: str) -> dict[str, Notebook]:
    """The start page and the week's lectures and sheet, by their path in the course, fit for
    students. A sheet's notebook is made here, and named as if it lay beside its source."""
    lectures = {}
    for path in week_paths(course, week):
        if path.name == "problems.md":
            name = f"staff/{path.parent.name}/{path.parent.name}-problems.ipynb"
            lectures[name] = for_students(course, sheet_notebook(read_sheet(path)), path)
        elif path.suffix == ".ipynb":
            if twins := set(path.parent.glob(f"{path.name.split('-')[0]}-*.ipynb")) - {path}:
                raise CourseError(
                    f"course/ has {path.name} and {min(twins).name}. Keep only the one that "
                    "students should get. A second lecture takes a letter: 01b-thursday.ipynb."
                )
            lectures[f"course/{path.name}"] = for_students(course, read_notebook(path), path)
    return lectures


def for_students(course: Course, notebook: Notebook, path: Path) -> Notebook:
    """Put the pictures into a notebook that was made from `path`, and fit it to the syllabus."""
    taught = load_schedule(course).order
    if path.name.startswith("00-"):
        numbers = filter(None, map(week_number, taught))
        fit_start_page(course, notebook, [each for n in numbers for each in numbered(course, n)])
    for position, cell in enumerate(notebook["cells"], 1):
        if cell.get("metadata", {}).get("nbgrader", {}).get("solution"):
            raise CourseError(f"Cell {position} of {path} is an assignment's answer cell.")
        if cell["cell_type"] == "markdown":
            cell["source"] = without_left_out(cell_text(cell), taught, path.name.startswith("00"))
            attach_pictures(cell, path)
    return notebook


def week_extras(course: Course, week: str) -> dict[str, Path]:
    """The other files that go out with the week's lectures, such as course/01-notes.pdf."""
    return {f"course/{p.name}": p for p in week_paths(course, week) if not NOT_EXTRA.search(p.name)}


def strays(course: Course) -> list[str]:
    """The files in course/, and the sheets, that belong to no week, by their path."""
    used = {course.root / FILE}
    for week in [*course.weeks, *load_schedule(course).left_out]:
        own = [p for p in week_paths(course, week) if p.suffix in (".ipynb", ".qmd", ".md")]
        used.update(own, week_extras(course, week).values())
    for path in [path for path in used if path.suffix in (".ipynb", ".qmd")]:
        with suppress(CourseError):  # releasing its week says what is wrong
            deck = text_notebook({"deck": path.read_text("utf-8", errors="replace")})
            shown = pictures_in(deck if path.suffix == ".qmd" else read_notebook(path))
            used.update((path.parent / name).resolve() for name in shown)
    paths = list(course.root.glob("staff/*/problems*.md"))
    paths += visible_files(course.root / "course").values()
    return sorted(path.relative_to(course.root).as_posix() for path in paths if path not in used)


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
        text = cell["source"] = cell_text(cell).replace(STOCK_TITLE, title)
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
            text = "\n".join(map(cell_text, json.loads(path.read_bytes())["cells"][:1]))
            title = re.findall(r"(?m)^# (?:\d+[a-z]? · )?(.*\S)", text)[0].replace("|", "\\|")
        link = f"[{title}]({quote(path.name)})"
        rows.append(f"| {int(number[:2])} | {link}{others.get(number, ' | |')}")
    return "\n".join(rows)
