"""Figures for lecture 8: the map of the proof, the buckets, the slack and the shapes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import permutations

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch

from pac_lib._inputs import Array
from pac_lib.plots.lecture06 import PALE, draw_matrix
from pac_lib.plots.style import BLUE, GREEN, GREY, INK, ORANGE, RED, Figure, figure


def proof_map() -> Figure:
    """The four quantities of the proof, and the step from each to the next."""
    fig, ax = figure(
        "Four quantities, each bounded by the next: bagging's risk; the loss at margin 1/3 of the "
        "vote over all sub-samples; the buckets' average loss at margin 5/6; and a constant times "
        "(d + ln(1/δ))/m.",
        height=3.3,
    )
    stations = [
        ("the risk of bagging", r"$R(f_{S,B})$"),
        ("all sub-samples vote", r"$R^{1/3}(g_S)$"),
        ("an average over buckets", r"mean of $R^{5/6}(f_{S,\pi})$"),
        ("the optimal rate", r"constant $\times\ (d + \ln(1/\delta))\,/\,m$"),
    ]
    steps = [
        ("Inequality (1), from lecture 7", "adds 1/m; may fail over B"),
        ("Symmetry, and the share 3/11", "costs a factor 11/3; holds for every S"),
        ("The wider recursion, and thin tails", "costs a large constant; may fail over S"),
    ]
    for row, (words, formula) in enumerate(stations):
        ax.fill_between([0, 0.4], row - 0.32, row + 0.32, fc=(BLUE, 0.12), ec=BLUE)
        ax.text(0.2, row, f"{words}\n{formula}", ha="center", va="center", size=11)
    for row, (name, price) in enumerate(steps):
        ax.annotate("", (0.2, row + 0.68), (0.2, row + 0.32), arrowprops={"arrowstyle": "-|>"})
        ax.text(0.22, row + 0.5, "bounded by", va="center", color=INK)
        ax.text(0.45, row + 0.47, name, weight="bold", size=11)
        ax.text(0.45, row + 0.53, price, va="top", size=11)
    ax.set(xlim=(-0.01, 1), ylim=(3.35, -0.35))
    ax.axis("off")
    return fig


def all_buckets(buckets: Array) -> Figure:
    """`buckets` is what `pac_lib.buckets(4)` returns."""
    fig, ax = figure(
        "A table with a row for each of the 24 buckets and a column for each of the 24 index "
        "vectors. Every row has three marks, and so has every column.",
        height=4.2,
    )
    vectors = np.array(list(permutations(range(4), 3)))
    orders = np.array(list(permutations(range(4))))
    is_equal = (buckets[:, :, None] == vectors).all(axis=3)  # by bucket, member and vector
    draw_matrix(ax, is_equal.any(axis=1))
    ax.set_xticks(range(24), ["".join(map(str, vector)) for vector in vectors], rotation=90)
    ax.set_yticks(range(0, 24, 2), ["".join(map(str, order)) for order in orders[::2]])
    ax.tick_params(labelsize=11)
    ax.set_axisbelow(False)
    ax.hlines(np.arange(23) + 0.5, -0.5, 23.5, color=PALE, linewidth=0.6)
    ax.vlines(np.arange(23) + 0.5, -0.5, 23.5, color=PALE, linewidth=0.6)
    ax.set(xlabel="index vector I", ylabel="permutation π")
    return fig


def bad_buckets(shares: dict[str, Array]) -> Figure:
    """`shares[name]` holds, for each point, the share of wrong voters and that of bad buckets."""
    fig, ax = figure(
        "For each point, the share of bad buckets against the share of all voters that err there. "
        "A shaded triangle is impossible. Its edge passes through (1/3, 3/11), and all the "
        "measured points lie outside it."
    )
    ax.fill([1 / 12, 1, 1], [0, 0, 1], fc=(RED, 0.1), ec=(RED, 0.5), hatch="//", label="impossible")
    for (name, pairs), marker, colour in zip(shares.items(), "o^", (BLUE, GREEN), strict=False):
        ax.plot(*pairs.T, marker, color=colour, alpha=0.7, markersize=5, label=name)
    ax.plot([1 / 3, 1 / 3, 0], [0, 3 / 11, 3 / 11], ":", color=INK, linewidth=1)
    ax.plot(1 / 3, 3 / 11, "*", color=INK, markersize=11, label="what we use")
    ax.set_xticks([0, 1 / 12, 1 / 3, 1], ["0", "1/12", "1/3", "1"])
    ax.set_yticks([0, 3 / 11, 1], ["0", "3/11", "1"])
    ax.set(xlabel="share of all voters that err at x", ylabel="share of buckets that are bad at x")
    fig.legend(loc="outside right upper")
    return fig


def slack(ways: Sequence[int], margin: Fraction) -> Figure:
    """For each k in `ways`, the fewest wrong voters at that margin, packed into the first child."""
    wrong = (1 - margin) / 2
    titles = []
    for k in ways:
        spare = wrong - Fraction(1, k - 1)
        verdict = f"slack {spare}" if spare > 0 else "no slack"
        titles.append(f"k = {k}: {verdict}")
    fig, axes = figure(
        f"A bar for each child, filled from the left with a share {wrong} of all voters. What "
        f"does not fit into the first child is the slack. {'. '.join(titles)}.",
        columns=len(ways),
        height=2.9,
        sharey=True,
        squeeze=False,
    )
    for ax, k, title in zip(axes[0], ways, titles, strict=True):
        children = np.arange(1, k)
        filled = np.clip(float(wrong) * (k - 1) - (children - 1), 0, 1)
        ax.stairs(filled[:1], [0.5, 1.5], fill=True, color=RED)
        ax.stairs(filled[1:], children + 0.5, fill=True, fc=ORANGE, hatch="//")
        ax.vlines(children[:-1] + 0.5, 0, 1, color="white", linewidth=2)
        ax.set(title=title, xlabel="child", xticks=[1, k - 1], facecolor=PALE)
        ax.set(xlim=(0.5, k - 0.5), ylim=(0, 1))
    axes[0, 0].set_ylabel("share of the child's voters")
    handles = [
        Patch(fc=RED, label="wrong, in child 1"),
        Patch(fc=ORANGE, hatch="//", label="wrong, outside child 1"),
        Patch(fc=PALE, label="right"),
    ]
    fig.legend(handles=handles, loc="outside upper center", ncols=3)
    return fig


def shapes(sizes: Mapping[tuple[int, ...], int]) -> Figure:
    """`sizes[w]` is the number of index vectors that have the shape w."""
    order = sorted(sizes, key=lambda w: (max(w), w))
    mean = sum(sizes.values()) / len(sizes)
    fig, ax = figure(
        f"A bar for each of the {len(sizes)} shapes, as high as its number of vectors. Shapes "
        f"with more distinct entries have more vectors: from {min(sizes.values())} to "
        f"{max(sizes.values())}. Equal weights would give each {mean:.1f}.",
        height=3,
    )
    bars = ax.bar(["".join(map(str, w)) for w in order], [sizes[w] for w in order], color=BLUE)
    ax.bar_label(bars, [f"s = {max(w) + 1}" for w in order], size=8, padding=2)
    ax.axhline(mean, color=RED, linestyle="--", label="if all weighed the same")
    ax.set(xlabel="shape w, counting from 0", ylabel="vectors of that shape", ymargin=0.12)
    ax.set_xlim(-0.6, len(order) - 0.4)
    ax.tick_params(axis="x", labelsize=9)
    ax.legend(loc="upper left")
    return fig


def typical(m: int, n: int, law: Array) -> Figure:
    """`law` is what `pac_lib.distinct_law(m, n)` returns."""
    s = np.arange(len(law))
    untypical = law[(2 * s < n) | (10 * s > 9 * m)].sum()
    share = f"{untypical:.2%}" if untypical >= 0.0001 else "under 0.01%"
    title = f"m = {m:,}, n = {n:,}: {share} of the vectors are not typical"
    fig, ax = figure(
        "The distribution of the number of distinct indices, between two shaded zones that are "
        f"not typical: below n/2 and above 0.9m. Its mean is {s @ law:.1f}. For {title}.",
        height=2.9,
    )
    ax.axvspan(-0.5, np.ceil(n / 2) - 0.5, color=PALE, linewidth=0, label="not typical")
    ax.axvspan(9 * m // 10 + 0.5, m + 0.5, color=PALE, linewidth=0)
    edges = np.arange(len(law) + 1) - 0.5
    ax.fill_between(edges, [*law, 0], step="post", color=BLUE, linewidth=1, label="exact law")
    ax.set_ylim(bottom=0)
    ax.set(title=title, xlabel="distinct indices s", ylabel="probability", xlim=(-0.5, m + 0.5))
    ax.locator_params(axis="x", integer=True)
    ax.locator_params(axis="y", nbins=4)
    fig.legend(loc="outside right upper")
    return fig


def staircase(sizes: Mapping[int, int]) -> Figure:
    """`sizes[u]` is the size of Sub-Sample's vectors on u examples, for u = 1, 2, ..."""
    pauses = [u for u in sizes if sizes[u] == sizes.get(u - 1)]
    fig, ax = figure(
        "The size of Sub-Sample's vectors against the number of examples. It climbs one step at "
        f"a time and skips no height, but pauses at {', '.join(map(str, pauses))}."
    )
    ax.plot(list(sizes), list(sizes), ":", color=GREY, label="all u examples")
    ax.step(list(sizes), list(sizes.values()), "-", where="mid", color=BLUE, label="ν(u)")
    ax.plot(pauses, [sizes[u] for u in pauses], "o", color=RED, mfc="none", ms=11, label="a pause")
    ax.set(xlabel="examples u", ylabel="size of the sub-samples", xticks=[1, *pauses])
    ax.legend(loc="upper left")
    return fig


