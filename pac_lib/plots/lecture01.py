"""Figures for lecture 1: risk, its three parts, and the PAC definition."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from pac_lib._inputs import Array
from pac_lib.classes.finite import Threshold, Thresholds
from pac_lib.distributions import Discrete, TwoGaussians
from pac_lib.plots.style import BLUE, GREY, INK, ORANGE, RED, Figure, figure

HEIGHT = "height x (cm)"


def sample(X: Array, y: Array) -> Figure:
    """The heights `X`, on a row for each label in `y`."""
    fig, ax = figure(
        f"The heights of {len(X)} people on two rows, one for each label. "
        "The row labelled +1 lies further right, but the rows overlap.",
        height=1.7,
    )
    ax.plot(X[y == 1], y[y == 1], "^", color=BLUE, alpha=0.8)
    ax.plot(X[y == -1], y[y == -1], "o", color=RED, markerfacecolor="none")
    ax.set(xlabel=HEIGHT, ylabel="label y", xlim=(140, 200), ylim=(-2, 2))
    ax.set_yticks([-1, 1], ["−1", "+1"])
    return fig


def mistakes(p: TwoGaussians, theta: float) -> Figure:
    """The two densities of `p`, shaded where the threshold `theta` errs."""
    risk = p.risk(Threshold(theta))
    fig, ax = figure(
        f"Two overlapping bell curves cut by a threshold at {theta} cm. The part of each curve "
        f"on the wrong side is shaded; the shaded areas add up to the risk, {risk:.3f}."
    )
    x = np.linspace(138, 202, 641)
    for label, name, wrong, colour, line, hatch in [
        (+1, "+1", x <= theta, BLUE, "-", "///"),
        (-1, "−1", x >= theta, RED, "--", "..."),
    ]:
        density = p.density(x, label)
        ax.plot(x, density, line, color=colour, label=f"p(x, {name})")
        ax.fill_between(x, density, where=wrong, fc=(colour, 0.2), ec=colour, hatch=hatch, lw=0)
    ax.axvline(theta, color=INK, linewidth=1)
    ax.set(xlabel=HEIGHT, ylabel="joint density", xlim=(138, 202), ylim=(0, 0.036))
    ax.locator_params(axis="y", nbins=4)
    ax.set_title(f"θ = {theta}: the shaded area is the risk, {risk:.3f}")
    fig.legend(loc="outside right upper")
    return fig


def two_risks(H: Thresholds, risks: Array, empirical: Array) -> Figure:
    """`risks` and `empirical` have an entry for each threshold of `H`."""
    chosen, best = empirical.argmin(), risks.argmin()
    fig, ax = figure(
        "Risk, a smooth valley, and empirical risk, a staircase near it, against the threshold. "
        f"The staircase is lowest at {H.thetas[chosen]} cm and the valley at {H.thetas[best]} cm."
    )
    ax.plot(H.thetas, risks, "--", color=RED, label="risk (hidden from the learner)")
    ax.step(H.thetas, empirical, "-", where="mid", color=BLUE, label="empirical risk")
    ax.plot(H.thetas[chosen], empirical[chosen], "o", color=BLUE, label="what ERM sees")
    ax.plot(H.thetas[chosen], risks[chosen], "s", color=RED, label="what ERM gets")
    ax.plot(H.thetas[best], risks[best], "*", color=INK, markersize=10, label="best in the class")
    ax.set(xlabel="threshold θ (cm)", ylabel="share of mistakes", ylim=(-0.02, 0.8))
    fig.legend(loc="outside right upper")
    return fig


def three_terms(sizes: Sequence[int], terms: dict[str, list[tuple[float, ...]]]) -> Figure:
    """`terms[title]` holds (estimation, approximation, Bayes) for each sample size."""
    fig, axes = figure(
        "Stacked bars of Bayes risk, approximation error and mean estimation error for several "
        "sample sizes and grids. Only the estimation error shrinks as the sample grows; only a "
        "finer grid shrinks the approximation error.",
        columns=len(terms),
        sharey=True,
    )
    for ax, (title, rows) in zip(axes, terms.items(), strict=True):
        estimation, approximation, bayes = np.transpose(rows)
        names = [str(m) for m in sizes]
        bars = [
            ax.bar(names, bayes, color="#CCCCCC"),
            ax.bar(names, approximation, bottom=bayes, color=ORANGE, hatch="//"),
            ax.bar(names, estimation, bottom=bayes + approximation, color=BLUE),
        ]
        ax.bar_label(bars[-1], [f"{sum(row):.3f}" for row in rows], fontsize=8, padding=2)
        ax.set(title=title, xlabel="sample size m", ylim=(0, 0.43))
    axes[0].set_ylabel("mean risk of ERM")
    labels = ["Bayes risk", "approximation error", "estimation error"]
    fig.legend(bars, labels, loc="outside upper center", ncols=3)
    return fig


def real_heights(p: Discrete, H: Thresholds) -> Figure:
    """The heights in `p` by label, beside the risk of each threshold of `H`."""
    fig, (left, right) = figure(
        "Left: histograms of measured heights for the two labels, which overlap. "
        "Right: the risk of each threshold, a valley whose floor is just above the Bayes risk.",
        columns=2,
    )
    for label, name, colour, line in [(+1, "+1 (male)", BLUE, "-"), (-1, "−1 (female)", RED, "--")]:
        mass, edges = np.histogram(p.X, range(136, 202, 2), weights=p.weights * (p.y == label))
        left.stairs(mass, edges, color=colour, linestyle=line, linewidth=1.8, label=name)
    left.set(xlabel=HEIGHT, ylabel="probability per 2 cm", ylim=(0, 0.075))
    left.legend(ncols=2, loc="upper center")
    right.plot(H.thetas, p.risks(H), color=BLUE, label="risk")
    right.axhline(p.bayes_risk(), color=GREY, linestyle=":", label="Bayes risk")
    right.set(xlabel="threshold θ (cm)", ylabel="risk", ylim=(0, 0.6))
    right.legend(ncols=2, loc="lower center")
    return fig


def estimation_errors(errors: Array, epsilon: float, delta: float) -> Figure:
    """`errors` has one for each sample. A share `delta` of them may exceed `epsilon`."""
    failed = np.mean(errors > epsilon)
    comparison = "within" if failed <= delta else "more than"
    verdict = f"{failed:.1%} of samples fail: {comparison} δ = {delta:.0%}"
    fig, ax = figure(
        f"A histogram of ERM's estimation error over many samples, cut at ε = {epsilon}. {verdict}."
    )
    edges = np.linspace(0, 0.35, 36)
    for part, name, colour, hatch in [
        (errors <= epsilon, "approximately correct", BLUE, None),
        (errors > epsilon, "failed", RED, "///"),
    ]:
        share = np.histogram(errors[part], edges)[0] / len(errors)
        ax.stairs(share, edges, fill=True, fc=(colour, 0.6), ec=colour, hatch=hatch, label=name)
    ax.axvline(epsilon, color=INK, linewidth=1, label=f"ε = {epsilon}")
    ax.set(xlabel="estimation error", ylabel="share of samples", xlim=(0, 0.35))
    ax.locator_params(nbins=4)
    ax.set_title(verdict)
    ax.legend(loc="upper right")
    return fig


def failure_curves(sizes: Sequence[int], curves: dict[str, list[float]], delta: float) -> Figure:
    """`curves[name]` holds the probability of failure for each sample size."""
    fig, ax = figure(
        f"The probability that ERM fails against the sample size, for: {', '.join(curves)}. "
        f"A horizontal line marks δ = {delta}."
    )
    for (name, failures), marker in zip(curves.items(), "os^D", strict=False):
        ax.semilogx(sizes, failures, marker=marker, markersize=4, label=name)
    ax.axhline(delta, color=GREY, linestyle="-", linewidth=1)
    ax.text(sizes[0], delta - 0.02, f"δ = {delta}", va="top")
    ax.set(xlabel="sample size m", ylabel="probability of failure", ylim=(-0.03, 1.03))
    fig.legend(loc="outside upper center", ncols=len(curves))
    return fig
