"""The format of a sheet, and what each reader gets from it."""

import json
import re

import nbformat
import pytest

from autograder.core.course import Course, CourseError
from pac_tools.building.leaks import sheet_secrets
from pac_tools.problems import Criterion, read_sheet, sheet_notebook

SHEET = """\
# Week 1: Coins

Flips are independent.

## 1. Two flips (warm-up)

Find $\\Pr[HH]$.

```python
# not a heading
```

### Hint

Multiply.

### Solution

SECRET: a quarter.

### Rubric

- 2 points: PRIVATE use of
  independence.
- 1 point: the value.
- Wrong turn: adding.

## 2. Many flips (of one coin) (hard)

Find the mean.

```python
# nor is this
```

### Hint

Add.

### Solution

SECRET: half of them.

### Rubric

- 4 points: PRIVATE linearity.
"""
LINES = SHEET.split("\n")
HEADINGS = [i for i, line in enumerate(LINES) if line.startswith("##")]


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "week01.md").write_bytes(text.encode(encoding))
        return read_sheet(tmp_path / "week01.md")

    return read


def test_a_sheet_is_read_into_its_parts(read):
    sheet = read(SHEET)
    first, second = sheet.problems
    assert (sheet.title, sheet.introduction) == ("Week 1: Coins", "Flips are independent.")
    assert (first.number, first.title, first.level, first.points) == (1, "Two flips", "warm-up", 3)
    assert first.text == "Find $\\Pr[HH]$.\n\n```python\n# not a heading\n```"
    assert (first.hint, first.solution) == ("Multiply.", "SECRET: a quarter.")
    assert first.criteria[0] == Criterion(2, "PRIVATE use of independence.")
    assert first.rubric.endswith("- Wrong turn: adding.")
    assert (second.title, second.level) == ("Many flips (of one coin)", "hard")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + SHEET,
        SHEET.replace("\n", "\r\n"),
        SHEET.replace("\n", "\r"),
        SHEET.replace("\n", " \n"),
        "\n" + SHEET.rstrip(),
        SHEET.replace("### Hint", "###  hint ###").replace("(hard)", "(Hard)"),
    ],
    ids=["bom", "crlf", "cr", "trailing spaces", "ends", "headings"],
)
def test_editors_make_no_difference(read, text):
    assert read(text) == read(SHEET)


def test_another_encoding_is_named(read):
    with pytest.raises(CourseError, match="UTF-8"):
        read(SHEET, "utf-16")


@pytest.mark.parametrize("index", HEADINGS)
def test_any_mistyped_heading_is_refused(read, index):
    line = LINES[index]
    words = line.lstrip("# ")
    slips = ["", words, f"**{words}**", line[1:], f"#{line}", line.replace(" ", "", 1), line[:-1]]
    for slip in [*slips, f"    {line}"]:
        with pytest.raises(CourseError, match=r"week01\.md, line \d+: "):
            read("\n".join([*LINES[:index], slip, *LINES[index + 1 :]]))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("### Solution", "### Soluton", "line 17: problem 1 needs '### Solution'"),
        ("### Solution", "###Solution", "line 17: students would get '###Solution'"),
        ("Multiply.", "**Solution.** A quarter.", "line 15: students would get"),
        ("Multiply.", "Multiply. <!-- 1/4 -->", "line 15: students would get"),
        ("Multiply.", "", "line 13: nothing stands under '### Hint'"),
        ("(warm-up)", "(easy)", "line 5: a problem should begin here"),
        ("## 2.", "## 1.", "line 28: there is a problem 1 already"),
        ("- 1 point:", "- 0.5 points:", "line 25: begin this line as in"),
        ("- 1 point:", "1 point:", "line 25: begin this line as in"),
        ("- 4 points:", "- Wrong turn:", "line 44: this rubric gives no points"),
        ("nor is this\n```", "nor is this", "line 32: this block of code is never closed"),
        ("# Week 1: Coins", "Week 1", "line 1: a sheet begins with its title"),
    ],
)
def test_an_error_names_its_line(read, old, new, message):
    with pytest.raises(CourseError, match=re.escape(message)):
        read(SHEET.replace(old, new, 1))


def test_two_open_blocks_of_code_cannot_swallow_a_solution(read):
    with pytest.raises(CourseError, match="students would get '### Solution'"):
        read(SHEET.replace("\n```\n", "\n"))


def test_students_get_problems_and_folded_hints_alone(read):
    notebook = sheet_notebook(read(SHEET))
    nbformat.validate(notebook)
    cells = {cell["id"]: "".join(cell["source"]) for cell in notebook["cells"]}
    assert list(cells) == ["title", "problem-1", "hint-1", "problem-2", "hint-2"]
    assert cells["problem-1"].startswith("## 1. Two flips\n\n*Warm-up, 3 points*\n\nFind")
    assert cells["hint-2"] == "<details>\n<summary>Hint</summary>\n\nAdd.\n\n</details>"
    assert not re.search("SECRET|PRIVATE", json.dumps(notebook))


def test_solutions_go_without_rubrics(read):
    notebook = sheet_notebook(read(SHEET), solved=True)
    nbformat.validate(notebook)
    assert re.findall("SECRET|PRIVATE", json.dumps(notebook)) == ["SECRET", "SECRET"]


def test_secrets_are_solutions_rubrics_the_bank_and_drafts(tmp_path):
    course = Course(tmp_path)
    assert sheet_secrets(course) == {}
    for week in ("week01", "week02"):
        course.staff(week).mkdir(parents=True)
    (tmp_path / "staff/week01/problems.md").write_text(SHEET)
    secrets = sheet_secrets(course)
    assert len(secrets) == 4
    assert secrets["the solution of problem 1 in staff/week01/problems.md"] == "SECRET: a quarter."

    (tmp_path / "staff/week01/bank.md").write_text(SHEET)
    (tmp_path / "staff/week02/problems.md").write_text("Half written")
    secrets = sheet_secrets(course)
    assert len(secrets) == 4 + 8 + 1
    assert secrets["the text of problem 2 in staff/week01/bank.md"].startswith("Find the mean")
    assert secrets["staff/week02/problems.md"] == "Half written"
