"""The test of a slope within people, where only people are independent."""

import numpy as np
from scipy.special import stdtr, stdtrit

from moodtrace.arrays import Floats, Ints

LEAST_PEOPLE = 5
COLUMNS = ["estimate", "se", "df", "low", "high", "p"]


def slope_test(
    estimate: float, weights: Floats, residuals: Floats, person: Ints, residual_df: int
) -> dict[str, float]:
    """For an estimate that is the sum of `weights` times the outcomes. Empty if there is no test.

    The standard error is the larger of the usual one and that of a jackknife over people, with
    Bell and McCaffrey's degrees of freedom. The second holds whatever ties a person's rows
    together: their own trend or slope, or windows that overlap.
    """
    if residual_df < 1:
        return {}
    squares = weights @ weights
    share = np.bincount(person, weights**2) / squares
    rest = np.maximum(1 - share, 1e-9)
    fitted = len(person) - len(np.unique(person)) - 1 - residual_df
    # The trend and covariates shrink the residuals too.
    shrinkage = residual_df / (residual_df + max(fitted, 0))
    clustered = ((np.bincount(person, weights * residuals) / rest) ** 2).sum() / shrinkage
    se = np.sqrt(max(clustered, squares * (residuals @ residuals) / residual_df))
    odds = share**2 / rest
    df = min(1 / (share @ share + odds.sum() ** 2 - odds @ odds), residual_df)
    # A perfect fit has no error to measure, and must not lose its test for that.
    se = max(se, 1e-12 * abs(estimate))
    margin, p = se * stdtrit(df, 0.975), 2 * stdtr(df, -abs(estimate) / se)
    values = estimate, se, df, estimate - margin, estimate + margin, p
    return dict(zip(COLUMNS, map(float, values), strict=True))


def people_who_vary(values: Floats, person: Ints) -> int:
    known = np.isfinite(values)
    one_of_theirs = np.zeros(person.max(initial=0) + 1)
    one_of_theirs[person[known]] = values[known]
    return len(np.unique(person[known & (values != one_of_theirs[person])]))
