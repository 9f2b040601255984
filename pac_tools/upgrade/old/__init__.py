"""The migration of a course made by version 1.0.0 or 2.0.0. No other package knows their formats.

Every step can be repeated, and made-with.json changes last. Until then no other command runs.
"""

import json
import re
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any

from nbgrader.utils import parse_utc
from sqlalchemy import make_url

from autograder.checks.loading import check_files, checks_digest, graded_cells
from autograder.core.course import Course, CourseError, write_atomically
from autograder.core.decisions import EXTENSION, read_logs, save_logs
from autograder.core.digests import digest, file_digest
from autograder.core.notebooks import is_answer, metadata, read_notebook
from autograder.core.records import read_record, record_names, write_record
from autograder.engine.master import parts
from autograder.grading.marks import Marks
from autograder.grading.rows import Rows, read_rows, take_outside_marks
from autograder.schedule.calendar import read_settings
from pac_lib.handin.corrections import cell_text
from pac_tools.building.file_text import readable_texts
from pac_tools.exams.history import History, Sitting
from pac_tools.exams.questions import ExamQuestion
from pac_tools.new_course import MADE_WITH
from pac_tools.release.edition import content_hash
from pac_tools.release.lectures import read_lectures
from pac_tools.release.links import notebook_file
from pac_tools.upgrade.old.layout import BACKUP, CODE, MOVED, Layout

PROOF = re.compile(r"Question \d+: ([^:]+?) \(\d+ points; ((\d+)\.\d+) in the bank\)")
DATA = re.compile(r"autograder/(exercises|probes)/(?!.*(\.py|/)).*")
LONG_AGO = "1970-01-01T00:00:00.000000+00:00"


def migrate(course: Course) -> str:
    """Move the course's files to today's places, convert its records too, and say what moved."""
    root = course.root
    if not (root / MADE_WITH).exists():
        # 1.0.0 read a ? or a % in the course's path as part of a URL, and kept the gradebook there.
        home = root / "gradebook.db"
        stray = Path(make_url(f"sqlite:///{home}").database or home)
        if not home.exists() and stray.is_file():
            write_atomically(home, stray.read_bytes())
        made = Path(__file__).with_name("made-with-1.0.0.json")  # that version wrote none
        write_atomically(root / MADE_WITH, made.read_bytes())
    layout = Layout(course)
    files = layout.new_files()
    for name, data in files.items():
        if (root / name).exists() and (root / name).read_bytes() != data:
            raise CourseError(f"The upgrade would overwrite {name}. Move it away, and try again.")
    for name, data in files.items():
        write_atomically(root / name, data)
    layout.relink_notebooks()
    layout.extend_gitignore()
    # Grades and released weeks each store a hash of the files that they came from, and those have
    # moved. Where the old files were unchanged, the hash of the new ones takes its place.
    for week in course.weeks:
        _log_extensions(course, week)
        if course.notebook("source", week).is_file():
            _convert_reports(layout, week)
            _convert_edition(layout, week)
    if (exams := exam_history(course)).sittings:
        exams.save(course)
    for name in (*MOVED, "records/extensions"):
        if (root / name).exists():
            (root / BACKUP / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).rename(root / BACKUP / name)
    write_atomically(root / MADE_WITH, layout.new_made_with(files))
    return f"Moved checks, rubrics, sheets, bank and notes to staff/. The old are in {BACKUP}/."


def exam_history(course: Course) -> History:
    """The course's record of exams, with those that 2.0.0 left only as keys in exams/."""
    history, term = History.load(course), str(read_settings(course).first_day)
    known = {sitting.stem for sitting in history.sittings}
    for key in sorted(course.root.glob("exams/*-A-key.pdf")):
        found = re.fullmatch(r"((midterm|final)-seed(\d+))-A-key", key.stem)
        if found and found[1] not in known:
            text = readable_texts({key.name: key.read_bytes()}).get(key.name, "")
            proofs = [
                ExamQuestion(week=week, name=name, title=title, text="", solution="", points=0)
                for title, name, week in PROOF.findall(" ".join(text.split()))
            ]
            day, seed = date.fromtimestamp(key.stat().st_mtime), int(found[3])
            history.sittings.append(
                Sitting(name=found[2], seed=seed, term=term, day=day, proofs=proofs)
            )
    return history


def _convert_reports(layout: Layout, week: str) -> None:
    course = layout.course
    if not (students := record_names(course, f"grading/{week}")):
        return
    old, new = _old_checks_digests(layout, week), checks_digest(course, week)
    for student in students:
        report = read_record(course, name := f"grading/{week}/{student}")
        if report.get("notebook") and not report.get("stamp"):
            _add_evidence(course, week, student, report)
        if report.get("checks") in old:
            report["checks"] = new
        kept = {key: report[key] for key in report if key not in ("answers", "changed", "notebook")}
        write_record(course, name, kept)


