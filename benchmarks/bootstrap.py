"""The bootstrap of 49 features' means, difference and d, against scipy.stats.bootstrap.

scipy's time is measured on some of the features and scaled, since it handles each by itself.

python benchmarks/bootstrap.py --resamples 1000000 --peer-features 2
"""

import argparse
import resource
import time

import numpy as np
from scipy import stats

from moodtrace.simulate.windows import draw_sample
from moodtrace.statistics.bootstrap import bootstrap_groups

FEATURES = 49


def quantities(first, second, axis):
    means = [group.mean(axis) for group in (first, second)]
    squares = sum(group.var(axis) * group.shape[axis] for group in (first, second))
    spread = np.sqrt(squares / (first.shape[axis] + second.shape[axis] - 2))
    return np.stack([*means, means[0] - means[1], (means[0] - means[1]) / spread])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--resamples", type=int, default=1_000_000)
    parser.add_argument("--days", type=int, default=29, help="rows for each of 54 people")
    parser.add_argument("--peer-features", type=int, default=FEATURES)
    options = parser.parse_args()
    sample = draw_sample(54, options.days, FEATURES, 0.5, seed=3)
    values, positive = sample.values(sample.features), sample.rows["label"].to_numpy(bool)

    started = time.process_time()
    tails = np.full((4, FEATURES), 0.025)
    ours = bootstrap_groups(
        values, positive, np.ones((len(values), 1)), tails, options.resamples, 1
    )
    seconds = time.process_time() - started
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(
        f"{len(values)} rows, {options.resamples:,} resamples: ours {seconds:.1f} s, peak "
        f"{megabytes:.0f} MB"
    )

    started, apart = time.process_time(), 0.0
    for feature in range(options.peer_features):
        groups = values[positive, feature], values[~positive, feature]
        found = stats.bootstrap(
            groups, quantities, n_resamples=options.resamples, batch=200, method="percentile", rng=1
        )
        apart = max(
            apart, np.abs(np.array(found.confidence_interval)[:, 3] - ours[1:, 3, feature]).max()
        )
    peer = (time.process_time() - started) * FEATURES / options.peer_features
    print(
        f"scipy {peer:.1f} s for {FEATURES} features, from {options.peer_features}; ratio "
        f"{peer / seconds:.1f}x"
    )
    print(f"The limits for d differ by at most {apart:.4f}.")


if __name__ == "__main__":
    main()
