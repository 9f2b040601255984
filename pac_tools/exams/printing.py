"""Papers and keys as PDFs: Markdown from a template, through Quarto's Pandoc and Typst."""

import json
import shlex
from pathlib import Path
from string import ascii_uppercase

import jinja2

from autograder.core.course import Course, CourseError, explained
from autograder.schedule.calendar import load_schedule
from pac_tools.exams.history import Sitting
from pac_tools.publishing.files import read_folder
from pac_tools.publishing.quarto import quarto_version, render

TEMPLATES = "staff/exams"
# Without --fail-if-warnings, a broken formula would be printed as its source.
PANDOC = """pandoc exam.md --from=gfm+raw_attribute+smart-emoji --output=exam.typ --fail-if-warnings
    --template=layout.typ --lua-filter=formulas.lua --extract-media=pictures"""


def missing_pdfs(course: Course, sitting: Sitting, size: str) -> dict[Path, bytes]:
    """The sitting's keys and papers that exams/ does not have yet, each key before its paper."""
    quarto_version()  # so that its absence is not blamed on the questions
    templates = ("quiz-key.md", "quiz.md") if sitting.is_quiz else ("key.md", "paper.md")
    pdfs = {}
    for letter in ascii_uppercase[: len(sitting.variants)]:
        for template, ending in zip(templates, ("-key.pdf", ".pdf"), strict=True):
            path = course.root / "exams" / f"{sitting.stem}-{letter}{ending}"
            if not path.exists():
                pdfs[path] = _typeset(course, markdown(course, sitting, letter, template), size)
    return pdfs


def markdown(course: Course, sitting: Sitting, letter: str, template: str) -> str:
    """One variant in one template, with blocks of Typst for what Markdown cannot say."""
    loader = jinja2.FileSystemLoader(course.root / TEMPLATES, encoding="utf-8-sig")
    environment = jinja2.Environment(loader=loader, undefined=jinja2.StrictUndefined)
    environment.filters["quoted"] = lambda text: json.dumps(text, ensure_ascii=False)
    shorts = sitting.variants[ascii_uppercase.index(letter)]
    points = [question.points for question in shorts + sitting.proofs]
    values = {"exam": sitting, "letter": letter, "shorts": shorts, "points": points}
    with explained(f"The template {TEMPLATES}/{template} cannot be used", Exception):
        return environment.get_template(template).render(values, course=load_schedule(course))


def _typeset(course: Course, source: str, size: str) -> bytes:
    files = read_folder(course.root / TEMPLATES) | {"exam.md": source.encode()}
    pictures = [f"--resource-path={folder}" for folder in course.root.glob("staff/week*")]
    pandoc = shlex.join([*PANDOC.split(), f"--variable=size:{size}", *pictures])
    with explained("No paper was written", CourseError, advice="Look for that text in staff/."):
        return render(files, pandoc, "typst compile exam.typ")["exam.pdf"]
