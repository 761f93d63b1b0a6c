"""Anticlustering: two halves in which every item has nearly the same mean and variance.

Covariances are left to chance on purpose. Halves with matched covariances would give the same
factor model, and the second could not contradict the first.
"""

import numpy as np
from scipy.spatial.distance import cdist

from moodtrace.arrays import Bools, Floats, ratio

CANDIDATES_PER_HALF = 200
MOST_ROUNDS = 2000
ROUNDS_WITHOUT_GAIN = 20
LEAST_GAIN = 1e-9


def split_alike(values: Floats, seed: int) -> Bools:
    """True for the rows of the first half, which takes the odd row.

    From a random split, each round makes the best swap among a sample of rows, so that the cost
    of a round hardly grows with the data.
    """
    rng = np.random.default_rng(seed)
    scores = _standardised(values)
    moments = np.hstack([scores, _standardised(scores**2)])
    first, second = np.array_split(rng.permutation(len(values)), 2)
    surplus = moments[first].sum(axis=0)
    idle_rounds = 0
    for _ in range(MOST_ROUNDS if len(second) else 0):
        leaving, joining = (
            rng.choice(len(half), min(len(half), CANDIDATES_PER_HALF), replace=False)
            for half in (first, second)
        )
        after = cdist(moments[first[leaving]] - surplus, moments[second[joining]], "sqeuclidean")
        row, column = np.unravel_index(after.argmin(), after.shape)
        if after[row, column] < surplus @ surplus - LEAST_GAIN:
            leaver, joiner = leaving[row], joining[column]
            surplus += moments[second[joiner]] - moments[first[leaver]]
            first[leaver], second[joiner] = second[joiner], first[leaver]
            idle_rounds = 0
        else:
            idle_rounds += 1
            if idle_rounds == ROUNDS_WITHOUT_GAIN:
                break
    in_first = np.zeros(len(values), dtype=bool)
    in_first[first] = True
    return in_first


def _standardised(values: Floats) -> Floats:
    spread = values.std(axis=0)
    # A column that is constant but for rounding must not be blown up to unit variance.
    return ratio(values - values.mean(axis=0), np.where(spread > 1e-12, spread, 0), otherwise=0.0)
