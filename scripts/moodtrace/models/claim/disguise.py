"""Predictors that may be the outcome in disguise."""

import re

import numpy as np
import pandas as pd

from moodtrace.arrays import Floats
from moodtrace.models.scoring.metrics import auc, co_moments, correlation
from moodtrace.windows.sample import Sample

BY_NAME = "its name suggests a report of mood or a diagnosis"
_DISGUISED = {"auc": 0.95, "pearson": 0.85}
_SELF_REPORT = re.compile(
    r"(^|_)(mood|ema|(phq|dass|gad|bdi)\d*|cesd|madrs|hamd|hdrs|qids|(depress|diagnos)\w*)(_|$)"
)
_LEAST_PEOPLE = 10


def _agreement(values: Floats, target: Floats, classes: bool) -> float:
    if classes:
        area = float(auc(target, values))
        return max(area, 1 - area)
    return abs(float(correlation(co_moments(target, values, of_ranks=True))))


def disguised_outcomes(sample: Sample, predictors: pd.DataFrame) -> pd.DataFrame:
    """Predictors that nearly give the outcome, by value or by being missing, or are self-report."""
    found, limit, person = [], _DISGUISED["auc" if sample.has_classes else "pearson"], sample.person
    target, score = sample.values([sample.target, "outcome"]).T
    for name, column in predictors.items():
        values = column.to_numpy(float)
        known = np.isfinite(values)
        enough = len(np.unique(person[known])) >= _LEAST_PEOPLE
        alone = _agreement(values[known], target[known], sample.has_classes) if enough else np.nan
        # Among a few people of one class, some feature will rank them all first by luck.
        rarer = min(len(np.unique(person[known & (target == label)])) for label in (0, 1))
        if alone >= limit and (rarer >= _LEAST_PEOPLE or not sample.has_classes):
            found.append((name, "it predicts the outcome almost perfectly", alone))
        elif (
            enough
            and (with_score := _agreement(values[known], score[known], False))
            >= _DISGUISED["pearson"]
        ):
            found.append((name, "it predicts the score almost perfectly", with_score))
        elif (absent := _agreement(known.astype(float), target, sample.has_classes)) >= limit:
            found.append(
                (name, "whether it is missing predicts the outcome almost perfectly", absent)
            )
        elif _SELF_REPORT.search(str(name)):
            found.append((name, BY_NAME, alone))
    return pd.DataFrame(found, columns=["predictor", "reason", "agreement"])
