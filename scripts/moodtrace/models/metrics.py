"""Scores of predictions. Each works along the last axis, so that many are scored at once."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from moodtrace.arrays import Array, Floats, ratio

LOWER_IS_BETTER = ("mae", "mse")


def _ranks(values: Floats) -> Floats:
    ranked: Floats = (
        pd.DataFrame(np.atleast_2d(values)).rank(axis=1).to_numpy().reshape(values.shape)
    )
    return ranked


def auc(observed: Floats, predicted: Floats) -> Floats:
    positives = observed.sum()
    above = _ranks(predicted) @ observed - positives * (positives + 1) / 2
    return ratio(above, positives * (len(observed) - positives))


def confusion(observed: Floats, predicted: Floats) -> Floats:
    """True and false positives, then false and true negatives, on a new first axis."""
    called = predicted > 0.5
    hits, alarms = called @ observed, called @ (1 - observed)
    return np.array([hits, alarms, observed.sum() - hits, (1 - observed).sum() - alarms])


def from_confusion(counts: Array) -> dict[str, Floats]:
    """As in scikit-learn, a precision or F1 with nothing to divide by is 0."""
    hits, alarms, misses, passes = counts
    total = counts.sum(axis=0)
    accuracy = ratio(hits + passes, total)
    chance = ratio(
        (hits + alarms) * (hits + misses) + (passes + misses) * (passes + alarms), total**2
    )
    f1, f1_negative = (ratio(2 * right, 2 * right + alarms + misses, 0) for right in (hits, passes))
    return {
        "accuracy": accuracy,
        "precision": ratio(hits, hits + alarms, 0),
        "recall": ratio(hits, hits + misses),
        "f1": f1,
        "precision_negative": ratio(passes, passes + misses, 0),
        "recall_negative": ratio(passes, passes + alarms),
        "f1_negative": f1_negative,
        "f1_macro": (f1 + f1_negative) / 2,
        "kappa": ratio(accuracy - chance, 1 - chance),
    }


def _centred(values: Floats) -> Floats:
    """Exactly 0 for a constant, so that a constant prediction has no correlation."""
    centred: Floats = (values - values.mean()) * (np.ptp(values) > 1e-12 * np.abs(values).max())
    return centred


def co_moments(observed: Floats, predicted: Floats, *, of_ranks: bool = False) -> Floats:
    """Sums of products about the means. Those of several folds add up to within-fold ones."""
    if of_ranks:
        observed, predicted = (_ranks(values) / len(values) for values in (observed, predicted))
    x, y = _centred(observed), _centred(predicted)
    return np.array([x @ y, x @ x, y @ y])


def correlation(moments: Floats) -> Floats:
    return ratio(moments[0], np.sqrt(np.maximum(moments[1] * moments[2], 0)))


TUNING: dict[str, Callable[[Floats, Floats], Floats]] = {
    "auc": auc,
    "f1_macro": lambda observed, predicted: from_confusion(confusion(observed, predicted))[
        "f1_macro"
    ],
    "accuracy": lambda observed, predicted: from_confusion(confusion(observed, predicted))[
        "accuracy"
    ],
    "mae": lambda observed, predicted: -np.abs(predicted - observed).mean(axis=-1),
    "mse": lambda observed, predicted: -((predicted - observed) ** 2).mean(axis=-1),
}
"""Higher is better."""
