"""How forecasts follow each person's answers, and whether that differs between people.

`rows` are one model's, in time order within people, with `observed` and `predicted`.
"""

import numpy as np
import pandas as pd
from scipy.special import fdtrc, stdtr, stdtrit

from moodtrace.arrays import Floats, ratio
from moodtrace.models.scoring.metrics import co_moments, correlation
from moodtrace.statistics.fisher import fisher_interval, fisher_z
from moodtrace.statistics.mixed import LEAST_PEOPLE, fit_slopes
from moodtrace.statistics.random_intercept import fit_random_intercept

LEAST_ANSWERS = 8
_PERMUTATIONS = 9999


def _r(first: Floats, second: Floats) -> float:
    return float(correlation(co_moments(first, second)))


def _interval(r: float, cases: float) -> tuple[float, float]:
    low, high = fisher_interval(r, 1.959964 / np.sqrt(max(cases - 3, 1e-9)))
    return float(low), float(high)


def personal_correlations(rows: pd.DataFrame, *, independent: bool) -> pd.DataFrame:
    """Unless a person's answers count as `independent`, Bartlett's formula gives their worth."""
    table = []
    for who, own in rows.groupby("participant"):
        observed, predicted = own[["observed", "predicted"]].to_numpy(float).T
        r, cases = np.nan, float(len(own))
        if len(own) >= LEAST_ANSWERS:
            r = _r(observed, predicted)
            carry = np.nan_to_num(
                _r(observed[1:], observed[:-1]) * _r(predicted[1:], predicted[:-1])
            )
            cases *= 1 if independent or carry < 0 else (1 - carry) / (1 + carry)
        table.append((who, len(own), r, *_interval(r, cases)))
    return pd.DataFrame(table, columns=["participant", "answers", "r", "low", "high"])


def mean_correlation(personal: pd.DataFrame) -> dict[str, float]:
    """The mean through Fisher's z, with a t interval over people."""
    z = pd.Series(fisher_z(personal["r"].dropna().to_numpy()))
    half = stdtrit(len(z) - 1, 0.975) * z.sem() if len(z) > 1 else np.nan
    return {
        name: float(np.tanh(z.mean() + shift))
        for name, shift in (("estimate", 0), ("low", -half), ("high", half))
    }


def overall_correlation(rows: pd.DataFrame) -> dict[str, float]:
    """The usual interval, which counts rows as independent."""
    r = _r(rows["observed"].to_numpy(), rows["predicted"].to_numpy())
    return dict(zip(("estimate", "low", "high"), (r, *_interval(r, len(rows))), strict=True))


def beyond_last_answer(rows: pd.DataFrame, *, independent: bool) -> pd.DataFrame:
    """observed ~ predicted + last + (1 | person)."""
    person = pd.factorize(rows["participant"])[0]
    design = np.column_stack([np.ones(len(rows)), rows[["predicted", "last"]]])
    estimate, error, df = fit_slopes(rows["observed"].to_numpy(), design, person, not independent)[
        :, 1:
    ]
    half, t = stdtrit(df, 0.975) * error, estimate / error
    return pd.DataFrame(
        {
            "term": ["predicted", "last answer"],
            "estimate": estimate,
            "se": error,
            "low": estimate - half,
            "high": estimate + half,
            "test": "t",
            "statistic": t,
            "df": df,
            "p": 2 * stdtr(df, -np.abs(t)),
        }
    )


def _moderation_over_rows(rows: pd.DataFrame, terms: Floats) -> dict[str, object]:
    predicted, width = rows[["predicted"]].to_numpy(), terms.shape[1]
    design = np.column_stack([np.ones(len(rows)), predicted, terms, predicted * terms])
    fit = fit_random_intercept(
        rows["observed"].to_numpy(), design, pd.factorize(rows["participant"])[0]
    )
    tested = np.flatnonzero(np.isfinite(fit.df) & (np.arange(design.shape[1]) >= 2 + width))
    if not len(tested):
        return {}
    slopes, df = fit.coefficients[tested], fit.df[tested].mean()
    f = slopes @ np.linalg.solve(fit.covariance[np.ix_(tested, tested)], slopes) / len(tested)
    return {
        "test": "F",
        "statistic": f,
        "df_tested": len(tested),
        "df": df,
        "p": fdtrc(len(tested), df, f),
    }


def _moderation_over_people(rows: pd.DataFrame, terms: Floats, seed: int) -> dict[str, object]:
    """Each person's slope, against the attribute, with p from permuting people."""
    own = rows.groupby("participant", sort=False)
    moments = np.array(
        [co_moments(*each[["observed", "predicted"]].to_numpy().T) for _, each in own]
    )
    slopes = ratio(moments[:, 0], moments[:, 2])
    usable = np.isfinite(slopes) & (own.size().to_numpy() >= LEAST_ANSWERS)
    slopes, terms = slopes[usable], terms[~rows["participant"].duplicated()][usable]
    if len(slopes) < LEAST_PEOPLE:
        return {}
    slopes, terms = slopes - slopes.mean(), terms - terms.mean(axis=0)
    rank = int(np.linalg.matrix_rank(terms))
    if not 0 < rank < len(slopes) - 1:
        return {}
    basis, df = np.linalg.svd(terms, full_matrices=False)[0][:, :rank], len(slopes) - 1 - rank
    shuffled = np.random.default_rng(seed).permuted(np.tile(slopes, (_PERMUTATIONS, 1)), axis=1)
    explained = ((np.vstack([slopes, shuffled]) @ basis) ** 2).sum(axis=1)
    f = explained[0] / rank / ((slopes @ slopes - explained[0]) / df)
    return {
        "test": "F, permuted",
        "statistic": f,
        "df_tested": rank,
        "df": df,
        "p": (explained >= explained[0] - 1e-12).mean(),
    }


def moderation(
    rows: pd.DataFrame, attribute: pd.Series, *, independent: bool, seed: int
) -> dict[str, object]:
    """Does the slope of observed on predicted depend on a participant column? May be empty."""
    values = rows["participant"].map(attribute)
    rows, values = rows[values.notna()], values.dropna()
    if values.nunique() < 2:
        return {}
    terms = pd.get_dummies(values.to_frame(), drop_first=True).to_numpy(float)
    return (
        _moderation_over_rows(rows, terms)
        if independent
        else _moderation_over_people(rows, terms, seed)
    )
