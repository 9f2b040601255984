"""Figures for lecture 7: bootstrap samples, the central experiment, and margins."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np
from matplotlib.colors import ListedColormap

from pac_lib._inputs import Array
from pac_lib.hard_case import Estimate, membership
from pac_lib.plots.lecture06 import (
    LOOKS,
    PALE,
    SCALED_RISK,
    Curves,
    describe,
    draw_estimates,
    draw_matrix,
    draw_scaled_risks,
)
from pac_lib.plots.style import BLUE, GREEN, GREY, INK, RED, Figure, figure

MUTED = "#555555"


def designs(index_sets: dict[str, Iterable[Array]], m: int) -> Figure:
    """`index_sets[title]` lists, for each voter, its positions among the m examples."""
    fig, axes = figure(
        f"Which of {m} examples each voter holds, with a row for each voter, for: "
        f"{'; '.join(index_sets)}.",
        columns=len(index_sets),
        height=2.8,
        squeeze=False,
    )
    for ax, (title, sets) in zip(axes[0], index_sets.items(), strict=True):
        draw_matrix(ax, membership(sets, m))
        ax.set(title=title, xlabel="position in the sample")
    axes[0, 0].set_ylabel("voter (holds the blue)")
    for ax in fig.axes:
        ax.locator_params(axis="x", integer=True)
    return fig


def central_experiment(curves: Curves) -> Figure:
    """The course in one picture, from `hard_case.compare()`. It needs ERM and bagging."""
    fig, ax = figure(
        f"Expected risk in units of d/m against the sample size m. {describe(curves)} "
        "The bad ERM climbs like a logarithm, and votes of the same ERM stay flat.",
    )
    draw_scaled_risks(ax, curves)
    captions = {
        "ERM": ("One bad ERM", "grows like log m", 0),
        "Hanneke": ("Hanneke's vote", "structured sub-samples", 12),
        "bagging": ("Bagging", "random sub-samples", -12),
        "majority of three": ("Majority of three", "disjoint thirds", 0),
    }
    for name, curve in curves.items():
        title, remark, lift = captions[name]
        end = max(curve), curve[max(curve)].mean
        at = {"xy": end, "textcoords": "offset points", "annotation_clip": False}
        ax.annotate(title, xytext=(24, lift + 2), color=LOOKS[name][0], weight="bold", **at)
        ax.annotate(remark, xytext=(24, lift - 10), color=MUTED, **at)
    erm = [found.mean for found in curves["ERM"].values()]
    bagging = [found.mean for found in curves["bagging"].values()]
    sizes = list(curves["ERM"])
    ax.fill_between(sizes, bagging, erm, color=RED, alpha=0.07, linewidth=0)
    for m, high, low in zip(sizes, erm, bagging, strict=True):
        at = {"textcoords": "offset points", "ha": "center"}
        ax.annotate(f"{high:.2f}", (m, high), (-4, 8), color=RED, **at)
        ax.annotate(f"{low:.2f}", (m, low), (0, -16), color=BLUE, **at)
    ax.set(ylabel="expected risk × m/d", ylim=(0, 1.16 * max(erm)))
    ax.set_xlim(sizes[0] / 1.25, sizes[-1] * 1.15)
    ax.grid(axis="y", color=PALE, linewidth=0.5)
    ax.set_axisbelow(True)
    ax.set_title("Voting removes the logarithm", size=15, weight="bold", pad=26)
    subtitle = "The same learner, alone and as a vote. A flat line is the optimal rate, d/m."
    at = {"xycoords": "axes fraction", "textcoords": "offset points", "color": MUTED}
    ax.annotate(subtitle, (0, 1), (0, 9), **at)
    return fig


def second_look(m: int, by_domain: dict[str, list[Estimate]], one_law: Curves) -> Figure:
    """`by_domain[learner]` has many domains at this m; `one_law[learner]` has many m."""
    fig, (left, right) = figure(
        "Left: scaled risk against the size of the domain. ERM has a high peak; bagging stays near "
        f"or below 1 throughout. Right: one distribution for every m. {describe(one_law)}",
        columns=2,
    )
    for name, found in by_domain.items():
        draw_estimates(left, [estimate.N or 0 for estimate in found], found, name)
    left.set(title=f"m = {m:,}, many domains", xlabel="size N of the domain", ylabel=SCALED_RISK)
    left.legend()
    draw_scaled_risks(right, one_law)
    right.set(title="one distribution, many m", ylim=left.get_ylim())
    return fig


def small_bootstraps(m: int, by_size: dict[int, Estimate], erm: Estimate) -> Figure:
    """`by_size[n]` is bagging on n draws from m examples, and `erm` is one ERM on all m."""
    fig, ax = figure(
        "Bagging's scaled risk against the size of its bootstrap samples, on logarithmic axes. "
        "It rises steeply as they shrink, and passes that of a single bad ERM.",
        height=3,
    )
    shares = [n / m for n in by_size]
    draw_estimates(ax, shares, by_size.values(), "bagging")
    ax.axhline(erm.mean, color=RED, linestyle="--", label="one bad ERM on all m examples")
    ax.set(xscale="log", yscale="log", xlabel=f"n / m, for m = {m:,}", ylabel=SCALED_RISK)
    ax.set_xticks(shares, [f"{share:.2g}" for share in shares])
    ax.set_yticks([1, 3, 10, 30], ["1", "3", "10", "30"])
    ax.minorticks_off()
    ax.legend()
    return fig


def voters(
    sizes: Sequence[int], counts: dict[str, list[int]], m: int, by_t: dict[int, Estimate]
) -> Figure:
    """`counts[learner]` holds voters for each sample size. `by_t[t]` is bagging at this m."""
    fig, (left, right) = figure(
        "Left: Hanneke's number of voters grows like a power of m and overtakes bagging's, which "
        "is nearly flat. Right: bagging's scaled risk falls with the number of voters and levels "
        "off well before the number that the theorem asks for.",
        columns=2,
    )
    for name, values in counts.items():
        colour, marker, line = LOOKS[name]
        left.loglog(sizes, values, color=colour, marker=marker, linestyle=line, ms=4, label=name)
    left.set(title="what the theorems ask for", xlabel="sample size m", ylabel="voters")
    left.legend()
    draw_estimates(right, list(by_t), by_t.values(), "bagging")
    right.set(title=f"what bagging achieves at m = {m:,}", xscale="log", ylim=(0, None))
    right.set(xlabel="voters t", ylabel=SCALED_RISK)
    right.set_xticks(list(by_t), map(str, by_t))
    right.minorticks_off()
    return fig


def left_out(shares: dict[str, Array]) -> Figure:
    """`shares[name][j]` is the share of the sample that none of the first j + 1 voters holds."""
    starts = ", ".join(f"{values[0]:.2f} for {name}" for name, values in shares.items())
    fig, ax = figure(
        "The share of the sample that a group of voters leaves out, against the group's size. "
        "For bootstrap samples it decays exponentially. For Sub-Sample it is at least a quarter "
        f"until the group has more than a third of all voters. It starts at {starts}.",
        height=3,
    )
    for name, values in shares.items():
        colour, _, line = LOOKS[name]
        groups = np.arange(1, len(values) + 1)
        ax.step(groups, values, where="mid", color=colour, linestyle=line, label=name)
    ax.set(xlabel="voters in the group", ylabel="share of the sample left out", ylim=(-0.03, 1))
    ax.locator_params(nbins=5)
    ax.legend(loc="upper right")
    return fig


def margins(running: Array, limits: Array) -> Figure:
    """`running[j, x]` is the margin at x of the first j + 1 voters; `limits[x]` is that of g_S."""
    ends = ", ".join(f"{margin:.2f}" for margin in running[-1])
    fig, ax = figure(
        "The margin of bagging at each point as voters are added. Each curve wanders at first and "
        "then settles on the margin of the vote over all bootstrap samples. "
        f"With {len(running)} voters the margins are {ends}."
    )
    t = np.arange(1, len(running) + 1)
    for x, curve in enumerate(running.T):
        (line,) = ax.plot(t, curve, linewidth=1.4, label=f"x = {x}")
        ax.plot(t[-1], limits[x], "<", color=line.get_color(), markersize=9, clip_on=False)
    ax.axhspan(-1.05, 0, color=PALE, alpha=0.4, linewidth=0)
    ax.text(0.98, 0.03, "the vote errs", transform=ax.transAxes, ha="right", color=MUTED)
    ax.plot([], [], "<", color=INK, label="limit")
    ax.set(xscale="log", xlabel="voters t", ylabel="margin", xlim=(1, t[-1]), ylim=(-1.05, 1.05))
    ax.set_yticks([-1, 0, 1 / 3, 1], ["−1", "0", "1/3", "1"])
    ticks = [tick for tick in (1, 10, 100) if tick < t[-1]] + [t[-1]]
    ax.set_xticks(ticks, map(str, ticks))
    ax.minorticks_off()
    fig.legend(loc="outside right upper")
    return fig


def tail(rounds: Sequence[int], measured: Sequence[float], bound: Array) -> Figure:
    """`measured` and `bound` hold a probability for each number of voters in `rounds`."""
    fig, ax = figure(
        "The probability that a vote of t voters errs when each errs with probability one third, "
        "on a logarithmic axis. It lies below the bound exp(−t/18), and falls at nearly that rate.",
        height=3,
    )
    ax.semilogy(rounds, bound, "--", color=GREY, label="the bound exp(−t/18)")
    ax.semilogy(rounds, measured, "o-", color=GREEN, markersize=4, label="measured")
    ax.set(xlabel="voters t", ylabel="probability that the vote errs")
    ax.legend()
    return fig


def two_averages(wrong: Array) -> Figure:
    """A table of polls against points, with the share of marks in each row and each column."""
    polls, points = wrong.shape
    fig, ax = figure(
        "A row for each poll and a column for each point, marked where the poll is wrong. The "
        f"rows' shares of marks and the columns' shares both average {wrong.mean():.3f}.",
        height=3.1,
    )
    ax.pcolormesh(wrong, cmap=ListedColormap(["white", RED]), ec=GREY, lw=0.5)
    ax.set_xticks(np.arange(points) + 0.5, [f"{n}/{polls}" for n in wrong.sum(axis=0)])
    ax.set_yticks(np.arange(polls) + 0.5, [f"{n}/{points}" for n in wrong.sum(axis=1)])
    ax.set_xlabel("a column for each point x: the share of polls that are wrong there")
    ax.set_ylabel("a row for each poll B:\nthe share of points that it gets wrong")
    ax.set_ylim(polls, 0)
    ax.tick_params(length=0)
    return fig