def _old_checks_digests(layout: Layout, week: str) -> list[str]:
    """The hashes that 2.0.0 and 1.0.0 would take today of what the week is graded against."""
    course, used = layout.course, check_files(layout.course, week)
    code = [name for name in layout.files if CODE.fullmatch(name) and layout.place(name) in used]
    data = list(filter(DATA.fullmatch, layout.own))
    files = {name.removeprefix("autograder/"): digest(layout.files[name]) for name in code + data}
    extras = course.week_files(week)
    files |= {name: file_digest(path) for name, path in extras.items()}
    master = read_notebook(course.notebook("source", week))
    hashed: list[list[Any]] = [[graded_cells(master), files]]
    # 1.0.0 hashed two files alone, so its hash holds only while the others are the installed ones.
    two = [f"autograder/{kind}/{week}.py" for kind in ("exercises", "probes")]
    others = [name for name in code + data if name not in two]
    if not extras and all(layout.files[name] == layout.installed.get(name) for name in others):
        cells = [
            [metadata(c).grade_id, metadata(c).get("points"), "" if is_answer(c) else c.source]
            for c in master.cells
            if metadata(c).get("grade_id")
        ]
        hashed.append([cells, [files.get(name.removeprefix("autograder/"), "") for name in two]])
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
    return [cell_text(cell) for cell in cells]


def _log_extensions(course: Course, week: str) -> None:
    """Make each extension that 1.0.0 filed the first of the student's decisions."""
    for student, until in read_record(course, f"extensions/{week}").get("until", {}).items():
        decisions = read_record(course, name := f"decisions/{week}/{student}").get("decisions", [])
        if not any(decision["at"] == LONG_AGO for decision in decisions):
            first = {"about": EXTENSION, "at": LONG_AGO, "value": {"until": until}}
            write_record(course, name, {"decisions": [first, *decisions]})


def _add_evidence(course: Course, week: str, student: str, report: dict[str, Any]) -> None:
    """Give a report of 1.0.0 its scores, and the same stamp as the gradebook and the notebook.

    If the gradebook holds another grading's scores there is no stamp, so the work is regraded.
    """
    folder = course.folder("autograded", student, week)
    path, receipt = folder / f"{week}.ipynb", folder / "timestamp.txt"
    with course.gradebook() as gradebook:
        if not (rows := read_rows(gradebook, week, [student]).get(student)):
            return
        stored = gradebook.find_notebook(week, week)
        cells = {cell.name: cell for cell in [*stored.grade_cells, *stored.task_cells]}
        if not (path.is_file() and _has_its_scores(rows, report["mistakes"], cells)):
            return
        time = receipt.read_text("utf-8-sig").strip() if receipt.is_file() else None
        if time and rows.submission.timestamp != parse_utc(time):
            return
        report["evidence"] = {
            grade_id: {
                "submission": "" if report["failure"] else report["submission"],
                "answer": report["answers"].get(grade_id, ""),
                "code": "unknown" if cells[grade_id].cell_type == "code" else "",
                "points": cells[grade_id].max_score,
                "auto": row.auto_score,
                "doubt": report["doubts"].get(grade_id, ""),
            }
            for grade_id, row in rows.grades.items()
        }
        logs = read_logs(course, gradebook, week, [student])
        logs[student].stamp = report["stamp"] = digest(json.dumps(report["evidence"]).encode())
        for part in parts(read_notebook(course.notebook("source", week))):
            if seen := report["evidence"].get(part.grade_id):
                is_flagged = rows.grades[part.grade_id].needs_manual_grade
                if is_flagged and part.grade_id in report["changed"]:
                    seen = seen | {"submission": "", "answer": "an earlier one"}
                take_outside_marks(Marks(logs[student], part, seen, []), rows, by="")
        save_logs(course, gradebook, week, logs)
    notebook = json.loads(path.read_bytes())
    notebook["metadata"].setdefault("pac", {})["stamp"] = report["stamp"]
    write_atomically(path, notebook_file(notebook))


def _has_its_scores(rows: Rows, mistakes: dict[str, str], cells: dict[str, Any]) -> bool:
    """Whether the gradebook gives full points for just those checks that found no mistake."""
    for grade_id, mistake in mistakes.items():
        row = rows.grades.get(grade_id)
        if row is None or row.auto_score is None:
            return False
        points = cells[grade_id].max_score
        if points and (row.auto_score == points) == bool(mistake):
            return False
    return True
