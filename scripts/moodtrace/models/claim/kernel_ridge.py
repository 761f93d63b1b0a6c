"""Ridge regressions on several kernels, averaged by their marginal likelihood.

Nothing but the last products depends on the outcome, so a thousand outcomes cost little more
than one.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.linalg import solve_triangular
from scipy.special import ndtri, softmax

from moodtrace.arrays import Floats, Ints

# The variance of the signal over that of the noise.
_SIGNALS = np.geomspace(0.01, 10, 7)
_SINGLE_SIGNALS = np.array([0.05, 0.3])
# With more rows or columns than this a kernel is approximated, so the cost stays linear.
_LINEAR_LANDMARKS, _RADIAL_LANDMARKS = 120, 60
_TINY = 1e-9
_ALL = slice(None)


class Ranks:
    """Columns whose order is worked out once, for all folds."""

    def __init__(self, values: Floats) -> None:
        self.known, self._order = np.isfinite(values), np.argsort(values, axis=0, kind="stable")
        in_order = np.take_along_axis(values, self._order, axis=0)
        self._below, self._up_to = np.zeros((2, *values.shape), np.int64)
        for at, (column, own) in enumerate(zip(in_order.T, values.T, strict=True)):
            self._below[:, at] = np.searchsorted(column, own, "left")
            self._up_to[:, at] = np.searchsorted(column, own, "right")

    def normal_scores(self, weights: Floats) -> tuple[Floats, Floats]:
        """Standardised among the rows with weight, and 0 where missing; also where they are known.

        Columns that do not vary among those rows are left out.
        """
        own = weights[:, None] * self.known
        so_far = np.take_along_axis(own, self._order, axis=0).cumsum(axis=0)
        so_far, column = np.vstack([0 * so_far[:1], so_far]), np.arange(own.shape[1])
        middle = (so_far[self._below, column] + so_far[self._up_to, column]) / 2
        scores = standardised(ndtri((middle + 0.5) / (own.sum(axis=0) + 1)), weights, self.known)
        varies = scores.any(axis=0)
        return scores[:, varies], self.known[:, varies]


def standardised(values: Floats, weights: Floats, known: Floats) -> Floats:
    total = np.maximum(weights @ known, _TINY)
    centred = (values - weights @ (values * known) / total) * known
    spread = np.sqrt(weights @ centred**2 / total)
    scaled: Floats = centred * ((spread > _TINY) / np.maximum(spread, _TINY))
    return scaled


def _from_landmarks(to_landmarks: Floats, landmarks: Ints) -> Floats:
    """Columns whose products are the kernel, by Nyström's method."""
    among = to_landmarks[landmarks]
    root = np.linalg.cholesky(among + _TINY * (1 + among.trace()) * np.eye(len(among)))
    columns: Floats = solve_triangular(root, to_landmarks.T, lower=True, check_finite=False).T
    return columns


def _linear(columns: Floats, landmarks: Ints) -> Floats:
    if columns.shape[1] <= len(landmarks):
        return columns
    return _from_landmarks(columns @ columns[landmarks].T, landmarks)


def _radial(scores: Floats, known: Floats, landmarks: Ints, random: np.random.Generator) -> Floats:
    # Gaps get random values: as zeros they would let the kernel learn which values are missing.
    drawn = scores if known.all() else np.where(known, scores, random.standard_normal(scores.shape))
    squares = (drawn**2).sum(axis=1)
    distances = squares[:, None] + squares[landmarks] - 2 * drawn @ drawn[landmarks].T
    return _from_landmarks(np.exp(-distances / scores.shape[1]), landmarks)


class _Kernel(NamedTuple):
    columns: Floats
    """Centred and orthogonal over the training rows, with a variance of 1 in all."""
    sizes: Floats
    """Their weighted sums of squares."""

    @classmethod
    def of(cls, columns: Floats, weights: Floats) -> "_Kernel":
        centred = columns - weights @ columns / weights.sum()
        sizes, directions = np.linalg.eigh((centred.T * weights) @ centred)
        scale = weights.sum() / max(sizes.sum(), _TINY)
        return cls(centred @ directions * np.sqrt(scale), sizes.clip(min=0) * scale)


@dataclass(frozen=True)
class KernelRidge:
    """One fold's candidates: no link, one column alone, and linear, quadratic and radial kernels.

    The weights are 0 outside the training rows, and add up to 1 for each person in them.
    """

    weights: Floats
    singles: Floats
    kernels: list[_Kernel]

    @classmethod
    def of(cls, ranks: Ranks, weights: Floats, seed: int) -> "KernelRidge":
        (scores, known), random = ranks.normal_scores(weights), np.random.default_rng(seed)
        if not scores.shape[1]:
            return cls(weights, scores, [])
        landmarks = random.permutation(np.flatnonzero(weights))[:_LINEAR_LANDMARKS]
        curved = np.hstack([scores, standardised(scores**2, weights, known) / np.sqrt(2)])
        kernels = [_linear(each, landmarks) for each in (scores, curved)]
        kernels.append(_radial(scores, known, landmarks[:_RADIAL_LANDMARKS], random))
        return cls(weights, scores, [_Kernel.of(each, weights) for each in kernels])

    def fitted(self, outcomes: Floats, doubt: float = 1, rows: Ints | slice = _ALL) -> Floats:
        """For these rows and each column of `outcomes`, which have a training mean of 0.

        `doubt` is the prior odds of no link against each other kind of candidate.
        """
        if not self.kernels:
            return np.zeros_like(outcomes[rows])
        weighted, people = outcomes * self.weights[:, None], self.weights.sum()
        total = np.maximum(np.einsum("ij,ij->j", weighted, outcomes), _TINY)

        def evidence(explained: Floats, complexity: Floats, candidates: int) -> Floats:
            """The log of a candidate's marginal likelihood against no link, and of its prior."""
            fit = -(people - 1) / 2 * np.log1p(-np.minimum(explained / total, 1 - _TINY))
            return np.asarray(fit - (complexity / 2 + np.log(candidates))[:, None])

        sizes = self.weights @ self.singles**2
        alone = self.singles.T @ weighted
        shrunk = 1 / (sizes + 1 / _SINGLE_SIGNALS[:, None])
        logs = [
            evidence(each[:, None] * alone**2, np.log1p(signal * sizes), shrunk.size)
            for signal, each in zip(_SINGLE_SIGNALS, shrunk, strict=True)
        ]
        fits = []
        for columns, own in self.kernels:
            fits.append((columns.T @ weighted, 1 / (own + 1 / _SIGNALS[:, None])))
            complexity = np.log1p(_SIGNALS[:, None] * own).sum(axis=1)
            logs.append(evidence(fits[-1][1] @ fits[-1][0] ** 2, complexity, len(_SIGNALS)))
        shares = softmax(np.vstack([*logs, np.full_like(total, np.log(doubt))]), axis=0)
        shares = np.split(shares, np.cumsum([len(each) for each in logs]))
        of_singles = sum(each[:, None] * share for each, share in zip(shrunk, shares, strict=False))
        fitted: Floats = self.singles[rows] @ (alone * of_singles)
        for kernel, (products, shrinking), share in zip(
            self.kernels, fits, shares[len(shrunk) :], strict=False
        ):
            fitted += kernel.columns[rows] @ (products * (shrinking.T @ share))
        return fitted
