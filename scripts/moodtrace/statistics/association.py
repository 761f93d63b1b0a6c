"""Partial correlation of many features with one outcome, tested by permutation."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from moodtrace.arrays import Array, Bools, Floats, Ints, ratio
from moodtrace.statistics.fisher import fisher_z

_CELLS_AT_ONCE = 1 << 21
TESTS_A_ROUND = 200
_ENOUGH_AS_EXTREME = 10


def rounds_for(tests: int) -> int:
    """Of permutations, so that the least p stays as far under Holm's first threshold."""
    return max(1, -(-tests // TESTS_A_ROUND))


def permuted_p(
    count: Callable[[Bools, int, np.random.Generator], Floats],
    testable: Bools,
    permutations: int,
    seed: int,
    tests: int,
) -> Floats:
    """`count` says, for the features chosen, how many of so many shuffles are as extreme.

    Among many `tests`, a feature that few shuffles have matched gets further rounds of them
    (Besag and Clifford). Stopping only once it is matched often keeps its p-value valid.
    """
    random = np.random.default_rng(seed)
    as_extreme, done = np.zeros((2, len(testable)))
    for _ in range(rounds_for(tests)):
        if (unsettled := (as_extreme < _ENOUGH_AS_EXTREME) & testable).any():
            as_extreme[unsettled] += count(unsettled, permutations, random)
            done[unsettled] += permutations
    return np.where(testable, (as_extreme + 1) / (done + 1), np.nan)


def shuffles(values: Array, count: int, cells: int, random: np.random.Generator) -> Iterator[Array]:
    """A shuffle a row, in batches that fit in memory if each shuffle needs so many `cells`."""
    batch = max(1, _CELLS_AT_ONCE // cells)
    for done in range(0, count, batch):
        yield random.permuted(np.tile(values, (min(batch, count - done), 1)), axis=1)


def ranks(values: Floats) -> Floats:
    # Means that differ only by rounding are ties.
    scale = np.maximum(np.abs(values).max(axis=0), np.finfo(float).tiny)
    ranked: Floats = (
        pd.DataFrame(np.round(values / scale, 12)).rank().to_numpy().reshape(values.shape)
    )
    return ranked


def by_missing_pattern(values: Floats, usable: Bools) -> Iterator[tuple[Bools, Ints]]:
    """The rows and columns of each block of features that are known for the same rows."""
    known, blocks = np.isfinite(values.T) & usable, defaultdict(list)
    for column, rows in enumerate(known):
        blocks[rows.tobytes()].append(column)
    for columns in blocks.values():
        yield known[columns[0]], np.array(columns)


def basis_of(design: Floats) -> Floats:
    """Orthonormal columns with the design's span, which may have redundant columns."""
    vectors, sizes, _ = np.linalg.svd(
        ratio(design, np.abs(design).max(axis=0), 0), full_matrices=False
    )
    basis: Floats = vectors[:, sizes > 1e-9 * sizes[0]]
    return basis


def _unit_residuals(values: Floats, basis: Floats) -> Floats:
    """NaN for a column that the covariates explain in full."""
    residuals = values - basis @ (basis.T @ values)
    size = np.linalg.norm(residuals, axis=0)
    return ratio(residuals, size * (size > 1e-10 * np.linalg.norm(values, axis=0)))


@dataclass(frozen=True)
class Association:
    x: Floats
    y: Floats
    basis: Floats

    @classmethod
    def of(cls, features: Floats, outcome: Floats, design: Floats) -> "Association":
        basis = basis_of(design)
        return cls(
            _unit_residuals(features, basis), _unit_residuals(outcome[:, None], basis)[:, 0], basis
        )

    @property
    def r(self) -> Floats:
        correlation: Floats = np.clip(self.y @ self.x, -1, 1)
        return correlation

    @property
    def df(self) -> int:
        return len(self.y) - len(self.basis.T) - 1

    def permutation_p(self, permutations: int, seed: int, tests: int = 1) -> Floats:
        """Two-sided, from shuffles of the outcome's residuals (Freedman and Lane)."""
        return permuted_p(self._as_extreme, np.isfinite(self.r), permutations, seed, tests)

    def _as_extreme(self, chosen: Bools, permutations: int, random: np.random.Generator) -> Floats:
        x, r = self.x[:, chosen], self.r[chosen]
        as_extreme = np.zeros(len(r))
        for shuffled in shuffles(self.y, permutations, max(x.shape), random):
            left = np.sqrt(np.maximum(1 - ((shuffled @ self.basis) ** 2).sum(axis=1), 1e-12))
            as_extreme += (np.abs(shuffled @ x) >= (np.abs(r) - 1e-10) * left[:, None]).sum(axis=0)
        return as_extreme

    def jackknife_error(self) -> Floats:
        """The standard error of Fisher's z, with no assumption of normality."""
        x, y, count = self.x, self.y[:, None], len(self.y)
        weight = 1 / np.maximum(1 - (self.basis**2).sum(axis=1, keepdims=True), 1e-9)
        spread = np.sqrt(np.maximum((1 - weight * x * x) * (1 - weight * y * y), 0))
        z = fisher_z(ratio(self.r - weight * x * y, spread * (spread > 1e-6), 0))
        error: Floats = z.std(axis=0) * np.sqrt(count - 1)
        return error
