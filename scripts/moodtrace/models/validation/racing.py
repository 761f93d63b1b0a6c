"""The search of a grid, which in a large study drops the worse candidates after each inner fold."""

from collections.abc import Callable, Sequence

import numpy as np

from moodtrace.arrays import Floats
from moodtrace.models import Task
from moodtrace.models.learner import Learner, Parameters, Split
from moodtrace.models.validation.shortcuts import LEAST_PEOPLE, has_many_people, stand_ins

LEAST_CANDIDATES = 10
_FINALISTS = 3
_KEEP_ONE_IN = 3
_CLOSE = 0.04
"""A candidate within this share of the best score stays, whatever its rank."""


def is_raced(inner: Sequence[Split], candidates: list[Parameters]) -> bool:
    return len(candidates) >= LEAST_CANDIDATES and has_many_people(inner)


def race(
    learner: Learner,
    task: Task,
    inner: Sequence[Split],
    candidates: list[Parameters],
    score: Callable[[Floats, Floats], Floats],
    seed: int,
    *,
    exhaustive: bool = False,
) -> tuple[int, float, list[Floats]]:
    """The best candidate's index, its mean inner score and its predictions on each split.

    A higher `score` is better, and of equals the first wins. In a small study,
    every candidate is tried on every split, as in scikit-learn's GridSearchCV.
    """
    racing = not exhaustive and is_raced(inner, candidates)
    tried = dict(enumerate(candidates))
    if not exhaustive:
        learner, tried, _ = stand_ins(learner, task, inner, candidates)
    running = np.array(list(tried))
    scores = np.full((len(inner), len(candidates)), np.nan)
    predictions: list[dict[int, Floats]] = []
    people: set[int] = set()
    for number, split in enumerate(inner):
        predicted = learner.sweep(task, split, [tried[index] for index in running], seed)
        predictions.append(dict(zip(running, predicted, strict=True)))
        scores[number, running] = score(split.test_y, predicted)
        means = scores[: number + 1].mean(axis=0)
        # Sorting puts NaN last.
        ranked = running[np.argsort(-means[running], kind="stable")]
        people.update(split.test_person)
        if racing and len(people) >= LEAST_PEOPLE:
            lead = means[ranked[0]]
            # One split's luck counts for less in the mean of several.
            far = means[ranked] < lead - _CLOSE * abs(lead) / (number + 1)
            running = np.sort(ranked[: max(_FINALISTS, len(ranked) // _KEEP_ONE_IN, (~far).sum())])
            people.clear()
    best = int(ranked[0])
    return best, float(means[best]), [each[best] for each in predictions]
