"""Split a feature into its parts between and within people, and standardise the regression."""

from dataclasses import dataclass

import numpy as np

from moodtrace.arrays import Array, Bools, Floats, Ints, ratio

FEWEST_PEOPLE = 3
ROUNDING_NOISE = 1e-11
COLLINEARITY_TOLERANCE = 1e-7
INTERCEPT, BETWEEN, WITHIN, FIRST_COVARIATE = range(4)
SIZE_STEP = 0.75
# With fewer rows, compiling for another size takes longer than it saves.
FEWEST_PADDED_ROWS = 280


@dataclass(frozen=True)
class Design:
    """The complete rows, padded to one of a few sizes so that a study's features share shapes.

    Padding holds zeros, and so does a column that cannot be estimated. The columns of `predictors`
    are the intercept, the between part, the within part and the covariates.
    """

    outcome: Floats
    predictors: Floats
    person: Ints
    used: Bools
    padded_people: int

    @property
    def estimable(self) -> Bools:
        return np.asarray(self.predictors.any(axis=0))


def standardised_design(
    outcome: Floats, feature: Floats, covariates: Floats, person_codes: Array
) -> Design:
    """Each variable gets mean 0 and SD 1 over complete rows; the between part, over people."""
    if np.ndim(covariates) != 2 or not (
        np.shape(outcome) == np.shape(feature) == np.shape(person_codes) == (len(covariates),)
    ):
        raise ValueError("The outcome, feature, covariates and people must have the same rows.")
    table = np.column_stack([outcome, feature, covariates]).astype(float)
    # A fixed order of rows makes sums, and so the draws, independent of the order given.
    order = np.lexsort((*table.T, person_codes))
    order = order[np.isfinite(table[order]).all(axis=1)]
    people, codes = np.unique(person_codes[order], return_inverse=True)
    whole = np.array([len(table), len(np.unique(person_codes))])
    rows, padded_people = _padded_size(np.array([len(order), len(people)]), whole)
    used, person = np.arange(rows) < len(order), np.pad(codes, (0, rows - len(order)))
    standardised = np.zeros((rows, 1 + FIRST_COVARIATE + covariates.shape[1]))
    if len(people) >= FEWEST_PEOPLE:
        standardised[used] = _standardise_complete(table[order], codes)
    return Design(standardised[:, 0], standardised[:, 1:], person, used, padded_people)


def _padded_size(needed: Ints, size: Ints) -> list[int]:
    """Rows and people: the study's `size`, shrunk in steps for as long as the `needed` fit."""
    while True:
        smaller = np.ceil(size * SIZE_STEP).astype(int)
        if smaller[0] < FEWEST_PADDED_ROWS or (smaller < needed).any():
            return [int(count) for count in size]
        size = smaller


def _standardise_complete(table: Floats, person: Ints) -> Floats:
    outcome, feature, *covariates = table.T
    means = ratio(np.bincount(person, feature), np.bincount(person))
    between = _z_scores(means, feature)[person]
    within = _z_scores(feature - means[person], feature)
    controls = [np.ones(len(table)), *(_z_scores(column, column) for column in covariates)]
    outcome = _z_scores(outcome, outcome)
    # Where a covariate repeats a part, only the prior would divide the effect between the two.
    parts = [
        part * (outcome.any() and _adds_to(part, np.column_stack(controls)))
        for part in (between, within)
    ]
    return np.column_stack([outcome, controls[0], *parts, *controls[1:]])


def _z_scores(values: Floats, source: Floats) -> Floats:
    """Zeros where the spread is no more than the rounding error of `source`."""
    spread = values.std(ddof=1)
    if spread <= ROUNDING_NOISE * np.abs(source).max():
        return np.zeros(len(values))
    scores: Floats = (values - values.mean()) / spread
    return scores


def _adds_to(column: Floats, others: Floats) -> bool:
    residual = column - others @ np.linalg.lstsq(others, column)[0]
    return bool(residual.std() > COLLINEARITY_TOLERANCE)
