"""Random forests and single trees."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from moodtrace.arrays import Floats
from moodtrace.models import Task
from moodtrace.models.learner import Learner, Parameters, Split
from moodtrace.models.learners.trees import UNLIMITED, Tree, TreeGrower, pruned


def _forest(task: Task, seed: int) -> Any:
    forest = RandomForestClassifier if task == "classification" else RandomForestRegressor
    return forest(max_features="sqrt", random_state=seed)


def _growers(task: Task, split: Split, trees: int, seed: int) -> Iterator[Callable[[int], Tree]]:
    """For each tree of scikit-learn's forest, a function that grows it to a depth."""
    grower = TreeGrower(split.train_x, split.train_y, classes=task == "classification")
    rows, columns = split.train_x.shape
    seeds, random = np.random.RandomState(seed), np.random.RandomState()

    def grow(tree_seed: int, weights: Floats, depth: int) -> Tree:
        random.seed(tree_seed)
        return grower.grow(weights, random, max(1, int(np.sqrt(columns))), depth=depth)

    for _ in range(trees):
        random.seed(tree_seed := seeds.randint(UNLIMITED))
        weights = np.bincount(random.randint(0, rows, rows), minlength=rows).astype(float)
        yield partial(grow, tree_seed, weights)


def _regrown(grow: Callable[[int], Tree], depths: list[int], test: Floats) -> Iterator[Floats]:
    """A tree that stops short of a depth limit is the same under a looser one."""
    limited = True
    for depth in depths:
        if limited:
            tree = grow(depth)
            predicted, limited = tree.predict(test)[:, -1], tree.max_depth == depth
        yield predicted


def _cut_back(grow: Callable[[int], Tree], depths: list[int], test: Floats) -> Iterator[Floats]:
    """The top of a deep tree is a shallow tree, though not the one that this seed would give."""
    tree = grow(depths[-1])
    yield from reversed([pruned(tree, depth).predict(test)[:, -1] for depth in reversed(depths)])


def _shared_trees(
    at_depths: Callable[[Callable[[int], Tree], list[int], Floats], Iterator[Floats]],
    learner: Learner,
    task: Task,
    split: Split,
    candidates: list[Parameters],
    seed: int,
) -> Floats:
    """A small forest is the start of a large one."""
    test = np.ascontiguousarray(split.test_x, np.float32)
    sizes = np.array([parameters["n_estimators"] for parameters in candidates])
    limits = np.array([parameters["max_depth"] or UNLIMITED for parameters in candidates])
    sums = np.zeros((len(candidates), len(test)))
    for grown, grow in enumerate(_growers(task, split, sizes.max(), seed)):
        growing = sizes > grown
        depths = np.unique(limits[growing]).tolist()
        for depth, predicted in zip(depths, at_depths(grow, depths, test), strict=True):
            sums[growing & (limits == depth)] += predicted
    means: Floats = sums / sizes[:, None]
    return means


def _tree(task: Task, seed: int) -> Any:
    tree = DecisionTreeClassifier if task == "classification" else DecisionTreeRegressor
    return tree(random_state=seed)


FOREST = Learner(
    _forest,
    {"n_estimators": [10, 100, 200], "max_depth": [3, 7, 15, None]},
    partial(_shared_trees, _regrown),
    when_large=(partial(_shared_trees, _cut_back), "shallower trees cut from the deepest"),
    inner_trees=100,
)
TREE = Learner(_tree, {"max_depth": [3, 7, 15, None]})
