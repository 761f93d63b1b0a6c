"""Running models through prepared folds."""

import json
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from sklearn import config_context

from moodtrace.errors import InputError
from moodtrace.models import Task
from moodtrace.models.learner import Split, load_learner
from moodtrace.models.scoring.metrics import OF_OWN_CALLS
from moodtrace.models.validation.folds import OuterFold, tune
from moodtrace.models.validation.racing import is_raced
from moodtrace.models.validation.shortcuts import stand_ins
from moodtrace.models.validation.thresholds import with_threshold


@dataclass(frozen=True)
class Search:
    model: str
    task: Task
    metric: str
    grid: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    seed: int = 1


def check_grid(search: Search) -> None:
    """A trial fit of each value that the user gave, since libraries check values only then."""
    learner = load_learner(search.model)
    usual = learner.candidates(search.task, search.grid)[0]
    x, person = np.random.default_rng(0).random((60, 30)), np.arange(60) // 4
    y = np.arange(60.0) % 2 + (search.task == "regression")
    trial = Split(x, y, x, y, person, person, list(map(str, range(30))))
    for name, values in search.grid.items():
        for value in values:
            try:
                with warnings.catch_warnings(action="ignore"):
                    learner.fit(search.task, trial, usual | {name: value}, search.seed)
            except (ValueError, TypeError) as error:
                reason = str(error).splitlines()[0]
                raise InputError(f"grids.{search.model}.{name}: {value} fails: {reason}") from None


def run_model(search: Search, folds: Iterable[OuterFold], name: str) -> dict[str, pd.DataFrame]:
    """The tables `predicted`, with a row a test row, and `tuning`, with a row a fold."""
    learner = load_learner(search.model)
    candidates = learner.candidates(search.task, search.grid)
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
            output = learner.sweep(search.task, fold.split, [choice.parameters], search.seed)[0]
            values: Mapping[str, Any] = {"predicted": output}
            if search.task == "classification":
                own_cut = fold.published or search.metric in OF_OWN_CALLS
                values = with_threshold(output, choice.calibration, own_cut=own_cut)
            predictions.append({"row": fold.rows, **values})
            shortcuts = stand_ins(learner, search.task, fold.inner, candidates).shortcuts
            tuning.append(
                keys
                | {
                    "inner_score": choice.inner_score,
                    "hyperparameters": json.dumps(choice.parameters),
                    "columns": len(fold.split.columns),
                    "training_rows": len(fold.split.train_y),
                    "grid": json.dumps({**learner.grid, **search.grid}),
                    "raced": is_raced(fold.inner, candidates),
                    "shortcuts": ", and ".join(shortcuts),
                }
            )
    chosen, sizes = pd.DataFrame(tuning), [len(each["row"]) for each in predictions]
    columns = {name: chosen[name].array.repeat(sizes) for name in keys} | {
        name: np.concatenate(
            [np.broadcast_to(each[name], len(each["row"])) for each in predictions]
        )
        for name in predictions[0]
    }
    return {"predicted": pd.DataFrame(columns), "tuning": chosen}
