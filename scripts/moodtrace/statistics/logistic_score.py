"""The score test of adding each of many features to a logistic model, by permuting people."""

import numpy as np

from moodtrace.arrays import Bools, Floats, Ints, ratio
from moodtrace.statistics.association import basis_of, permuted_p, shuffles
from moodtrace.statistics.logistic import Fit


class ScoreTest:
    """What the covariates leave of a feature is shuffled among people.

    The score is set against its standard error anew in each shuffle, so the test holds where the
    covariates change the risk, or the spread of a feature.
    """

    def __init__(self, null: Fit, features: Floats) -> None:
        """`null` is the model of the covariates alone."""
        features, metric = features[null.rows], np.sqrt(null.weight * null.variance)[:, None]
        basis = basis_of(null.design * metric)
        covariates, noise = ratio(basis, metric, 0), null.weight**2 * null.variance
        left = features - covariates @ (basis.T @ (metric * features))
        self._left = left * (left.std(axis=0) > 1e-9 * features.std(axis=0))
        self._noise, self._overlap = noise, (covariates.T * noise) @ covariates
        self._is_weighted = np.ptp(null.weight) > 0
        parts = [null.weight * null.residuals, *(basis * metric).T]
        self._people = np.array(parts + list(covariates.T * noise) * int(self._is_weighted))
        self._observed = self._z(np.arange(len(left))[None], self._left)[0]

    def _z(self, orders: Ints, left: Floats) -> Floats:
        """Orders x features. Moving the people is the same as moving every feature, and cheaper."""
        sums = self._people.take(orders, axis=1) @ left
        explained = sums[1 : 1 + len(self._overlap)]
        whole = self._noise.take(orders) @ left**2
        if self._is_weighted:
            crossed = 2 * sums[-len(explained) :] - np.tensordot(self._overlap, explained, 1)
        else:
            crossed = explained * np.diag(self._overlap)[0]
        variance = whole - (explained * crossed).sum(axis=0)
        return ratio(np.abs(sums[0]), np.sqrt(variance * (variance > 1e-10 * whole)))

    def _as_extreme(self, chosen: Bools, permutations: int, random: np.random.Generator) -> Floats:
        left, observed = self._left[:, chosen], self._observed[chosen]
        as_extreme, everyone = np.zeros(len(observed)), np.arange(len(left))
        for orders in shuffles(everyone, permutations, max(left.shape) * len(self._people), random):
            as_extreme += (self._z(orders, left) >= observed - 1e-9).sum(axis=0)
        return as_extreme

    def permutation_p(self, permutations: int, seed: int, tests: int) -> Floats:
        return permuted_p(self._as_extreme, np.isfinite(self._observed), permutations, seed, tests)
