"""records/exams.json: the exams set this year and before, and the secret seed for drawing them."""

import secrets
from dataclasses import dataclass, field
from datetime import date

from pydantic import BaseModel, Field

from autograder.core.course import Course, CourseError
from autograder.core.records import Record
from pac_tools.exams.questions import ExamQuestion

EARLIER_COURSE = "an earlier course"


class Sitting(BaseModel):
    """One exam as it was set. It holds all that varies, so it can be printed again unchanged."""

    name: str  # final, or quiz-week07
    seed: int = 0
    term: str  # the schedule's first day
    day: date = Field(default_factory=date.today)
    title: str = ""
    rules: str = ""
    is_quiz: bool = False
    minutes: int = 0
    weeks: list[int] = []
    facts: str = ""
    proofs: list[ExamQuestion] = []
    variants: list[list[ExamQuestion]] = []  # the other questions, for paper A, B and so on

    @property
    def stem(self) -> str:
        """How the names of its files begin."""
        return f"{self.name}-seed{self.seed}"

    def has_proof(self, proof: ExamQuestion) -> bool:
        """By number or by title, since either may have been edited since."""
        return any(proof.name == old.name or proof.title == old.title for old in self.proofs)


def numbers_set(sittings: list[Sitting]) -> set[tuple[str, ...]]:
    """The `numbers` of all their questions but the proofs."""
    return {q.numbers for sitting in sittings for variant in sitting.variants for q in variant}


@dataclass
class History(Record):
    """The contents of records/exams.json, with the oldest sitting first."""

    FOLDER = "exams"

    secret: str = field(default_factory=secrets.token_hex)
    sittings: list[Sitting] = field(default_factory=list)

    def discard(self, course: Course, stem: str) -> None:
        """Delete a sitting's files, and then forget it."""
        own = [each for each in self.sittings if each.term != EARLIER_COURSE]
        if not (found := [sitting for sitting in own if sitting.stem == stem]):
            stems = ", ".join(sitting.stem for sitting in own) or "none"
            raise CourseError(f"Name the draft to discard, with its --seed. There are: {stems}.")
        for path in course.root.glob(f"exams/{stem}-*.pdf"):
            path.unlink()
        self.sittings.remove(found[0])
        self.save(course)

    def for_next_year(self) -> "History":
        """The same memory, with a new secret."""
        old = [sitting.model_copy(update={"term": EARLIER_COURSE}) for sitting in self.sittings]
        return History(sittings=old)
