"""Write each student's feedback page: their answers, marks and hints, and no staff secret."""

from collections import defaultdict
from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader

from autograder.core.course import Course, write_atomically
from autograder.core.notebooks import read_notebook
from autograder.feedback.cells import answers_html, questions_html
from autograder.feedback.markdown import STYLESHEET, comment_html, safe_html
from autograder.grading.results import Result, Status, results
from autograder.schedule.calendar import load_schedule
from autograder.schedule.lateness import still_open


@cache
def _templates(package: str) -> Environment:
    templates = Environment(loader=PackageLoader(package, "."), autoescape=True, trim_blocks=True)
    templates.filters |= {"markdown": safe_html, "comment": comment_html}
    return templates


def write_html(path: Path, package: str, template: str, **values: object) -> None:
    """Write a page from one of a package's templates, which may show anyone's Markdown."""
    page = _templates(package).get_template(template).render(values, style=STYLESHEET)
    write_atomically(path, page.encode(errors="replace"))


def write_pages(course: Course, week: str) -> tuple[dict[str, Path], list[Result]]:
    """Write a page for everyone whose submission has been looked at, and remove anyone else's.

    Returns the pages by student, and the week's results.
    """
    pages, everyone = {}, results(course, week)
    released = course.notebook("release", week)  # the master may hold notes for markers
    asked = questions_html(read_notebook(released).cells) if released.exists() else {}
    title, is_open = load_schedule(course).name, bool(still_open(course, week))
    shared = {"week": week, "title": title, "asked": asked, "is_open": is_open}
    for result in everyone:
        path = course.folder("feedback", result.student, week) / f"{week}.html"
        if result.status in (Status.MISSING, Status.WAITING):
            path.unlink(missing_ok=True)
            continue
        has_points = result.raw is not None and result.status is not Status.ZERO
        work = _work(course, week, result) if has_points else None
        write_html(path, __package__, "page.html.j2", result=result, work=work, **shared)
        pages[result.student] = path
    return pages, everyone


def _work(course: Course, week: str, result: Result) -> dict[str, str]:
    """The student's answers as HTML, each under the grade id of the first part that scores it."""
    notebook = read_notebook(course.folder("autograded", result.student, week) / f"{week}.ipynb")
    parts = {item.answer_id: item.grade_id for item in reversed(result.items) if item.points}
    shown: dict[str, str] = defaultdict(str)
    part = result.items[0].grade_id if result.items else ""
    for answer_id, answer in answers_html(notebook.cells).items():
        part = parts.get(answer_id, part)  # an answer with no points joins the one above
        shown[part] += answer
    return shown
