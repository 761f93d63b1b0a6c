"""The power of planned studies, by simulation."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from moodtrace.config.evaluation import Folds, Power
from moodtrace.errors import NotPossible
from moodtrace.models.evaluate import Grids, cross_validate
from moodtrace.models.validation.design import Procedure
from moodtrace.simulate.windows import draw_sample


def power_rows(settings: Power, classes: bool, seed: int) -> Iterator[dict[str, float]]:
    """How often a penalised linear model, with people held out, beats its baseline's score."""
    model = "logistic" if classes else "linear"
    grids: Grids = {"logistic": {"C": [0.01, 1]}, "linear": {"alpha": [10, 1000]}}
    for people in settings.people:
        for r in settings.correlations:
            outcomes = []
            for number in range(settings.studies):
                sample = draw_sample(
                    people,
                    settings.rows,
                    settings.features,
                    r / np.sqrt(1 - r**2),
                    seed + number,
                    prevalence=settings.prevalence if classes else None,
                    linked=settings.linked,
                )
                try:
                    claim = cross_validate(
                        sample, [model], Procedure(folds=Folds(inner=2), seed=seed), grids
                    ).comparisons.iloc[0]
                    outcomes.append((claim["low"] > 0, claim["estimate"], claim["gain"]))
                except NotPossible:
                    outcomes.append((False, np.nan, np.nan))
            table = pd.DataFrame(outcomes, columns=["claimed", "mean_score", "mean_gain"])
            low, high = binomtest(int(table["claimed"].sum()), len(table)).proportion_ci(
                method="wilson"
            )
            yield {
                "people": people,
                "correlation": r,
                "power": table["claimed"].mean(),
                "low": low,
                "high": high,
                "studies": len(table),
            } | table.iloc[:, 1:].mean().to_dict()
