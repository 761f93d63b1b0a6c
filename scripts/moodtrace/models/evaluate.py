"""Nested cross-validation in one call, for a notebook. The workflow runs the same parts as jobs."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from moodtrace.models import Task
from moodtrace.models.design import Design, Procedure
from moodtrace.models.nested import Search, run_model
from moodtrace.models.results import Results, gather
from moodtrace.windows.sample import Sample


def cross_validate(
    sample: Sample,
    models: Sequence[str],
    procedure: Procedure | None = None,
    grids: Mapping[str, Mapping[str, Sequence[Any]]] | None = None,
    metric: str | None = None,
    *,
    predictors: tuple[list[str], list[str]] | None = None,
    baselines: tuple[str, ...] = (),
) -> Results:
    """`predictors` are features and participant columns; by default, all the features."""
    procedure = procedure or Procedure()
    design = Design(sample, {"sensors": predictors or (sample.features, [])}, procedure)
    folds = list(design.prepared_folds())
    task: Task = "classification" if sample.has_classes else "regression"
    metric = metric or ("auc" if sample.has_classes else "mae")
    fits = [
        run_model(
            Search(model, task, metric, (grids or {}).get(model, {}), procedure.seed), folds, model
        )
        for model in models
    ]
    predicted, tuning = (
        pd.concat([fit[table] for fit in fits], ignore_index=True)
        for table in ("predicted", "tuning")
    )
    return gather(
        design.test_rows(),
        predicted,
        tuning,
        classes=sample.has_classes,
        in_time=procedure.in_time,
        baselines=baselines,
        seed=procedure.seed,
    )
