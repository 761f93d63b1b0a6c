"""The search of a grid, which in a large study drops the worse candidates after each inner fold."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from moodtrace.arrays import Floats
from moodtrace.models import Task
from moodtrace.models.learner import Learner, Parameters, Split

LEAST_PEOPLE = 100
"""Candidates are scored on this many held-out people before each cut."""
LEAST_CANDIDATES = 10
LEAST_ROWS = 500
"""With this many training rows, or with enough people for a race, candidates are fitted quicker."""
_FINALISTS = 3
_KEEP_ONE_IN = 3
_CLOSE = 0.04
"""A candidate within this share of the best score stays, whatever its rank."""


def _has_many_people(inner: Sequence[Split]) -> bool:
    return len(set().union(*(split.test_person.tolist() for split in inner[:-1]))) >= LEAST_PEOPLE


def _is_large(inner: Sequence[Split]) -> bool:
    return _has_many_people(inner) or any(len(split.train_y) >= LEAST_ROWS for split in inner)


def is_raced(inner: Sequence[Split], candidates: list[Parameters]) -> bool:
    return len(candidates) >= LEAST_CANDIDATES and _has_many_people(inner)


def inner_trees(learner: Learner, inner: Sequence[Split]) -> int | None:
    """The limit on a forest's trees in these folds, if there is one."""
    return learner.inner_trees if _is_large(inner) else None


def _with_fewer_trees(
    learner: Learner, task: Task, candidates: list[Parameters], most: int
) -> dict[int, Parameters]:
    """By index, what stands in for each candidate. Of those that become the same, the largest."""
    usual = learner.build(task, 0).n_estimators
    trees = [each.get("n_estimators", usual) for each in candidates]
    smaller = [
        each | {"n_estimators": min(own, most)} for each, own in zip(candidates, trees, strict=True)
    ]
    largest = {repr(smaller[index]): int(index) for index in np.argsort(trees, kind="stable")}
    return {index: smaller[index] for index in sorted(largest.values())}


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
    if not exhaustive and _is_large(inner):
        learner = replace(learner, shared=learner.shared_when_large or learner.shared)
        # More trees are never worse on average, so a small forest can speak for a large one.
        if most := learner.inner_trees:
            tried = _with_fewer_trees(learner, task, candidates, most)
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
