"""Figures for lecture 2: Hoeffding's inequality and the uniform law of large numbers."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from pac_lib._inputs import Array
from pac_lib.classes.finite import Thresholds
from pac_lib.plots.style import BLUE, GREY, INK, RED, Figure, figure


def luckiest_coin(heads: Array, m: int) -> Figure:
    """`heads` has a row per run and a column per coin, each flipped m times."""
    coins, fewest = heads.shape[1], heads.min(axis=1)
    noun = "coins" if coins > 1 else "coin"
    title = f"Fewest heads among {coins} {noun}: {fewest.mean() / m:.2f}"
    fig, ax = figure(
        "Two histograms of the share of heads. That of the first coin is centred on one half. "
        f"{title} on average."
    )
    for counts, name, colour, hatch in [
        (heads[:, 0], "the first coin", BLUE, None),
        (fewest, "the coin with the fewest heads", RED, "///"),
    ]:
        k = np.arange(counts.min() - 1, counts.max() + 2)
        share = np.mean(counts[:, None] == k, axis=0)
        ax.fill_between(
            k / m, share, step="mid", fc=(colour, 0.4), ec=colour, lw=0, hatch=hatch, label=name
        )
    ax.set(xlabel=f"share of heads in {m} flips", ylabel="share of runs", xlim=(-0.05, 1.05))
    ax.set_title(f"{title} on average")
    ax.set_ylim(0, 1.25 * ax.get_ylim()[1])
    ax.locator_params(nbins=5)
    ax.legend(loc="upper right")
    return fig


def under_the_parabola(lambdas: Array, curves: dict[str, Array]) -> Figure:
    """`curves[name]` holds ψ(λ) for each of the `lambdas`."""
    fig, ax = figure(
        "The logarithm of the expected exponential of a centred coin, against λ, for several "
        "coins. Every curve stays under the parabola λ²/8, and the fair coin's hugs it near 0."
    )
    ax.plot(lambdas, lambdas**2 / 8, "-", color=INK, linewidth=2.5, label="λ²/8")
    for name, values in curves.items():
        ax.plot(lambdas, values, label=name)
    ax.set(xlabel="λ", ylabel="ψ(λ)")
    fig.legend(loc="outside right upper")
    return fig


def against_bound(
    sizes: Sequence[int], bound: Sequence[float], curves: dict[str, list[float]], event: str
) -> Figure:
    """`bound` and `curves[name]` hold a probability of the `event` for each sample size."""
    fig, ax = figure(
        f"The probability that {event}, against the sample size on a logarithmic vertical axis, "
        f"for: {', '.join(curves)}. Every curve falls, and stays under the bound."
    )
    ax.semilogy(sizes, bound, "-", color=INK, linewidth=2.5, label="the bound")
    for (name, values), marker in zip(curves.items(), "os^", strict=False):
        seen = np.where(np.array(values) > 0, values, np.nan)  # 0 has no logarithm
        ax.semilogy(sizes, seen, marker=marker, markersize=4, label=name)
    if max(bound) > 1:
        ax.axhspan(1, 2 * max(bound), color=GREY, alpha=0.15, linewidth=0)
        ax.text(sizes[-1], 1.4, "above 1, a bound says nothing", ha="right", va="bottom")
    ax.set(xlabel="sample size m", ylabel=f"Pr[{event}]")
    ax.set_ylim(1e-5, 2 * max(bound))
    fig.legend(loc="outside right upper")
    return fig


def tube(H: Thresholds, risks: Array, empirical: Array, epsilon: float, m: int) -> Figure:
    """`risks`, and `empirical` from m examples, have an entry for each threshold of `H`."""
    gaps = abs(empirical - risks)
    outside, worst = gaps >= epsilon, gaps.argmax()
    title = f"m = {m}: {outside.sum()} of {len(H)} outside the tube, maximal gap {gaps.max():.3f}"
    fig, ax = figure(
        f"Each threshold's empirical risk, and a tube of radius {epsilon} round the risk. {title}."
    )
    thetas = H.thetas
    ax.fill_between(thetas, risks - epsilon, risks + epsilon, fc=(GREY, 0.2), label="risk ± ε")
    ax.plot(thetas, risks, "--", color=INK, linewidth=1, label="risk")
    ax.plot(thetas[~outside], empirical[~outside], ".", color=BLUE, label="empirical, inside")
    ax.plot(thetas[outside], empirical[outside], "x", color=RED, label="empirical, outside")
    ax.vlines(thetas[worst], risks[worst], empirical[worst], color=INK, label="maximal gap")
    ax.set(xlabel="threshold θ (cm)", ylabel="share of mistakes", title=title)
    ax.set_ylim(-0.05, max(0.75, empirical.max() + 0.05))
    ax.locator_params(axis="y", nbins=5)
    fig.legend(loc="outside right upper")
    return fig


def memorizer(sizes: Sequence[int], panels: dict[str, list[tuple[float, float]]]) -> Figure:
    """`panels[title]` holds (empirical risk, risk) for each sample size."""
    fig, axes = figure(
        "The memorizer's risk and empirical risk against the sample size. On the invented heights "
        "they stay at one half and at zero. On the table of real heights they meet in the end.",
        columns=len(panels),
        sharey=True,
    )
    for ax, (title, rows) in zip(axes, panels.items(), strict=True):
        empirical, risks = np.transpose(rows)
        ax.semilogx(sizes, risks, "s--", color=RED, markersize=4, label="risk")
        ax.semilogx(sizes, empirical, "o-", color=BLUE, markersize=4, label="empirical risk")
        ax.fill_between(sizes, empirical, risks, fc=(GREY, 0.2), label="gap")
        ax.set(title=title, xlabel="sample size m")
    axes[0].set_ylabel("share of mistakes")
    fig.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    return fig


def reweighting(values: Array, chances: dict[str, Array]) -> Figure:
    """`chances[name]` holds the probabilities of the `values` under one weighting."""
    fig, axes = figure(
        "The same values under several weightings. The probability moves to the upper value as λ "
        "grows, and the variance does not rise above that of the fair coin.",
        columns=len(chances),
        height=2.7,
        sharey=True,
    )
    for ax, (name, chance) in zip(axes, chances.items(), strict=True):
        mean = chance @ values
        variance = chance @ (values - mean) ** 2
        ax.bar_label(ax.bar(values, chance, width=0.3, color=BLUE), fmt="%.2f")
        ax.set_title(f"{name}\nmean {mean:.2f}, variance {variance:.4g}", size=10)
        ax.set(xticks=values, xlabel="value of Y", ylim=(0, 1.05))
    axes[0].set_ylabel("probability")
    return fig
