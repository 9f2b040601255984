"""Figures for lecture 10: private examples, the chance of error at each point, and overlaps."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch
from matplotlib.ticker import NullLocator

from pac_lib._inputs import Array
from pac_lib.hard_case import D, Estimate
from pac_lib.plots.lecture06 import PALE, describe, mistakes
from pac_lib.plots.style import BLUE, GREEN, GREY, INK, ORANGE, RED, Figure, figure

__all__ = [
    "bound_and_simulation",
    "by_voters",
    "level_set",
    "mistakes",
    "overlap_tail",
    "private_examples",
    "risk_and_overlap",
    "swap_table",
]

MUTED = "#555555"
# The colour, marker and line of each curve, in the order in which the curves are given.
LOOKS = [(RED, "o", "-"), (ORANGE, "s", "--"), (BLUE, "D", "-"), (GREEN, "^", "-.")]


def by_voters(curves: Mapping[int, dict[int, Estimate]]) -> Figure:
    """`curves[t][m]` is the scaled risk of bagging with t voters, for up to four values of t."""
    named = {f"{t} voter{'s' * (t > 1)}": curve for t, curve in curves.items()}
    fig, ax = figure(
        f"Bagging's expected risk in units of d/m against the sample size m. {describe(named)} "
        "One voter and two climb like a logarithm. Three or more level off.",
    )
    for (name, curve), (colour, marker, line) in zip(named.items(), LOOKS, strict=False):
        sizes = list(curve)
        means, errors = np.transpose([found[:2] for found in curve.values()])
        look = {"color": colour, "marker": marker, "linestyle": line, "markersize": 4.5}
        ax.errorbar(sizes, means, 2 * errors, capsize=3, elinewidth=1, **look)
        at = {"textcoords": "offset points", "annotation_clip": False, "va": "center"}
        ax.annotate(f"{name}: {means[-1]:.1f}", (sizes[-1], means[-1]), (12, 0), color=INK, **at)
    ax.set(xscale="log", xlabel="sample size m", ylabel="expected risk × m/d")
    ax.set_xticks(sizes, [f"{m:,}" for m in sizes])
    ax.set_ylim(bottom=0)
    ax.minorticks_off()
    ax.grid(axis="y", color=PALE, linewidth=0.5)
    ax.set_title("Three voters remove the logarithm", size=15, weight="bold", pad=26)
    subtitle = "One bad ERM, bagged. A flat line is the optimal rate. Bars: two standard errors."
    at = {"xycoords": "axes fraction", "textcoords": "offset points", "color": MUTED}
    ax.annotate(subtitle, (0, 1), (0, 9), **at)
    return fig


def private_examples(first: Array, second: Array, m: int) -> Figure:
    """Which of m examples two voters hold, given the indices that each drew, counted from 0."""
    times = np.array([np.bincount(indices, minlength=m) for indices in (first, second)])
    holds = times > 0
    private = holds & ~holds[::-1]
    counts = private.sum(axis=1)
    title = (
        f"Voter 1 has {counts[0]} private examples and voter 2 has {counts[1]}; "
        f"they share {holds.all(axis=0).sum()}"
    )
    fig, ax = figure(f"A row for each voter and a column for each of {m} examples. {title}.")
    # Fixed margins, since a control redraws this figure and a layout engine is slow.
    fig.set(layout_engine="none", figheight=2.2)
    ax.set_position([0.09, 0.38, 0.9, 0.48])
    colours = ListedColormap(["white", PALE, BLUE])
    cells = holds.astype(int) + private
    ax.pcolormesh(
        np.arange(m + 1) + 0.5, [0, 1, 2], cells, cmap=colours, vmin=0, vmax=2, ec=GREY, lw=0.5
    )
    ax.set_yticks([0.5, 1.5], ["voter 1", "voter 2"])
    ax.set_xticks(range(1, m + 1) if m <= 12 else [1, m // 2, m])
    ax.set(title=title, xlabel="index of the example", ylim=(2, 0))
    key = {"private (dark)": BLUE, "shared (light)": PALE, "not drawn": "white"}
    handles = [Patch(fc=colour, ec=GREY, label=name) for name, colour in key.items()]
    fig.legend(handles=handles, loc="lower center", ncols=3)
    return fig


def risk_and_overlap(domains: Mapping[int, Array], chances: Mapping[int, list[Array]]) -> Figure:
    """`chances[k][i]` is the chance of error at each of `domains[k][i]` points, with k examples."""
    fig, axes = figure(
        "Left: one learner's expected risk against the size of the domain. Its peak grows with "
        "the number k of examples. Right: the expected overlap of two runs, in the same units of "
        "d/k. Its peak is below one half for every k.",
        columns=2,
    )
    for (k, each), (colour, marker, line) in zip(chances.items(), LOOKS, strict=False):
        for power, ax in enumerate(axes, 1):
            scaled = [k * np.mean(w**power) / D for w in each]
            look = {"color": colour, "marker": marker, "linestyle": line, "markersize": 3.5}
            ax.semilogx(np.divide(domains[k], k), scaled, label=f"k = {k:,}", **look)
    for ax, title in zip(axes, ["one run errs: ∫ w", "two runs both err: ∫ w²"], strict=True):
        ax.set(title=title, xlabel="N / k", ylabel="probability, in units of d/k", ylim=(0, None))
        ax.set_xticks([1 / 8, 1 / 2, 2], ["1/8", "1/2", "2"])
        ax.minorticks_off()
    axes[0].legend()
    return fig


def swap_table(patterns: Mapping[str, Array]) -> Figure:
    """`patterns[title]` marks positions, with a row for the sample and a row for the ghost."""
    fig, axes = figure(
        "Patterns of mistakes on pairs of points, the sample above and the ghost below. "
        + " ".join(f"{title}." for title in patterns).replace("\n", " "),
        columns=len(patterns),
        height=1.9,
        sharey=True,
    )
    for ax, (title, marked) in zip(axes, patterns.items(), strict=True):
        rows, pairs = np.indices(np.shape(marked)).reshape(2, -1)
        chosen = np.ravel(marked) > 0
        ax.vlines(pairs + 1, 0, 1, color=PALE, zorder=0)
        ax.plot(pairs + 1, rows, "o", color=GREY, mfc="white", ms=13)
        ax.plot(pairs[chosen] + 1, rows[chosen], "X", color=RED, ms=11)
        ax.set_title(title, size=10, loc="center")
        ax.set(xlabel="pair", xticks=pairs + 1, xlim=(0.3, pairs.max() + 1.7), ylim=(1.5, -0.5))
        ax.set_yticks([0, 1], ["sample", "ghost"])
        ax.spines[:].set_visible(False)
        ax.tick_params(length=0)
    return fig


def level_set(chances: Array, u: float, bound: float) -> Figure:
    """The chance of error at equally likely points, the part of it above u, and a bound on that."""
    N = len(chances)
    excess = np.maximum(chances - u, 0)
    title = (
        f"{np.count_nonzero(excess)} of {N} points lie above u = {u:g}. "
        f"The hatched area is {excess.mean():.4f}, and its bound {bound:.3f}"
    )
    fig, ax = figure(f"The chance of error falls from the first point to the last. {title}.")
    fig.set(layout_engine="none", figheight=3)  # as in private_examples
    ax.set_position([0.09, 0.16, 0.89, 0.74])
    edges = np.arange(N + 1) - 0.5
    x, w = np.repeat(edges, 2)[1:-1], np.repeat(chances, 2)
    ax.fill_between(x, w, color=PALE)
    ax.fill_between(x, u, w, where=w > u, fc=ORANGE, ec=INK, lw=0, hatch="//")
    ax.plot(x, w, color=INK, linewidth=1)
    ax.axhline(u, color=BLUE, linestyle="--")
    ax.text(N - 1, u, "level u", color=BLUE, ha="right", va="bottom")
    ax.hlines(0, -0.5, np.count_nonzero(excess) - 0.5, color=BLUE, linewidth=6, clip_on=False)
    ax.set(title=title, xlabel="point x (the thick bar is the level set)")
    ax.set(ylabel="chance of error w(x)", xlim=(-0.5, N - 0.5))
    ax.set_ylim(0, 1.15 * max(u, chances.max()))
    ax.locator_params(nbins=4)
    return fig


def overlap_tail(scaled: Array, mean_bound: float, rate: float, start: float) -> Figure:
    """The tail of simulated values of k × overlap, under two bounds on it.

    They are Markov's, mean_bound / z, and the exponential one, exp(start - rate * z).
    """
    fig, ax = figure(
        "The probability that k times the overlap is at least z, on a logarithmic axis. The bound "
        "from the mean hardly falls. The exponential bound falls along a straight line, and the "
        "simulated tail lies far to the left of both.",
        height=3.2,
    )
    z, seen = np.linspace(1, 60, 200), np.unique(scaled)
    ax.semilogy(z, np.minimum(mean_bound / z, 1), ":", color=GREY, label="bound from the mean")
    exponential = np.minimum(np.exp(start - rate * z), 1)
    ax.semilogy(z, exponential, "--", color=BLUE, label="exponential bound")
    tail = [np.mean(scaled >= value) for value in seen]
    ax.semilogy(seen, tail, "o-", color=RED, markersize=4, label="simulated")
    ax.set(xlabel="z", ylabel="Pr[k × overlap ≥ z]", ylim=(1e-4, 1.5))
    ax.legend(loc="lower center")
    return fig


def bound_and_simulation(sizes: Sequence[int], lines: Mapping[str, Sequence[float]]) -> Figure:
    """`lines[name]` holds a risk for each sample size."""
    ends = " ".join(f"{name}: {risks[0]:.2g} to {risks[-1]:.2g}." for name, risks in lines.items())
    fig, ax = figure(f"Risk against the sample size, on logarithmic axes. {ends}")
    for (name, risks), (colour, marker, line) in zip(lines.items(), LOOKS, strict=False):
        ax.loglog(sizes, risks, color=colour, marker=marker, linestyle=line, ms=4.5, label=name)
    ax.set(xlabel="sample size m = n", ylabel="risk")
    ax.set_xticks(sizes, [f"{m:,}" for m in sizes])
    ax.set_yticks([0.001, 0.01, 0.1, 1], ["0.001", "0.01", "0.1", "1"])
    for axis in ax.xaxis, ax.yaxis:
        axis.set_minor_locator(NullLocator())
    fig.legend(loc="outside lower center", ncols=len(lines))
    return fig