def repeats(bucket: Array, m: int) -> Figure:
    """How often each member of a 4-way bucket holds each of the m examples."""
    counts = np.array([np.bincount(member, minlength=m) for member in bucket])
    child1, child2, child3 = np.split(counts > 0, 3)  # what each child's voters hold
    held_out = np.flatnonzero(~child1.any(axis=0) & child2.all(axis=0) & child3.all(axis=0))
    fig, ax = figure(
        f"A row for each of the {len(bucket)} voters of a bucket, and a column for each of {m} "
        "examples, with the number of copies that the voter holds. The first third of the voters "
        f"hold none of the examples {', '.join(map(str, held_out))}, and the others hold them all."
    )
    draw_matrix(ax, counts > 0)
    for voter, example in np.argwhere(counts):
        ax.text(example, voter, counts[voter, example], color="white", ha="center", va="center")
    third = len(bucket) // 3
    ax.hlines([third - 0.5, 2 * third - 0.5], -0.5, m - 0.5, color=INK, linewidth=1.5)
    ax.set_yticks(third * np.arange(3) + (third - 1) / 2, ["child 1", "child 2", "child 3"])
    ax.plot(held_out, [-0.85] * len(held_out), "v", color=RED, markersize=8, clip_on=False)
    ax.set_title("Copies held by each voter. Triangles mark child 1's held-out block.", pad=16)
    ax.set(xlabel="position in the sample", xticks=range(m), ylim=(len(bucket) - 0.5, -0.5))
    return fig


