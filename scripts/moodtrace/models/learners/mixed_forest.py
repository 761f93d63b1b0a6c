"""A random forest with a random intercept for each group: y = f(X) + b[group] + noise.

The model is that of Hajjem, Bellavance and Larocque (2014). Each round grows trees on the outcome
less the intercepts, then fits the intercepts by EM to what the trees leave out of bag. Only a mean
residual for each group is needed for that, so every round but the last grows a small forest.
"""

from math import ceil
from numbers import Integral
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.ensemble import RandomForestRegressor
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils import check_random_state, check_scalar
from sklearn.utils.validation import check_is_fitted, validate_data

from moodtrace.arrays import Array, Floats, Ints
from moodtrace.models.learner import Learner

SHARE_IN_EARLY_ROUNDS = 0.15
MAX_EM_STEPS = 500
EM_TOLERANCE = 1e-6
TREE_INPUT = {"dtype": np.float32, "order": "C"}


class MixedEffectsForest(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """`n_rounds` forests are grown in turn. The other parameters are RandomForestRegressor's.

    After `fit`, the mean of `estimators_` is the fixed part, and `intercepts_` follows the labels
    in `groups_`. `group_variance_` and `residual_variance_` divide what the trees do not explain.
    Unless there are several groups and one has several rows, the intercepts are 0 and the
    variances NaN.
    """

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        max_depth: int | None = None,
        max_features: float | str | None = 1.0,
        min_samples_leaf: float = 1,
        n_rounds: int = 7,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_depth = max_depth
        self.max_features = max_features
        self.min_samples_leaf = min_samples_leaf
        self.n_rounds = n_rounds
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        check_scalar(self.n_estimators, "n_estimators", Integral, min_val=1)
        check_scalar(self.n_rounds, "n_rounds", Integral, min_val=1)
        features, outcome = validate_data(self, X, y, y_numeric=True, **TREE_INPUT)
        labels = np.empty(0) if groups is None else _labels(groups, len(features))
        codes, self.groups_ = pd.factorize(labels)
        if np.any(codes < 0):
            raise ValueError("Every training row needs a group, but some are missing.")
        self.intercepts_: Floats = np.zeros(len(self.groups_))
        self.group_variance_ = self.residual_variance_ = np.nan
        random_state = check_random_state(self.random_state)
        if 1 < len(self.groups_) < len(features):
            self._alternate(features, outcome, codes, random_state)
        else:
            self._grow(self.n_estimators, features, outcome, random_state)
        return self

    def predict(self, X: ArrayLike, groups: ArrayLike | None = None) -> Floats:
        """Rows of a group that `fit` did not see get the fixed part alone."""
        check_is_fitted(self, "estimators_")
        features = validate_data(self, X, reset=False, **TREE_INPUT)
        predicted: Floats = np.mean([_output(tree, features) for tree in self.estimators_], axis=0)
        if groups is not None:
            known = pd.Index(self.groups_).get_indexer(_labels(groups, len(features)))
            predicted[known >= 0] += self.intercepts_[known[known >= 0]]
        return predicted

    def fixed_part(self) -> RandomForestRegressor:
        """The trees as the forest that SHAP knows how to explain."""
        forest = RandomForestRegressor(len(self.estimators_))
        forest.estimators_ = self.estimators_
        return forest

    def _alternate(
        self, features: Floats, outcome: Floats, codes: Ints, random_state: np.random.RandomState
    ) -> None:
        early = [ceil(SHARE_IN_EARLY_ROUNDS * self.n_estimators)] * (self.n_rounds - 1)
        out_of_bag = []
        for trees in [*early, self.n_estimators]:
            target = outcome - self.intercepts_[codes]
            out_of_bag.append(self._grow(trees, features, target, random_state))
            # Pooling steadies the small forests; the first ones knew too little of the intercepts.
            totals, counts = np.sum(out_of_bag[len(out_of_bag) // 2 :], axis=0)
            # What the trees would have explained of a row that all of them saw is not known.
            judged = counts > 0
            present, among = np.unique(codes[judged], return_inverse=True)
            residuals = outcome[judged] - totals[judged] / counts[judged]
            if len(present) > 1:
                self.intercepts_[present], self.group_variance_, self.residual_variance_ = (
                    _fit_intercepts(residuals, among)
                )

    def _grow(
        self, trees: int, features: Floats, target: Floats, random_state: np.random.RandomState
    ) -> Floats:
        """For each row, the summed predictions of the new trees that never saw it, and how many.

        RandomForestRegressor would spend as long on copying and checking as on growing.
        """
        rows, by_column = len(features), np.asfortranarray(features)
        self.estimators_, sums = [], np.zeros((2, rows))
        for _ in range(trees):
            draws = np.bincount(random_state.randint(rows, size=rows), minlength=rows)
            tree = DecisionTreeRegressor(
                max_depth=self.max_depth,
                max_features=self.max_features,
                min_samples_leaf=self.min_samples_leaf,
                random_state=random_state,
            )
            self.estimators_.append(tree.fit(by_column, target, draws, check_input=False))
            unseen = draws == 0
            sums[0, unseen] += _output(tree, features[unseen])
            sums[1] += unseen
        return sums


def _output(tree: DecisionTreeRegressor, features: Floats) -> Floats:
    output: Floats = tree.tree_.predict(features)[:, 0]
    return output


def _labels(groups: ArrayLike, rows: int) -> Array:
    labels = np.asarray(groups)
    if labels.shape != (rows,):
        raise ValueError(f"groups needs one label for each of {rows} rows, not {labels.shape}.")
    return labels


def _fit_intercepts(residuals: Floats, codes: Ints) -> tuple[Floats, float, float]:
    """EM for residual ~ 1 + (1 | group): the intercepts, their variance, and that of the rest."""
    sizes = np.bincount(codes)
    means = np.bincount(codes, residuals) / sizes
    within_squares = np.sum((residuals - means[codes]) ** 2)
    total = residuals.var()
    if total == 0:
        return np.zeros(len(sizes)), 0.0, 0.0
    group_variance = residual_variance = total / 2
    for _ in range(MAX_EM_STEPS):
        reliability = group_variance / (group_variance + residual_variance / sizes)
        departures = means - np.average(means, weights=reliability)
        intercepts = reliability * departures
        uncertainty = group_variance * (1 - reliability)
        previous, group_variance = group_variance, np.mean(intercepts**2 + uncertainty)
        between_squares = sizes @ ((departures - intercepts) ** 2 + uncertainty)
        residual_variance = (within_squares + between_squares) / len(residuals)
        if abs(group_variance - previous) < EM_TOLERANCE * total:
            break
    return intercepts, float(group_variance), float(residual_variance)


MIXED_FOREST = Learner(
    lambda task, seed: MixedEffectsForest(max_features=1 / 3, random_state=seed),
    {"min_samples_leaf": [5]},
    takes_people=True,
    inner_trees=25,
)
