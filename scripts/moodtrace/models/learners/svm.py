"""Support vector machines with a radial kernel."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC, SVR

from moodtrace.arrays import Floats
from moodtrace.models import Task
from moodtrace.models.learner import Learner, Parameters, Split, sharing_all_but

# The kernel of more rows than this would take over a gigabyte.
_MOST_ROWS_SHARED = 11_000


def _svm(task: Task, seed: int) -> Any:
    return SVC(random_state=seed) if task == "classification" else SVR()


def _shared_kernel(
    learner: Learner, task: Task, split: Split, candidates: list[Parameters], seed: int
) -> Floats:
    result = np.empty((len(candidates), len(split.test_x)))
    x = split.train_x
    for fixed, members in sharing_all_but(candidates, "C"):
        rows, settings = split, fixed
        if len(x) <= _MOST_ROWS_SHARED:
            named = {"scale": 1 / (x.shape[1] * (x.var() or 1)), "auto": 1 / x.shape[1]}
            gamma = named.get(fixed["gamma"], fixed["gamma"])
            rows = replace(
                split, train_x=rbf_kernel(x, gamma=gamma), test_x=rbf_kernel(split.test_x, x, gamma)
            )
            settings = {"kernel": "precomputed"}
        for member in members:
            fit = learner.fit(task, rows, settings | {"C": candidates[member]["C"]}, seed)
            result[member] = learner.predict(task, fit, rows.test_x)
    return result


SVM = Learner(
    _svm,
    {"C": [0.01, 0.1, 1, 10, 100], "gamma": ["scale", 0.01, 0.1]},
    _shared_kernel,
    by_margin=True,
)
