"""Support vector machines with a radial kernel."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.svm import SVC, SVR

from moodtrace.arrays import Floats
from moodtrace.models import Task
from moodtrace.models.learner import Learner, Parameters, Split, sharing_all_but
from moodtrace.models.learners.approximate_svm import ApproximateSvm, gamma_of

MOST_ROWS_EXACT = 5000
"""The exact machine's time grows with the square of its training rows, or faster."""


def _svm(task: Task, seed: int) -> Any:
    return SVC(random_state=seed) if task == "classification" else SVR()


class _Svm(Learner):
    def fit(self, task: Task, split: Split, parameters: Parameters, seed: int) -> Any:
        if len(split.train_y) <= MOST_ROWS_EXACT:
            return super().fit(task, split, parameters, seed)
        exact = self.build(task, seed).set_params(**parameters)
        return ApproximateSvm(exact, seed).fit(split.train_x, split.train_y)


def _shared_kernel(
    learner: Learner, task: Task, split: Split, candidates: list[Parameters], seed: int
) -> Floats:
    result = np.empty((len(candidates), len(split.test_x)))
    x, test = split.train_x, split.test_x
    if len(x) <= MOST_ROWS_EXACT:
        apart, from_test = (euclidean_distances(rows, x, squared=True) for rows in (x, test))
        kernel = np.empty_like(apart)
    for fixed, members in sharing_all_but(candidates, "C"):
        costs = [candidates[member]["C"] for member in members]
        if len(x) <= MOST_ROWS_EXACT:
            gamma = gamma_of(fixed["gamma"], x)
            rows = replace(split, train_x=np.exp(np.multiply(apart, -gamma, kernel), kernel))
            fits = [
                learner.fit(task, rows, {"kernel": "precomputed", "C": cost}, seed)
                for cost in costs
            ]
            test = np.exp(-gamma * from_test)
        else:
            exact = learner.build(task, seed).set_params(**fixed)
            fits = ApproximateSvm(exact, seed).fit_each(x, split.train_y, costs)
        result[members] = [learner.predict(task, fit, test) for fit in fits]
    return result


SVM = _Svm(
    _svm,
    {"C": [0.01, 0.1, 1, 10, 100], "gamma": ["scale", 0.01, 0.1]},
    _shared_kernel,
    by_margin=True,
)
