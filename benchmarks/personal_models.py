"""The Gaussian process, its curve and the ensemble: with no signal, with a planted one, and cost.

python benchmarks/personal_models.py no_signal 100
python benchmarks/personal_models.py permutations 100
python benchmarks/personal_models.py planted 20
python benchmarks/personal_models.py planted 20 --people 100
python benchmarks/personal_models.py curve 40
python benchmarks/personal_models.py cost
"""

import argparse
import time
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from moodtrace.config.evaluation import Folds
from moodtrace.models.claim.context import split_predictors
from moodtrace.models.evaluate import cross_validate, held_out_score
from moodtrace.models.evidence.adaptation import adaptation_curve, adapted_predictions
from moodtrace.models.learners.gaussian_process import GaussianProcess
from moodtrace.models.scoring.permutation import (
    permuted,
    run_permutations,
    sequential_p,
    shifted,
)
from moodtrace.models.scoring.results import gain_over
from moodtrace.models.validation.design import Design, Procedure
from moodtrace.simulate.panels import Panel, draw_panel
from moodtrace.simulate.windows import draw_sample
from moodtrace.windows.sample import Sample

JUDGED = ("gaussian_process", "ensemble")
FOLDS = Folds(outer=5, inner=2)
USUAL = Panel(people=24, answers=12, features=3)
PANELS = {
    "noise": USUAL,
    "shared drift": replace(USUAL, trend="curved", persistence=0.8),
    "own drifts": replace(USUAL, trend="straight", own_trends=1, persistence=0.5),
    "a personal effect": replace(USUAL, personal=1.5),
}


def no_signal(seed: int) -> pd.DataFrame:
    """The middle design of no_signal.py."""
    found = []
    for prevalence, simple, truths in (
        (14 / 54, "logistic", {"auc": 0.5, "diagnostic_odds_ratio": 1}),
        (None, "linear", {"pearson": 0}),
    ):
        sample = draw_sample(54, 4, 20, 0, seed, prevalence=prevalence)
        grids = {"logistic": {"C": [1]}, "linear": {"alpha": [100]}}
        metric = "auc" if prevalence else "mae"
        for protocol in ("participant", "forecast"):
            if protocol == "forecast":
                sample = draw_sample(54, 4, 20, 0, seed, prevalence=prevalence, stable_share=0.6)
            results = cross_validate(sample, [simple, *JUDGED], Procedure(protocol, FOLDS), grids)
            best = results.scores["none", results.comparisons["baseline"].item()][metric]
            for model in JUDGED:
                scores = results.scores["sensors", model]
                row = {
                    f"{metric}: gain above 0": gain_over(scores[metric], best, metric)["low"] > 0
                }
                for name, truth in truths.items() if protocol == "participant" else []:
                    low, high = scores[name].interval(name)
                    row[f"{name}: covers {truth}"] = (
                        np.nan if np.isnan(low) else low <= truth <= high
                    )
                    row[f"{name}: mean"] = scores[name].estimate
                found += [(protocol, name, model, float(value)) for name, value in row.items()]
    return pd.DataFrame(found, columns=["study", "measure", "column", "value"])


def _permuted_score(
    sample: Sample, models: list[str], procedure: Procedure, seed: int, number: int
) -> float:
    if number and procedure.protocol == "forecast":
        sample = shifted(sample, seed, number)
    elif number:
        sample = permuted(sample, True, seed, number)
    metric, grids = "auc" if sample.has_classes else "mae", {"logistic": {"C": [1]}}
    grids |= {"linear": {"alpha": [100]}}
    design = Design(sample, {"sensors": (sample.features, [])}, procedure)
    return held_out_score(design, models, grids, metric)


def permutations(seed: int) -> pd.DataFrame:
    """With no signal. Studies take turns between scores and classes, and between the protocols."""
    classes, protocol = seed % 2, ("participant", "forecast")[seed // 2 % 2]
    stable = {"stable_share": 0.6} if protocol == "forecast" else {}
    sample = draw_sample(24, 4, 5, 0, seed, prevalence=0.4 if classes else None, **stable)
    procedure, found = Procedure(protocol, Folds(outer=2, inner=2)), []
    for models in (JUDGED[:1], ("logistic" if classes else "linear", *JUDGED)):
        score = partial(_permuted_score, sample, list(models), procedure, seed)
        p, _ = sequential_p(run_permutations(score, range(1, 20), {}, 1), 1)
        found.append((protocol, "p at or under 0.05", models[-1], p <= 0.05))
    return pd.DataFrame(found, columns=["study", "measure", "column", "value"])


def _panel(panel: Panel, seed: int) -> Sample:
    """Studies take turns between scores and classes."""
    sample, _ = draw_panel(panel, seed)
    if seed % 2:
        outcome = sample.rows["outcome"]
        sample.rows["label"] = (outcome > outcome.median()).astype(int)
    return sample


def planted(seed: int, people: int) -> pd.DataFrame:
    """Slopes of opposite signs, which cancel in the group, under `forecast`."""
    sample, found = _panel(replace(USUAL, people=people, answers=20, personal=1.5), seed), []
    models = ["logistic" if sample.has_classes else "linear", *JUDGED]
    results = cross_validate(sample, models, Procedure("forecast", FOLDS))
    pairs = results.paired_differences.merge(results.comparisons[["baseline"]])
    for row in pairs[pairs["model"] != "selected"].itertuples():
        found.append((row.metric, "mean gain", row.model, row.gain))
        found.append((row.metric, "gain above 0", row.model, row.low > 0))
    return pd.DataFrame(found, columns=["study", "measure", "column", "value"])


def _curve(sample: Sample) -> pd.DataFrame:
    predictors, _ = split_predictors(sample, sample.features, [], sample.features, forecast=False)
    made = adapted_predictions(sample, predictors, Procedure(), 1)
    return adaptation_curve(made, sample.has_classes)


def curve(seed: int) -> pd.DataFrame:
    found = []
    for name, panel in PANELS.items():
        for row in _curve(_panel(panel, seed)).itertuples():
            found.append((name, f"{row.metric}: mean gain", row.answers, row.gain))
            found.append((name, f"{row.metric}: gain above 0", row.answers, row.gain_low > 0))
    return pd.DataFrame(found, columns=["study", "measure", "column", "value"])


def cost() -> None:
    for people, each in ((50, 4), (500, 4), (5000, 4), (50_000, 4), (100, 2000)):
        random, person = np.random.default_rng(0), np.arange(people).repeat(each)
        x = random.normal(size=(len(person), 50))
        y = x[:, 0] + random.normal(size=people)[person] + random.normal(size=len(x))
        start = time.process_time()
        GaussianProcess("regression").fit(x, y, person).predict(x[::10], person[::10])
        print(f"{people:,} people x {each} rows: {time.process_time() - start:.1f} CPU s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["no_signal", "permutations", "planted", "curve", "cost"])
    parser.add_argument("studies", type=int, nargs="?", default=40)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--people", type=int, default=40, help="for planted")
    options = parser.parse_args()
    if options.part == "cost":
        cost()
        return
    parts = {"no_signal": no_signal, "permutations": permutations, "curve": curve}
    run = parts.get(options.part, partial(planted, people=options.people))
    table = pd.concat(map(run, range(options.seed, options.seed + options.studies)))
    means = table.astype({"value": float}).pivot_table("value", ["study", "measure"], "column")
    print(means.round(3).to_string())


if __name__ == "__main__":
    main()
