"""K nearest neighbours."""

from typing import Any

import numpy as np
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from moodtrace.arrays import Floats, ratio
from moodtrace.models import Task
from moodtrace.models.learner import Learner, Parameters, Split


def _knn(task: Task, seed: int) -> Any:
    return KNeighborsClassifier() if task == "classification" else KNeighborsRegressor()


def _shared_neighbours(
    learner: Learner, task: Task, split: Split, candidates: list[Parameters], seed: int
) -> Floats:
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


KNN = Learner(
    _knn, {"n_neighbors": [3, 5, 7], "weights": ["uniform", "distance"]}, _shared_neighbours
)
