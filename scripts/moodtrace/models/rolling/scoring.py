"""Rolling forecasts beside what the person's earlier answers alone would give."""

from dataclasses import replace

import numpy as np
import pandas as pd

from moodtrace.arrays import Floats, Ints
from moodtrace.models.rolling.forecast import MODELS, forecast
from moodtrace.models.rolling.series import Series
from moodtrace.models.scoring.results import SELECTED, Results, gather

_PERMUTATION_TREES = 8
_RIDGE_ROWS = 10


def _blend(series: Series, level: Floats, others: Floats, rows: Ints) -> Floats:
    """Least squares on the other baselines, so that mixing them is not credited to the sensors."""
    terms = np.nan_to_num(others - level[:, None])
    if "hour" in series.rows:
        angle = series.rows["hour"].to_numpy(float) * np.pi / 12
        terms = np.column_stack([terms, np.cos(angle), np.sin(angle)])
    terms = np.column_stack([terms, np.ones(len(terms))])
    deviation, predicted = series.y - level, level.copy()
    for known, sharing in series.sharing(rows, None):
        if len(known := known[np.isfinite(deviation[known])]):
            gram = terms[known].T @ terms[known]
            ridge = np.diag(gram.diagonal() * _RIDGE_ROWS / len(known) + 1e-9)
            predicted[sharing] += terms[sharing] @ np.linalg.solve(
                gram + ridge, deviation[known] @ terms[known]
            )
    return predicted


def baselines(series: Series, rows: Ints) -> dict[str, Floats]:
    level, last, median = (series.own_so_far(series.y, how) for how in ("mean", "last", "median"))
    window, everyone = level.copy(), level.copy()
    for known, sharing in series.sharing(np.arange(len(level)), series.settings.train_steps):
        for row in sharing if len(known) else []:
            everyone[row] = series.y[known].mean()
            if len(own := known[series.person[known] == series.person[row]]):
                window[row] = series.y[own].mean()
    blend = _blend(series, level, np.column_stack([last, median, window, everyone]), rows)
    found = {"last": last, "earlier": level, "median": median, "window": window, "blend": blend}
    return {f"baseline_own_{name}": values[rows] for name, values in found.items()}


def selection(series: Series, forecasts: pd.DataFrame) -> Ints:
    """For each row, the model with the least absolute error so far; the first of equals."""
    rows = forecasts.index.to_numpy()
    errors, best = np.zeros((len(series.y), len(MODELS))), np.zeros(len(series.y), int)
    errors[rows] = np.abs(forecasts[list(MODELS)].to_numpy(float) - series.y[rows, None])
    for known, sharing in series.sharing(rows, None):
        best[sharing] = errors[known].sum(axis=0).argmin()
    chosen: Ints = best[rows]
    return chosen


def score_forecasts(series: Series, forecasts: pd.DataFrame, feature_set: str) -> Results:
    rows, best = forecasts.index.to_numpy(), selection(series, forecasts)
    about = {"row": rows, "fold": series.step[rows] - series.step.min()}
    shown = series.rows.filter(["participant", "date", "time", "hour", "imputed"]).iloc[rows]
    test_rows = shown.assign(**about, observed=series.y[rows], **baselines(series, rows))
    by_model = forecasts[list(MODELS)].astype(float)
    predicted = (
        by_model.assign(**{SELECTED: by_model.to_numpy()[np.arange(len(rows)), best]}, **about)
        .melt(list(about), var_name="model", value_name="predicted")
        .assign(feature_set=feature_set)
    )
    results = gather(
        test_rows,
        predicted,
        predicted[["feature_set", "model", "fold"]].iloc[:0],
        classes=False,
        pooled=True,
        crossed=False,
    )
    choices = shown.assign(
        feature_set=feature_set,
        model=MODELS[0],
        fold=about["fold"],
        chosen_model=np.array(MODELS)[best],
        **{name: forecasts[name].to_numpy() for name in ("hyperparameters", "training_rows")},
    )
    return replace(results, folds=choices)


def quick_score(series: Series, seed: int) -> float:
    """Minus the selected model's absolute error, with small untuned forests, for permutations."""
    series = replace(
        series, settings=series.settings.model_copy(update={"trees": _PERMUTATION_TREES})
    )
    forecasts = forecast(series, rows := series.scored(), seed, tuned=False)
    predicted = forecasts[list(MODELS)].to_numpy(float)[
        np.arange(len(rows)), selection(series, forecasts)
    ]
    return -float(np.abs(predicted - series.y[rows]).mean())
