"""The models that an analysis tried, and their tidy tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from moodtrace.surveys.factors.indices import INDICES
from moodtrace.surveys.factors.model import Failure, Fit, Status, factor_names

KEYS = ["kind", "sample", "factors", "threshold"]


@dataclass(frozen=True, eq=False)
class Attempt:
    """One model on one sample. Only a confirmatory model has a threshold."""

    sample: str
    factors: int
    threshold: float | None
    items: int
    rows: int
    outcome: Fit | Failure

    @property
    def kind(self) -> str:
        return "exploratory" if self.threshold is None else "confirmatory"

    @property
    def keys(self) -> tuple[str, str, int, float]:
        threshold = np.nan if self.threshold is None else self.threshold
        return self.kind, self.sample, self.factors, threshold


def fits_table(attempts: Sequence[Attempt], chosen: Sequence[Attempt]) -> pd.DataFrame:
    rows = []
    for attempt in attempts:
        outcome = attempt.outcome
        result: list[Any]
        if isinstance(outcome, Fit):
            result = [Status.OK.value, "", *(outcome.indices[name] for name in INDICES)]
        else:
            result = [outcome.status.value, outcome.reason, *[np.nan] * len(INDICES)]
        rows.append([*attempt.keys, attempt.items, attempt.rows, *result, attempt in chosen])
    columns = [*KEYS, "items", "n", "status", "reason", *INDICES, "chosen"]
    return pd.DataFrame(rows, columns=columns).astype({"parameters": "Int64", "df": "Int64"})


def loadings_table(attempts: Sequence[Attempt], chosen: Sequence[Attempt]) -> pd.DataFrame:
    """Standardised loadings. Those that a confirmatory model fixes at 0 have no row."""
    rows = []
    for attempt, fit in _fitted(attempts):
        names, loadings = factor_names(attempt.factors), fit.standardised_loadings
        uniqueness = fit.model.uniqueness / np.diag(fit.model.implied)
        for factor, item in zip(*np.nonzero(loadings.T), strict=True):
            estimates = loadings[item, factor], uniqueness[item]
            labels = names[factor], fit.sample.items[item]
            rows.append([*attempt.keys, *labels, *estimates, attempt in chosen])
    return pd.DataFrame(rows, columns=[*KEYS, "factor", "item", "loading", "uniqueness", "chosen"])


def correlations_table(attempts: Sequence[Attempt], chosen: Sequence[Attempt]) -> pd.DataFrame:
    rows = [
        [*attempt.keys, name, other_name, fit.model.correlations[one, other], attempt in chosen]
        for attempt, fit in _fitted(attempts)
        for (one, name), (other, other_name) in combinations(
            enumerate(factor_names(attempt.factors)), 2
        )
    ]
    return pd.DataFrame(rows, columns=[*KEYS, "factor", "other_factor", "r", "chosen"])


def _fitted(attempts: Sequence[Attempt]) -> list[tuple[Attempt, Fit]]:
    return [(each, each.outcome) for each in attempts if isinstance(each.outcome, Fit)]
