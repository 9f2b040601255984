"""Read problem sheets and exam banks, strictly: only headings keep solutions from students."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from nbformat.v4 import new_markdown_cell, new_notebook

from autograder.core.course import Course, CourseError, read_text

LEVELS = ("warm-up", "core", "hard")
PARTS = ("### Hint", "### Solution", "### Rubric")
HEADING = re.compile(r" {0,3}(#+)\s+(.*?)[\s#]*")
PROBLEM = re.compile(rf"## (\d{{1,4}})\.\s+(.+?)\s*\(({'|'.join(LEVELS)})\)", re.I)
ITEM = re.compile(r"[-*+] (?:(\d{1,4}) points?|wrong turn): (.+)", re.I)
# A line that opens staff's text without being its heading, such as "**Solution.**", or a comment.
FOR_STAFF = re.compile(r"^\W*(solutions?|rubric)\s*([.:*_#]|$)|^\W*\d+ points?:|<!--", re.I)
FOLD = "<details>\n<summary>Hint</summary>\n\n{}\n\n</details>"
# With a kernel named, JupyterLab opens the notebook without asking for one.
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


class Criterion(NamedTuple):
    """A line of a rubric that gives points."""

    points: int
    idea: str


class Problem(NamedTuple):
    """One problem. All of its text is Markdown."""

    number: int
    title: str
    level: str
    text: str
    hint: str
    solution: str
    rubric: str
    criteria: list[Criterion]

    @property
    def points(self) -> int:
        return sum(criterion.points for criterion in self.criteria)


class Sheet(NamedTuple):
    """A week's problems.md or bank.md."""

    title: str
    introduction: str
    problems: list[Problem]


@dataclass
class Section:
    """A heading, the number of its line, and the text up to the next heading."""

    line: int
    heading: str
    text: str = ""


def sheet_path(course: Course, week: str) -> Path:
    """Where the week's sheet is, if it has one."""
    return course.staff(week) / "problems.md"


def read_sheet(path: Path) -> Sheet:
    """Read a file in the format of docs/authoring.md, or raise a CourseError naming the line."""
    try:
        top, *rest = _sections(read_text(path))
        introduction, problems = _for_students(top), dict[int, Problem]()
        for start in range(0, len(rest), 1 + len(PARTS)):
            problem = _problem(*rest[start : start + 1 + len(PARTS)])
            if problems.setdefault(problem.number, problem) is not problem:
                raise ValueError(f"{rest[start].line}: there is a problem {problem.number} already")
    except ValueError as mistake:  # its message begins with the line's number
        raise CourseError(f"{path}, line {mistake}.") from None
    return Sheet(top.heading.removeprefix("# "), introduction, list(problems.values()))


def _sections(text: str) -> list[Section]:
    sections, fence_opened = [Section(0, "")], None
    for number, line in enumerate(text.split("\n"), 1):
        if re.fullmatch(r"\s*(```|~~~)[^`]*", line):
            fence_opened = None if fence_opened else number
        if not fence_opened and (heading := HEADING.fullmatch(line)):
            sections.append(Section(number, f"{heading[1]} {heading[2]}"))
        else:
            sections[-1].text += line.rstrip() + "\n"
    if fence_opened:
        raise ValueError(f"{fence_opened}: this block of code is never closed")
    if sections.pop(0).text.strip() or len(sections) < 2 or sections[0].heading[:2] != "# ":
        raise ValueError("1: a sheet begins with its title, as in '# Week 1', and then a problem")
    return sections


def _for_students(section: Section) -> str:
    for number, line in enumerate(section.text.split("\n"), section.line + 1):
        if FOR_STAFF.search(line):
            raise ValueError(
                f"{number}: students would get {line.strip()[:40]!r}. Text for staff, comments "
                "included, goes under a heading typed exactly as '### Solution' or '### Rubric'"
            )
    return section.text.strip("\n")


def _problem(opening: Section, *parts: Section) -> Problem:
    if not (named := PROBLEM.fullmatch(opening.heading)):
        example = f"'## 1. Title (core)'. The levels: {', '.join(LEVELS)}"
        raise ValueError(f"{opening.line}: a problem should begin here, as in {example}")
    texts = {"text": _for_students(opening)}
    for heading, part in zip(PARTS, [*parts, opening], strict=False):
        if part.heading.lower() != heading.lower():
            raise ValueError(f"{part.line}: problem {named[1]} needs '{heading}'")
        name = heading.removeprefix("### ").lower()
        texts[name] = _for_students(part) if name == "hint" else part.text.strip("\n")
    if empty := [section for section in (opening, *parts) if not section.text.strip()]:
        raise ValueError(f"{empty[0].line}: nothing stands under '{empty[0].heading}'")
    return Problem(int(named[1]), named[2], named[3].lower(), criteria=_criteria(parts[2]), **texts)


def _criteria(rubric: Section) -> list[Criterion]:
    criteria = []
    for lines in re.finditer(r"(?m)^.+(\n+[ \t].*)*", rubric.text):  # with indented lines below
        if not (item := ITEM.fullmatch(" ".join(lines[0].split()))):
            number = rubric.line + 1 + rubric.text.count("\n", 0, lines.start())
            forms = "'- 2 points: ' (a whole number) or '- Wrong turn: '"
            raise ValueError(f"{number}: begin this line as in {forms}, or indent it")
        criteria += [Criterion(int(item[1]), item[2])] if item[1] else []
    if not criteria:
        raise ValueError(f"{rubric.line}: this rubric gives no points. Add '- 2 points: the idea'")
    return criteria


def sheet_notebook(sheet: Sheet, solved: bool = False) -> dict[str, Any]:
    """The problems, with folded hints or, if `solved`, solutions. Rubrics stay with the staff."""
    cells = {"title": f"# {sheet.title}{', with solutions' * solved}\n\n{sheet.introduction}"}
    for problem in sheet.problems:
        n, points = problem.number, problem.points
        label = f"*{problem.level.capitalize()}, {points} point{'s' * (points != 1)}*"
        cells[f"problem-{n}"] = f"## {n}. {problem.title}\n\n{label}\n\n{problem.text}"
        if solved:
            cells[f"solution-{n}"] = f"### Solution\n\n{problem.solution}"
        else:
            cells[f"hint-{n}"] = FOLD.format(problem.hint)
    return text_notebook(cells)


def text_notebook(texts: dict[str, str]) -> dict[str, Any]:
    """A notebook of Markdown cells, which are given by their ids."""
    cells = [new_markdown_cell(text.strip(), id=name) for name, text in texts.items()]
    return new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
