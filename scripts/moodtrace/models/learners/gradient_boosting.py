"""Scikit-learn's gradient boosting."""

import numpy as np
from sklearn.ensemble import GradientBoostingRegressor

from moodtrace.arrays import Floats
from moodtrace.models import Task
from moodtrace.models.learner import Learner, Parameters, Split, sharing_all_but
from moodtrace.models.learners.trees import UNLIMITED, TreeGrower


def _shared_stages(
    learner: Learner, task: Task, split: Split, candidates: list[Parameters], seed: int
) -> Floats:
    """Fewer stages are the start of more. The trees are those that the estimator would grow."""
    train, test = (np.ascontiguousarray(x, np.float32) for x in (split.train_x, split.test_x))
    grower, weights = TreeGrower(train, split.train_y), np.ones(len(train))
    drawn = max(1, int(np.sqrt(train.shape[1])))
    result = np.empty((len(candidates), len(test)))
    for fixed, members in sharing_all_but(candidates, "n_estimators"):
        stages = np.array([candidates[member]["n_estimators"] for member in members])
        random, rate = np.random.RandomState(seed), fixed["learning_rate"]
        fitted, steps = np.full(len(train), split.train_y.mean()), []
        for _ in range(stages.max()):
            grower.aim_at(split.train_y - fitted)
            tree = grower.grow(weights, random, drawn, depth=fixed["max_depth"] or UNLIMITED)
            fitted += rate * tree.predict(train)[:, 0]
            steps.append(rate * tree.predict(test)[:, 0])
        result[members] = split.train_y.mean() + np.cumsum(steps, axis=0)[stages - 1]
    return result


GRADIENT_BOOSTING = Learner(
    lambda task, seed: GradientBoostingRegressor(max_features="sqrt", random_state=seed),
    {"learning_rate": [0.05], "n_estimators": [10, 100, 200], "max_depth": [2, 4]},
    _shared_stages,
)
