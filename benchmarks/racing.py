"""Held-out scores of the candidate that a race picks, less those of the whole grid's pick.

Each study tunes on three inner folds, and scores both picks on 3,000 new people.

python benchmarks/racing.py --seeds 4
"""

import argparse
import time
import warnings
from itertools import product

import numpy as np
import pandas as pd

from moodtrace.config.preprocessing import Preprocessing
from moodtrace.models.learner import Split, load_learner
from moodtrace.models.scoring.metrics import TUNING
from moodtrace.models.validation.preprocessing import prepare
from moodtrace.models.validation.racing import race
from moodtrace.models.validation.splits import stratified

MODELS = ["svm", "xgboost", "random_forest"]
FEATURES, NEW_PEOPLE = 22, 3000
# The share of depression's variance that habits explain, and whether they interact.
SIGNALS = {
    "none": (0, False),
    "weak": (0.15, False),
    "strong": (0.6, False),
    "interacting": (0.8, True),
}


def draw(people: int, signal: str, metric: str, seed: int) -> list[Split]:
    """The outer split, then the inner ones. A person has two rows of skewed features."""
    random, (share, interacting) = np.random.default_rng(seed), SIGNALS[signal]
    habits = random.normal(size=(people + NEW_PEOPLE, FEATURES))
    cause = habits[:, 0] * habits[:, 1] + habits[:, 2] if interacting else habits[:, :3].sum(axis=1)
    depression = share**0.5 * cause / cause.std() + (1 - share) ** 0.5 * random.normal(
        size=len(cause)
    )
    person, classes = np.arange(2 * len(cause)) // 2, metric != "mae"
    x = np.exp(0.8 * habits[person] + 0.3 * random.normal(size=(len(person), FEATURES)))
    y = (depression > 0.95 if classes else np.exp(1.6 + 0.5 * depression)).astype(float)[person]
    train, test = np.split(np.arange(len(y)), [2 * people])
    names = list(map(str, range(FEATURES)))
    return [
        prepare(
            Split(x[a], y[a], x[b], y[b], person[a], person[b], names),
            Preprocessing(),
            1,
            classes,
            seed,
        )
        for a, b in [(train, test), *stratified(y[train], person[train], 3, classes, seed)]
    ]


def compare(model: str, metric: str, outer: Split, inner: list[Split], seed: int) -> dict:
    learner, task = load_learner(model), "regression" if metric == "mae" else "classification"
    candidates, picks, seconds = learner.candidates(task, {}), [], []
    for exhaustive in (False, True):
        started = time.process_time()
        found = race(learner, task, inner, candidates, TUNING[metric], seed, exhaustive=exhaustive)
        picks.append(found[0])
        seconds.append(time.process_time() - started)
    raced, whole = TUNING[metric](
        outer.test_y, learner.sweep(task, outer, [candidates[pick] for pick in picks], seed)
    )
    return {"whole": whole, "gain": raced - whole, "speed": seconds[1] / seconds[0]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=4, help="studies for each signal and metric")
    parser.add_argument("--people", type=int, default=320, help="300 is about the least that races")
    parser.add_argument("--metrics", nargs="+", default=["auc", "f1_macro", "mae"])
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    rows = []
    for seed, (_, signal, metric) in enumerate(
        product(range(options.seeds), SIGNALS, options.metrics)
    ):
        outer, *inner = draw(options.people, signal, metric, seed)
        for model in MODELS:
            keys = {"metric": metric, "signal": signal, "model": model}
            rows.append(keys | compare(model, metric, outer, inner, seed))
    print("A positive gain favours the race; `speed` is that of tuning alone.")
    for by in (["metric", "signal"], ["metric", "model"], ["metric"]):
        summary = pd.DataFrame(rows).groupby(by)
        print(summary.mean(numeric_only=True).assign(gain_se=summary["gain"].sem()).round(4), "\n")


if __name__ == "__main__":
    main()
