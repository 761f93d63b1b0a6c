"""Scikit-learn's gradient boosting."""

import numpy as np
from sklearn.ensemble import GradientBoostingRegressor

from moodtrace.arrays import Floats
from moodtrace.models import Task
from moodtrace.models.learner import Learner, Parameters, Split, sharing_all_but


def _shared_stages(
    learner: Learner, task: Task, split: Split, candidates: list[Parameters], seed: int
) -> Floats:
    result = np.empty((len(candidates), len(split.test_x)))
    for fixed, members in sharing_all_but(candidates, "n_estimators"):
        stages = np.array([candidates[member]["n_estimators"] for member in members])
        fit = learner.fit(task, split, fixed | {"n_estimators": int(stages.max())}, seed)
        result[members] = np.array(list(fit.staged_predict(split.test_x)))[stages - 1]
    return result


GRADIENT_BOOSTING = Learner(
    lambda task, seed: GradientBoostingRegressor(max_features="sqrt", random_state=seed),
    {"learning_rate": [0.05], "n_estimators": [10, 100, 200], "max_depth": [2, 4]},
    _shared_stages,
)
