"""Simulate many runs of ERM over a finite class, from counts of errors and not from points."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from pac_lib import _inputs
from pac_lib._inputs import Array, Seed
from pac_lib.classes.finite import FiniteClass, require_finite
from pac_lib.distributions import Distribution, require_distribution


class ERMTrials(NamedTuple):
    """What happened in each run. `empirical` has a row per run and a column per hypothesis."""

    risks: Array
    empirical: Array

    @property
    def chosen(self) -> Array:
        """The index in H of the hypothesis that ERM returned."""
        return self.empirical.argmin(axis=1)

    @property
    def estimation_error(self) -> Array:
        """The risk of the hypothesis that ERM returned, minus the least risk in H."""
        return self.risks[self.chosen] - self.risks.min()

    @property
    def maximal_gap(self) -> Array:
        """The largest distance, over H, between risk and empirical risk."""
        return abs(self.empirical - self.risks).max(axis=1)


def erm_trials(
    H: FiniteClass, p: Distribution, m: int, *, trials: int = 10_000, rng: Seed = None
) -> ERMTrials:
    """Run ERM on `trials` samples of size m, in a time that does not grow with m.

    Examples on which the same hypotheses err form a cell. Empirical risks depend only on
    how many examples fall in each cell, and those counts are one multinomial draw.

    Parameters
    ----------
    H : a `FiniteClass`.
    p : a `Distribution`.
    m : the size of the sample.
    trials : the number of samples.
    rng : a seed or a NumPy generator.

    Returns
    -------
    An `ERMTrials`, with `chosen`, `estimation_error` and `maximal_gap` for each run.

    Examples
    --------
    >>> from pac_lib import Thresholds, invented_heights
    >>> runs = erm_trials(Thresholds(range(140, 201)), invented_heights(), 50, trials=8, rng=0)
    >>> runs.estimation_error.shape
    (8,)
    """
    require_distribution(p)
    require_finite(H)
    m, trials = _inputs.count(m, "m"), _inputs.count(trials, "trials")
    table = p.table(H)
    errs = H.predictions(table.X) != table.y
    packed = np.packbits(errs.T, axis=1)  # which sorts several times as fast
    _, first, cell_of_row = np.unique(packed, axis=0, return_index=True, return_inverse=True)
    cells = errs.T[first]
    mass = np.bincount(cell_of_row.ravel(), table.weights)
    counts = _inputs.generator(rng).multinomial(m, mass / mass.sum(), size=trials)
    return ERMTrials(risks=errs @ table.weights, empirical=counts @ cells.astype(float) / m)
