"""Figures for lecture 3: the sample complexity of a finite class, and how tight it is."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from pac_lib import bounds
from pac_lib._inputs import Array
from pac_lib.classes.finite import Thresholds
from pac_lib.plots.style import BLUE, GREEN, GREY, INK, ORANGE, RED, Figure, figure


def two_gaps(H: Thresholds, risks: Array, empirical: Array) -> Figure:
    """`risks` and `empirical` have an entry for each threshold of `H`."""
    chosen, best, gap = empirical.argmin(), risks.argmin(), abs(empirical - risks).max()
    title = (
        f"Estimation error {risks[chosen] - risks[best]:.3f}; twice the maximal gap {2 * gap:.3f}"
    )
    fig, ax = figure(
        "Risk and empirical risk against the threshold. One bar joins them at ERM's choice and "
        f"another at the best in the class. A broad band marks the maximal gap. {title}."
    )
    ax.plot(H.thetas, risks, "--", color=RED, linewidth=1.2, label="risk")
    ax.step(H.thetas, empirical, "-", where="mid", color=BLUE, lw=1.2, label="empirical risk")
    for j, name, colour, marker in [
        (chosen, "gap of ERM's choice", INK, "o"),
        (best, "gap of the best", GREEN, "s"),
    ]:
        ends = [risks[j], empirical[j]]
        ax.plot([H.thetas[j]] * 2, ends, f"{marker}-", color=colour, linewidth=2.5, label=name)
    widest = abs(empirical - risks).argmax()
    ends = [risks[widest], empirical[widest]]
    look = {"color": (ORANGE, 0.55), "linewidth": 9, "solid_capstyle": "butt", "zorder": 1}
    ax.plot([H.thetas[widest]] * 2, ends, "-", label="the maximal gap", **look)
    ax.set(xlabel="threshold θ (cm)", ylabel="share of mistakes", title=title)
    ax.set_ylim(-0.02, max(0.6, empirical.max() + 0.03))
    ax.locator_params(axis="y", nbins=5)
    fig.legend(loc="outside right upper")
    return fig


def errors_against_gaps(gaps: Array, errors: Array) -> Figure:
    """The maximal gap and ERM's estimation error, with an entry for each sample."""
    fig, ax = figure(
        f"Estimation error against maximal gap, for {len(gaps)} samples. No point lies above the "
        "line of slope 2, and most lie far below it."
    )
    ends = np.array([0, 1.05 * gaps.max()])
    ax.plot(ends, 2 * ends, "-", color=INK, label="twice the maximal gap")
    ax.plot(gaps, errors, ".", color=BLUE, alpha=0.3, markersize=4, label="one sample")
    ax.set(xlabel="maximal gap", ylabel="estimation error", xlim=ends, ylim=(-0.01, 0.5))
    ax.legend(loc="upper left")
    return fig


def calculator(size: int, epsilon: float, delta: float) -> Figure:
    """The promised probability of success as m grows, for a class of `size` hypotheses."""
    needed = bounds.finite_sample_size(size, epsilon, delta)
    title = f"ε = {epsilon}, δ = {delta}: {needed:,} examples suffice"
    fig, ax = figure(
        "The guaranteed probability of success against the sample size. It stays at zero for a "
        f"long while and then climbs towards one. With {size:.3g} hypotheses and {title}."
    )
    sizes = np.linspace(1, 2 * needed, 400).round()
    promised = [max(0, 1 - bounds.ulln_bound(size, m, epsilon / 2)) for m in sizes]
    ax.plot(sizes, promised, color=BLUE, label="what the theorem promises")
    ax.axhline(1 - delta, color=GREY, linestyle=":", label="1 − δ")
    ax.plot(needed, 1 - delta, "o", color=RED)
    ax.set(xlabel="sample size m", ylabel="probability of success", title=title)
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.locator_params(axis="x", nbins=6)
    ax.legend(loc="lower right")
    return fig


def ladder(steps: dict[str, float]) -> Figure:
    """`steps[name]` is the sample size that is needed after that step."""
    fig, ax = figure(
        "Bars of the sample size needed as each inequality of the proof is replaced by the "
        f"truth: {', '.join(f'{m:,.0f}' for m in steps.values())}.",
        height=2.4,
    )
    bars = ax.barh(list(steps), list(steps.values()), color=BLUE)
    ax.bar_label(bars, fmt="{:,.0f}", padding=3)
    ax.invert_yaxis()
    ax.set(xlabel="sample size m", xmargin=0.12)
    return fig


def bound_and_need(by_size: Array, by_epsilon: Array) -> Figure:
    """Each argument has the columns: class size or ε, the bound, the examples needed."""
    fig, (left, right) = figure(
        "The bound, and the number of examples that ERM needs among independent rivals. Left: "
        "both grow in step with the logarithm of the class's size. Right: against ε on "
        "logarithmic axes, they are parallel lines of slope minus two.",
        columns=2,
    )
    for ax, rows in [(left, by_size), (right, by_epsilon)]:
        _bound_and_truth(ax, rows[:, 0], rows[:, 1], rows[:, 2], "what ERM needs")
    left.set(
        xlabel="number of hypotheses", ylabel="sample size m", title="ε = 0.05", ylim=(0, None)
    )
    right.set(xlabel="accuracy ε", yscale="log", title="61 hypotheses")
    right.set_xticks(by_epsilon[:, 0], [f"{epsilon:g}" for epsilon in by_epsilon[:, 0]])
    right.set_xticks([], minor=True)
    left.legend(loc="upper left")
    return fig


def finer_grids(sizes: Sequence[int], bound: Sequence[float], gaps: Sequence[float]) -> Figure:
    """`bound` and `gaps` have an entry for each number of thresholds in `sizes`."""
    fig, ax = figure(
        "The maximal gap that nine samples in ten stay under, against the number of thresholds. "
        "The bound keeps rising, while the measured value levels off."
    )
    _bound_and_truth(ax, sizes, bound, gaps, "measured")
    ax.set(xlabel="number of thresholds", ylabel="gap that 90% of samples\nstay under")
    ax.set_ylim(0, None)
    ax.legend(loc="lower right")
    return fig


def _bound_and_truth(ax: Any, x: Any, bound: Any, truth: Any, name: str) -> None:
    ax.semilogx(x, bound, "-", color=INK, linewidth=2.5, label="the bound")
    ax.semilogx(x, truth, "o--", color=BLUE, markersize=4, label=name)
