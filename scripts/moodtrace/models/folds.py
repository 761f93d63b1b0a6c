"""A prepared outer fold, and the tuning of one model in it."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from moodtrace.arrays import Floats, Ints
from moodtrace.models import Task
from moodtrace.models.learner import Learner, Parameters, Split
from moodtrace.models.metrics import TUNING

DEMOGRAPHICS = "demographics only"
"""The feature set of the baseline that uses no sensor."""
_SLOPES = np.geomspace(0.05, 50, 61)


@dataclass(frozen=True)
class OuterFold:
    feature_set: str
    number: int
    rows: Ints
    """The positions of its test rows in the sample."""
    split: Split
    inner: list[Split]


@dataclass(frozen=True)
class Choice:
    parameters: Parameters
    inner_score: float
    margin_slope: float
    """For a classifier that gives margins; otherwise NaN."""

    def calibrated(self, predicted: Floats) -> Floats:
        return (
            predicted
            if np.isnan(self.margin_slope)
            else expit(self.margin_slope * logit(predicted))
        )


def _margin_slope(observed: Floats, predicted: Floats) -> float:
    """Platt's scaling with no intercept, so that 0.5 stays on the boundary; classes weigh alike."""
    signed = logit(np.clip(predicted, 1e-15, 1 - 1e-15)) * (2 * observed - 1)
    loss = np.logaddexp(0, -np.outer(_SLOPES, signed))
    balanced = loss[:, observed == 0].mean(axis=1) + loss[:, observed == 1].mean(axis=1)
    return float(_SLOPES[balanced.argmin()])


def tune(
    learner: Learner,
    task: Task,
    fold: OuterFold,
    candidates: list[Parameters],
    metric: str,
    seed: int,
) -> Choice:
    """Choose by the mean inner score; of equals, the first."""
    if not fold.inner:
        return Choice(candidates[0], np.nan, np.nan)
    predictions = [learner.sweep(task, split, candidates, seed) for split in fold.inner]
    scores = np.mean(
        [
            TUNING[metric](split.test_y, each)
            for split, each in zip(fold.inner, predictions, strict=True)
        ],
        axis=0,
    )
    best = int(np.argmax(np.nan_to_num(scores, nan=-np.inf)))
    slope = np.nan
    if learner.by_margin and task == "classification":
        observed = np.concatenate([split.test_y for split in fold.inner])
        slope = _margin_slope(observed, np.concatenate([each[best] for each in predictions]))
    return Choice(candidates[best], float(scores[best]), slope)
