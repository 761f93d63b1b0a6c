"""Calibration, decision curves, scores by subgroup, and what sensors add to demographics."""

from collections.abc import Iterator

import pandas as pd

from moodtrace.errors import NotPossible
from moodtrace.models.evaluate import fit_models
from moodtrace.models.evidence.usefulness import (
    by_subgroup,
    calibration,
    calibration_curve,
    decision_curve,
)
from moodtrace.models.scoring.results import SELECTED, gain_over, gather
from moodtrace.models.validation.design import Design
from moodtrace.report.tables import read_result
from moodtrace.steps.designs import procedure_of
from moodtrace.steps.job import Job
from moodtrace.steps.samples import load_sample, set_features
from moodtrace.windows.sample import Sample

_KEYS = ["protocol", "outcome_name", "feature_set", "model"]
_INTERVAL = ["estimate", "low", "high"]
COLUMNS = {
    "calibration": [*_KEYS, "predictions", "metric", *_INTERVAL],
    "calibration_curves": [*_KEYS, "predictions", "predicted", "observed", "low", "high", "people"],
    "decision_curves": [*_KEYS, "threshold", "net_benefit", "low", "high"],
    "subgroups": [*_KEYS, "variable", "level", "people", "too_small", "metric", *_INTERVAL],
    "added_value": [
        "protocol",
        "outcome_name",
        "model",
        "metric",
        "estimate",
        "baseline_estimate",
        "gain",
        "low",
        "high",
    ],
}


def _tables(
    job: Job, rows: pd.DataFrame, groups: pd.DataFrame
) -> Iterator[tuple[str, pd.DataFrame]]:
    """For one model under one protocol."""
    classes, (protocol, _, feature_set, model) = "uncalibrated" in rows, rows[_KEYS].iloc[0]
    claimed = model == SELECTED and feature_set == job.settings["set_name"]
    kinds = (
        {"recalibrated": "predicted", "uncalibrated": "uncalibrated"}
        if classes
        else {"as fitted": "predicted"}
    )
    if not model.startswith("baseline_"):
        for kind, column in kinds.items():
            yield "calibration", calibration(rows, column, classes).assign(predictions=kind)
            if classes and claimed:
                yield "calibration_curves", calibration_curve(rows, column).assign(predictions=kind)
    if classes and (claimed or model.startswith(("baseline_demographics", "baseline_own"))):
        yield "decision_curves", decision_curve(rows)
    if classes and claimed:
        yield (
            "decision_curves",
            decision_curve(rows.assign(predicted=1)).assign(model="act on all", feature_set="none"),
        )
    for name, values in groups.items() if claimed else []:
        yield (
            "subgroups",
            by_subgroup(rows, values, classes, protocol in job.settings["pooled"]).assign(
                variable=name
            ),
        )


def _added_value(job: Job, sample: Sample, demographics: list[str]) -> pd.DataFrame:
    """One kind of model in the same folds, with and without the sensors."""
    settings, model = job.settings, job.settings["demographics_model"]
    procedure, outcome = procedure_of(settings, settings["headline"]), sample.leading_outcome
    sets = {
        "both": (set_features(sample, settings["feature_set"]), demographics),
        "alone": ([], demographics),
    }
    design = Design(sample.with_outcome(outcome), sets, procedure)
    fitted = fit_models(design, [model], settings["grids"], settings["tune"])
    scores = gather(
        design.test_rows(), *fitted, classes=sample.has_classes, pooled=procedure.pooled
    ).scores
    metric = "auc" if sample.has_classes else "mae"
    about = {
        "protocol": procedure.protocol,
        "outcome_name": outcome,
        "model": model,
        "metric": metric,
    }
    return pd.DataFrame(
        [about | gain_over(scores["both", model][metric], scores["alone", model][metric], metric)]
    )


def run(job: Job) -> None:
    sample, columns = load_sample(job)
    tables: dict[str, list[pd.DataFrame]] = {name: [] for name in COLUMNS}
    predictions = read_result(job.input("predictions"))
    for key, rows in predictions.groupby(_KEYS, sort=False) if len(predictions) else []:
        about = dict(zip(_KEYS, key, strict=True))
        for name, table in _tables(job, rows, sample.people[columns["subgroups"]]):
            tables[name].append(
                table.assign(**{key: about[key] for key in about if key not in table})
            )
    if job.settings["headline"] and columns.get("demographics"):
        try:
            tables["added_value"].append(_added_value(job, sample, columns["demographics"]))
        except NotPossible as reason:
            job.log([f"What sensors add cannot be measured: {reason}."])
    for name, pieces in tables.items():
        job.write_table(name, pieces, COLUMNS[name])
