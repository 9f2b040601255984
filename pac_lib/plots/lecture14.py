"""Figures for lecture 14: games against an adversary, mistake trees, weights and the perceptron."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.patches import Circle, FancyBboxPatch
from matplotlib.ticker import MaxNLocator

from pac_lib._inputs import Array
from pac_lib.plots.style import BLUE, GREEN, GREY, INK, RED, Figure, figure

__all__ = [
    "game",
    "label_table",
    "mistake_tree",
    "nested_classes",
    "perceptron_step",
    "squeeze",
    "survivors",
    "total_weight",
]

LIGHT = "#DCEBF5"


def _signed(label: int) -> str:
    return "+1" if label > 0 else "−1"


def _quick(alt: str, height: float, box: list[float]) -> tuple[Figure, Any]:
    """A figure with fixed margins, since a control redraws it and a layout engine is slow."""
    fig, ax = figure(alt, height=height)
    fig.set_layout_engine("none")
    ax.set_position(box)
    # Placing the labels by hand saves measuring every tick.
    ax.xaxis.set_label_coords(0.5, -0.34 / (height * box[3]))
    ax.yaxis.set_label_coords(-0.45 / (fig.get_figwidth() * box[2]), 0.5)
    return fig, ax


def survivors(games: Mapping[str, Sequence[int]]) -> Figure:
    """`games[name][k]` is the number of members that survive that learner's first k mistakes."""
    told = " ".join(f"{name} makes {len(sizes) - 1} mistakes." for name, sizes in games.items())
    fig, ax = figure(f"The number of survivors against the number of mistakes. {told}", height=3)
    for (name, sizes), marker in zip(games.items(), "os^", strict=False):
        ax.plot(sizes, marker=marker, markersize=3.5, label=f"{name}: {len(sizes) - 1} mistakes")
    ax.set(xlabel="mistakes so far", ylabel="survivors", ylim=(0, None))
    ax.legend()
    return fig


def game(rounds: Sequence[tuple[int, int, int, int]], low: int, high: int) -> Figure:
    """A game on the thresholds from `low` to `high`.

    A round is its point, the player's answer, and the least and greatest threshold that survive.
    """
    lines = [f"{x} cm: you say {_signed(said)}, it is {_signed(-said)}" for x, said, *_ in rounds]
    title = f"{len(rounds)} mistakes, and the threshold {rounds[-1][2]} gives all these labels"
    alt = f"A bar for each round shows the thresholds that survive it. {'; '.join(lines)}. {title}."
    fig, ax = _quick(alt, 2.8, [0.31, 0.17, 0.67, 0.72])
    asked, _, least, greatest = np.transpose([(np.nan, 0, low, high), *rounds])
    rows = np.arange(len(least))
    ax.hlines(rows, least - 0.5, greatest + 0.5, color=BLUE, linewidth=11, linestyle="-")
    ax.plot(asked + 0.5, rows - 0.42, "v", color=RED)
    ax.set_yticks(rows, ["at the start", *lines])
    ax.set(xlabel="surviving thresholds (cm); ▼ is the question", ylim=(len(rounds) + 0.6, -0.6))
    ax.set_xticks(range(low, high + 1, 20))
    ax.set_title(title, y=1)
    return fig


