"""A random-intercept model for each standardised feature, pooled over imputed copies."""

import numpy as np
import pandas as pd

from moodtrace.arrays import Floats, Ints
from moodtrace.errors import NotPossible
from moodtrace.statistics.multiplicity import benjamini_hochberg
from moodtrace.statistics.random_intercept import fit_random_intercept
from moodtrace.statistics.request import Request
from moodtrace.statistics.rubin import pool
from moodtrace.windows.sample import Sample

LEAST_PEOPLE = 5


def _terms(feature: Floats, person: Ints, split: bool) -> Floats:
    """The standardised feature or, split, its departures from each person's mean and that mean."""
    known = np.isfinite(feature)
    standard: Floats = (feature - feature[known].mean()) / feature[known].std(ddof=1)
    if not split:
        return standard[:, None]
    mean = pd.Series(standard).groupby(person).transform("mean").to_numpy()
    return np.column_stack([(standard - mean).round(12), mean])


def _pooled(
    outcome: Floats, copies: Floats, design: Floats, person: Ints, effects: tuple[str, ...]
) -> list[dict[str, object]]:
    fits = [
        fit_random_intercept(
            outcome, np.column_stack([design, _terms(copy, person, len(effects) > 1)]), person
        )
        for copy in (copies if np.nanmax(np.ptp(copies, axis=0)) else copies[:1])
    ]
    rows: list[dict[str, object]] = []
    for term, effect in enumerate(effects, start=design.shape[1]):
        estimates, errors, df = np.array(
            [(fit.coefficients[term], fit.standard_errors[term], fit.df[term]) for fit in fits]
        ).T
        rows.append(
            {
                "effect": effect,
                **(vars(pool(estimates, errors, df)) if np.isfinite(errors).all() else {}),
            }
        )
    return rows


def mixed_models(sample: Sample, protocol: str, request: Request) -> pd.DataFrame:
    sample.require_rows(LEAST_PEOPLE)
    assert request.imputations is not None
    outcome, design, person = (
        sample.values(["outcome"])[:, 0],
        request.adjustment(sample),
        sample.person,
    )
    models = [("combined",)] + ([("within", "between")] if protocol != "published" else [])
    rows = [
        {"feature": feature, "observed_rows": sample.rows[feature].count(), **row}
        for effects in models
        for index, feature in enumerate(sample.usable)
        for row in _pooled(
            outcome, request.imputations[:, sample.positions, index], design, person, effects
        )
    ]
    columns = [
        "effect",
        "feature",
        "estimate",
        "se",
        "df",
        "low",
        "high",
        "p",
        "missing_information",
        "observed_rows",
    ]
    table = (
        pd.DataFrame(rows)
        .reindex(columns=columns)
        .sort_values("effect", key=lambda effect: pd.Series(pd.factorize(effect)[0]), kind="stable")
    )
    if table["p"].isna().any():
        request.notes.append(
            "Some mixed-model effects are not estimable: the feature or the outcome does not vary "
            "at that level."
        )
    return table.assign(
        p_bh=table.groupby("effect")["p"].transform(lambda p: benjamini_hochberg(p.to_numpy()))
    )


def intraclass_correlation(sample: Sample, protocol: str, request: Request) -> pd.DataFrame:
    """The share of the outcome's variance that lies between people."""
    sample.require_rows(LEAST_PEOPLE)
    fit = fit_random_intercept(
        sample.values(["outcome"])[:, 0], np.ones((len(sample.rows), 1)), sample.person
    )
    if np.isnan(fit.icc):
        raise NotPossible("nobody has more than one row")
    counts = {"people": sample.person.max() + 1, "rows": len(sample.rows)}
    return pd.DataFrame(
        [
            {
                "icc": fit.icc,
                "person_variance": fit.person_variance,
                "residual_variance": fit.residual_variance,
                **counts,
            }
        ]
    )
