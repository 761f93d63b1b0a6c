"""The table of one feature's between- and within-person slopes in the skew-normal model."""

import numpy as np
import pandas as pd

from moodtrace.arrays import Floats
from moodtrace.config.methods import Bayesian
from moodtrace.statistics.request import Request
from moodtrace.statistics.skew_normal import fit_skew_normal, summarise
from moodtrace.statistics.trend import time_terms, trend_columns
from moodtrace.windows.sample import Sample

FLAGGED_AT = 0.95


def controls(sample: Sample, feature: str, protocol: str, request: Request) -> Floats:
    """The covariates and, except in the paper's own model, time."""
    adjustment, covariates = request.covariate_columns(sample), request.covariates
    # One level of each category is the reference.
    references = [next(iter(adjustment.filter(like=f"{name}: ")), None) for name in covariates]
    adjustment = adjustment.drop(columns=[column for column in references if column])
    columns: Floats = adjustment.to_numpy()
    if protocol == "published" or sample.rows["participant"].is_unique:
        return columns
    known = np.isfinite(np.hstack([sample.values([feature]), columns])).all(axis=1)
    answers = request.answers_of(sample)
    terms = time_terms(sample.rows[known], answers, columns[known])
    # Columns of zeros give most features the same shapes, which spares compiling for each.
    varying = len(set(covariates) - set(sample.people))
    usual = trend_columns(sample.rows, answers).shape[1] + varying + 1
    time = np.zeros((len(columns), max(usual, terms.shape[1])))
    time[known, : terms.shape[1]] = terms
    return np.hstack([columns, time])


def slopes(
    sample: Sample, feature: str, protocol: str, request: Request, settings: Bayesian
) -> pd.DataFrame:
    outcome, values = sample.values(["outcome", feature]).T
    posterior = fit_skew_normal(
        outcome,
        values,
        controls(sample, feature, protocol, request),
        sample.person,
        chains=settings.chains,
        warmup=settings.warmup,
        draws=settings.draws,
        seed=request.seed,
    )
    summary = summarise(posterior, (settings.interval, FLAGGED_AT))
    rows = []
    for effect, slope in (("between", summary.between), ("within", summary.within)):
        row: dict[str, object] = {
            "feature": feature,
            "effect": effect,
            "status": "not estimable",
            "finding": False,
        }
        if slope:
            low, high = slope.intervals[settings.interval]
            low_95, high_95 = slope.intervals[FLAGGED_AT]
            row |= {
                "status": "ok" if summary.passes else "failed diagnostics",
                "finding": summary.passes and (low_95 > 0 or high_95 < 0),
                "median": slope.median,
                "low": low,
                "high": high,
                "interval": settings.interval,
                "low_95": low_95,
                "high_95": high_95,
                "probability_of_direction": slope.probability_of_direction,
                "r_hat": summary.r_hat,
                "bulk_ess": summary.bulk_ess,
                "tail_ess": summary.tail_ess,
                "divergences": summary.divergences,
            }
        rows.append(row)
    return pd.DataFrame(rows).assign(
        rows=posterior.rows, people=posterior.people, covariates=", ".join(request.covariates)
    )