def mistake_tree(depth: int, path: Sequence[int]) -> Figure:
    """The tree that the thresholds 1 to 2**depth shatter, with the path of these labels in bold."""
    fig, ax = figure(
        f"A binary tree of depth {depth}. Each node holds the point that cuts its thresholds in "
        f"half, and each of the {2**depth} leaves holds the one threshold that gives the labels "
        f"on its path. The path with the labels {', '.join(map(_signed, path))} is in bold.",
        height=1 + 0.75 * depth,
    )

    def draw(low: int, high: int, level: int, is_on_path: bool) -> None:
        middle = (low + high) / 2
        shape = "square" if low == high else "round"
        box = {"boxstyle": f"{shape},pad=0.35", "fc": LIGHT if is_on_path else "white", "ec": INK}
        name = f"θ = {low}" if low == high else f"x = {(low + high) // 2}"
        ax.text(middle, -level, name, ha="center", va="center", bbox=box, size=11)
        if low == high:
            return
        for label, (a, b) in {+1: (low, int(middle)), -1: (int(middle) + 1, high)}.items():
            is_bold = is_on_path and path[level] == label
            look = {"color": BLUE, "lw": 3.5} if is_bold else {"color": GREY, "lw": 1.2}
            ax.plot([middle, (a + b) / 2], [-level, -level - 1], linestyle="-", **look)
            at = ((middle + (a + b) / 2) / 2, -level - 0.5)
            shift = {"xytext": (-14 * label, 5), "textcoords": "offset points"}
            ax.annotate(_signed(label), at, ha="center", **shift)
            draw(a, b, level + 1, is_bold)

    draw(1, 2**depth, 0, True)
    ax.set(xlim=(0.5, 2**depth + 0.5), ylim=(-depth - 0.3, 0.3))
    ax.set_axis_off()
    return fig


def label_table(table: Array) -> Figure:
    """A class as a table of labels, with a row for each member and a column for each point."""
    members, points = table.shape
    rows = "; ".join(", ".join(map(str, np.flatnonzero(row == 1))) or "none" for row in table)
    fig, ax = figure(
        f"A table of {members} members and {points} points. The points at which each member "
        f"says +1 are: {rows}.",
        height=0.7 + 0.27 * members,
    )
    edges = [np.arange(n + 1) - 0.5 for n in (points, members)]
    ax.pcolormesh(*edges, table, cmap=ListedColormap(["white", BLUE]), vmin=-1, vmax=1, ec=GREY)
    for (row, column), label in np.ndenumerate(table):
        colour = "white" if label > 0 else INK
        ax.text(column, row, _signed(label)[0], ha="center", va="center", color=colour, size=12)
    ax.set(xticks=range(points), yticks=range(members), xlabel="point", ylabel="member")
    ax.set(ylim=(members - 0.5, -0.5), aspect=0.6)
    return fig


def total_weight(wrong: Array, mistakes: Array, beta: float) -> Figure:
    """Weighted majority's total weight between its two bounds.

    `wrong[i, j]` says whether expert j errs in round i, and `mistakes[i]` whether the vote does.
    """
    by_expert, by_vote, experts = wrong.cumsum(axis=0), mistakes.cumsum(), wrong.shape[1]
    best = by_expert.min(axis=1)
    title = f"β = {beta:g}: the vote makes {by_vote[-1]} mistakes, and the best expert {best[-1]}"
    fig, ax = _quick(
        "The logarithm of the total weight falls as the rounds go by. It stays below a ceiling "
        "that falls at each mistake of the vote, and above the weight of the best expert. "
        f"{title}.",
        3.3,
        [0.1, 0.15, 0.88, 0.75],
    )
    rounds = np.arange(1, len(best) + 1)
    ceiling = np.log(experts) + by_vote * np.log((1 + beta) / 2)
    total = np.logaddexp.reduce(by_expert * np.log(beta), axis=1)
    ax.plot(rounds, ceiling, "--", color=RED, label="ceiling, from the vote's mistakes")
    ax.plot(rounds, total, "-", color=BLUE, label="total weight W")
    ax.plot(rounds, best * np.log(beta), ":", color=INK, label="floor: the best expert's weight")
    ax.set(xlabel="round", ylabel="ln of the weight")
    ax.locator_params(nbins=4)
    ax.set_title(title, y=1)
    ax.legend()
    return fig


