"""Draw a new exam, or look up the one that was set before. A written paper is never replaced."""

from functools import partial
from itertools import count
from random import Random

from autograder.core.course import Course, CourseError
from autograder.schedule.calendar import load_schedule
from pac_tools.exams import choosing, questions
from pac_tools.exams.definitions import Exam, covered_weeks, taught_weeks
from pac_tools.exams.facts import sheet_of_facts
from pac_tools.exams.history import EARLIER_COURSE, History, Sitting, numbers_set
from pac_tools.release.left_out import lectures_cited


def wanted_sitting(course: Course, name: str, exam: Exam) -> Sitting:
    """What is asked for, as a sitting with no questions yet."""
    weeks = covered_weeks(exam, taught_weeks(load_schedule(course)))
    is_quiz = exam.kind == "quiz"
    if is_quiz and len(weeks) != 1:
        raise CourseError("A quiz is about one assignment. Name its week, as in --weeks 7.")
    return Sitting(
        name=f"{name}-week{weeks[0]:02}" if is_quiz else name,
        seed=0,
        term=str(load_schedule(course).first_day),
        is_quiz=is_quiz,
        weeks=weeks,
        **exam.model_dump(include={"title", "rules", "minutes"}),
    )


def set_exam(
    course: Course,
    history: History,
    new: Sitting,
    seed: int | None,
    include: list[str],
    variants: int,
) -> Sitting:
    """The sitting that answers this request, with so many variants. `history` gains what is new."""
    namesakes = {
        old.seed: old
        for old in history.sittings
        if old.name == new.name and old.term != EARLIER_COURSE
    }
    same = [
        old
        for old in namesakes.values()
        if (old.term, old.weeks, old.minutes) == (new.term, new.weeks, new.minutes)
        and set(include) <= {proof.name for proof in old.proofs}
        and seed in (None, old.seed)
    ]

    def is_free(seed: int) -> bool:
        return seed not in namesakes and not any(course.root.glob(f"exams/{new.name}-seed{seed}-*"))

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
    while len(new.variants) < variants:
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
    taught = taught_weeks(load_schedule(course))
    so_far = taught[: taught.index(new.weeks[-1]) + 1]
    bank = [
        questions.proof_lengths(week, problem)
        for week in new.weeks
        for problem in questions.bank_problems(course, week)
        if lectures_cited(f"{problem.text}\n{problem.solution}") <= {0, *so_far}
    ]
    chosen = choosing.choose_questions(bank, new, others, include, rng)
    new.proofs = [question for question in chosen if question.title]
    new.facts = sheet_of_facts(course, so_far, "\n".join(q.text + q.solution for q in chosen))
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
