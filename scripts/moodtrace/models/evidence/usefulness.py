"""Would the predictions serve in a clinic: are they calibrated, worth acting on, and fair?

`rows` are one model's held-out predictions.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import expit, logit, stdtrit

from moodtrace.arrays import Floats, Ints
from moodtrace.models.evaluate import Grids, Predictors, scored
from moodtrace.models.scoring.intervals import wilson_interval
from moodtrace.models.scoring.performance import score_rows, summarise
from moodtrace.models.scoring.results import gain_over
from moodtrace.models.validation.calibration import ridge_logistic
from moodtrace.models.validation.design import Design, Procedure
from moodtrace.statistics.mover import Interval
from moodtrace.windows.sample import Sample

THRESHOLDS = np.arange(1, 17) / 20
LEAST_IN_RARER_CLASS = 10
LEAST_FOR_SCORES = 20
_LEAST_SHOWN = 5
_SUBGROUP_METRICS = ("auc", "sensitivity", "specificity", "mcc", "brier", "mae", "pearson")


def _people(rows: pd.DataFrame) -> Ints:
    person: Ints = pd.factorize(rows["participant"])[0]
    return person


def _half_width(influence: Floats, person: Ints) -> float:
    """From each row's pull on an estimate, with a person's rows as one cluster."""
    by_person = np.bincount(person, influence)
    people = len(by_person)
    return (
        float(stdtrit(people - 1, 0.975) * np.sqrt(by_person @ by_person * people / (people - 1)))
        if people > 1
        else np.nan
    )


def _mean(values: Floats, person: Ints, least: float, most: float) -> Interval:
    half = _half_width((values - values.mean()) / len(values), person)
    mean, low, high = np.clip(values.mean() + np.array([0, -half, half]), least, most)
    return mean, low, high


def calibration(rows: pd.DataFrame, column: str, classes: bool) -> pd.DataFrame:
    """The slope of observed on predicted (for classes, on the log-odds), and the mean shortfall."""
    observed, predicted, person = (
        rows["observed"].to_numpy(float),
        rows[column].to_numpy(float),
        _people(rows),
    )
    span = 1 if classes else float(np.ptp([observed, predicted]))
    found = {"observed_minus_predicted": _mean(observed - predicted, person, -span, span)}
    x = np.column_stack(
        [np.ones(len(rows)), logit(predicted.clip(1e-3, 1 - 1e-3)) if classes else predicted]
    )
    if np.ptp(x[:, 1]) > 1e-9:
        weights = ridge_logistic(x, observed) if classes else np.linalg.lstsq(x, observed)[0]
        fitted = expit(x @ weights) if classes else x @ weights
        information = (x.T * (fitted * (1 - fitted) if classes else 1)) @ x
        half = _half_width((observed - fitted) * (x @ np.linalg.pinv(information)[1]), person)
        found["slope"] = weights[1], weights[1] - half, weights[1] + half
    if classes:
        found["brier"] = _mean((observed - predicted) ** 2, person, 0, 1)
    return pd.DataFrame(
        [(name, *values) for name, values in found.items()],
        columns=["metric", "estimate", "low", "high"],
    )


def calibration_curve(rows: pd.DataFrame, column: str) -> pd.DataFrame:
    """Equal groups of about ten people, by predicted probability, with Wilson's intervals."""
    groups = int(np.clip(rows["participant"].nunique() // 10, 3, 10))
    group = np.ceil(rows[column].rank(pct=True) * groups)
    table = rows.groupby(group).agg(
        predicted=(column, "mean"), observed=("observed", "mean"), people=("participant", "nunique")
    )
    low, high = wilson_interval(table["observed"], 1.96**2 / table["people"])
    return table.assign(low=low, high=high)


def decision_curve(rows: pd.DataFrame) -> pd.DataFrame:
    """Net benefit (Vickers and Elkin 2006) of acting on those at or above each threshold."""
    observed, predicted, person = (
        rows["observed"].to_numpy(float),
        rows["predicted"].to_numpy(float),
        _people(rows),
    )
    benefit = []
    for threshold in THRESHOLDS:
        odds = threshold / (1 - threshold)
        by_row = (predicted >= threshold) * (observed - (1 - observed) * odds)
        benefit.append((threshold, *_mean(by_row, person, -odds, 1)))
    return pd.DataFrame(benefit, columns=["threshold", "net_benefit", "low", "high"])


def _levels(values: pd.Series) -> pd.Series:
    """Amounts are split at their median over people."""
    if pd.api.types.is_numeric_dtype(values):
        middle = values.median()
        if values.nunique() <= 2:
            return values.map("{:g}".format, na_action="ignore").fillna("(missing)")
        values = (
            (values > middle)
            .map({False: f"up to {middle:g}", True: f"over {middle:g}"})
            .where(values.notna())
        )
    return values.fillna("(missing)")


def by_subgroup(rows: pd.DataFrame, attribute: pd.Series, classes: bool) -> pd.DataFrame:
    """Each group's rows are pooled, since a fold holds too few of them to rank.

    A group of a few gets no score at all, since one could single a person out.
    """
    level = rows["participant"].map(_levels(attribute.reindex(rows["participant"].unique())))
    tables = []
    for name, own in rows.groupby(level):
        people = own["participant"].nunique()
        rarer = min(own.loc[own["observed"] == label, "participant"].nunique() for label in (0, 1))
        too_small = rarer < LEAST_IN_RARER_CLASS if classes else people < LEAST_FOR_SCORES
        table = summarise(score_rows(own, classes, pooled=True))
        table = table.loc[
            table["metric"].isin(_SUBGROUP_METRICS), ["metric", "estimate", "low", "high"]
        ]
        if people < _LEAST_SHOWN:
            table[["estimate", "low", "high"]] = np.nan
        tables.append(table.assign(level=name, people=people, too_small=too_small))
    return pd.concat(tables)


def usefulness_tables(
    rows: pd.DataFrame, groups: pd.DataFrame, *, claimed: bool
) -> Iterator[tuple[str, pd.DataFrame]]:
    """For one model under one protocol. That of the primary claim gets the most."""
    classes, model = "uncalibrated" in rows, rows["model"].iloc[0]
    kinds = {"as fitted": "predicted"}
    if classes:
        kinds = {"recalibrated": "predicted", "uncalibrated": "uncalibrated"}
    for kind, column in kinds.items() if not model.startswith("baseline_") else []:
        yield "calibration", calibration(rows, column, classes).assign(predictions=kind)
        if classes and claimed:
            yield "calibration_curves", calibration_curve(rows, column).assign(predictions=kind)
    if classes and (claimed or model.startswith(("baseline_demographics", "baseline_own"))):
        yield "decision_curves", decision_curve(rows)
    if classes and claimed:
        on_all = decision_curve(rows.assign(predicted=1))
        yield "decision_curves", on_all.assign(model="act on all", feature_set="none")
    for name, values in groups.items() if claimed else []:
        yield "subgroups", by_subgroup(rows, values, classes).assign(variable=name)


def added_value(
    sample: Sample, both: Predictors, procedure: Procedure, model: str, grids: Grids, tune: str
) -> pd.DataFrame:
    """One kind of model in the same folds, with and without the sensors."""
    outcome, metric = sample.leading_outcome, "auc" if sample.has_classes else "mae"
    design = Design(sample.with_outcome(outcome), {"both": both, "alone": ([], both[1])}, procedure)
    scores = scored(design, [model], grids, tune).scores
    gain = gain_over(scores["both", model][metric], scores["alone", model][metric], metric)
    about = {"protocol": procedure.protocol, "outcome_name": outcome, "model": model}
    return pd.DataFrame([about | {"metric": metric} | gain])
