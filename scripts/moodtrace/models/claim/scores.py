"""The claim's scores, in which each person weighs the same, and their intervals."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from moodtrace.arrays import Floats, Ints, ratio
from moodtrace.models.scoring.intervals import wilson_interval
from moodtrace.statistics.mover import Interval, difference_interval

_TIE = 1e-10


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


def auc(labels: Floats, predicted: Floats, weights: Floats) -> Floats:
    """By column."""
    positive, negative = weights[:, None] * labels, weights[:, None] * (1 - labels)
    pairs = positive.sum(axis=0) * negative.sum(axis=0)
    return ratio((positive * _below(predicted, negative)).sum(axis=0), pairs, 0.5)


def r2(departures: Floats, predicted: Floats, weights: Floats) -> Floats:
    """The share of the training mean's squared error that is saved. Both are taken from that mean."""
    return 1 - ratio(weights @ (departures - predicted) ** 2, weights @ departures**2, 1)


@dataclass(frozen=True)
class Estimate:
    interval: Interval
    influence: Floats
    """Each person's pull on it."""

    def gain_over(self, other: "Estimate") -> Interval:
        sizes = np.linalg.norm(self.influence) * np.linalg.norm(other.influence)
        correlation = float(ratio(self.influence @ other.influence, sizes, 0))
        return difference_interval(self.interval, other.interval, correlation)


def _half_width(influence: Floats, instability: float, people: int) -> float:
    """Each person also helps to train the others' models, which adds up to as much variance."""
    variance = influence @ influence * (1 + instability) * people / (people - 1)
    return float(stdtrit(people - 1, 0.975) * np.sqrt(variance))


def estimate_auc(
    labels: Floats, predicted: Floats, weights: Floats, person: Ints, instability: float
) -> Estimate:
    """The mean over the columns, each of which sets one class against the rest."""
    areas = auc(labels, predicted, weights)
    positive, negative = weights[:, None] * labels, weights[:, None] * (1 - labels)
    positive, negative = (ratio(each, each.sum(axis=0), 0) for each in (positive, negative))
    pulls = positive * (_below(predicted, negative) - areas)
    pulls += negative * (_below(-predicted, positive) - areas)
    area, influence = float(areas.mean()), np.bincount(person, pulls.mean(axis=1))
    if np.ptp(predicted, axis=0).max() <= _TIE:
        return Estimate((area, area, area), influence)
    rarer = min(len(np.unique(person[each > 0])) for each in (*positive.T, *negative.T))
    half = _half_width(influence, instability, person.max() + 1)
    # A few people can all be ranked right by luck, and then nobody seems to have any pull.
    spread = max(float(ratio(half**2, area * (1 - area), 0)), 1.96**2 / (3 * rarer))
    low, high = wilson_interval(area, spread)
    return Estimate((area, max(float(low), 0), min(float(high), 1)), influence)


def estimate_r2(
    departures: Floats, predicted: Floats, weights: Floats, person: Ints, instability: float
) -> Estimate:
    """Symmetric on the log of the errors' ratio, so it never passes 1."""
    errors = [np.bincount(person, weights * each[:, 0] ** 2) for each in (departures - predicted, departures)]
    influence = ratio(errors[1], errors[1].sum(), 0) - ratio(errors[0], errors[0].sum(), 0)
    left = 1 - float(r2(departures, predicted, weights)[0])
    factor = float(np.exp(_half_width(influence, instability, person.max() + 1)))
    return Estimate((1 - left, 1 - left * factor, 1 - left / factor), influence)
