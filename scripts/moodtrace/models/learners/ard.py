"""Regression with automatic relevance determination, which learns a penalty for each feature."""

from typing import Self

import numpy as np
from scipy.linalg.lapack import dpotrf, dtrtri
from sklearn.linear_model import ARDRegression

from moodtrace.arrays import Floats, Ints
from moodtrace.models.learner import Learner

# Keeps collinear columns solvable when the fit is all but exact.
_JITTER = 1e-13


class Ard(ARDRegression):  # type: ignore[misc]
    """Scikit-learn's settings and updates, made on cross-products so that the rows are read once.

    A permutation test fits it many thousands of times.
    """

    def fit(self, x: Floats, y: Floats) -> Self:
        self._validate_params()
        self.n_features_in_ = x.shape[1]
        centre, level = x.mean(axis=0) * self.fit_intercept, y.mean() * self.fit_intercept
        x, y = x - centre, y - level
        gram = x.T @ x
        distinct, like, copies = np.unique(
            _first_alike(gram), return_inverse=True, return_counts=True
        )
        sums = self._slopes(gram[distinct][:, distinct], (y @ x)[distinct], copies, y)
        self.coef_ = (sums / copies)[like]
        self.intercept_ = level - centre @ self.coef_
        return self

    def _slopes(self, gram: Floats, towards: Floats, copies: Ints, y: Floats) -> Floats:
        """Of each distinct column, the sum of its copies' slopes, which are all the same."""
        result, kept = np.zeros(len(gram)), np.arange(len(gram))
        gram.flat[:: len(gram) + 1] *= 1 + _JITTER
        penalties, before = np.ones(len(gram)), np.full(len(gram), np.inf)
        precision, total = 1 / (y.var() + np.finfo(float).eps), y @ y
        for _ in range(self.max_iter):
            shared = penalties / copies
            slopes, variances = _posterior(gram, towards, precision, shared)
            error = max(total - slopes @ (2 * towards - gram @ slopes), 0)
            used = 1 - shared * variances
            penalties = (used / copies + 2 * self.lambda_1) / (
                (slopes / copies) ** 2 + 2 * self.lambda_2
            )
            precision = (len(y) - used.sum() + 2 * self.alpha_1) / (error + 2 * self.alpha_2)
            stays = penalties < self.threshold_lambda
            change, before = np.abs(slopes * stays - before).sum(), slopes
            if not stays.all():
                kept, before, penalties, copies, towards = (
                    each[stays] for each in (kept, before, penalties, copies, towards)
                )
                gram = gram[stays][:, stays]
            if change < self.tol or not len(kept):
                break
        if len(kept):
            result[kept] = _posterior(gram, towards, precision, penalties / copies)[0]
        return result

    def predict(self, x: Floats) -> Floats:
        predicted: Floats = x @ self.coef_ + self.intercept_
        return predicted


def _first_alike(gram: Floats) -> Ints:
    """For each column, the first that equals it. A stream's marks of missing values all do."""
    squares = gram.diagonal()
    alike: Ints = (squares[:, None] + squares - 2 * gram <= _JITTER * squares).argmax(axis=0)
    return alike[alike]


def _posterior(
    gram: Floats, towards: Floats, precision: float, penalties: Floats
) -> tuple[Floats, Floats]:
    """The slopes' means and variances."""
    system = precision * gram
    system.flat[:: len(system) + 1] += penalties
    root = dtrtri(dpotrf(system.T, lower=1, overwrite_a=1)[0], lower=1, overwrite_c=1)[0]
    return precision * ((root @ towards) @ root), np.einsum("ij,ij->j", root, root)


ARD = Learner(lambda task, seed: Ard(), {})
