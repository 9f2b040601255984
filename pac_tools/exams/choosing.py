"""Choose an exam's questions and numbers: evenly from its weeks, and unseen ones first."""

from collections import Counter
from itertools import count, islice
from random import Random

from autograder.core.course import CourseError
from pac_lib.practice.catalogue import WEEKS
from pac_tools.exams import questions
from pac_tools.exams.history import Sitting, numbers_set
from pac_tools.exams.questions import Drawer, ExamQuestion, Questions

Bank = list[Questions]  # each proof in its lengths, of which the last is whole
CANDIDATES = 60  # draws among which a question looks for numbers of its own
REPEATED, SHORTENED = 1000, 2  # the penalties for such a proof, in squared points
Offer = tuple[float, Questions]  # a penalty for choosing these questions, and them
LEAST_TIME, MOST_TIME = 0.7, 0.8  # shares of the exam's minutes; the rest is spare


def choose_questions(
    bank: Bank, new: Sitting, earlier: list[Sitting], include: list[str], rng: Random
) -> Questions:
    """The proofs, and one question of each chosen short kind, in the order of the weeks."""
    whole = {lengths[-1].name: lengths[-1] for lengths in bank}
    this_term = [old for old in earlier if old.term == new.term]
    seen = {name: old for old in this_term for name in whole if old.has_proof(whole[name])}
    for name in include:
        if name not in whole:
            raise CourseError(
                f"This exam cannot have a question {name!r}. Widen it with --weeks, or give a week "
                f"and a number from these: {', '.join(whole)}."
            )
        if name in seen:
            raise CourseError(
                f"{name} is on {seen[name].stem} already. If nobody has sat that, run it again "
                f"with --seed {seen[name].seed} --discard."
            )
    weeks = []
    for week in new.weeks:
        fixed = [q for q in whole.values() if q.week == week and q.name in include]
        free = [q for q in bank if q[0].week == week and q[0].name not in (*seen, *include)]
        shorts = _fresh_shorts(week, earlier, rng)
        weeks.append(_offers(shorts, fixed, rng.sample(free, len(free)), earlier, rng))
    if not (chosen := most_even([offers for offers in weeks if offers], new.minutes)):
        raise CourseError(
            f"No paper of {new.minutes} minutes asks about each of the weeks {new.weeks}"
            f"{' and holds ' + ', '.join(include) if include else ''}. "
            "Give it more minutes or fewer weeks, or add questions to their bank.md."
        )
    return chosen


def _offers(
    shorts: Questions, proofs: Questions, free: Bank, earlier: list[Sitting], rng: Random
) -> list[Offer]:
    """What one week may have: its first few `shorts`, its `proofs`, and the first few of `free`."""

    def last_set(proof: ExamQuestion) -> int:
        return max((i for i, old in enumerate(earlier, 1) if old.has_proof(proof)), default=0)

    sets, repeats = [(0.0, proofs)], 0
    for lengths in sorted(free, key=lambda lengths: last_set(lengths[0])):
        repeats += last_set(lengths[0]) > 0
        luck = (rng.random() - len(free)) / 100  # ties go to weeks with many proofs left
        for proof in lengths:
            penalty = REPEATED * repeats + SHORTENED * (proof is not lengths[-1]) + luck
            sets.append((penalty, [*proofs, proof]))
        proofs = [*proofs, lengths[-1]]
    offers = [(cost, shorts[:n] + some) for cost, some in sets for n in range(len(shorts) + 1)]
    return [(cost + rng.random() / 1000, asked) for cost, asked in offers if asked]


def _fresh_shorts(week: int, earlier: list[Sitting], rng: Random) -> Questions:
    """A question of each kind that still has unseen numbers, the least used kind first."""
    seen = numbers_set(earlier) | questions.published(week)
    used = Counter(q.name for old in earlier for variant in old.variants[:1] for q in variant)
    fresh: Questions = []
    for kind in WEEKS.get(week, ()):  # those that students practise
        drawn = (questions.draw_short(week, kind, rng) for _ in range(CANDIDATES))
        fresh += islice((question for question in drawn if question.numbers not in seen), 1)
    return sorted(fresh, key=lambda question: (used[question.name], rng.random()))


def draw_variant(
    kinds: list[Drawer], variants: list[Questions], earlier: list[Sitting], rng: Random
) -> Questions:
    """A question of each kind. As far as it can, it has numbers and an answer of its own."""
    beside = [question for variant in variants for question in variant]
    answers = Counter(question.answer or question.solution for question in beside)
    here, before = Counter(question.numbers for question in beside), numbers_set(earlier)

    def likeness(q: ExamQuestion) -> tuple[int, bool, int]:
        return here[q.numbers], q.numbers in before, answers[q.answer or q.solution]

    def newest(draw: Drawer) -> ExamQuestion:
        private = (
            q for _ in count() if (q := draw(rng)).numbers not in questions.published(q.week)
        )
        return min(islice(private, CANDIDATES), key=likeness)

    return [newest(draw) for draw in kinds]


def most_even(weeks: list[list[Offer]], minutes: int) -> Questions:
    """The questions of one offer from each week, or none if no choice fits in the time.

    The paper should fill the time, and then spend a third to two thirds of it on proofs. Among
    such papers, it has the least sum of penalties and squared deviations of the weeks' points.
    """
    # Dynamic programming: the cheapest paper so far, by its minutes, proof minutes and points.
    best: dict[tuple[float, float, int], Offer] = {(0, 0, 0): (0, [])}
    for offers in weeks:
        before, best = best, {}
        for penalty, asked in offers:
            time, points = sum(q.minutes for q in asked), sum(q.points for q in asked)
            proving = sum(q.minutes for q in asked if q.title)
            for size, (cost, paper) in before.items():
                size = round(size[0] + time, 1), round(size[1] + proving, 1), size[2] + points
                cost += penalty + points**2
                if size[0] <= MOST_TIME * minutes and (size not in best or cost < best[size][0]):
                    best[size] = cost, paper + asked

    def faults(size: tuple[float, float, int]) -> tuple[float, float, float]:
        time, proving, points = size
        lopsided = max(0, time - 3 * proving, 3 * proving - 2 * time)
        return max(0, LEAST_TIME * minutes - time), lopsided, best[size][0] - points**2 / len(weeks)

    return best[min(best, key=faults)][1] if weeks and best else []
