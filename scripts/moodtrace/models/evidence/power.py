"""What more people would buy: in this study's own folds, and in simulated studies."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from moodtrace.config.evaluation import Folds, Power
from moodtrace.errors import NotPossible
from moodtrace.models.evaluate import Grids, cross_validate
from moodtrace.models.validation.design import Design, Procedure
from moodtrace.models.validation.splits import LEAST_IN_CLASS, most_folds
from moodtrace.simulate.windows import draw_sample


def with_fewer_people(design: Design, share: float) -> Design:
    """The same test rows, after training on a share of the people of each class."""
    person, classes = design.sample.person, design.sample.has_classes
    draw = pd.Series(np.random.default_rng(design.procedure.seed).random(person.max() + 1))
    stratum = (np.bincount(person, design.y) / np.bincount(person) > 0.5) & classes
    outer = []
    for train, test in design.outer:
        people = np.unique(person[train])
        place = draw[people].groupby(stratum[people]).rank(pct=True)
        kept = train[np.isin(person[train], people[place <= share + 1e-9])]
        if most_folds(design.y[kept], person[kept], 2 * classes) < LEAST_IN_CLASS - 1:
            raise NotPossible("too few people are left to train on")
        outer.append((kept, test))
    return Design(design.sample, design.feature_sets, design.procedure, outer)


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
