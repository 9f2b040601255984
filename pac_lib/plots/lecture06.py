"""Figures for lecture 6: Sub-Sample, the held-out block, and errors that seldom coincide."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch

from pac_lib._inputs import Array
from pac_lib.ensembles.index_sets import hanneke_subsamples, split
from pac_lib.hard_case import Estimate, membership
from pac_lib.plots.style import BLUE, GREEN, GREY, INK, PURPLE, RED, Figure, figure

PALE = "#D4D4D4"
MOST_RULED_ROWS = 27  # with more, the lines between the rows would hide them
SCALED_RISK = "m × expected risk / d"
# Each learner's colour, marker and line.
LOOKS = {
    "ERM": (RED, "o", "-"),
    "Hanneke": (GREEN, "s", "--"),
    "bagging": (BLUE, "D", "-"),
    "majority of three": (PURPLE, "^", "-."),
}
Curves = dict[str, dict[int, Estimate]]


def mistakes(rows: dict[str, Array], N: int) -> Figure:
    """`rows[name]` lists the points at which a predictor errs. The last row is the vote."""
    *_, last = rows
    fig, ax = figure(
        "The points at which each predictor errs, a row for each. "
        + "; ".join(f"{name}: {len(points)}" for name, points in rows.items())
        + ".",
        height=0.9 + 0.36 * len(rows),
    )
    shown = np.unique(np.concatenate(list(rows.values())))
    for row, (name, points) in enumerate(rows.items()):
        marker, colour = ("X", INK) if name == last else ("o", RED)
        ax.plot(shown.searchsorted(points), np.full(len(points), row), marker, color=colour, ms=9)
    for column in shown.searchsorted(rows[last]):
        ax.axvspan(column - 0.3, column + 0.3, color=PALE, alpha=0.5, linewidth=0)
    ax.set_xticks(range(len(shown)), map(str, shown))
    ax.set_yticks(range(len(rows)), list(rows))
    ax.set(xlim=(-1, len(shown)), ylim=(len(rows) - 0.5, -0.5))
    ax.set_xlabel(f"the points, out of {N}, at which one of them errs")
    ax.spines["left"].set_visible(False)
    ax.tick_params(axis="y", length=0)
    ax.grid(axis="y", color=PALE)
    return fig


def recursion(m: int, depths: Sequence[int]) -> Figure:
    """What the calls at each depth have settled. Depths past the last show the sub-samples."""
    fig, axes = figure(
        f"Sub-Sample on {m} examples, with a column for each example and a row for each call. "
        "Every call leaves out one of the last three quarters of what was still undecided.",
        rows=len(depths),
        height=1.7 + 1.2 * len(depths),
        sharex=True,
        squeeze=False,
    )
    holds = membership(hanneke_subsamples(m), m)
    for ax, depth in zip(axes[:, 0], depths, strict=True):
        # A call keeps an example if any sub-sample that descends from it does.
        by_call = holds.reshape(min(3**depth, len(holds)), -1, m)
        calls = by_call.any(axis=1).astype(float)
        if len(calls) < len(holds):
            undecided = range(m)
            for _ in range(depth):
                undecided = split(undecided)[0]
            calls[:, undecided] = 0.5
        draw_matrix(ax, calls)
        noun = "calls" if len(calls) > 1 else "call"
        ax.set_ylabel(f"{len(calls)} {noun}")
    for U, name in zip(split(range(m)), ("U₀", "U₁", "U₂", "U₃"), strict=True):
        axes[0, 0].text(
            (U.start + U.stop) / 2 / m, 1.05, name, ha="center", transform=axes[0, 0].transAxes
        )
    axes[-1, 0].set_xticks([U.start for U in split(range(m))] + [m - 1])
    axes[-1, 0].set_xlabel("position in the sample")
    key = {"kept": BLUE, "still undecided": PALE, "left out": "white"}
    handles = [Patch(fc=colour, ec=GREY, label=name) for name, colour in key.items()]
    fig.legend(handles=handles, loc="outside lower center", ncols=3)
    return fig


def hits(held_out: Array, seen: Array, predicted: Array) -> Figure:
    """`predicted[k]` is the probability of k hits in a block that is independent of the child."""
    fig, axes = figure(
        "How many examples of a block fall where the first child errs. In the block that it left "
        "out the counts follow the binomial prediction. In a block that it saw they are all 0.",
        columns=2,
        height=2.9,
        sharey=True,
    )
    k = np.arange(len(predicted))
    for ax, counts, title in zip(
        axes, (held_out, seen), ("U₁, which child 1 left out", "U₂, which it saw"), strict=True
    ):
        ax.bar(k, np.mean(counts[:, None] == k, axis=0), color=BLUE, alpha=0.6, label="measured")
        ax.plot(k, predicted, "o", color=INK, markersize=4, label="if independent")
        ax.set(title=title, xlabel="examples on which child 1 errs", xticks=k)
    axes[0].set_ylabel("share of samples")
    axes[1].legend()
    return fig


def overlaps(expected_hits: Sequence[int], curves: dict[str, list[float]], d: int) -> Figure:
    """`curves[name]` holds b × mean overlap / d for each of the `expected_hits`."""
    fig, ax = figure(
        "The overlap, times the block size over d, against the expected number of hits on a "
        "logarithmic axis. The curves for different block sizes coincide and are nearly straight, "
        "far below the mass of the region itself."
    )
    mu = np.geomspace(4, 40)
    ax.semilogx(mu, mu / d, ":", color=GREY, label="all of E")
    for (name, values), look in zip(curves.items(), ("o-", "x--"), strict=False):
        ax.semilogx(expected_hits, values, look, markersize=7, fillstyle="none", label=name)
    ax.set_xticks(expected_hits, [f"{value:,}" for value in expected_hits])
    ax.minorticks_off()
    ax.set(xlabel="expected hits μ = b p(E)", ylabel="b × mean overlap / d", ylim=(0, 7))
    ax.legend(loc="lower right")
    return fig


def scaled_risks(curves: Curves) -> Figure:
    """`curves[learner][m]` is that learner's estimate at the sample size m."""
    fig, ax = figure(f"Scaled risk against the sample size. {describe(curves)}")
    draw_scaled_risks(ax, curves)
    fig.legend(loc="outside upper center", ncols=len(curves))
    return fig


