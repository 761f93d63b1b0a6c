"""The one call to scikit-learn's tree builder, which is not a stable interface.

It spares the checks that an estimator repeats for each tree, which cost several times the tree
at the sizes of most studies.
"""

import numpy as np
from sklearn.tree._criterion import MSE, Gini
from sklearn.tree._splitter import BestSplitter, RandomSplitter
from sklearn.tree._tree import TREE_LEAF, DepthFirstTreeBuilder, Tree

from moodtrace.arrays import Floats

__all__ = ["UNLIMITED", "Tree", "TreeGrower", "pruned"]

UNLIMITED = int(np.iinfo(np.int32).max)


class TreeGrower:
    """Grows trees on the same rows, each with its own weights."""

    def __init__(self, x: Floats, y: Floats, *, classes: bool = False) -> None:
        self._x = np.asfortranarray(x, np.float32)
        self.aim_at(y)
        self._outputs = np.array([2 if classes else 1], dtype=np.intp)
        self._criterion = Gini(1, self._outputs) if classes else MSE(1, len(y))

    def aim_at(self, y: Floats) -> None:
        self._y = np.ascontiguousarray(y, float)[:, None]

    def grow(
        self,
        weights: Floats,
        random: np.random.RandomState,
        features_per_split: int,
        *,
        depth: int = UNLIMITED,
        least_rows_to_split: int = 2,
        random_thresholds: bool = False,
    ) -> Tree:
        kind = RandomSplitter if random_thresholds else BestSplitter
        splitter = kind(self._criterion, features_per_split, 1, 0.0, random, None)
        tree = Tree(self._x.shape[1], self._outputs, 1)
        builder = DepthFirstTreeBuilder(splitter, least_rows_to_split, 1, 0.0, depth, 0.0)
        builder.build(tree, self._x, self._y, weights)
        return tree


def pruned(tree: Tree, depth: int) -> Tree:
    """The same tree, whose nodes at this depth have become leaves."""
    if depth < tree.max_depth:
        last = tree.compute_node_depths() == depth + 1
        tree.children_left[last] = tree.children_right[last] = TREE_LEAF
    return tree
