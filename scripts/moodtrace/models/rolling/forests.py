"""Regression forests for a few hundred rows, of which a study needs thousands."""

from typing import NamedTuple

import numpy as np

from moodtrace.arrays import Floats, ratio
from moodtrace.models.learners.trees import TreeGrower

_TUNING_TREES = 12
# In cross-validation a candidate has this many times fewer trees than the final forest.
_FEWER_TREES = 2
_SPLIT_RULES = ("variance", "extratrees")


class Rule(NamedTuple):
    features_per_split: int
    split_rule: str
    least_rows_to_split: int = 6


def candidate_rules(features: int) -> list[Rule]:
    """Three counts from 2 to all, as R's caret takes them."""
    counts = np.unique(np.linspace(min(2, features), features, 3).astype(int))
    return [Rule(int(count), name) for count in counts for name in _SPLIT_RULES]


def draw_bags(weights: Floats, trees: int, random: np.random.Generator) -> Floats:
    """Trees x rows: how often each row is drawn. As in R's ranger, a weight is a chance."""
    return random.multinomial(len(weights), weights / weights.sum(), trees).astype(float)


def grow(x: Floats, y: Floats, test: Floats, rule: Rule, bags: Floats, seed: int) -> Floats:
    """Trees x test rows."""
    grower, random = TreeGrower(x, y), np.random.RandomState(seed)
    test, predicted = np.ascontiguousarray(test, np.float32), np.empty((len(bags), len(test)))
    for number, bag in enumerate(bags):
        tree = grower.grow(
            bag,
            random,
            rule.features_per_split,
            depth=len(y),
            least_rows_to_split=rule.least_rows_to_split,
            random_thresholds=rule.split_rule == "extratrees",
        )
        predicted[number] = tree.predict(test)[:, 0]
    return predicted


def out_of_bag_errors(
    x: Floats, y: Floats, rules: list[Rule], random: np.random.Generator
) -> Floats:
    """Rules x rows: the squared error of a small forest's trees that did not see the row."""
    bags = draw_bags(np.ones(len(y)), _TUNING_TREES, random)
    seed, unseen = int(random.integers(2**31)), bags == 0
    totals = np.array([(grow(x, y, x, rule, bags, seed) * unseen).sum(axis=0) for rule in rules])
    return np.nan_to_num((ratio(totals, unseen.sum(axis=0)) - y) ** 2)


def cross_validated_errors(
    x: Floats, y: Floats, rules: list[Rule], folds: int, trees: int, random: np.random.Generator
) -> Floats:
    """Rules x rows: the squared error of a smaller forest grown on the other folds."""
    fold, errors = random.permutation(len(y)) % folds, np.empty((len(rules), len(y)))
    for held_out in (fold == each for each in np.unique(fold)):
        bags = draw_bags(np.ones((~held_out).sum()), max(trees // _FEWER_TREES, 2), random)
        seed = int(random.integers(2**31))
        for number, rule in enumerate(rules):
            predicted = grow(x[~held_out], y[~held_out], x[held_out], rule, bags, seed)
            errors[number, held_out] = (predicted.mean(axis=0) - y[held_out]) ** 2
    return errors
