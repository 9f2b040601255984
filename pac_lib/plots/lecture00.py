"""Figures for the start page and the refresher."""

from __future__ import annotations

import numpy as np
from matplotlib.colors import ListedColormap

from pac_lib._inputs import Array
from pac_lib.plots.style import BLUE, GREY, INK, RED, Figure, figure


def weeks(needs: dict[int, list[int]]) -> Figure:
    """Which week needs which. `needs` has the weeks in the order taught, and what each needs."""
    in_words = [
        f"week {week} needs {' and '.join(map(str, needed))}"
        for week, needed in needs.items()
        if needed
    ]
    order = list(needs)
    arrows = [(order.index(each), x) for x, week in enumerate(order) for each in needs[week]]
    arc = 0.12 * max((abs(end - start) for start, end in arrows), default=0)  # inches high
    fig, ax = figure(f"Which week needs which: {'; '.join(in_words) or 'none'}.", height=0.5 + arc)
    for x, week in enumerate(order):
        ax.plot(x, 0, "o", ms=21, mfc=(BLUE, 0.14), mec=BLUE, clip_on=False)
        ax.text(x, 0, week, ha="center", va="center_baseline")
    look = {"arrowstyle": "-|>", "color": INK, "shrinkA": 12, "shrinkB": 12}
    for start, end in arrows:
        bend = "arc3,rad=0" if end == start + 1 else "arc3,rad=-0.45"
        ax.annotate("", (end, 0), (start, 0), arrowprops=look | {"connectionstyle": bend})
    ax.set(xlim=(-0.5, max(len(order), 14) - 0.5), ylim=(-0.2, 0.2 + arc))
    ax.axis("off")
    return fig


def two_dice(event: Array) -> Figure:
    """`event[i, j]` says whether the event occurs when the dice show i + 1 and j + 1."""
    faces = len(event)
    by_row = [f"{count}/{faces}" for count in event.sum(axis=1)]
    total = f"{event.sum()}/{event.size}"
    fig, ax = figure(
        "A row for each value of the first die and a column for each of the second. The rows' "
        f"shares of the event are {', '.join(by_row)}, and their average is {total}.",
        height=3,
    )
    ax.pcolormesh(event, cmap=ListedColormap(["white", (BLUE, 0.6)]), ec=GREY, lw=0.5)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_ticks(np.arange(faces) + 0.5, map(str, range(1, faces + 1)))
    for row, share in enumerate(by_row):
        ax.text(faces + 0.4, row + 0.5, f"q({row + 1}) = {share}", va="center")
    ax.text(faces + 3, faces / 2, f"average of the rows:\n{total}", va="center", weight="bold")
    ax.set(xlabel="second die, Y", ylabel="first die, X", ylim=(faces, 0), aspect="equal")
    ax.tick_params(length=0)
    return fig


def markov(u: float) -> Figure:
    """The indicator of z ≥ u, under the line z/u."""
    fig, ax = figure(
        f"A step from 0 to 1 at z = {u}, and the line z/{u}, which touches its corner and never "
        "lies below it.",
        height=2.5,
    )
    z = np.array([0, u, u, 2 * u])
    ax.plot(z, z / u, "--", color=BLUE, label=f"z / {u}")
    ax.plot(z, [0, 0, 1, 1], "-", color=RED, label=f"1 if z ≥ {u}, else 0")
    ax.set(xlabel="z", ylabel="value")
    ax.legend()
    return fig


def tangent() -> Figure:
    """The exponential above its tangent at 0."""
    fig, ax = figure(
        "The curve of e to the u lies above the line 1 + u, and touches it at u = 0.", height=2.5
    )
    u = np.linspace(-1.5, 1.5, 121)
    ax.plot(u, np.exp(u), color=BLUE, label="$e^u$")
    ax.plot(u, 1 + u, "--", color=RED, label="$1 + u$")
    ax.set(xlabel="u", ylabel="value")
    ax.legend()
    return fig


def error_bars(means: Array, errors: Array, truth: float) -> Figure:
    """Several estimates of one number, each with a bar of two standard errors either way."""
    covers = abs(means - truth) <= 2 * errors
    summary = f"{covers.sum()} of {len(means)} bars cover the true value, {truth}"
    fig, ax = figure(f"Estimates with their error bars. {summary}.", height=2.7)
    number = np.arange(1, len(means) + 1)
    for which, marker, colour in [(covers, "o", BLUE), (~covers, "X", RED)]:
        ax.errorbar(number[which], means[which], 2 * errors[which], fmt=marker, color=colour, lw=1)
    ax.axhline(truth, color=INK, linestyle="--", linewidth=1)
    ax.set(title=summary, xlabel="experiment", ylabel="mean of the rolls")
    return fig
