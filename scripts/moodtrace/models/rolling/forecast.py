"""The group's model, and the forests for one person that build on it."""

import json
from collections.abc import Iterable

import numpy as np
import pandas as pd
import xgboost

from moodtrace.arrays import Floats, Ints
from moodtrace.models.rolling.forests import (
    Rule,
    candidate_rules,
    cross_validated_errors,
    draw_bags,
    grow,
    out_of_bag_errors,
)
from moodtrace.models.rolling.series import LEAST_TRAINING_ROWS, Series

MODELS = ("weighted_forest", "group_xgboost", "personal_forest")
BOOSTING = {
    "eta": 0.1,
    "max_depth": 3,
    "min_child_weight": 5,
    "base_score": 0,
    "max_bin": 32,
    "nthread": 1,
}
ROUNDS = 25
_LEAST_OWN_ROWS = 3


def group_forecasts(series: Series) -> Floats:
    """For every row, made before its answer: the person's mean so far, plus a learned deviation."""
    level = series.own_so_far(series.y)
    x, deviation = series.x - series.own_so_far(series.x), series.y - level
    predicted = level.copy()
    for known, rows in series.sharing(
        np.flatnonzero(np.isfinite(level)), series.settings.train_steps
    ):
        known = known[np.isfinite(deviation[known])]
        if len(known) >= LEAST_TRAINING_ROWS and (seen := np.isfinite(x[known]).any(axis=0)).any():
            train = xgboost.DMatrix(x[known][:, seen], deviation[known], nthread=1)
            booster = xgboost.Booster(BOOSTING, [train])
            for number in range(ROUNDS):
                booster.update(train, number)
            predicted[rows] += booster.predict(xgboost.DMatrix(x[rows][:, seen], nthread=1))
    return predicted


def completed(x: Floats, train: Ints) -> Floats:
    """The columns that vary in the training rows, with those rows' medians in the gaps."""
    x = x[:, np.fmax.reduce(x[train]) > np.fmin.reduce(x[train])]
    for column in np.flatnonzero(np.isnan(x).any(axis=0)):
        known = x[train, column]
        x[np.isnan(x[:, column]), column] = np.median(known[~np.isnan(known)])
    return x if x.size else np.zeros((len(x), 1))


def _forest(
    x: Floats, y: Floats, weights: Floats, rule: Rule, trees: int, random: np.random.Generator
) -> float:
    """The last row of `x` is the one to predict."""
    bags = draw_bags(weights, trees, random)
    return float(grow(x[:-1], y, x[-1:], rule, bags, int(random.integers(2**31))).mean())


def _personal(series: Series, own: Ints, row: int, random: np.random.Generator) -> float:
    if len(own) < _LEAST_OWN_ROWS:
        return np.nan
    x = completed(series.x[[*own, row]], np.arange(len(own)))
    rule = Rule(x.shape[1], "variance", _LEAST_OWN_ROWS)
    return _forest(x, series.y[own], np.ones(len(own)), rule, series.settings.trees, random)


def _step_forecasts(
    series: Series, x: Floats, known: Ints, rows: Ints, seed: int, tuned: bool, folds: int | None
) -> Iterable[dict[str, object]]:
    """`x` has the known rows, then the others. These people share the candidates' forests."""
    settings, y, step = series.settings, series.y[known], int(series.step[rows[0]])
    rules = candidate_rules(x.shape[1]) if tuned else [Rule(max(x.shape[1] // 3, 1), "extratrees")]
    latest = np.arange(len(known))[-settings.most_others :]
    errors = np.zeros((len(rules), len(known)))
    if len(rules) > 1:
        tried, random = (x[latest], y[latest], rules), np.random.default_rng([seed, step])
        errors[:, latest] = (
            cross_validated_errors(*tried, folds, settings.trees, random)
            if folds
            else out_of_bag_errors(*tried, random)
        )
    for place, row in enumerate(rows, start=len(known)):
        random = np.random.default_rng([seed, step, series.person[row]])
        is_own = series.person[known] == series.person[row]
        weights = np.where(is_own, 1, settings.others_weight)
        used = np.union1d(np.flatnonzero(is_own), np.flatnonzero(~is_own)[-settings.most_others :])
        rule = rules[int((errors @ weights).argmin())]
        yield {
            "row": row,
            "weighted_forest": _forest(
                x[[*used, place]], y[used], weights[used], rule, settings.trees, random
            ),
            "personal_forest": _personal(series, known[is_own], row, random),
            "hyperparameters": json.dumps(rule._asdict()),
            "training_rows": len(used),
        }


def forecast(
    series: Series, rows: Ints, seed: int, *, tuned: bool = True, folds: int | None = None
) -> pd.DataFrame:
    """By row, each model's forecast and the weighted forest's settings.

    Those are chosen out of bag, or by cross-validation in `folds` of the training rows.
    """
    group = group_forecasts(series)
    x = np.column_stack([series.x, group])
    made: list[dict[str, object]] = []
    for known, sharing in series.sharing(rows, series.settings.train_steps):
        ready = completed(x[[*known, *sharing]], np.arange(len(known)))
        made += _step_forecasts(series, ready, known, sharing, seed, tuned, folds)
    table = (
        pd.DataFrame(made, columns=["row", *MODELS, "hyperparameters", "training_rows"])
        .set_index("row")
        .sort_index()
    )
    # With too few rows of their own, a person is forecast at their mean so far.
    level = pd.Series(series.own_so_far(series.y))
    return table.assign(
        group_xgboost=group[rows], personal_forest=table["personal_forest"].fillna(level)
    )
