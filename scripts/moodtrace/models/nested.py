"""Running models through prepared folds."""

import json
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
from sklearn import config_context

from moodtrace.errors import InputError
from moodtrace.models import Task
from moodtrace.models.folds import OuterFold, tune
from moodtrace.models.learner import Learner, Parameters, load_learner


@dataclass(frozen=True)
class Search:
    model: str
    task: Task
    metric: str
    grid: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    seed: int = 1


def _check_grid(learner: Learner, search: Search, candidates: list[Parameters]) -> None:
    for parameters in candidates:
        estimator = learner.build(search.task, search.seed).set_params(**parameters)
        try:
            if hasattr(estimator, "_parameter_constraints"):
                estimator._validate_params()
        except ValueError as error:
            raise InputError(f"grids.{search.model}: {error}") from None


def run_model(search: Search, folds: Iterable[OuterFold], name: str) -> dict[str, pd.DataFrame]:
    """The tables `predicted`, with a row a test row, and `tuning`, with a row a fold."""
    learner = load_learner(search.model)
    candidates = learner.candidates(search.task, search.grid)
    _check_grid(learner, search, candidates)
    predictions, tuning = [], []
    with (
        config_context(assume_finite=True, skip_parameter_validation=True),
        warnings.catch_warnings(),
    ):
        # A weakly penalised candidate may not converge; it then loses on its inner score.
        warnings.filterwarnings("ignore", module="sklearn|scipy")
        for fold in folds:
            choice = tune(learner, search.task, fold, candidates, search.metric, search.seed)
            keys = {"feature_set": fold.feature_set, "model": name, "fold": fold.number}
            predicted = choice.calibrated(
                learner.sweep(search.task, fold.split, [choice.parameters], search.seed)[0]
            )
            predictions.append(pd.DataFrame({**keys, "row": fold.rows, "predicted": predicted}))
            tuning.append(
                keys
                | {
                    "inner_score": choice.inner_score,
                    "hyperparameters": json.dumps(choice.parameters),
                    "margin_slope": choice.margin_slope,
                    "columns": len(fold.split.columns),
                }
            )
    return {"predicted": pd.concat(predictions), "tuning": pd.DataFrame(tuning)}
