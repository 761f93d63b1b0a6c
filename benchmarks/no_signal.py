"""Do tests and intervals keep their promises when people have habits and there is no signal?

python benchmarks/no_signal.py statistics 1000
python benchmarks/no_signal.py models 300
"""

import argparse

import numpy as np
import pandas as pd

from moodtrace.config.analysis import Resamples
from moodtrace.models.evaluate import cross_validate
from moodtrace.simulate.windows import draw_sample
from moodtrace.statistics.correlation import correlations
from moodtrace.statistics.groups import group_differences
from moodtrace.statistics.request import Request

FEATURES = 20
# People, rows each, and the positive share: the sizes of two published studies, and a larger one.
DESIGNS = [(38, 1, 7 / 38), (54, 4, 14 / 54), (150, 2, 0.25)]


def statistics(design: tuple[int, int, float], seed: int) -> dict[str, float]:
    people, rows, prevalence = design
    sample = draw_sample(people, rows, FEATURES, 0, seed, prevalence=prevalence)
    request = Request(seed, resamples=Resamples(permutations=1999, bootstrap=1000))
    tables = dict(list(correlations(sample, "participant", request).groupby("method")))
    tables["d"] = group_differences(sample, "participant", request)
    found = {}
    for name, table in tables.items():
        found[f"{name}: any Holm p at or under 0.05"] = (table["p_holm"] <= 0.05).any()
        found[f"{name}: interval covers 0"] = ((table["low"] <= 0) & (table["high"] >= 0)).mean()
    return found


def models(design: tuple[int, int, float], seed: int) -> dict[str, float]:
    people, rows, prevalence = design
    sample = draw_sample(people, rows, FEATURES, 0, seed, prevalence=prevalence)
    classes = cross_validate(sample, ["logistic", "knn"], grids={"logistic": {"C": [0.01, 1]}})
    sample = draw_sample(people, rows, FEATURES, 0, seed, prevalence=None)
    scores = cross_validate(sample, ["linear"], grids={"linear": {"alpha": [1, 100]}})
    found = {}
    for results, metric, truth in ((classes, "auc", 0.5), (scores, "pearson", 0)):
        score = results.performance.set_index(["model", "metric"]).loc["selected", metric]
        found[f"{metric}: mean"] = score["estimate"]
        found[f"{metric}: interval covers {truth}"] = score["low"] <= truth <= score["high"]
        found[f"{metric}: the primary claim is made"] = results.comparisons["low"].iloc[0] > 0
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["statistics", "models"])
    parser.add_argument("studies", type=int)
    options = parser.parse_args()
    run = statistics if options.part == "statistics" else models
    means = {
        f"{design[0]} x {design[1]}": pd.DataFrame(
            run(design, seed) for seed in range(options.studies)
        ).mean()
        for design in DESIGNS
    }
    print(pd.DataFrame(means).round(3).to_string())
    print(f"A rate of 5% has a simulation SE of {np.sqrt(0.05 * 0.95 / options.studies):.3f}.")


if __name__ == "__main__":
    main()
