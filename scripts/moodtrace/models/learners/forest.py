"""Random forests and single trees."""

from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from sklearn.tree._criterion import MSE, Gini
from sklearn.tree._splitter import BestSplitter
from sklearn.tree._tree import DepthFirstTreeBuilder, Tree

from moodtrace.arrays import Floats
from moodtrace.models import Task
from moodtrace.models.learner import Learner, Parameters, Split, sharing_all_but

_UNLIMITED = int(np.iinfo(np.int32).max)


def _forest(task: Task, seed: int) -> Any:
    forest = RandomForestClassifier if task == "classification" else RandomForestRegressor
    return forest(max_features="sqrt", random_state=seed)


def _shared_trees(
    learner: Learner, task: Task, split: Split, candidates: list[Parameters], seed: int
) -> Floats:
    """The trees that scikit-learn's forest would grow, each grown once.

    A small forest is the start of a large one, and a tree that stops short of a depth limit is
    the same under a looser one. Calling the tree builder spares the checks that a forest
    repeats for each tree, which cost more than the tree at the sizes of most studies.
    """
    x, test = (
        np.asfortranarray(split.train_x, np.float32),
        np.ascontiguousarray(split.test_x, np.float32),
    )
    y = np.ascontiguousarray(split.train_y, float)[:, None]
    rows, columns = x.shape
    classes = np.array([2 if task == "classification" else 1], dtype=np.intp)
    criterion = Gini(1, classes) if task == "classification" else MSE(1, rows)
    depths = {
        fixed["max_depth"] or _UNLIMITED: members
        for fixed, members in sharing_all_but(candidates, "n_estimators")
    }
    most = max(parameters["n_estimators"] for parameters in candidates)
    by_tree = {depth: np.empty((most, len(test))) for depth in sorted(depths)}
    seeds, random = np.random.RandomState(seed), np.random.RandomState()
    for index in range(most):
        random.seed(tree_seed := seeds.randint(_UNLIMITED))
        weights = np.bincount(random.randint(0, rows, rows), minlength=rows).astype(float)
        limited = True
        for depth, predictions in by_tree.items():
            if limited:
                random.seed(tree_seed)
                splitter = BestSplitter(
                    criterion, max(1, int(np.sqrt(columns))), 1, 0.0, random, None
                )
                tree = Tree(columns, classes, 1)
                DepthFirstTreeBuilder(splitter, 2, 1, 0.0, depth, 0.0).build(tree, x, y, weights)
                predicted, limited = tree.predict(test)[:, -1], tree.max_depth == depth
            predictions[index] = predicted
    result = np.empty((len(candidates), len(test)))
    for depth, members in depths.items():
        running = by_tree[depth].cumsum(axis=0)
        for member in members:
            trees = candidates[member]["n_estimators"]
            result[member] = running[trees - 1] / trees
    return result


def _tree(task: Task, seed: int) -> Any:
    tree = DecisionTreeClassifier if task == "classification" else DecisionTreeRegressor
    return tree(random_state=seed)


FOREST = Learner(
    _forest, {"n_estimators": [10, 100, 200], "max_depth": [3, 7, 15, None]}, _shared_trees
)
TREE = Learner(_tree, {"max_depth": [3, 7, 15, None]})
