"""Correlations of each feature with the outcome."""

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtr

from moodtrace.arrays import Floats
from moodtrace.statistics.association import Association, by_missing_pattern, ranks
from moodtrace.statistics.fiml import fiml_correlations
from moodtrace.statistics.fisher import fisher_interval
from moodtrace.statistics.multiplicity import adjust
from moodtrace.statistics.request import Request
from moodtrace.windows.sample import Sample

LEAST_PEOPLE = 5
_NEARLY_ONE = 1 - 1e-15
_FIML_ROWS_A_VARIABLE = 5


def _partial(matrix: Floats) -> float:
    """Of the first two variables, given the others."""
    given = np.flatnonzero(np.isfinite(np.diag(matrix)))
    given = given[given > 1]
    cross = matrix[:2][:, given]
    left = (
        matrix[:2, :2] - cross @ np.linalg.pinv(matrix[np.ix_(given, given)], rcond=1e-9) @ cross.T
    )
    return (
        float(left[0, 1] / np.sqrt(left[0, 0] * left[1, 1]))
        if left[0, 0] * left[1, 1] > 1e-12
        else np.nan
    )


def _fiml(values: Floats, outcome: Floats, covariates: Floats, request: Request) -> Floats:
    """From all features at once; with too few rows for that, from each with the outcome."""
    count = values.shape[1]
    if np.isfinite(values).all(axis=1).sum() >= _FIML_ROWS_A_VARIABLE * (count + 1):
        matrix = fiml_correlations(np.column_stack([values, outcome, covariates]))
        chosen = ([feature, *range(count, len(matrix))] for feature in range(count))
        return np.array([_partial(matrix[np.ix_(each, each)]) for each in chosen])
    request.notes.append(
        "There are too few complete rows for one FIML model of all features, so each has its own."
    )
    return np.array(
        [
            _partial(fiml_correlations(np.column_stack([each, outcome, covariates])))
            for each in values.T
        ]
    )


def _one_method(
    units: Sample, design: Floats, method: str, protocol: str, request: Request
) -> pd.DataFrame:
    values, outcome = units.values(units.usable), units.values(["outcome"])[:, 0]
    known = np.isfinite(design.sum(axis=1))
    r, error, p, df, n = np.full((5, len(units.usable)), np.nan)
    for rows, columns in by_missing_pattern(values, known):
        n[columns] = rows.sum()
        if rows.sum() < LEAST_PEOPLE:
            continue
        parts = values[rows][:, columns], outcome[rows], design[rows]
        association = Association.of(*(map(ranks, parts) if method == "spearman" else parts))
        if association.df < 2:
            continue
        r[columns], df[columns] = association.r, association.df
        error[columns] = (association.df - 1) ** -0.5
        if protocol != "published":
            p[columns] = association.permutation_p(
                request.resamples.permutations, request.seed, len(p)
            )
            # Alone, the first is too small for a strong link of skewed values, the second for none.
            error[columns] = np.hypot(error[columns], association.jackknife_error()) / np.sqrt(2)
    if method == "pearson_fiml" and (found := np.isfinite(r)).any():
        r[found] = _fiml(values[known][:, found], outcome[known], design[known, 1:], request)
    if protocol == "published":
        inside = np.clip(r, -_NEARLY_ONE, _NEARLY_ONE)
        p = 2 * stdtr(df, -np.abs(inside) * np.sqrt(df / (1 - inside**2)))
    low, high = fisher_interval(r, ndtri(0.975) * error, _NEARLY_ONE)
    table = {"feature": units.usable, "r": r, "low": low, "high": high, "p": p}
    return pd.DataFrame(
        {"method": method, **table, "p_holm": adjust(p, "holm"), "n": n.astype(int)}
    )


def correlations(sample: Sample, protocol: str, request: Request) -> pd.DataFrame:
    units = sample.units(protocol)
    units.require_rows(LEAST_PEOPLE)
    design = request.adjustment(units)
    table = pd.concat(
        [_one_method(units, design, method, protocol, request) for method in request.correlations]
    )
    if lacking := table["feature"][table["r"].isna()].nunique():
        request.notes.append(
            f"{lacking} features have no correlation: too few people have them, or they do not "
            "vary."
        )
    return table
