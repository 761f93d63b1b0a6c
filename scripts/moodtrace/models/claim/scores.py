"""The claim's scores, in which each person weighs the same, and their intervals."""

from dataclasses import dataclass
from math import isclose
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from moodtrace.arrays import Floats, ratio
from moodtrace.models.scoring.intervals import wilson_interval
from moodtrace.statistics.mover import Interval, difference_interval

_TIE = 1e-10
_UNSEEN_PEOPLE = 25


def _below(values: Floats, weights: Floats) -> Floats:
    """For each value, the weight of the smaller ones of its column and half that of equal ones."""
    order = np.argsort(values, axis=0)
    values, weights = (np.take_along_axis(each, order, axis=0) for each in (values, weights))
    so_far = weights.cumsum(axis=0)
    first = np.diff(values, axis=0, prepend=-np.inf) > _TIE
    before = np.maximum.accumulate(np.where(first, so_far - weights, 0), axis=0)
    last = np.where(np.roll(first, -1, axis=0), so_far, np.inf)
    middle = (before + np.minimum.accumulate(last[::-1], axis=0)[::-1]) / 2
    np.put_along_axis(so_far, order, middle, axis=0)
    return np.asarray(so_far)


class Parts(NamedTuple):
    """Rows x outcomes. A score is the ratio of their sums, over the rows of all folds."""

    earned: Floats
    possible: Floats


def pairs_in_order(labels: Floats, predicted: Floats, weights: Floats, *, each_row: bool) -> Parts:
    """For the AUC of one fold. Pairs across folds would compare two models' levels.

    With `each_row` a pair is shared between its two rows; otherwise the positive has it all.
    """
    positive, negative = weights[:, None] * labels, weights[:, None] * (1 - labels)
    earned, possible = positive * _below(predicted, negative), positive * negative.sum(axis=0)
    if not each_row:
        return Parts(earned, possible)
    earned = earned + negative * _below(-predicted, positive)
    return Parts(earned / 2, (possible + negative * positive.sum(axis=0)) / 2)


def error_saved(departures: Floats, predicted: Floats, weights: Floats) -> Parts:
    """For R² against the training mean, from which both are taken."""
    possible = weights[:, None] * departures**2
    return Parts(possible - weights[:, None] * (departures - predicted) ** 2, possible)


def score(parts: Parts) -> Floats:
    """By outcome."""
    return ratio(parts.earned.sum(axis=0), parts.possible.sum(axis=0), np.nan)


@dataclass(frozen=True)
class Estimate:
    interval: Interval
    influence: Floats
    """Each person's pull on it."""

    instability: float = 0

    def gain_over(self, other: "Estimate", instability: float = 0) -> Interval:
        """`instability` is that of the two models' difference, which may be far the greater."""
        sizes = np.linalg.norm(self.influence) * np.linalg.norm(other.influence)
        correlation = float(ratio(self.influence @ other.influence, sizes, 0))
        gain, low, high = difference_interval(self.interval, other.interval, correlation)
        wider = max(_inflation(instability) / _inflation(self.instability), 1) ** 0.5
        return gain, gain - wider * (gain - low), gain + wider * (high - gain)


def _inflation(instability: float) -> float:
    """Of a variance, since each person also helps to train the others' models.

    The constants were set so that intervals cover in simulated studies.
    """
    return 1.15 + 1.2 * instability


def _half_width(influence: Floats, instability: float) -> float:
    """Where a few people have most of the influence, there are few degrees of freedom."""
    people, squares = len(influence), influence**2
    excess = people * ratio(squares @ squares, squares.sum() ** 2, 1) - 1
    freedom = min(people - 1, float(ratio(2 * people, max(excess, 0), np.inf)))
    variance = squares.sum() * _inflation(instability) * people / (people - 1)
    return float(stdtrit(freedom, 0.975) * np.sqrt(variance))


def estimate_auc(people: Parts, rarer: int, instability: float) -> Estimate:
    """From a row a person, as the mean over the outcomes. The rarest class has `rarer` people."""
    areas = score(people)
    pulls = 2 * (people.earned - areas * people.possible) / people.possible.sum(axis=0)
    area, influence = float(areas.mean()), pulls.mean(axis=1)
    if isclose(area, 0.5) and np.allclose(influence, 0):
        return Estimate((0.5, 0.5, 0.5), 0 * influence)
    half = _half_width(influence, instability)
    # A few people can all be ranked right by luck, and then nobody seems to have any pull.
    spread = max(float(ratio(half**2, area * (1 - area), 0)), 1.96**2 / (3 * rarer))
    low, high = wilson_interval(area, spread)
    return Estimate((area, max(float(low), 0), min(float(high), 1)), influence, instability)


def estimate_r2(people: Parts, instability: float) -> Estimate:
    """Symmetric on the log of the errors' ratio, so it never passes 1."""
    before, after = people.possible[:, 0], (people.possible - people.earned)[:, 0]
    # What leaving each person out would do, since one extreme score can be much of the error.
    rest = [np.log1p(-np.minimum(ratio(each, each.sum(), 0), 0.99)) for each in (after, before)]
    influence = rest[0] - rest[1]
    # A small study of a skewed score may hold none of the extreme people who weigh most.
    half = _half_width(influence, instability) * np.sqrt(1 + _UNSEEN_PEOPLE / len(before))
    left, factor = 1 - float(score(people)[0]), float(np.exp(half))
    return Estimate((1 - left, 1 - left * factor, 1 - left / factor), influence, instability)
