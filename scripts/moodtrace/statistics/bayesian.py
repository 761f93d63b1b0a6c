"""The table of one feature's between- and within-person slopes in the skew-normal model."""

import pandas as pd

from moodtrace.config.methods import Bayesian
from moodtrace.statistics.skew_normal import fit_skew_normal, summarise
from moodtrace.windows.sample import Sample

FLAGGED_AT = 0.95


def slopes(
    sample: Sample, feature: str, covariates: list[str], settings: Bayesian, seed: int
) -> pd.DataFrame:
    adjustment = sample.attributes(covariates)
    # One level of each category is the reference.
    references = [next(iter(adjustment.filter(like=f"{name}: ")), None) for name in covariates]
    adjustment = adjustment.drop(columns=[column for column in references if column])
    outcome, values = sample.values(["outcome", feature]).T
    posterior = fit_skew_normal(
        outcome,
        values,
        adjustment.to_numpy(),
        sample.person,
        chains=settings.chains,
        warmup=settings.warmup,
        draws=settings.draws,
        seed=seed,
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
        rows=posterior.rows, people=posterior.people, covariates=", ".join(covariates)
    )
