"""Confirmatory factor models: only the strong loadings of an exploratory model are free."""

import numpy as np
import pandas as pd

from moodtrace.arrays import Floats
from moodtrace.surveys.factors.estimation import SINGULAR, TOO_MANY_PARAMETERS, estimate
from moodtrace.surveys.factors.likelihood import Free
from moodtrace.surveys.factors.model import Failure, Fit, Model, Sample, Status, factor_names


def strong_loadings(explored: Fit, threshold: float) -> pd.DataFrame:
    """The loadings beyond the threshold, and 0 for the rest. Items with none are left out."""
    loadings = explored.standardised_loadings
    strong = np.abs(loadings) > threshold
    pattern = pd.DataFrame(
        loadings * strong, index=explored.sample.items, columns=factor_names(strong.shape[1])
    )
    return pattern[strong.any(axis=1)]


def fit_confirmatory(answers: pd.DataFrame, pattern: pd.DataFrame) -> Fit | Failure:
    """Fit correlated factors, with a free loading wherever the pattern is not 0.

    As in lavaan, a factor's only item has no residual, unless it also loads on another factor.
    """
    loads = pattern.to_numpy() != 0
    if empty := list(pattern.columns[~loads.any(axis=0)]):
        return Failure(Status.NOT_IDENTIFIED, f"no item loads strongly on {', '.join(empty)}")
    stands_alone = loads[:, loads.sum(axis=0) == 1].any(axis=1) & (loads.sum(axis=1) == 1)
    free = Free(loads, np.tri(loads.shape[1], k=-1, dtype=bool), ~stands_alone)
    if free.df < 0:
        return TOO_MANY_PARAMETERS
    sample = Sample.of(answers[list(pattern.index)])
    if sample.singular:
        return SINGULAR
    return estimate(sample, _start(sample, np.sign(pattern.to_numpy()), free), free)


def _start(sample: Sample, signs: Floats, free: Free) -> Model:
    """Factors start out correlated as the sums of their items are, shrunk to stay distinct."""
    sums = signs.T @ sample.correlation @ signs
    sd = np.sqrt(np.diag(sums))
    correlations = 0.9 * sums / np.outer(sd, sd) + 0.1 * np.eye(len(sd))
    uniqueness = np.where(free.uniqueness, 0.5, 0.0)
    size = np.sqrt(1 - uniqueness) / np.abs(signs).sum(axis=1)
    return Model(signs * size[:, None], correlations, uniqueness)
