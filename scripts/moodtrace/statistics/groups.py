"""Differences in each feature between the depressed and the others."""

import numpy as np
import pandas as pd
from scipy.special import ndtr, stdtrit

from moodtrace.arrays import Array, Bools, Floats, ratio
from moodtrace.errors import NotPossible
from moodtrace.statistics.association import Association, basis_of, by_missing_pattern, ranks
from moodtrace.statistics.bootstrap import QUANTITIES, bootstrap_groups, expanded_tail
from moodtrace.statistics.multiplicity import adjust
from moodtrace.statistics.request import Request
from moodtrace.windows.sample import Sample

LEAST_IN_GROUP = 2
_SMALL_EFFECT = 0.2


def _mann_whitney(
    values: Floats, positive: Bools, design: Floats, protocol: str, request: Request
) -> tuple[Floats, Floats]:
    """U of the positive group, and its p-value. With covariates, a rank analysis of covariance."""
    u, p = np.full((2, values.shape[1]), np.nan)
    for rows, columns in by_missing_pattern(values, np.ones(len(values), dtype=bool)):
        group, ranked = positive[rows], ranks(values[rows][:, columns])
        size, total = group.sum(), len(group)
        u[columns] = ranked[group].sum(axis=0) - size * (size + 1) / 2
        association = Association.of(ranked, group.astype(float), ranks(design[rows]))
        if protocol != "published":
            p[columns] = association.permutation_p(
                request.resamples.permutations, request.seed, len(p)
            )
            continue
        z = np.abs(association.r) * np.sqrt(association.df + 1)
        spread = np.sqrt(ranked.var(axis=0, ddof=1) * size * (total - size) / total)
        continuity = 0.5 / np.where(spread > 0, spread, np.nan)
        p[columns] = np.minimum(2 * ndtr(continuity - z), 1)
    return u, p


def _normal_margins(values: Floats, positive: Bools, design: Floats, d: Floats) -> Floats:
    """Half the usual t intervals of the difference and of d."""
    margins = np.full((2, values.shape[1]), np.nan)
    for rows, columns in by_missing_pattern(values, np.ones(len(values), dtype=bool)):
        own, group = values[rows][:, columns], positive[rows]
        others, both = (basis_of(each) for each in (design[rows], np.c_[design[rows], group]))
        if (df := len(own) - both.shape[1]) < 1 or both.shape[1] == others.shape[1]:
            continue
        residual = ((own - both @ (both.T @ own)) ** 2).sum(axis=0) / df
        variance = residual / ((group - others @ (others.T @ group)) ** 2).sum()
        pooled = sum(own[side].var(axis=0) * side.sum() for side in (group, ~group)) / (
            len(own) - 2
        )
        of_d = ratio(variance, pooled) + d[columns] ** 2 / (2 * len(own))
        margins[:, columns] = stdtrit(df, 0.975) * np.sqrt([variance, of_d])
    return margins


def compare_groups(
    values: pd.DataFrame, positive: Bools, design: Floats, protocol: str, request: Request
) -> pd.DataFrame:
    """A row a column of `values`; empty where a group has too few values."""
    sizes = np.array([values[group].count() for group in (positive, ~positive)])
    enough = sizes.min(axis=0) >= LEAST_IN_GROUP
    data = values.to_numpy(float)[:, enough]
    u, p = _mann_whitney(data, positive, design, protocol, request)
    deciding = np.vstack([sizes, sizes.min(axis=0), sizes.min(axis=0)])[:, enough]
    tails = np.full(deciding.shape, 0.025) if protocol == "published" else expanded_tail(deciding)
    estimate, low, high = bootstrap_groups(
        data, positive, design, tails, request.resamples.bootstrap, request.seed
    )
    if protocol != "published":
        # A small class often lacks a skewed feature's large values, and so do its resamples.
        margins = _normal_margins(data, positive, design, estimate[3])
        low[2:] = np.fmin(low[2:], estimate[2:] - margins)
        high[2:] = np.fmax(high[2:], estimate[2:] + margins)
    columns = {
        "p": p,
        "p_holm": adjust(p, "holm"),
        "d": estimate[3],
        "low": low[3],
        "high": high[3],
        "u": u,
    }
    for index, name in enumerate(QUANTITIES[:3]):
        columns |= {name: estimate[index], f"{name}_low": low[index], f"{name}_high": high[index]}
    table = pd.DataFrame(columns, index=values.columns[enough]).reindex(values.columns)
    return (
        table.assign(n_positive=sizes[0], n_negative=sizes[1]).rename_axis("feature").reset_index()
    )


def require_groups(positive: Array, least: int, unit: str) -> None:
    cases = np.count_nonzero(positive)
    if min(cases, others := len(positive) - cases) < least:
        raise NotPossible(
            f"each class needs {least} {unit}, and {cases} are positive and {others} negative"
        )


def group_differences(sample: Sample, protocol: str, request: Request) -> pd.DataFrame:
    units = sample.units(protocol)
    design = request.adjustment(units)
    known = np.isfinite(design).all(axis=1)
    positive, design = units.rows["label"].to_numpy(bool)[known], design[known]
    require_groups(positive, LEAST_IN_GROUP, "rows" if protocol == "published" else "people")
    units.require_rows(2 * LEAST_IN_GROUP)
    if basis_of(np.column_stack([design, positive])).shape[1] == basis_of(design).shape[1]:
        raise NotPossible("the covariates alone determine who is in which class")
    table = compare_groups(units.rows.loc[known, units.usable], positive, design, protocol, request)
    apart = (table["mean_positive_low"] > table["mean_negative_high"]) | (
        table["mean_positive_high"] < table["mean_negative_low"]
    )
    if lacking := int(table["p"].isna().sum()):
        request.notes.append(
            f"{lacking} features have no group difference: a class has too few values, or they do "
            "not vary."
        )
    return table.assign(notable=(table["p"] < 0.05) & apart & (table["d"].abs() > _SMALL_EFFECT))