def describe(curves: Curves) -> str:
    """Where each curve begins and ends, in words, for a figure's alt text."""
    ends = {name: (curve[min(curve)], curve[max(curve)]) for name, curve in curves.items()}
    return " ".join(
        f"For {name} it goes from {first.mean:.1f} to {last.mean:.1f}."
        for name, (first, last) in ends.items()
    )


def draw_scaled_risks(ax: Any, curves: Curves) -> None:
    """Draw what `scaled_risks` shows on the given axes."""
    for name, curve in curves.items():
        draw_estimates(ax, list(curve), curve.values(), name)
    sizes = sorted({m for curve in curves.values() for m in curve})
    ax.set_xscale("log")
    ax.set_xticks(sizes, [f"{m:,}" for m in sizes])
    ax.minorticks_off()
    ax.set(xlabel="sample size m", ylabel=SCALED_RISK, ylim=(0, None))


def draw_estimates(ax: Any, x: Sequence[float], found: Iterable[Estimate], learner: str) -> None:
    """One learner's curve, with bars of two standard errors."""
    means, errors = np.transpose([(estimate.mean, estimate.error) for estimate in found])
    colour, marker, line = LOOKS[learner]
    look = {"color": colour, "marker": marker, "linestyle": line, "markersize": 4.5}
    bars = {"yerr": 2 * errors, "capsize": 3, "elinewidth": 1} if errors.any() else {}
    ax.errorbar(x, means, label=learner, **look, **bars)


def draw_matrix(ax: Any, cells: Array) -> None:
    """Draw a table as a grid, in which 0 is white, 1/2 grey and 1 blue."""
    colours = ListedColormap(["white", PALE, BLUE])
    ax.imshow(cells, cmap=colours, vmin=0, vmax=1, aspect="auto", interpolation="nearest")
    if len(cells) <= MOST_RULED_ROWS:
        edges = np.arange(len(cells) - 1) + 0.5
        ax.hlines(edges, -0.5, cells.shape[1] - 0.5, color="white", linewidth=0.6)
    ax.set_yticks([])
    ax.spines[:].set(visible=True, color=GREY)


def lower_tail(chance: Array, cut: int) -> Figure:
    """Markov's inequality for (3/4)^K, where `chance[k]` is the probability that K = k."""
    k = np.arange(len(chance))
    low, curve = k <= cut, 0.75 ** (k - cut)
    fig, (left, right) = figure(
        f"The event that K is at most {cut} has probability {chance[low].sum():.3f}. A falling "
        f"exponential lies above the event's indicator, and has mean {chance @ curve:.3f}.",
        columns=2,
        height=2.9,
    )
    left.bar(k[low], chance[low], color=RED)
    left.bar(k[~low], chance[~low], fc="white", ec=GREY)
    left.set(title=f"Pr[K ≤ {cut}] = {chance[low].sum():.3f}", ylabel="probability")
    right.plot(k, curve, "o-", color=BLUE, label=f"$(3/4)^{{K - {cut}}}$")
    right.bar(k, low, color=(RED, 0.5), label=f"1 if K ≤ {cut}, else 0")
    right.set(title=f"the curve's mean is {chance @ curve:.3f}", ylabel="value")
    right.legend()
    for ax in (left, right):
        ax.set(xlabel="number of successes K", xticks=k)
    return fig


