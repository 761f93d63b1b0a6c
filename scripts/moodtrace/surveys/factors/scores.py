"""Regression factor scores, as lavaan's lavPredict gives them."""

from typing import TypedDict

import numpy as np
import pandas as pd

from moodtrace.surveys.factors.model import Fit, factor_names

LEAST_WEIGHT = 1e-10


class Scoring(TypedDict):
    """A score is the weighted sum of the answers' distances from their means. Fit for JSON."""

    means: dict[str, float]
    weights: dict[str, dict[str, float]]


def scoring_of(fit: Fit) -> Scoring:
    model, items = fit.model, fit.sample.items
    weights = np.linalg.solve(model.implied, model.loadings @ model.correlations).T
    return {
        "means": dict(zip(items, fit.sample.mean.tolist(), strict=True)),
        "weights": {
            # A factor that is one item gives the others no weight, and must not need them.
            factor: {
                item: float(weight / sd)
                for item, weight, sd in zip(items, row, fit.sample.sd, strict=True)
                if abs(weight) > LEAST_WEIGHT
            }
            for factor, row in zip(factor_names(len(weights)), weights, strict=True)
        },
    }


def factor_scores(scoring: Scoring, answers: pd.DataFrame) -> pd.DataFrame:
    """A column a factor, in SDs of the factor; missing where a row lacks an item that it needs."""
    scores = pd.DataFrame(index=answers.index)
    # Sorted by number, since JSON may have been written with its keys in any order.
    for factor in factor_names(len(scoring["weights"])):
        items, weights = zip(*sorted(scoring["weights"][factor].items()), strict=True)
        values = answers.reindex(columns=list(items)).to_numpy(dtype=float, na_value=np.nan)
        scores[factor] = ((values - [scoring["means"][item] for item in items]) * weights).sum(1)
    return scores