def distinct_indices(m: int, counts: dict[str, Array]) -> Figure:
    """`counts[name]` holds how many of the m indices each bootstrap sample has."""
    fig, ax = figure(
        "Histograms of the number of distinct indices in a bootstrap sample, for several sizes n. "
        "All lie between 0.01m and 0.9m.",
        height=2.9,
    )
    for name, values in counts.items():
        share, edges = np.histogram(values, np.arange(values.min() - 0.5, values.max() + 1))
        ax.stairs(share / share.max(), edges, linewidth=1.6, label=name)
        ax.text(values.mean() + 0.012 * m, 1.04, name, ha="left")
    for low, high in [(0, 0.01 * m), (0.9 * m, m)]:
        ax.axvspan(low, high, color=GREY, alpha=0.3, linewidth=0)
    ax.text(0.95 * m, 0.5, "set aside", rotation=90, ha="center", va="center")
    ax.set(xlabel=f"distinct indices, of m = {m:,}", ylabel="frequency, as a share of the peak")
    ax.set(xlim=(0, m), ylim=(0, 1.18))
    return fig


def wrong_by_bucket(wrong: Sequence[int], voters: int) -> Figure:
    """`wrong[i]` of the `voters` in bucket i err at some point."""
    share = Fraction(sum(wrong), voters * len(wrong))
    fig, ax = figure(
        f"A column of {voters} voters for each of {len(wrong)} buckets. A share {share} of all "
        "voters err. A few buckets are wholly wrong, and the rest reach the line of 1/12.",
        height=2.5,
    )
    errs = np.arange(voters)[:, None] < np.array(wrong)
    ax.pcolormesh(errs, cmap=ListedColormap(["white", (RED, 0.7)]), ec=GREY, lw=0.5)
    ax.axhline(voters / 12, color=INK, linestyle="-", label="1/12: a bucket turns bad")
    ax.axhline(float(voters * share), color=BLUE, linestyle="--", label=f"{share}: the average")
    ax.set_xticks(np.arange(len(wrong)) + 0.5, map(str, range(1, len(wrong) + 1)))
    ax.set(xlabel="bucket", ylabel="voters that err at x", yticks=range(0, voters + 1, 4))
    fig.legend(loc="outside upper center", ncols=2)
    return fig