def held_out_block(block: Array, N: int, region: range, errors: Iterable[int]) -> Figure:
    """A block's examples on N equally likely points, and where a consistent hypothesis errs."""
    wrong = np.array(sorted(errors))
    is_hit, shared = np.isin(block, region), np.isin(wrong, region).sum()
    summary = f"p(E) = {len(region)}/{N}; {is_hit.sum()} hits; the overlap is {shared}/{N}"
    fig, ax = figure(
        f"The block's examples, stacked on their points, and the mistakes of h. {summary}.",
        height=2.7,
    )
    heights = np.array([np.sum(block[: i + 1] == x) for i, x in enumerate(block)])
    ax.axvspan(region.start - 0.5, region.stop - 0.5, color=(BLUE, 0.12), lw=0, label="region E")
    ax.plot(block[is_hit], heights[is_hit], "o", color=BLUE, ms=9, label="hit")
    ax.plot(block[~is_hit], heights[~is_hit], "o", color=GREY, mfc="w", ms=9, label="other example")
    ax.plot(wrong, np.zeros(len(wrong)), "X", color=RED, ms=10, label="h errs")
    ax.set(title=summary, xlabel="point", ylabel="times in the block", xticks=range(N))
    ax.set(xlim=(-0.5, N - 0.5), ylim=(-0.5, heights.max() + 0.5), yticks=range(heights.max() + 1))
    fig.legend(loc="outside lower center", ncols=4)
    return fig


def pairs(wrong: Sequence[Sequence[int]]) -> Figure:
    """The pairs of a child and a voter outside it. `wrong[i][j]` is 1 if its j-th voter errs."""
    errs = np.array(wrong, dtype=bool)
    children, size = errs.shape
    child_errs = errs.mean(axis=1) >= 1 / 2
    outside = np.arange(children)[:, None] != np.arange(errs.size) // size
    both = outside & np.outer(child_errs, errs)
    fig, ax = figure(
        f"A row for each child and a column for each voter. {errs.sum()} of {errs.size} voters "
        f"err, and so do {both.sum()} of the {outside.sum()} pairs of a child and another's voter.",
        height=2.7,
    )
    ax.pcolormesh(outside, cmap=ListedColormap([PALE, "white"]), ec=GREY, lw=0.5)
    rows, columns = np.nonzero(both)
    [marks] = ax.plot(columns + 0.5, rows + 0.5, "X", color=RED, ms=14, label="the pair errs")
    says = np.array(["is right", "errs"])
    ax.set_xticks(np.arange(errs.size) + 0.5, says[errs.ravel().astype(int)])
    names = [f"child {i} {verb}" for i, verb in enumerate(says[child_errs.astype(int)], 1)]
    ax.set_yticks(np.arange(children) + 0.5, names)
    for i in range(children):
        ax.text((i + 0.5) * size, -0.15, f"voters of child {i + 1}", ha="center")
    ax.vlines(np.arange(children + 1) * size, 0, children, color=INK, linewidth=1.2)
    ax.set_ylim(children, 0)
    ax.tick_params(length=0)
    own = Patch(fc=PALE, ec=GREY, label="no pair: the child's own voter")
    fig.legend(handles=[marks, own], loc="outside lower center", ncols=2)
    return fig


def conditioning(k: int) -> Figure:
    """Which of the k blocks is random in each of the induction's first two steps, for child 1."""
    fig, axes = figure(
        f"The {k} blocks, twice. In step 1 only block 0 is random, and the induction hypothesis "
        "makes child 1 fairly good. In step 2 only block 1 is random. Child 1 never sees it, so "
        "its region is fixed, and the other children's voters are right on it.",
        rows=2,
        height=2.7,
    )
    titles = [
        "Step 1. Child 1 recurses on U₀, so the induction hypothesis bounds p(E₁).",
        "Step 2. Child 1 never sees U₁, so E₁ is fixed. The other voters are right on U₁.",
    ]
    for random, (ax, title) in enumerate(zip(axes, titles, strict=True)):
        for block in range(k):
            fill, ink = (BLUE, "white") if block == random else (PALE, INK)
            ax.barh(0, 1, left=block, color=fill, ec="white")
            ax.text(block + 0.5, 0, f"$U_{{{block}}}$", ha="center", va="center", color=ink)
        ax.set(title=title, xlim=(0, k))
        ax.axis("off")
    key = [Patch(fc=BLUE, label="still random"), Patch(fc=PALE, label="fixed by conditioning")]
    fig.legend(handles=key, loc="outside lower center", ncols=2)
    return fig


def closing(constant_out: Callable[[Any], Any], chosen: int) -> Figure:
    """The constant that the induction proves for a parent, against that assumed for a child."""
    fig, ax = figure(
        "The constant that comes out grows like a logarithm of the one that went in, so it falls "
        f"below the diagonal, just before {chosen}, and stays there.",
        height=3,
    )
    a = np.linspace(chosen / 3, 2.5 * chosen, 400)
    out = constant_out(a)
    ax.plot(a, out, color=BLUE, label="proved for the parent")
    ax.plot(a, a, "--", color=GREY, label="what we assumed")
    ax.fill_between(a, out, a, where=out <= a, color=(GREEN, 0.15), label="the induction closes")
    ax.plot(chosen, constant_out(chosen), "o", color=INK, label=f"a = {chosen}")
    ax.set(xlabel="constant a, assumed for the children", ylabel="constant")
    ax.legend()
    return fig
