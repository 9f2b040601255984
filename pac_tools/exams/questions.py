"""Load what a week offers to exams: its proofs, short questions, quiz and facts."""

import re
import runpy
from collections.abc import Callable
from functools import cache, partial
from random import Random

from pydantic import BaseModel

from autograder.core.course import Course, explained, read_text
from autograder.core.notebooks import read_notebook
from pac_lib import practice
from pac_lib.practice.catalogue import WEEKS
from pac_tools.problems import Problem, read_sheet
from pac_tools.publishing.practice import POOL
from pac_tools.references.reading import mentions, numbered_results
from pac_tools.release.lectures import numbered

SHORT_POINTS, SHORT_MINUTES = 3, 4
PROOF_MINUTES_PER_POINT = 1.6


class ExamQuestion(BaseModel, frozen=True):
    """A question as it is printed. Its texts are Markdown."""

    week: int
    name: str  # 3.2 for problem 2 of week 3's bank; otherwise the name of its kind
    text: str
    solution: str
    points: int
    minutes: float = 0
    answer: str = ""  # a short question's number
    title: str = ""  # only a proof has this, a hint and a rubric
    hint: str = ""
    rubric: str = ""

    @property
    def numbers(self) -> tuple[str, ...]:
        """What two questions share if one only reorders the other's numbers or table's columns."""
        rows = [line.split("|") for line in re.findall(r"(?m)^\|.*", self.text)[2:]]
        words = re.findall(r"[^\s$,]+", re.sub(r"(?m)^\|.*", "", self.text))
        given = sorted([*words, *map("".join, zip(*rows, strict=False))])
        return (self.name, self.answer or self.text, *given)


Questions = list[ExamQuestion]
Drawer = Callable[[Random], ExamQuestion]  # a kind of question, which draws its own numbers


def bank_problems(course: Course, week: int) -> list[Problem]:
    """The problems of staff/WEEK/bank.md, if the week has one."""
    path = course.staff(f"week{week:02}") / "bank.md"
    return list(read_sheet(path).problems) if path.exists() else []


def proof_lengths(week: int, problem: Problem) -> list[ExamQuestion]:
    """The problem up to its part (b), up to (c) and so on. The last is the whole problem."""
    parts = re.findall(r"^\*\*(\([a-z]\))\*\*", problem.text, re.M)
    is_divided = {criterion.idea[:3] for criterion in problem.criteria} == set(parts)
    whole = ExamQuestion(
        week=week,
        name=f"{week}.{problem.number}",
        points=problem.points,
        minutes=PROOF_MINUTES_PER_POINT * problem.points,
        **problem._asdict(),  # its title and its texts
    )
    lengths = []
    for first_left_out in parts[2:] if is_divided else []:
        points = sum(each.points for each in problem.criteria if each.idea[:3] < first_left_out)
        about_the_rest = rf"(?m)^[^:\n]*:\s+\([{first_left_out[1]}-z]\).*(\n+[ \t].*)*\n*"
        beginning = {
            "text": problem.text.partition(f"\n**{first_left_out}**")[0],
            "solution": problem.solution.partition(f"\n**{first_left_out}**")[0],
            "rubric": re.sub(about_the_rest, "", problem.rubric),
            "points": points,
            "minutes": PROOF_MINUTES_PER_POINT * points,
        }
        lengths.append(whole.model_copy(update=beginning))
    return [*lengths, whole]


@cache
def published(week: int) -> set[tuple[str, ...]]:
    """The `numbers` of the short questions that the website shows with their answers."""
    return {_short(week, kind, n).numbers for kind in WEEKS.get(week, ()) for n in range(POOL)}


def draw_short(week: int, kind: str, rng: Random) -> ExamQuestion:
    return _short(week, kind, rng.randrange(2**32))


def _short(week: int, kind: str, seed: int) -> ExamQuestion:
    drawn = practice.draw(week, kind, seed)
    return ExamQuestion(
        week=week,
        name=kind,
        text=drawn.text,
        solution=drawn.working,
        answer=f"{drawn.key:.4g}" if drawn.tolerance else str(drawn.key),
        points=SHORT_POINTS,
        minutes=SHORT_MINUTES,
    )


def quiz_kinds(course: Course, week: int) -> list[Drawer]:
    """The QUESTIONS of the week's quiz.py: functions that draw (text, solution), with points."""
    name = f"staff/week{week:02}/quiz.py"

    def draw(write: Callable[[Random], tuple[str, str]], points: int, rng: Random) -> ExamQuestion:
        kind = write.__name__
        with explained(f"{name}: {kind} fails", Exception):
            text, solution = write(rng)
            return ExamQuestion(week=week, name=kind, text=text, solution=solution, points=points)

    with explained(f"Week {week}'s quiz, {name}, does not load", Exception):
        questions = runpy.run_path(str(course.root / name))["QUESTIONS"]
        return [partial(draw, write, points) for write, points in questions.items()]


def sheet_of_facts(course: Course, weeks: list[int], questions: str) -> str:
    """For each week, its facts.md and the results that it or the `questions` cite.

    facts.md has the notation, and then "Results:" and their names.
    A week without the file gives its theorems.
    """
    cited = {mention.name for mention in mentions(questions)}
    paragraphs = []
    for week in weeks:
        lectures = map(read_notebook, numbered(course, week))
        results = [result for lecture in lectures for result in numbered_results(lecture)]
        path = course.staff(f"week{week:02}") / "facts.md"
        if path.exists():
            text, _, listed = read_text(path).partition("Results:")
            paragraphs.append(text)
            wanted = {mention.name for mention in mentions(listed)}
        else:
            wanted = {result.name for result in results if result.kind in ("Theorem", "Definition")}
        paragraphs += [result.text for result in results if result.name in wanted | cited]
    return re.sub(r"(?m)^ *> ?", "", "\n\n".join(paragraphs))
