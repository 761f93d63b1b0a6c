"""Turning a classifier's output into a probability, and judging probabilities."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from moodtrace.arrays import Floats

# Forests and neighbours give exactly 0 and 1, which have no log-odds.
_MARGIN = 0.005
# On the slope for one SD of the log-odds. A few people can be separated by luck.
_PRIOR_SD = 1.5
# Above 0, so that calibration changes no ranking.
_LEAST_SLOPE = 1e-3
_MOST_STEPS = 50


def log_odds(output: Floats) -> Floats:
    odds: Floats = logit(_MARGIN + (1 - 2 * _MARGIN) * output)
    return odds


def ridge_logistic(
    x: Floats, y: Floats, offset: Floats | float = 0, penalty: Floats | float = 1e-6
) -> Floats:
    """Newton's method. That of statsmodels takes no penalty, which separated classes need."""
    weights, ridge = np.zeros(x.shape[1]), np.diag(np.broadcast_to(penalty, x.shape[1]))
    for _ in range(_MOST_STEPS):
        p = expit(x @ weights + offset)
        step = np.linalg.solve((x.T * (p * (1 - p))) @ x + ridge, x.T @ (y - p) - ridge @ weights)
        weights += step / max(1, np.abs(x @ step).max() / 4)
        if np.abs(step).max() < 1e-9:
            break
    return weights


@dataclass(frozen=True)
class Calibration:
    """Platt's scaling."""

    intercept: float
    slope: float
    prevalence: float
    """Of the rows that it was fitted to."""

    @classmethod
    def fit(cls, observed: Floats, output: Floats, units: int) -> "Calibration":
        """`output` is held out from fitting. Its rows count as `units` independent cases."""
        odds, ones = log_odds(output), np.ones((len(output), 1))
        centre, spread = odds.mean(), max(odds.std(), 1e-9)
        standard = (odds - centre) / spread
        prior = len(odds) / units / _PRIOR_SD**2
        intercept, slope = ridge_logistic(
            np.column_stack([ones, standard]), observed, penalty=np.array([1e-6, prior])
        )
        if slope < _LEAST_SLOPE:
            slope = _LEAST_SLOPE * min(spread, 1)
            (intercept,) = ridge_logistic(ones, observed, slope * standard)
        return cls(
            float(intercept - slope * centre / spread),
            float(slope / spread),
            float(observed.mean()),
        )

    def __call__(self, output: Floats) -> Floats:
        probability: Floats = expit(self.intercept + self.slope * log_odds(output))
        return probability
