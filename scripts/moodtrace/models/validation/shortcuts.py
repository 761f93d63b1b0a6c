"""Quicker fits that stand in for a grid's candidates in the inner folds of a large study."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from moodtrace.models import Task
from moodtrace.models.learner import Learner, Parameters, Split

LEAST_PEOPLE, LEAST_ROWS = 100, 500
"""A study is large with this many held-out people, or this many training rows."""


class StandIns(NamedTuple):
    learner: Learner
    candidates: dict[int, Parameters]
    """By the index of the candidate that each stands for."""
    shortcuts: list[str]
    """In words, for the methods text."""


def has_many_people(inner: Sequence[Split]) -> bool:
    return len(set().union(*(split.test_person.tolist() for split in inner[:-1]))) >= LEAST_PEOPLE


def _with_fewer_trees(
    candidates: list[Parameters], trees: list[int], most: int
) -> dict[int, Parameters]:
    """Of those that become the same, the largest: more trees are never worse on average."""
    smaller = [
        each | {"n_estimators": min(own, most)} for each, own in zip(candidates, trees, strict=True)
    ]
    largest = {repr(smaller[index]): int(index) for index in np.argsort(trees, kind="stable")}
    return {index: smaller[index] for index in sorted(largest.values())}


def stand_ins(
    learner: Learner, task: Task, inner: Sequence[Split], candidates: list[Parameters]
) -> StandIns:
    tried, shortcuts = dict(enumerate(candidates)), []
    if has_many_people(inner) or any(len(split.train_y) >= LEAST_ROWS for split in inner):
        if most := learner.inner_trees:
            usual = learner.build(task, 0).n_estimators
            trees = [each.get("n_estimators", usual) for each in candidates]
            if max(trees) > most:
                tried = _with_fewer_trees(candidates, trees, most)
                shortcuts.append(f"{most} trees in place of any larger number")
        if learner.when_large and learner.shares(tried[min(tried)]):
            shared, words = learner.when_large
            learner = replace(learner, shared=shared)
            shortcuts.append(words)
    return StandIns(learner, tried, shortcuts)
