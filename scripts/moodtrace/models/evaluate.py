"""Nested cross-validation in one call. The workflow runs the same parts as jobs."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from moodtrace.errors import InputError
from moodtrace.models import ENSEMBLE, Task, fitted_among, model_entry
from moodtrace.models.learner import load_learner
from moodtrace.models.scoring.ensemble import with_ensemble
from moodtrace.models.scoring.metrics import TUNING
from moodtrace.models.scoring.performance import score_rows
from moodtrace.models.scoring.results import SELECTED, Results, gather, with_selected
from moodtrace.models.validation.design import Design, Procedure
from moodtrace.models.validation.nested import Search, run_model
from moodtrace.windows.sample import Sample

Grids = Mapping[str, Mapping[str, Sequence[Any]]]
Predictors = tuple[list[str], list[str]]
"""Features, and columns of the participant table."""


def _task_for(sample: Sample, models: Sequence[str]) -> Task:
    task: Task = "classification" if sample.has_classes else "regression"
    for model in (model for model in models if task not in model_entry(model).tasks):
        raise InputError(
            f"The model '{model}' predicts scores, and this sample has classes. Choose a "
            "classifier such as 'logistic', or leave the cutoff out of the outcome."
            if sample.has_classes
            else f"The model '{model}' predicts classes, and this sample has none. Choose a "
            "regressor such as 'linear', or give the outcome a cutoff."
        )
    return task


def fit_models(
    design: Design,
    models: Sequence[str],
    grids: Grids,
    metric: str | None = None,
    *,
    calibrated: bool = True,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The tables `predicted` and `tuning` of every model and feature set."""
    task = _task_for(design.sample, models)
    averaged, models = design.feature_sets if ENSEMBLE in models else (), fitted_among(models)
    metric = metric or ("auc" if design.sample.has_classes else "mae")
    choices = sum(
        len(load_learner(model).candidates(task, grids.get(model, {}))) for model in models
    )
    prepared = design.prepared_folds(inner=choices > 1 or calibrated)
    # Together they are many times the size of the sample.
    folds = list(prepared) if len(models) > 1 else prepared
    searches = (
        Search(model, task, metric, grids.get(model, {}), design.procedure.seed) for model in models
    )
    fits = [run_model(search, folds, search.model) for search in searches]
    tuning = pd.concat([fit["tuning"] for fit in fits], ignore_index=True)
    predicted = pd.concat(fit["predicted"] for fit in fits)
    return with_ensemble(predicted, tuning, averaged) if averaged else (predicted, tuning)


def as_one(predicted: pd.DataFrame, tuning: pd.DataFrame) -> pd.DataFrame:
    """The predictions of the ensemble if it was asked for, and else of the selected model."""
    predicted, _ = with_selected(predicted, tuning)
    name = ENSEMBLE if (predicted["model"] == ENSEMBLE).any() else SELECTED
    return predicted[predicted["model"] == name]


def scored(
    design: Design,
    models: Sequence[str],
    grids: Grids,
    metric: str | None,
    baselines: tuple[str, ...] = (),
) -> Results:
    return gather(
        design.test_rows(),
        *fit_models(design, models, grids, metric),
        classes=design.sample.has_classes,
        pooled=design.procedure.pooled,
        baselines=baselines,
        seed=design.procedure.seed,
    )


def cross_validate(
    sample: Sample,
    models: Sequence[str],
    procedure: Procedure | None = None,
    grids: Grids | None = None,
    metric: str | None = None,
    *,
    predictors: Predictors | None = None,
    baselines: tuple[str, ...] = (),
) -> Results:
    """By default the predictors are all the features."""
    procedure = procedure or Procedure()
    design = Design(sample, {"sensors": predictors or (sample.features, [])}, procedure)
    return scored(design, models, grids or {}, metric, baselines)


def _held_out(
    design: Design, models: Sequence[str], grids: Grids, metric: str | None
) -> pd.DataFrame:
    predicted, tuning = fit_models(design, models, grids, metric, calibrated=False)
    return as_one(predicted, tuning) if len(models) > 1 else predicted


def held_out_rows(
    design: Design, models: Sequence[str], grids: Grids, metric: str | None = None
) -> pd.DataFrame:
    """The models' predictions as one, for one feature set; good for ranks and errors alone."""
    own = _held_out(design, models, grids, metric).sort_values(["fold", "row"])
    return own.assign(participant=design.sample.person[own["row"]], observed=design.y[own["row"]])


def held_out_score(design: Design, models: Sequence[str], grids: Grids, metric: str) -> float:
    """The AUC (over many classes, its mean), or minus the absolute error, of the models as one."""
    sample = design.sample
    if not sample.has_classes:
        rows = _held_out(design, models, grids, metric)
        return float(TUNING["mae"](design.y[rows["row"]], rows["predicted"].to_numpy()))
    each_class = [design.with_outcomes_of(sample.with_outcome(name)) for name in sample.classes]
    scores = (
        score_rows(held_out_rows(each, models, grids, metric), True, design.procedure.pooled)
        for each in each_class or [design]
    )
    return float(np.mean([each["auc"].estimate for each in scores]))
