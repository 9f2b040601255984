"""Set an exam that exams.toml defines, or find it if it was set. A paper is never replaced."""

import re
from functools import partial
from itertools import count
from random import Random
from typing import Literal

from pydantic import Field

from autograder.core.course import Course, CourseError
from autograder.core.validation import Table, read_toml, validate
from autograder.schedule.calendar import load_schedule, week_number
from pac_tools.exams import choosing, questions
from pac_tools.exams.history import EARLIER_COURSE, History, Sitting, numbers_set
from pac_tools.release.lectures import lectures_cited

FILE = "staff/exams/exams.toml"


class Exam(Table):
    """One exam or quiz, as exams.toml defines it. A quiz asks about one week's assignment."""

    title: str
    weeks: str | list[int] | int = "all"
    minutes: int = Field(default=120, ge=5, le=600)
    variants: int = Field(default=1, ge=1, le=26)
    rules: str = ""
    letter: bool = False  # US Letter, not A4
    kind: Literal["exam", "quiz"] = "exam"


def read_exam(course: Course, name: str, options: dict[str, object]) -> Exam:
    """The exam of this name, as the options change it. With weeks or minutes, any name will do."""
    tables = {key.lower(): table for key, table in read_toml(course, FILE).items()}
    if not re.fullmatch(r"\w[\w-]{0,39}", name):
        raise CourseError(f"{name!r} cannot name an exam. Use letters, digits and hyphens.")
    if name in tables:
        exam = validate(Exam, tables[name], f"{FILE}: {name}")
    elif "weeks" in options or "minutes" in options:
        exam = Exam(title=name.capitalize())
    else:
        raise CourseError(
            f"{FILE} has no exam {name!r}, only {', '.join(tables) or 'none'}. "
            "Define it there, or give --weeks and --minutes."
        )
    return exam.model_copy(update=options)


def taught_weeks(course: Course) -> list[int]:
    """The numbers of the weeks that the course teaches, in its order."""
    return [number for week in load_schedule(course).order if (number := week_number(week))]


def covered_weeks(exam: Exam, taught: list[int]) -> list[int]:
    """The taught weeks that the exam covers. A range passes over weeks that are left out."""
    text = str(exam.weeks).lower().strip("[] ")
    half = (len(taught) + 1) // 2
    named = {"all": taught, "first half": taught[:half], "second half": taught[half:]}
    if text in named:
        return named[text]
    wanted: set[int] = set()
    for part in re.sub(r"weeks?|\s", "", text).split(","):
        found = re.fullmatch(r"(\d{1,2})(?:(?:[-–]|to)(\d{1,2}))?", part)
        if not found:
            raise CourseError(
                f"The {exam.title} needs its weeks, as in --weeks 7 or --weeks 1-4,6, not {text!r}."
            )
        weeks = {week for week in taught if int(found[1]) <= week <= int(found[2] or found[1])}
        if not weeks:
            raise CourseError(f"The course teaches no week {part}. Its weeks: {taught}.")
        wanted |= weeks
    return [week for week in taught if week in wanted]


def wanted_sitting(course: Course, name: str, exam: Exam) -> Sitting:
    """What is asked for, as a sitting with no questions yet."""
    weeks = covered_weeks(exam, taught_weeks(course))
    is_quiz = exam.kind == "quiz"
    if is_quiz and len(weeks) != 1:
        raise CourseError("A quiz is about one assignment. Name its week, as in --weeks 7.")
    return Sitting(
        name=f"{name}-week{weeks[0]:02}" if is_quiz else name,
        term=str(load_schedule(course).first_day),
        is_quiz=is_quiz,
        weeks=weeks,
        **exam.model_dump(include={"title", "rules", "minutes"}),
    )


def set_exam(
    course: Course, history: History, new: Sitting, exam: Exam, include: list[str], seed: int | None
) -> Sitting:
    """The sitting that answers this request, with all its variants. `history` gains what is new."""
    namesakes = [old for old in history.sittings if old.name == new.name]
    taken = {old.seed for old in namesakes if old.term != EARLIER_COURSE}
    same = [
        old
        for old in namesakes
        if (old.term, old.weeks, old.minutes) == (new.term, new.weeks, new.minutes)
        and set(include) <= {proof.name for proof in old.proofs}
        and seed in (None, old.seed)
    ]

    def is_free(seed: int) -> bool:
        return seed not in taken and not any(course.root.glob(f"exams/{new.name}-seed{seed}-*"))

    if same:
        new = same[-1]
    elif seed is None or is_free(seed):
        new.seed = next(filter(is_free, count(1))) if seed is None else seed
        history.sittings.append(new)
    else:
        raise CourseError(
            f"{new.name}-seed{seed} is written already, as another paper. Leave out --seed, or "
            "remove that paper with --discard if nobody has sat it."
        )
    others = [old for old in history.sittings if old is not new]
    while len(new.variants) < exam.variants:
        rng = Random(f"{history.secret} {new.stem} {len(new.variants)}")
        if new.is_quiz:
            kinds = questions.quiz_kinds(course, new.weeks[0])
        else:
            shorts = new.variants[0] if new.variants else _choose(course, new, others, include, rng)
            kinds = [partial(questions.draw_short, short.week, short.name) for short in shorts]
        new.variants.append(choosing.draw_variant(kinds, new.variants, others, rng))
    return new


def _choose(
    course: Course, new: Sitting, others: list[Sitting], include: list[str], rng: Random
) -> list[questions.ExamQuestion]:
    """Give the sitting its proofs and facts, and return a short question of each chosen kind."""
    taught = taught_weeks(course)
    so_far = taught[: taught.index(new.weeks[-1]) + 1]
    bank = [
        questions.proof_lengths(week, problem)
        for week in new.weeks
        for problem in questions.bank_problems(course, week)
        if lectures_cited(f"{problem.text}\n{problem.solution}") <= {0, *so_far}
    ]
    chosen = choosing.choose_questions(bank, new, others, include, rng)
    new.proofs = [question for question in chosen if question.title]
    texts = "\n".join(question.text + question.solution for question in chosen)
    new.facts = questions.sheet_of_facts(course, so_far, texts)
    return [question for question in chosen if not question.title]


def repeats(sitting: Sitting, history: History) -> list[str]:
    """A sentence for each way in which the sitting could not avoid what came before it."""
    lines = []
    for old in history.sittings[: history.sittings.index(sitting)]:
        again = [proof.name for proof in sitting.proofs if old.has_proof(proof)]
        again += sorted({each[0] for each in numbers_set([sitting]) & numbers_set([old])})
        if again:
            lines.append(f"Repeated from {old.stem} of {old.day}: {', '.join(again)}.")
    if not sitting.is_quiz and not sitting.proofs:
        lines.append("It has no proof: there is no time for one, or this term has seen them all.")
    return lines
