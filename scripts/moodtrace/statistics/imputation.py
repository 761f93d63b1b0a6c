"""Multiple imputation of repeated measures: chained equations with two-level mean matching."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from moodtrace.arrays import Bools, Floats, Ints
from moodtrace.statistics.random_intercept import (
    ROUNDING_NOISE,
    fit_random_intercept,
)

DONORS = 5
MIN_OBSERVED_ROWS = 10
MIN_OBSERVED_PEOPLE = 5
MAX_PREDICTORS = 10
PEOPLE_PER_PREDICTOR = 10
REDUNDANT_CORRELATION = 0.99
SWEEPS = 10


@dataclass(frozen=True)
class _Equation:
    target: int
    predictors: list[int]


def impute_multilevel(
    values: Floats,
    complete: Floats,
    person_codes: Ints,
    copies: int,
    iterations: int,
    seed: int,
    always: int = 1,
) -> Floats:
    """Fill the NaNs of `values` (rows x features), giving copies x rows x features.

    `complete` holds fully observed predictors, the outcome first; the first `always` of them are
    in every equation. Every imputed value is one observed for that feature. A feature seen in
    fewer than 10 rows or 5 people keeps its NaNs.
    """
    if not np.isfinite(complete).all():
        raise ValueError("The outcome and the other complete predictors must have no gaps.")
    if min(copies, iterations) < 1:
        raise ValueError("Imputation needs at least one copy and one iteration.")
    person = np.unique(person_codes, return_inverse=True)[1]
    table = np.vstack([complete.T, values.T]).astype(np.float64)
    seen = np.isfinite(table)
    people_seen = np.array([len(np.unique(person[rows])) for rows in seen])
    fillable = (seen.sum(axis=1) >= MIN_OBSERVED_ROWS) & (people_seen >= MIN_OBSERVED_PEOPLE)

    standardised = np.array([_standardise(*pair) for pair in zip(table, seen, strict=True)])
    equations = _schedule(standardised, seen, fillable, people_seen, iterations, always)
    imputed = np.repeat(table[None], copies, axis=0)
    for copy, rng in zip(imputed, np.random.default_rng(seed).spawn(copies), strict=True):
        levels = np.array([_split_levels(column, person) for column in standardised])
        for equation in equations:
            target, observed = equation.target, seen[equation.target]
            design = np.vstack([np.ones(len(person)), *levels[equation.predictors]]).T
            source = _draw_source_rows(standardised[target], design, observed, person, rng)
            levels[target] = _split_levels(standardised[target, source], person)
            copy[target] = table[target, source]
    return imputed[:, complete.shape[1] :].transpose(0, 2, 1).copy()


def _standardise(column: Floats, seen: Bools) -> Floats:
    """Z-scores, with zero for a missing value and for a constant column."""
    scores = np.zeros(len(column))
    observed = column[seen]
    if len(observed) and np.ptp(observed) > ROUNDING_NOISE * np.abs(observed).max():
        scores[seen] = (observed - observed.mean()) / observed.std()
    return scores


def _split_levels(column: Floats, person: Ints) -> Floats:
    """Person means and deviations from them, so that each level gets a slope of its own."""
    means = (np.bincount(person, column) / np.bincount(person))[person]
    return np.array([means, column - means])


def _schedule(
    standardised: Floats,
    seen: Bools,
    fillable: Bools,
    people_seen: Ints,
    iterations: int,
    always: int,
) -> list[_Equation]:
    """Every regression of one chain, in order.

    Close correlates that are missing together would only hand each other their starting values
    back. So there are no starting values: the first sweep predicts from what is filled so far, and
    features with the same gaps are always drawn in sequence, each from those before it.
    """
    whole = np.flatnonzero(seen.all(axis=1)).tolist()
    targets = sorted(
        np.flatnonzero(fillable & ~seen.all(axis=1)).tolist(),
        key=lambda column: (-seen[column].sum(), seen[column].tobytes()),
    )
    strength = np.abs(_pairwise_correlations(standardised, seen))
    first_sweep, later_sweep = [], []
    for place, target in enumerate(targets):
        limit = min(MAX_PREDICTORS, max(2, people_seen[target] // PEOPLE_PER_PREDICTOR))
        earlier = whole + targets[:place]
        later = [other for other in targets[place:] if (seen[other] != seen[target]).any()]
        first_sweep.append(_choose_predictors(target, earlier, strength, limit, always))
        later_sweep.append(_choose_predictors(target, earlier + later, strength, limit, always))
    # Where each feature's gaps include those of the one before, one sweep is already a full draw.
    nested = all((seen[before] >= seen[after]).all() for before, after in pairwise(targets))
    return first_sweep if nested else first_sweep + later_sweep * (iterations - 1)


def _pairwise_correlations(standardised: Floats, seen: Bools) -> Floats:
    """Correlations over the rows that each pair shares; zero where they are too few to tell."""
    weights = seen.astype(np.float64)
    shared = np.maximum(weights @ weights.T, 1)
    means = standardised @ weights.T / shared
    variances = standardised**2 @ weights.T / shared - means**2
    covariances = standardised @ standardised.T / shared - means * means.T
    known = (shared >= MIN_OBSERVED_ROWS) & (np.minimum(variances, variances.T) > ROUNDING_NOISE)
    return np.where(known, covariances / np.sqrt(np.where(known, variances * variances.T, 1)), 0)


def _choose_predictors(
    target: int, candidates: list[int], strength: Floats, limit: int, always: int
) -> _Equation:
    # Leaving the outcome out, however weak it looks, would pull the analysed slopes towards zero.
    chosen, limit = list(range(always)), limit + always - 1
    for candidate in sorted(candidates, key=lambda column: -strength[target, column]):
        redundant = strength[candidate, chosen].max() > REDUNDANT_CORRELATION
        if len(chosen) < limit and strength[target, candidate] > 0 and not redundant:
            chosen.append(candidate)
    return _Equation(target, chosen)


def _draw_source_rows(
    target: Floats, design: Floats, observed: Bools, person: Ints, rng: np.random.Generator
) -> Ints:
    """For each row, the row to take its value from: itself if observed, otherwise a donor."""
    fit = fit_random_intercept(target[observed], design[observed], person[observed])
    estimated = np.nan_to_num(fit.coefficients)
    variances, axes = np.linalg.eigh(np.nan_to_num(fit.covariance))
    drawn = estimated + axes @ rng.normal(scale=np.sqrt(np.abs(variances)))

    person_variance = np.nan_to_num(fit.person_variance)
    counts = np.bincount(person, observed)
    signal = counts * person_variance
    reliability = np.divide(
        signal, signal + fit.residual_variance, out=np.zeros(len(counts)), where=signal > 0
    )
    # Donors get drawn intercepts too. A best estimate would absorb part of the donor's own
    # residual, and the values that it hands on would have the wrong spread within people.
    intercept_noise = rng.normal(scale=np.sqrt(person_variance * (1 - reliability)))

    def predict(coefficients: Floats) -> Floats:
        fixed = design @ coefficients
        residual_means = np.bincount(person, (target - fixed) * observed) / np.maximum(counts, 1)
        return np.asarray(fixed + (reliability * residual_means + intercept_noise)[person])

    # An exact relation, as between collinear features, survives only with the nearest donor.
    donors = 1 if fit.residual_variance == 0 else DONORS
    matches = _match(predict(estimated)[observed], predict(drawn)[~observed], donors, rng)
    source = np.arange(len(target))
    source[~observed] = np.flatnonzero(observed)[matches]
    return source


def _match(offered: Floats, wanted: Floats, donors: int, rng: np.random.Generator) -> Ints:
    """For each wanted prediction, the index of one of the nearest offered ones, at random."""
    order = np.argsort(offered, kind="stable")
    ranked = offered[order]
    # The nearest donors are a run in sorted order. It moves up by one wherever the wanted value
    # passes the midpoint between the run's first member and the next one outside it.
    run_starts = np.searchsorted((ranked[:-donors] + ranked[donors:]) / 2, wanted)
    picked = ranked[run_starts + rng.integers(donors, size=len(wanted))]
    # Discrete predictors make ties, and every tied donor must have the same chance.
    first_tied, past_tied = (
        np.searchsorted(ranked, picked),
        np.searchsorted(ranked, picked, "right"),
    )
    return np.asarray(order[rng.integers(first_tied, past_tied)])
