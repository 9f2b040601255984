"""`pac check`: run the hidden checks on a learner's notebook and give feedback, saving nothing."""

from collections.abc import Iterator
from pathlib import Path
from textwrap import indent

from nbformat.v4 import new_code_cell, new_markdown_cell

from autograder.checks.exercise import Verdict
from autograder.confinement import Confinement
from autograder.core.course import Course, CourseError, explained
from autograder.core.notebooks import is_test, metadata, read_notebook
from autograder.core.versions import may_hold_work
from autograder.engine.master import Master
from autograder.engine.reading import Ungradable, read_cells
from autograder.engine.rebuild import rebuild
from autograder.engine.running import run_notebook
from autograder.engine.sandbox import Sandbox
from pac_lib.handin.corrections import is_copy, stamp_of
from pac_tools.starter.files import notebook_in
from pac_tools.starter.folder import CourseFolder

# These take the place of an assignment's two cells about handing in.
LAST_TEXT = """## Your score

The cell below saves this notebook, runs the hidden checks, and says what went wrong. For the worked
solutions and rubrics, or for your score in every week, take the `#` from that line."""
LAST_CELL = """from pac_tools import study

study.check()
# !pac study . --no-lab --solutions {week}
# !pac check ."""


def load_master(course: Course, week: str) -> Master:
    """The week's master, with a learner's last cells. Work done in release/ is left out."""
    path = course.notebook("release", week)
    if path.exists() and not may_hold_work(read_notebook(path)):
        master = Master.load(course, week)
    else:
        from autograder import building  # nbgrader takes seconds to import

        master = Master.load(course, week, building.student_version(course, week))
    for notebook in (master.source, master.release):
        cells = [cell for cell in notebook.cells if "check_notebook" not in cell.source]
        notebook.cells = [cell for cell in cells if cell.get("id") != "handin-text"]
        notebook.cells.append(new_markdown_cell(LAST_TEXT, id="handin-text"))
        notebook.cells.append(new_code_cell(LAST_CELL.format(week=week), id="handin"))
    return master


def score_lines(course: Course, path: Path) -> list[str]:
    """Lines that give each exercise's points and mistake. The last one has the score."""
    notebook = notebook_in(path.read_bytes())
    weeks = [week for week in course.weeks if stamp_of(notebook).get("week", week) == week]
    masters = (load_master(course, week) for week in weeks)
    master = next((m for m in masters if is_copy(notebook, m.release, m.week)), None)
    if master is None:
        raise CourseError(f"{path} is not the notebook of an assignment, such as week01.ipynb.")
    with explained(f"{path.name} gets no score", Ungradable):
        work = rebuild(master, read_cells(path))
        verdicts = run_notebook(work.notebook, Sandbox(master, Confinement()))  # one's own code
    lines, score, automatic, by_hand = [], 0.0, 0.0, 0.0
    for cell in [cell for cell in work.notebook.cells if metadata(cell).get("points")]:
        name, points, shown = metadata(cell).grade_id, metadata(cell).points, "?"
        why = "\n".join(f"{o.ename}: {o.evalue}" for o in cell.get("outputs", []) if "ename" in o)
        if is_test(cell):
            verdict = verdicts.get(name, Verdict(0 if why else 1, "", why))  # or a plain test
            score, automatic = score + verdict.credit * points, automatic + points
            shown, why = f"{verdict.credit * points:.3g}", verdict.message
        else:
            by_hand += points
        lines.append(f"{shown:>4} of {points:<3g}{name.removesuffix('-check')}")
        lines += indent(why if name in work.answers else "Not written yet.", " " * 11).splitlines()
    total = f"{score:.4g} of {automatic:g} automatic points"
    return [*lines, f"{master.week}: {total}. Another {by_hand:g} are yours to mark."]


def progress(course: Course, root: Path) -> Iterator[str]:
    """A line with the score of each week in a study folder."""
    folder = CourseFolder(root)
    for week in course.weeks:
        if (name := f"{week}/{week}.ipynb") in folder.given:
            work = folder.work_on(name, course.notebook("source", week).read_bytes())
            yield score_lines(course, work)[-1] if work else f"{week}: not begun."
