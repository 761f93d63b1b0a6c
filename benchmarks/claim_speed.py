"""The primary claim's test against scikit-learn's `permutation_test_score`, on the same folds.

python benchmarks/claim_speed.py [--people 50 600] [--timed 1]

scikit-learn tunes a penalised logistic regression in each fold. It is timed on a few
permutations, and its time for 999 is scaled up from those, as each costs the same.
"""

import argparse
import time

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, permutation_test_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from moodtrace.models.claim.primary import Claim
from moodtrace.models.validation.design import Procedure
from moodtrace.simulate.windows import draw_sample

PERMUTATIONS = 999


def compare(people: int, timed: int) -> None:
    sample = draw_sample(people, 1, 60, 0.6, seed=people, linked=3)
    start = time.process_time()
    claim = Claim(sample, sample.features, Procedure())
    claim.test(PERMUTATIONS)
    ours = time.process_time() - start
    tuned = GridSearchCV(
        make_pipeline(StandardScaler(), LogisticRegression()),
        {"logisticregression__C": [0.01, 0.1, 1]},
        cv=3,
    )
    x, y = np.log(sample.values(sample.features)), sample.rows["label"]
    start = time.process_time()
    permutation_test_score(tuned, x, y, cv=claim.folds, n_permutations=timed)
    theirs = (time.process_time() - start) * (1 + PERMUTATIONS) / (1 + timed)
    print(
        f"{people} synthetic people, {len(claim.folds)} folds: {ours:.1f} CPU seconds against "
        f"{theirs:,.0f}, or {theirs / ours:,.0f} times faster."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, nargs="+", default=[50, 600, 5000])
    parser.add_argument("--timed", type=int, default=1, help="scikit-learn's permutations")
    options = parser.parse_args()
    for people in options.people:
        compare(people, options.timed)


if __name__ == "__main__":
    main()