def tails(z: Array, curves: dict[str, Array], bound: Array) -> Figure:
    """`curves[name]` holds the probability that a variable exceeds each `z`."""
    fig, ax = figure(
        "Tails on a logarithmic axis. That of the largest variable crosses the lemma's bound. "
        "Those of the average stay below it, whether the variables are independent or equal.",
        height=2.7,
    )
    ax.semilogy(z, bound, "-", color=INK, linewidth=2.5, label="the lemma's bound on the average")
    for (name, tail), line in zip(curves.items(), (":", "--", "-."), strict=False):
        ax.semilogy(z, np.maximum(tail, 1e-9), linestyle=line, label=name)
    ax.set(xlabel="z", ylabel="probability of exceeding z", ylim=(1e-3, 1.5))
    fig.legend(loc="outside upper center", ncols=2)
    return fig


def repeating(distinct: Sequence[int], shape: Sequence[int]) -> Figure:
    """How a `shape`, which counts from 0, turns `distinct` indices into a vector with repeats."""
    vector = [distinct[place] for place in shape]
    fig, ax = figure(
        f"Arrows lead from the distinct indices {distinct} to their places in {vector}.", height=2
    )
    shift = (len(shape) - len(distinct)) / 2
    look = {"ha": "center", "va": "center", "size": 13}
    box = {"boxstyle": "square,pad=0.4", "fc": (BLUE, 0.12), "ec": BLUE}
    for place, index in enumerate(distinct):
        ax.text(place + shift, 1, f"$x_{{{index}}}$", bbox=box, **look)
    for place, source in enumerate(shape):
        ax.text(place, 0, f"$x_{{{distinct[source]}}}$", bbox=box, **look)
        ax.annotate("", (place, 0.17), (source + shift, 0.83), arrowprops={"arrowstyle": "-|>"})
    from_one = ", ".join(str(source + 1) for source in shape)
    ax.text(-3.2, 1, "$h^w$ receives $S(J)$,", va="center")
    ax.text(-3.2, 0.5, f"repeats by $w = ({from_one})$,", va="center")
    ax.text(-3.2, 0, r"and runs ERM on $S(J \circ w)$.", va="center")
    ax.set(xlim=(-3.3, len(shape) - 0.5), ylim=(-0.25, 1.25))
    ax.axis("off")
    return fig
