"""The models' predictions gathered into tables, beside the baselines."""

from dataclasses import dataclass, replace

import pandas as pd

from moodtrace.models.scoring.intervals import Score
from moodtrace.models.scoring.metrics import DECIMALS, LOWER_IS_BETTER, calls
from moodtrace.models.scoring.performance import random_weighted, score_rows, summarise

SELECTED = "selected"
BASELINE = "baseline_"
NO_FEATURES = "none"
KEYS = ["feature_set", "model"]
COMPARISON_COLUMNS = [
    "feature_set",
    "metric",
    "estimate",
    "baseline",
    "baseline_estimate",
    "gain",
    "low",
    "high",
]
Scores = dict[tuple[str, str], dict[str, Score]]
"""By feature set and model, then by metric."""


@dataclass(frozen=True)
class Results:
    predictions: pd.DataFrame
    performance: pd.DataFrame
    folds: pd.DataFrame
    comparisons: pd.DataFrame
    """`selected` against the best baseline."""
    paired_differences: pd.DataFrame
    """Every model against every baseline."""
    scores: Scores


def with_selected(
    predicted: pd.DataFrame, tuning: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """In each outer fold, the model with the best inner score; the first of equals."""
    rivals = tuning[~tuning["model"].str.startswith(BASELINE)]
    best = (
        rivals.sort_values("inner_score", ascending=False, kind="stable")
        .drop_duplicates(["feature_set", "fold"])
        .sort_index()
    )
    chosen = predicted.merge(best[[*KEYS, "fold"]]).assign(model=SELECTED)
    best = best.assign(chosen_model=best["model"], model=SELECTED)
    return pd.concat([predicted, chosen]), pd.concat([tuning, best])


def with_calls(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows.round({"predicted": DECIMALS, "threshold": DECIMALS})
    return rows.assign(called=calls(rows).astype(int))


def gain_over(score: Score, baseline: Score, metric: str) -> dict[str, float]:
    """Paired fold by fold; a positive gain favours the model."""
    higher, lower = (baseline, score) if metric in LOWER_IS_BETTER else (score, baseline)
    gain = dict(zip(("gain", "low", "high"), higher.less(lower, metric), strict=True))
    return {"estimate": score.estimate, "baseline_estimate": baseline.estimate} | gain


def compare(scores: Scores, metric: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The `comparisons` and `paired_differences` of Results."""
    baselines = {
        model: each[metric] for (_, model), each in scores.items() if model.startswith(BASELINE)
    }
    pairs = pd.DataFrame(
        {"feature_set": feature_set, "model": model, "metric": metric, "baseline": name}
        | gain_over(each[metric], baseline, metric)
        for (feature_set, model), each in scores.items()
        if model not in baselines
        for name, baseline in baselines.items()
    )
    sign = -1 if metric in LOWER_IS_BETTER else 1
    best = max(baselines, key=lambda model: sign * baselines[model].estimate)
    chosen = pairs[(pairs["model"] == SELECTED) & (pairs["baseline"] == best)]
    return chosen[COMPARISON_COLUMNS].reset_index(drop=True), pairs


def gather(
    test_rows: pd.DataFrame,
    predicted: pd.DataFrame,
    tuning: pd.DataFrame,
    *,
    classes: bool,
    pooled: bool = False,
    crossed: bool = True,
    baselines: tuple[str, ...] = (),
    seed: int = 1,
) -> Results:
    """The tables of one outcome under one protocol.

    `predicted` has feature_set, model, fold, row and predicted, and with classes uncalibrated and
    threshold. `tuning` has a row a model and fold, with its inner_score.
    """
    if SELECTED not in set(predicted["model"]):
        predicted, tuning = with_selected(predicted, tuning)
    simple = [name for name in test_rows if name.startswith(BASELINE)]
    shown = [name for name in simple if name != "baseline_majority" or "majority" in baselines]
    theirs = ["threshold"] if classes else []
    unfitted = test_rows.melt(["fold", "row", *theirs], shown, "model", "predicted").assign(
        feature_set=NO_FEATURES
    )
    rows = pd.concat([predicted, unfitted]).merge(test_rows.drop(columns=[*simple, *theirs]))
    if classes:
        rows["uncalibrated"] = rows["uncalibrated"].fillna(rows["predicted"])
        rows = with_calls(rows)
    predictions, scores, performance, by_fold = [], {}, [], []
    for (feature_set, model), own in rows.groupby(KEYS, sort=False):
        key = {"feature_set": feature_set, "model": model}
        predictions.append(own := own.sort_values(["fold", "row"]))
        scores[str(feature_set), str(model)] = each = {
            name: replace(score, crossed=crossed)
            for name, score in score_rows(own, classes, pooled).items()
        }
        performance.append(summarise(each).assign(**key))
        by_metric = {} if pooled else {metric: score.by_block for metric, score in each.items()}
        by_metric.pop("auc_pooled", None)
        by_fold.append(
            own.filter(["fold", "repeat", "left_out"]).drop_duplicates().assign(**key, **by_metric)
        )
    if classes and "random" in baselines:
        guesses = random_weighted(test_rows["observed"].to_numpy(), seed)
        performance.append(guesses.assign(feature_set=NO_FEATURES, model="baseline_random"))
    return Results(
        pd.concat(predictions, ignore_index=True).drop(columns="row"),
        pd.concat(performance, ignore_index=True),
        pd.concat(by_fold).merge(tuning, "left", [*KEYS, "fold"]),
        *compare(scores, "auc" if classes else "mae"),
        scores,
    )


def confusion(predictions: pd.DataFrame) -> pd.DataFrame:
    names = {True: "positive", False: "negative"}
    named = predictions.assign(
        observed=(predictions["observed"] > 0).map(names),
        called=(predictions["called"] > 0).map(names),
    )
    keys = ["protocol", *KEYS]
    counts = named.groupby([*keys, "outcome_name", "observed", "called"], sort=False).size()
    return (counts / (named["repeat"].nunique() if "repeat" in named else 1)).reset_index(
        name="rows"
    )
