"""The power of planned studies, by simulation."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from moodtrace.config.evaluation import Power
from moodtrace.errors import NotPossible
from moodtrace.models.claim.primary import Claim
from moodtrace.models.validation.design import Procedure
from moodtrace.simulate.windows import draw_sample

# Fewer than a real study gets, which hardly changes the share of claims.
_REPEATS, _PERMUTATIONS = 2, 99


def power_rows(settings: Power, classes: bool, seed: int) -> Iterator[dict[str, float]]:
    """How often the primary claim is made, with people held out."""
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
                    claim = Claim(
                        sample,
                        sample.features,
                        Procedure(seed=seed),
                        vouched_for=sample.features,
                        most_repeats=_REPEATS,
                    )
                    gain = claim.comparison()
                    made = float(gain["low"]) > 0 and claim.test(_PERMUTATIONS)[0] <= 0.05
                    outcomes.append((made, gain["estimate"], gain["gain"]))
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
