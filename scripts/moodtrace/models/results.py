"""The models' predictions gathered into tables, beside the baselines."""

from dataclasses import dataclass

import pandas as pd

from moodtrace.models.metrics import LOWER_IS_BETTER
from moodtrace.models.performance import Score, random_weighted, score_rows, summarise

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


@dataclass(frozen=True)
class Results:
    predictions: pd.DataFrame
    performance: pd.DataFrame
    folds: pd.DataFrame
    comparisons: pd.DataFrame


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


def _comparisons(scores: dict[tuple[str, str], dict[str, Score]], metric: str) -> pd.DataFrame:
    """`selected` against the best baseline, fold by fold; a positive gain favours the sensors."""
    sign = -1 if metric in LOWER_IS_BETTER else 1
    baselines = {
        model: each[metric] for (_, model), each in scores.items() if model.startswith(BASELINE)
    }
    best = max(baselines, key=lambda model: sign * baselines[model].estimate)
    most = baselines[best].estimate if metric in LOWER_IS_BETTER else 1 - baselines[best].estimate
    rows = []
    for (feature_set, model), each in scores.items():
        if model == SELECTED:
            difference = each[metric] - baselines[best]
            gain, half = sign * difference.estimate, difference.half_width()
            rows.append(
                (
                    feature_set,
                    metric,
                    each[metric].estimate,
                    best,
                    baselines[best].estimate,
                    gain,
                    gain - half,
                    min(gain + half, most),
                )
            )
    return pd.DataFrame(
        rows,
        columns=COMPARISON_COLUMNS,
    )


def gather(
    test_rows: pd.DataFrame,
    predicted: pd.DataFrame,
    tuning: pd.DataFrame,
    *,
    classes: bool,
    in_time: bool = False,
    baselines: tuple[str, ...] = (),
    seed: int = 1,
) -> Results:
    """The tables of one outcome under one protocol.

    `predicted` has feature_set, model, fold, row and predicted; `tuning` has a row a model and
    fold, with its inner_score.
    """
    predicted, tuning = with_selected(predicted, tuning)
    simple = [
        name
        for name in test_rows
        if name.startswith(BASELINE) and (name != "baseline_majority" or "majority" in baselines)
    ]
    unfitted = test_rows.melt(["fold", "row"], simple, "model", "predicted").assign(
        feature_set=NO_FEATURES
    )
    rows = pd.concat([predicted, unfitted]).merge(
        test_rows[["fold", "row", "participant", "date", "observed"]]
    )
    predictions, scores, performance, by_fold = [], {}, [], []
    for (feature_set, model), own in rows.groupby(KEYS, sort=False):
        key = {"feature_set": feature_set, "model": model}
        predictions.append(own := own.sort_values(["fold", "row"]))
        scores[str(feature_set), str(model)] = each = score_rows(own, classes, in_time)
        performance.append(summarise(each, own).assign(**key))
        fold = {"fold": own["fold"].unique()}
        by_fold.append(
            pd.DataFrame(
                key
                | fold
                | ({} if in_time else {metric: score.by_block for metric, score in each.items()})
            )
        )
    if classes and "random" in baselines:
        guesses = random_weighted(test_rows["observed"].to_numpy(), seed)
        performance.append(guesses.assign(feature_set=NO_FEATURES, model="baseline_random"))
    return Results(
        pd.concat(predictions, ignore_index=True).drop(columns="row"),
        pd.concat(performance, ignore_index=True),
        pd.concat(by_fold).merge(tuning, "left", [*KEYS, "fold"]),
        _comparisons(scores, "auc" if classes else "mae"),
    )
