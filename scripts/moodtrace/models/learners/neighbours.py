"""K nearest neighbours."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from moodtrace.arrays import Floats, ratio
from moodtrace.models import Task
from moodtrace.models.learner import Learner, Parameters, Split

MOST_ROWS = 100_000
"""Each test row is compared with every training row, so more than these are sampled."""


def _thinned(split: Split, seed: int) -> Split:
    if len(split.train_y) <= MOST_ROWS:
        return split
    kept = np.random.default_rng(seed).choice(len(split.train_y), MOST_ROWS, replace=False)
    return replace(
        split,
        train_x=split.train_x[kept],
        train_y=split.train_y[kept],
        train_person=split.train_person[kept],
    )


class _Neighbours(Learner):
    def fit(self, task: Task, split: Split, parameters: Parameters, seed: int) -> Any:
        split = _thinned(split, seed)
        count = min(parameters["n_neighbors"], len(split.train_y))
        return super().fit(task, split, parameters | {"n_neighbors": count}, seed)


def _knn(task: Task, seed: int) -> Any:
    return KNeighborsClassifier() if task == "classification" else KNeighborsRegressor()


def _shared_neighbours(
    learner: Learner, task: Task, split: Split, candidates: list[Parameters], seed: int
) -> Floats:
    split = _thinned(split, seed)
    most = max(parameters["n_neighbors"] for parameters in candidates)
    distances, neighbours = learner.fit(task, split, {"n_neighbors": most}, seed).kneighbors(
        split.test_x
    )
    touching = distances == 0
    by_distance = np.where(touching.any(axis=1, keepdims=True), touching, ratio(1, distances))
    weightings = {"uniform": np.ones(distances.shape), "distance": by_distance}
    result = []
    for parameters in candidates:
        nearest = slice(parameters["n_neighbors"])
        weights = weightings[parameters["weights"]][:, nearest]
        result.append(np.average(split.train_y[neighbours[:, nearest]], axis=1, weights=weights))
    return np.array(result)


KNN = _Neighbours(
    _knn, {"n_neighbors": [3, 5, 7], "weights": ["uniform", "distance"]}, _shared_neighbours
)
