"""Week 14: halving, the Littlestone dimension, the perceptron and Winnow."""

from collections.abc import Callable
from functools import cache, partial
from itertools import combinations, product
from typing import Any

import numpy as np

from autograder.checks import Case, Edge, Exercise, Slip, Speed, compare


def signs(*rows: str) -> Any:
    """A table of labels, from rows such as "+--"."""
    return np.array([[1 if mark == "+" else -1 for mark in row] for row in rows])


def has_equal_rows(table: Any, **_: Any) -> bool:
    return len(np.unique(table, axis=0)) < len(table)


def game_cases() -> list[Case]:
    rng = np.random.default_rng(141)
    games = [  # the table, the row of the target, and the points shown
        (signs("--", "+-", "++"), 0, [1, 0, 0]),
        (signs("-+", "+-"), 0, [0, 1]),
        (signs("++-", "+--", "+-+", "-++", "-+-"), 1, [0, 1, 2]),
        (signs("-+", "-+", "-+", "+-", "++"), 3, [0, 1, 0]),
        (signs("+-+"), 0, [1, 1, 2, 0]),
        (signs("--+", "+--", "-+-", "++-", "---"), 0, [2, 0, 1, 2]),
    ]
    for members, points in [(12, 5), (40, 9), (300, 12)]:
        table = rng.choice([-1, 1], size=(members, points))
        games.append((table, members // 2, list(rng.integers(points, size=12))))
    return [
        {"table": table, "points": np.array(points), "labels": table[target, points]}
        for table, target, points in games
    ]


def answers(
    table: Any,
    points: Any,
    labels: Any,
    vote: Callable[[Any], int] = lambda said: 1 if said.sum() >= 0 else -1,
    kept: Callable[[Any, int, int], Any] = lambda said, answer, label: said == label,
    members: Callable[[Any], Any] = np.asarray,
) -> list[int]:
    survivors, given = members(table), []
    for x, label in zip(points, labels, strict=True):
        given.append(vote(survivors[:, x]))
        survivors = survivors[kept(survivors[:, x], given[-1], label)]
    return given


TIE = "On a tie, halving answers +1."

halving_answers = Exercise(
    "halving_answers",
    game_cases,
    compare(
        answers,
        Slip("tie goes to -1", partial(answers, vote=lambda s: 1 if s.sum() > 0 else -1), TIE, 0.5),
        Slip(
            "tie gives 0",
            partial(answers, vote=lambda said: np.sign(said.sum())),
            f"np.sign(0) is 0, which is no label. {TIE}",
            0.5,
        ),
        Slip(
            "half rounded down",
            partial(answers, vote=lambda said: 1 if sum(said == 1) >= len(said) // 2 else -1),
            "Of an odd number k of survivors, k // 2 are fewer than half.",
            0.5,
        ),
        Slip(
            "strikes out only after a mistake",
            partial(answers, kept=lambda said, answer, label: (said == label) | (answer == label)),
            "A member that is wrong is struck out, even in a round in which the vote was right.",
            0.5,
        ),
        Slip(
            "nobody is struck out",
            partial(answers, kept=lambda said, *_: said != 0),
            "Only the members that have been right in all earlier rounds may vote.",
        ),
        Slip(
            "own answer taken for the label",
            partial(answers, kept=lambda said, answer, _: said == answer),
            "The survivors are those that gave the true label, and not those that won the vote.",
        ),
        Slip(
            "the wrong members are kept",
            partial(answers, kept=lambda said, _, label: said != label),
            "Keep the members that gave the label, and strike out the others.",
        ),
        Slip(
            "label used before the answer",
            lambda labels, **_: labels,
            "These are the labels themselves. Answer first, and only then look at the label.",
        ),
        Slip(
            "first survivor for the vote",
            partial(answers, vote=lambda said: said[0] if len(said) else 1),
            "That is the lecture's ERM. In halving, all the survivors vote.",
        ),
        Slip(
            "equal rows merged",
            partial(answers, members=partial(np.unique, axis=0)),
            "Two equal rows are two members, and have two votes.",
            0.5,
        ),
        hint="Write down the surviving rows before each round, and add up the column shown.",
        edges=[Edge("equal rows", has_equal_rows, "two rows are equal")],
    ),
)


def thresholds(N: int) -> Any:
    return np.where(np.arange(N - 1) >= np.arange(N)[:, None], 1, -1)


def table_cases() -> list[Case]:
    rng = np.random.default_rng(142)
    # The most even splits of this table leave an easy side, which is bad for the adversary.
    # It has few columns, so that an answer that remembers nothing still finishes it.
    uneven = "+++-+ ++--+ +-+++ +-+-- -++++ -+-++ -+--+ -+--- --+-- ----+"
    tables = [
        signs("-+", "++"),
        signs("+-+"),
        thresholds(4),
        signs("+---", "-+--", "--+-", "---+"),
        signs("+-", "+-", "+-", "+-"),
        signs("++-", "+--", "++-", "+-+", "+++"),
        signs("+--", "+--", "-+-", "-+-", "--+"),
        thresholds(7),
        rng.permutation(thresholds(8)),
        signs(*uneven.split()),
        *(np.where(rng.random((17, 6)) < share, 1, -1) for share in (0.2, 0.5)),
        signs(*map("".join, product("+-", repeat=4))),
    ]
    return [{"table": table} for table in tables]


def large_tables() -> list[Case]:
    rng = np.random.default_rng(143)
    tables = [rng.choice([-1, 1], size=(40, 7)), rng.permutation(thresholds(25), axis=1)]
    return [{"table": table} for table in tables]


def depth(
    table: Any,
    worse: Callable[..., int] = min,
    tried: Callable[[list[Any]], list[Any]] = list,
    leaf: int = 0,
) -> int:
    """The adversary picks one of the splits that are `tried`, and the learner then its side."""

    @cache
    def below(rows: tuple[int, ...]) -> int:
        splits = [
            [tuple(row for row in rows if column[row] == y) for y in (-1, 1)] for column in table.T
        ]
        real = [sides for sides in splits if all(sides)]
        return max(1 + worse(map(below, sides)) for sides in tried(real)) if real else leaf

    return below(tuple(range(len(table))))


def vc_dimension(table: Any) -> int:
    return max(
        k
        for k in range(len(table).bit_length())
        for columns in combinations(range(table.shape[1]), k)
        if len({tuple(row) for row in table[:, columns].tolist()}) == 2**k
    )


EVERY_POINT = "Each node may hold any point. Try them all, and take the best."
ONLY_A_BOUND = "The logarithm of the number of rows is only an upper bound."

tree_depth = Exercise(
    "tree_depth",
    table_cases,
    compare(
        depth,
        Slip(
            "deeper side taken",
            partial(depth, worse=max),
            "Every path of the tree must be realizable, so the shallower side sets the depth.",
        ),
        Slip(
            "first split only",
            partial(depth, tried=lambda splits: splits[:1]),
            EVERY_POINT,
        ),
        Slip(
            "most even split only",
            partial(depth, tried=lambda splits: [max(splits, key=lambda s: min(map(len, s)))]),
            f"A side with many rows may still have a small dimension. {EVERY_POINT}",
            0.5,
        ),
        Slip(
            "nodes counted for edges",
            partial(depth, leaf=1),
            "The depth counts edges. Rows that no point tells apart have dimension 0.",
            0.5,
        ),
        Slip(
            "VC dimension",
            vc_dimension,
            "That is the VC dimension. In a tree, the two sides may go on with different points.",
        ),
        Slip("logarithm of the size", lambda table: len(table).bit_length() - 1, ONLY_A_BOUND),
        Slip(
            "logarithm of the size",
            lambda table: len(np.unique(table, axis=0)).bit_length() - 1,
            ONLY_A_BOUND,
        ),
        hint="For each column, split the rows in two, and find each side's dimension by hand.",
        edges=[Edge("equal rows", has_equal_rows, "two rows are equal")],
    ),
    delegates=("littlestone_dimension",),
    speed=Speed(
        large_tables,
        "The same set of rows is reached in many ways. Work out its dimension only once.",
        seconds=3,
    ),
)


def vector_cases() -> list[Case]:
    rng = np.random.default_rng(144)
    # All entries are small multiples of a power of 2, so that no sum is rounded.
    drawn = rng.integers(-16, 17, size=(40, 5)) / 8
    return [
        {"X": np.array(X, dtype=float), "y": np.array(y), "passes": passes}
        for X, y, passes in [
            ([[1, 2], [3, -1]], [1, -1], 1),
            ([[2, 0], [0, 3], [1, 1]], [-1, 1, -1], 1),
            ([[1, 1], [2, 1], [4, 1]], [-1, 1, 1], 3),
            ([[0.5], [0.25]], [1, -1], 4),
            ([[0, 0], [1, -2], [1, -2]], [1, -1, -1], 2),
            (np.array([[3, 1], [2, 1], [-1, 2]]) * 2.0**-24, [1, 1, -1], 2),
            (drawn, np.where(drawn @ [3, -1, 2, 0, 1] > 0, 1, -1), 6),
            (drawn[:15], rng.choice([-1, 1], 15), 5),
        ]
    ]


def run_perceptron(
    X: Any,
    y: Any,
    passes: int,
    is_due: Callable[[float, int], bool] = lambda score, label: label * score <= 0,
    step: Callable[[Any, int], Any] = np.multiply,
    rounds: Callable[[int], int] = int,
    carried: Callable[[Any, int], tuple[Any, int]] = lambda w, updates: (w, updates),
    is_stale: bool = False,
) -> tuple[Any, int]:
    w, updates = np.zeros(X.shape[1]), 0
    for _ in range(rounds(passes)):
        w, updates = carried(w, updates)
        at_first = w
        for x, label in zip(X, y, strict=True):
            if is_due((at_first if is_stale else w) @ x, label):
                w, updates = w + step(x, label), updates + 1
    return w, updates


AT_ZERO = "There is an update whenever y (w · x) is at most 0, and so also when it is exactly 0."

perceptron = Exercise(
    "perceptron",
    vector_cases,
    compare(
        run_perceptron,
        Slip(
            "never starts",
            partial(run_perceptron, is_due=lambda score, label: label * score < 0),
            AT_ZERO,
        ),
        Slip(
            "no update after a lucky tie",
            partial(run_perceptron, is_due=lambda score, label: (score >= 0) != (label == 1)),
            AT_ZERO,
            0.5,
        ),
        Slip(
            "no update after a lucky tie",
            partial(run_perceptron, is_due=lambda score, label: (score > 0) != (label == 1)),
            AT_ZERO,
            0.5,
        ),
        Slip(
            "label left out of the test",
            partial(run_perceptron, is_due=lambda score, _: score <= 0),
            "A negative score is right when the label is -1. Test y (w · x).",
        ),
        Slip(
            "label left out of the step",
            partial(run_perceptron, step=lambda x, _: x),
            "The step is y x. For the label -1 it leads away from x.",
        ),
        Slip(
            "step doubled",
            partial(run_perceptron, step=lambda x, label: 2 * label * x),
            "The step is y x. With labels -1 and +1, (y - answer) x is twice that.",
            0.5,
        ),
        Slip(
            "one pass only",
            partial(run_perceptron, rounds=lambda _: 1),
            "Go through the examples `passes` times. Is the return inside the loop?",
            0.5,
        ),
        Slip(
            "w starts afresh in each pass",
            partial(run_perceptron, carried=lambda w, updates: (0 * w, updates)),
            "Each pass goes on from the w that the last one left.",
        ),
        Slip(
            "last pass counted alone",
            partial(run_perceptron, carried=lambda w, _: (w, 0)),
            "Count the updates of all the passes together.",
            0.5,
        ),
        Slip(
            "a whole pass at once",
            partial(run_perceptron, is_stale=True),
            "Each example is tested with the w that the example before it left.",
        ),
        hint="Print y (w · x) and w after each example, and compare with a run by hand.",
        parts=("w", "updates"),
        edges=[
            Edge(
                "tiny features",
                lambda X, **_: abs(X).max() < 1e-6,
                "the features are tiny",
                "Compare with 0 exactly, and do not round.",
            ),
            Edge("a zero row", lambda X, **_: not X.any(axis=1).all(), "a point is all zeros"),
        ],
    ),
)


def bit_cases() -> list[Case]:
    rng = np.random.default_rng(145)
    drawn = (rng.random((60, 11)) < 0.3).astype(int)
    return [
        {"X": np.array(X), "y": np.array(y)}
        for X, y in [
            ([[1, 0, 0], [1, 1, 0], [1, 1, 0]], [1, -1, -1]),
            ([[1, 1], [0, 1]], [-1, 1]),
            ([[1, 0, 0, 1], [1, 0, 0, 1], [1, 1, 0, 1]], [1, 1, 1]),
            ([[0, 0, 0], [0, 1, 0], [1, 1, 1], [0, 1, 1], [0, 0, 1]], [1, 1, -1, 1, -1]),
            ([[1], [1], [1], [1]], [-1, -1, 1, 1]),
            (drawn, np.where(drawn[:, [2, 7]].any(axis=1), 1, -1)),
            (drawn[:30, :5], rng.choice([-1, 1], 30)),
        ]
    ]


def run_winnow(
    X: Any,
    y: Any,
    says_yes: Callable[[float, int], bool] = np.greater_equal,
    bar: Callable[[Any], Any] = lambda X: X.shape[1],
    lowered: Callable[[Any], Any] = lambda weights: weights / 2,
    raised: Callable[[Any], Any] = lambda weights: weights * 2,
    changed: Callable[[Any], Any] = lambda x: x == 1,
    in_every_round: bool = False,
) -> tuple[Any, int]:
    weights, mistakes = np.ones(X.shape[1]), 0
    for x, label in zip(X, y, strict=True):
        is_wrong = says_yes(weights @ x, bar(X)) != (label == 1)
        mistakes += int(is_wrong)
        if is_wrong or in_every_round:
            weights = np.where(changed(x), (raised if label == 1 else lowered)(weights), weights)
    return weights, mistakes


THE_BAR = "The weights are compared with n, the number of features, which is X.shape[1]."

winnow = Exercise(
    "winnow",
    bit_cases,
    compare(
        run_winnow,
        Slip(
            "tie goes to -1",
            partial(run_winnow, says_yes=np.greater),
            "When w · x is exactly n, Winnow answers +1.",
            0.5,
        ),
        Slip("compared with the number of examples", partial(run_winnow, bar=len), THE_BAR),
        Slip("compared with n/2", partial(run_winnow, bar=lambda X: X.shape[1] / 2), THE_BAR, 0.5),
        Slip(
            "whole-number weights",
            partial(run_winnow, lowered=lambda weights: weights // 2),
            "Half of 1 is 0.5. An array of integers, or //, rounds it down to 0.",
            0.5,
        ),
        Slip(
            "weights set to 0",
            partial(run_winnow, lowered=np.zeros_like),
            "After a wrong +1 the weights are halved, and not struck out.",
        ),
        Slip(
            "weights never lowered",
            partial(run_winnow, lowered=np.asarray),
            "After a wrong +1, halve the weights of the features that are on.",
        ),
        Slip(
            "doubling and halving swapped",
            partial(run_winnow, lowered=lambda w: w * 2, raised=lambda w: w / 2),
            "If the label is +1 and Winnow said -1, its sum was too small.",
        ),
        Slip(
            "every weight changed",
            partial(run_winnow, changed=lambda x: x >= 0),
            "Only the features that are 1 in this example have their weights changed.",
        ),
        Slip(
            "bits used as indices",
            partial(run_winnow, changed=lambda x: np.isin(np.arange(len(x)), x)),
            "weights[x] reads the 0s and 1s as positions. Select with x == 1.",
        ),
        Slip(
            "changes in every round",
            partial(run_winnow, in_every_round=True),
            "After a right answer the weights stay as they are.",
        ),
        hint="Print w · x and the weights after each example, and compare with a run by hand.",
        parts=("weights", "mistakes"),
        edges=[Edge("a zero row", lambda X, **_: not X.any(axis=1).all(), "a point is all zeros")],
    ),
)

EXERCISES = [halving_answers, tree_depth, perceptron, winnow]
