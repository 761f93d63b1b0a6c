"""A generalised linear model with a log link, for skewed scores."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.linear_model import TweedieRegressor

from moodtrace.arrays import Floats
from moodtrace.models.learner import Learner


class LogLinear(BaseEstimator):  # type: ignore[misc]
    """Variance grows as the mean to `power`: 1 is Poisson's. `alpha` is an L2 penalty.

    Scores that go below 0 are counted from their lowest training value.
    """

    def __init__(self, power: float = 1, alpha: float = 0.1) -> None:
        self.power = power
        self.alpha = alpha

    def fit(self, x: Floats, y: Floats) -> Self:
        self.floor_ = min(float(y.min()), 0)
        # In units of the mean, a penalty is as strong on one scale as on another.
        self.unit_ = float(y.mean()) - self.floor_
        relative = (y - self.floor_) / self.unit_ if np.ptp(y) else np.ones(len(y))
        self.ceiling_ = np.log(relative.max())
        self.model_ = TweedieRegressor(
            power=self.power, alpha=self.alpha, link="log", solver="newton-cholesky"
        ).fit(x, relative)
        return self

    def predict(self, x: Floats) -> Floats:
        """At most the highest training score: one outlying feature would give thousands."""
        logarithm = np.minimum(x @ self.model_.coef_ + self.model_.intercept_, self.ceiling_)
        predicted: Floats = self.floor_ + self.unit_ * np.exp(logarithm)
        return predicted


GLM = Learner(
    lambda task, seed: LogLinear(), {"alpha": [10, 1, 0.1, 0.01, 0.001], "power": [1, 1.5]}
)
