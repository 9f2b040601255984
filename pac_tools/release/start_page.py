"""Fit the start page to the course: its title, and its table and picture of the weeks."""

import json
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from autograder.core.course import Course
from autograder.schedule.calendar import load_schedule, read_week_settings
from pac_tools.problems import text_notebook
from pac_tools.release.left_out import lectures_cited
from pac_tools.release.links import Notebook, source

STOCK_TITLE = "# PAC learning, from the definition to bagging"
# A row of the table of weeks, with its lecture's number and the columns after the link.
ROW = r"^\| \d+ \| \[.*?\]\((\d\d[a-z]?)-[^()]*\.ipynb\)(.*)"


def fit_start_page(course: Course, page: Notebook, lectures: list[Path]) -> None:
    """`lectures` are those taught, in order. A cell tagged `if-taught` must name no others."""
    taught, cells = {f"week{path.name[:2]}": int(path.name[:2]) for path in lectures}, []
    title = "# " + re.sub(r"[\\`*_\[\]<>$#&]", r"\\\g<0>", load_schedule(course).name)
    for cell in page["cells"]:
        text = cell["source"] = source(cell).replace(STOCK_TITLE, title)
        if cell.get("id") == "weeks":
            cell["source"] = re.sub(rf"(?m){ROW}(\n{ROW})*", lambda t: _rows(t[0], lectures), text)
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
    others, rows = dict(re.findall(ROW, table, re.M)), []
    for path in lectures:
        number, _, title = path.stem.partition("-")
        with suppress(ValueError, LookupError):  # a draft of a later week holds nothing back
            text = "\n".join(map(source, json.loads(path.read_bytes())["cells"][:1]))
            title = re.findall(r"(?m)^# (?:\d+[a-z]? · )?(.*\S)", text)[0].replace("|", "\\|")
        link = f"[{title}]({quote(path.name)})"
        rows.append(f"| {int(number[:2])} | {link}{others.get(number, ' | |')}")
    return "\n".join(rows)