def perceptron_step(X: Array, y: Array, path: Array, k: int) -> Figure:
    """Points in the unit disc, and the perceptron's update from `path[k - 1]` to `path[k]`."""
    before, after = path[k - 1], path[k]
    wrong = y * (X @ after) <= 0
    title = f"After update {k}, {wrong.sum()} of {len(y)} points are wrong"
    fig, ax = _quick(
        "Points in a disc, with the positives on the right and the negatives on the left. A stroke "
        f"shows w, and a line through the origin at a right angle to it is the boundary. {title}.",
        3.6,
        [0.08, 0.13, 0.5, 0.78],
    )
    ax.add_patch(Circle((0, 0), 1, fill=False, ec=GREY, lw=0.8))
    ax.plot(*X[y == 1].T, "+", color=BLUE, markersize=5)
    ax.plot(*X[y == -1].T, "_", color=RED, markersize=5)
    ax.plot(*X[wrong].T, "o", mfc="none", mec=GREY, markersize=8, label="still wrong")
    across = 2 * np.array([-after[1], after[0]]) / np.linalg.norm(after)
    ax.plot(*np.transpose([across, -across]), "-", color=INK, lw=1, label="boundary")
    ax.plot(*np.transpose([0 * before, before]), ":", color=INK, label="w before")
    ax.plot(*np.transpose([before, after]), "--", color=GREEN, lw=2.5, label="the step, y x")
    ax.plot(*np.transpose([0 * after, after]), "-o", color=INK, markevery=[1], label="w after")
    reach = max(1.1, 1.05 * abs(path).max())
    ax.set(xlim=(-1.3 * reach, 1.3 * reach), ylim=(-reach, reach), aspect=1)
    ax.set(xticks=[-1, 0, 1], yticks=[-1, 0, 1], xlabel="first feature", ylabel="second feature")
    ax.set_title(title, y=1)
    ax.legend(loc="center left", bbox_to_anchor=(1.05, 0.5))
    return fig


def squeeze(path: Array, u: Array, gamma: float, r: float) -> Figure:
    """The perceptron's progress along u, and its length, between the two bounds of the proof."""
    updates, most = len(path) - 1, (r / gamma) ** 2
    fig, ax = figure(
        "Against the number of updates, a straight line and a square root, which cross at "
        f"{most:.0f}. The length of w and its progress along u stay between the two, and end "
        f"after {updates} updates."
    )
    M = np.linspace(0, 1.2 * most, 300)
    ax.plot(M, r * np.sqrt(M), "--", color=RED, label="ceiling, r √M")
    ax.plot(np.linalg.norm(path, axis=1), "-", color=BLUE, label="length of w")
    ax.plot(path @ u, "-.", color=GREEN, label="progress, u · w")
    ax.plot(M, gamma * M, ":", color=INK, label="floor, γ M")
    ax.plot(most, gamma * most, "o", color=INK)
    at = {"xytext": (8, -16), "textcoords": "offset points"}
    ax.annotate(f"(r/γ)² = {most:.0f}", (most, gamma * most), **at)
    ax.set(xlabel="updates M", ylabel="length", xlim=(0, None), ylim=(0, None))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.legend()
    return fig


def nested_classes() -> Figure:
    """Four kinds of class, each inside the last, with an example that is not in the next."""
    kinds = [
        ("any class", "finitely many positives on the line"),
        ("finite VC dimension: learnable from a sample", "all real thresholds"),
        ("finite Littlestone dimension: a mistake bound", "at most one positive on the line"),
        ("finite", "61 thresholds"),
    ]
    told = "; ".join(f"{name}, such as {example}" for name, example in kinds)
    fig, ax = figure(f"Four boxes, each inside the one before: {told}.", height=2.7)
    for level, (name, example) in enumerate(kinds):
        left, top, bottom = 0.2 * level, 4.4 - level, 0.15 * level
        box = FancyBboxPatch((left, bottom), 10 - 2 * left, top - bottom, "round,pad=0.05")
        box.set(facecolor=LIGHT if level % 2 else "white", edgecolor=INK)
        ax.add_patch(box)
        ax.text(left + 0.15, top - 0.45, name, va="center", weight="bold")
        ax.text(9.85 - left, top - 0.45, example, va="center", ha="right", style="italic")
    ax.set(xlim=(-0.1, 10.1), ylim=(-0.1, 4.5))
    ax.set_axis_off()
    return fig
