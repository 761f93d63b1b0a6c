"""XGBoost."""

from functools import partial
from typing import Any

import numpy as np
import xgboost

from moodtrace.arrays import Floats
from moodtrace.models import Task
from moodtrace.models.learner import Learner, Parameters, Split, sharing_all_but

# The usual 256 bins take twice the time, and a study has too few rows to fill them.
_BINS = 64
_BINS_WHEN_LARGE = 32


def _xgboost(task: Task, seed: int) -> Any:
    model = xgboost.XGBClassifier if task == "classification" else xgboost.XGBRegressor
    return model(max_bin=_BINS, n_jobs=1, random_state=seed)


def _shared_rounds(
    bins: int, learner: Learner, task: Task, split: Split, candidates: list[Parameters], seed: int
) -> Floats:
    """Fewer rounds are the start of more, and the rows are binned once."""
    train = xgboost.QuantileDMatrix(split.train_x, split.train_y, max_bin=bins, nthread=1)
    test = xgboost.DMatrix(split.test_x, nthread=1)
    usual = {
        name: value
        for name, value in learner.build(task, seed).get_xgb_params().items()
        if value is not None
    }
    result = np.empty((len(candidates), len(split.test_x)))
    for fixed, members in sharing_all_but(candidates, "n_estimators"):
        booster = xgboost.Booster(usual | fixed | {"max_bin": bins}, [train])
        done = 0
        for member in sorted(members, key=lambda member: candidates[member]["n_estimators"]):
            for done in range(done + 1, candidates[member]["n_estimators"] + 1):  # noqa: B020
                booster.update(train, done - 1)
            result[member] = booster.predict(test)
    return result


XGBOOST = Learner(
    _xgboost,
    {"learning_rate": [0.01, 0.1, 1], "n_estimators": [10, 100, 200], "max_depth": [3, 5, 7]},
    partial(_shared_rounds, _BINS),
    when_large=(
        partial(_shared_rounds, _BINS_WHEN_LARGE),
        f"{_BINS_WHEN_LARGE} cut points per feature in place of {_BINS}",
    ),
)
