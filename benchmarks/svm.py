"""The approximate support vector machine against scikit-learn's, over the whole grid.

python benchmarks/svm.py --rows 6000
python benchmarks/svm.py --rows 60000 --no-peer
"""

import argparse
import resource
import time

import numpy as np

from moodtrace.models.learner import load_learner
from moodtrace.models.scoring.metrics import TUNING
from racing import draw


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=6000, help="training rows, before SMOTE")
    parser.add_argument("--no-peer", action="store_true")
    options = parser.parse_args()
    ours = load_learner("svm")
    for signal in ("strong", "interacting"):
        for task, metric, peer in (("classification", "auc", "SVC"), ("regression", "mae", "SVR")):
            split = draw(options.rows // 2, signal, metric, 1)[0]
            for name in ["svm"] if options.no_peer else ["svm", f"sklearn.svm.{peer}"]:
                started = time.process_time()
                predicted = load_learner(name).sweep(task, split, ours.candidates(task, {}), 1)
                seconds = time.process_time() - started
                scores = TUNING[metric](split.test_y, predicted)
                print(
                    f"{signal:12}{name:16}{seconds:6.1f} s  held-out {metric}: "
                    f"best {abs(scores.max()):.3f}, median {abs(np.median(scores)):.3f}",
                    flush=True,
                )
    print(f"peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
