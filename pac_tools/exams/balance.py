"""Find the paper whose weeks have the most nearly equal points, by dynamic programming."""

from pac_tools.exams.questions import ExamQuestion

Offer = tuple[float, list[ExamQuestion]]  # a penalty for choosing these questions, and them
LEAST_TIME, MOST_TIME = 0.7, 0.8  # shares of the exam's minutes; the rest is spare


def most_even(weeks: list[list[Offer]], minutes: int) -> list[ExamQuestion]:
    """The questions of one offer from each week, or none if no choice fits in the time.

    The paper should fill the time, and then spend a third to two thirds of it on proofs. Among
    such papers, it has the least sum of penalties and squared deviations of the weeks' points.
    """
    # The cheapest paper so far, by its minutes, its minutes of proofs and its points.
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
