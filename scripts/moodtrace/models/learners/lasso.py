"""Linear and logistic regression with an L1 penalty."""

from numbers import Real
from typing import Self

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator
from sklearn.linear_model import Lasso, LogisticRegression
from sklearn.utils import check_scalar

from moodtrace.arrays import Floats
from moodtrace.models import Task
from moodtrace.models.learner import Learner

# liblinear penalises the intercept too, by the inverse of this.
_INTERCEPT_SCALING = 1000


class RelativeLasso(BaseEstimator):  # type: ignore[misc]
    """`penalty` is a share of the least penalty that makes every weight 0.

    So one grid serves both tasks, any unit of the outcome and any number of rows.
    """

    def __init__(self, task: Task, penalty: float = 0.1, random_state: int = 0) -> None:
        self.task = task
        self.penalty = penalty
        self.random_state = random_state

    def fit(self, x: Floats, y: Floats) -> Self:
        check_scalar(self.penalty, "penalty", Real, min_val=0, include_boundaries="neither")
        centre = x.mean(axis=0)
        alpha = self.penalty * (np.abs((y - y.mean()) @ x).max() / len(y) or 1)
        if self.task == "regression":
            model = Lasso(alpha, precompute=len(y) > len(centre))
        else:
            model = LogisticRegression(
                C=1 / (alpha * len(y)),
                l1_ratio=1,
                solver="liblinear",
                intercept_scaling=_INTERCEPT_SCALING,
                random_state=self.random_state,
            )
        self.coef_: Floats = model.fit(x - centre, y).coef_.ravel()
        self.intercept_ = float(np.ravel(model.intercept_)[0] - centre @ self.coef_)
        return self

    def decision_function(self, x: Floats) -> Floats:
        return x @ self.coef_ + self.intercept_

    predict = decision_function

    def predict_proba(self, x: Floats) -> Floats:
        probabilities: Floats = expit(np.outer(self.decision_function(x), [-1, 1]))
        return probabilities


LASSO = Learner(
    lambda task, seed: RelativeLasso(task, random_state=seed),
    {"penalty": [0.7, 0.4, 0.2, 0.1, 0.03, 0.01]},
)
