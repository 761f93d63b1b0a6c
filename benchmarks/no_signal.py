"""Do tests and intervals keep their promises when people have habits and there is no signal?

python benchmarks/no_signal.py statistics 1000
python benchmarks/no_signal.py models 200
python benchmarks/no_signal.py permutations 200
"""

import argparse

import numpy as np
import pandas as pd
from scipy.special import erf

from moodtrace.config.evaluation import Folds
from moodtrace.config.methods import Resamples
from moodtrace.models.evaluate import cross_validate, held_out_score
from moodtrace.models.scoring.permutation import permuted, run_permutations, sequential_p
from moodtrace.models.validation.design import Design, Procedure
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
        found[f"{metric}: the gain's interval is above 0"] = results.comparisons["low"].iloc[0] > 0
    for metric, truth in (("auc_pooled", 0.5), ("mcc", 0)):
        score = classes.performance.set_index(["model", "metric"]).loc["selected", metric]
        found[f"{metric}: mean"] = score["estimate"]
        found[f"{metric}: interval covers {truth}"] = score["low"] <= truth <= score["high"]
    # The outcome is log-normal, so the least absolute error of any prediction is known.
    least = np.exp(1.6 + 0.7**2 / 2) * erf(0.7 / np.sqrt(2))
    median = scores.performance.set_index(["model", "metric"]).loc["baseline_median", "mae"]
    found["mae of the median: interval covers the truth"] = median["low"] <= least <= median["high"]
    return found


def permutations(design: tuple[int, int, float], seed: int) -> dict[str, float]:
    people, rows, _ = design
    sample = draw_sample(people, rows, FEATURES, 0, seed, prevalence=None)
    procedure = Procedure(folds=Folds(outer=3))

    def score(number: int) -> float:
        shuffled = permuted(sample, True, seed, number) if number else sample
        design = Design(shuffled, {"sensors": (sample.features, [])}, procedure)
        return held_out_score(design, ["linear"], {"linear": {"alpha": [10]}}, "mae")

    p, used = sequential_p(run_permutations(score, range(1, 40), {}, 3), 3)
    return {"p at or under 0.05": p <= 0.05, "permutations used, of 39": used}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["statistics", "models", "permutations"])
    parser.add_argument("studies", type=int)
    options = parser.parse_args()
    run = {"statistics": statistics, "models": models, "permutations": permutations}[options.part]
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
