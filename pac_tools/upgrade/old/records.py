"""Convert an old course's records/, without changing which grades count as up to date.

Grades and released weeks each store a hash of the files that they came from, and those files have
moved. Where the old files were unchanged, the hash of the new ones takes its place.
"""

import json
import re
from contextlib import suppress
from typing import Any

from autograder.checks.loading import check_files, checks_digest
from autograder.core.course import CourseError
from autograder.core.digests import digest, file_digest
from autograder.core.notebooks import is_answer, is_test, metadata, read_notebook
from autograder.core.records import read_record, record_names, write_record
from pac_tools.release.edition import content_hash
from pac_tools.release.lectures import read_lectures
from pac_tools.release.links import notebook_file, source
from pac_tools.upgrade.old.first_version import add_evidence, log_extensions
from pac_tools.upgrade.old.layout import CODE, Layout

DATA = re.compile(r"autograder/(exercises|probes)/(?!.*(\.py|/)).*")


def convert_records(layout: Layout) -> None:
    """Run this once the new files are written."""
    for week in layout.course.weeks:
        log_extensions(layout.course, week)
        if layout.course.notebook("source", week).is_file():
            _convert_reports(layout, week)
            _convert_edition(layout, week)


def _convert_reports(layout: Layout, week: str) -> None:
    course = layout.course
    if not (students := record_names(course, f"grading/{week}")):
        return
    old, new = _old_checks_digests(layout, week), checks_digest(course, week)
    for student in students:
        report = read_record(course, name := f"grading/{week}/{student}")
        if report.get("notebook") and not report.get("stamp"):
            add_evidence(course, week, student, report)
        if report.get("checks") in old:
            report["checks"] = new
        kept = {key: report[key] for key in report if key not in ("answers", "changed")}
        write_record(course, name, kept)


def _old_checks_digests(layout: Layout, week: str) -> list[str]:
    """The hashes that 2.0.0 and 1.0.0 would take today of what the week is graded against."""
    course, used = layout.course, check_files(layout.course, week)
    code = [name for name in layout.files if CODE.fullmatch(name) and layout.place(name) in used]
    data = list(filter(DATA.fullmatch, layout.own))
    files = {name.removeprefix("autograder/"): digest(layout.files[name]) for name in code + data}
    extras = course.week_files(week)
    files |= {name: file_digest(path) for name, path in extras.items()}
    cells_2, cells_1 = [], []
    for cell in read_notebook(course.notebook("source", week)).cells:
        grade_id, points = metadata(cell).get("grade_id"), metadata(cell).get("points")
        if is_answer(cell) or (points and cell.cell_type != "code"):
            cells_2.append([grade_id, float(points or 0), cell.cell_type])
        elif grade_id and cell.cell_type == "code" and (points or not is_test(cell)):
            lines = [line.rstrip() for line in cell.source.splitlines()]
            lines = [line for line in lines if line and not line.lstrip().startswith("#")]
            cells_2.append([grade_id, float(points or 0), lines])
        if grade_id:
            cells_1.append([grade_id, points, "" if is_answer(cell) else cell.source])
    hashed: list[list[Any]] = [[cells_2, files]]
    # 1.0.0 hashed two files alone, so its hash holds only while the others are the installed ones.
    two = [f"autograder/{kind}/{week}.py" for kind in ("exercises", "probes")]
    others = [name for name in code + data if name not in two]
    if not extras and all(layout.files[name] == layout.installed.get(name) for name in others):
        hashed.append([cells_1, [files.get(name.removeprefix("autograder/"), "") for name in two]])
    return [digest(json.dumps([*h, course.config.Limits], sort_keys=True).encode()) for h in hashed]


def _convert_edition(layout: Layout, week: str) -> None:
    course = layout.course
    if not (edition := read_record(course, f"editions/{week}")):
        return
    sent = edition["lectures"]
    edition["lectures"] = {layout.place(n): layout.relink_cells(sent[n], n) for n in sent}
    assignment = layout.relink_cells(json.loads(edition["assignment"]), f"release/{week}/{week}")
    edition["assignment"] = notebook_file(assignment).decode()
    with suppress(CourseError):  # the week has been edited into one that cannot go out
        released = course.notebook("release", week)
        now = read_lectures(course, week) | {"": read_notebook(released)}
        if _texts(now) == _texts(edition["lectures"] | {"": assignment}):
            edition["fingerprint"] = content_hash(course, week)
    write_record(course, f"editions/{week}", edition)


def _texts(notebooks: dict[str, Any]) -> list[str]:
    cells = [c for name in notebooks if "course/00" not in name for c in notebooks[name]["cells"]]
    return [source(cell) for cell in cells]
