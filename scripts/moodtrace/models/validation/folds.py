"""A prepared outer fold, and the tuning of one model in it."""

from dataclasses import dataclass

import numpy as np

from moodtrace.arrays import Ints
from moodtrace.models import Task
from moodtrace.models.learner import Learner, Parameters, Split
from moodtrace.models.scoring.metrics import TUNING
from moodtrace.models.validation.calibration import Calibration
from moodtrace.models.validation.racing import race


@dataclass(frozen=True)
class OuterFold:
    feature_set: str
    number: int
    rows: Ints
    """The positions of its test rows in the sample."""
    split: Split
    inner: list[Split]
    published: bool = False


@dataclass(frozen=True)
class Choice:
    parameters: Parameters
    inner_score: float
    calibration: Calibration | None = None


def tune(
    learner: Learner,
    task: Task,
    fold: OuterFold,
    candidates: list[Parameters],
    metric: str,
    seed: int,
) -> Choice:
    """Choose by the mean inner score; of equals, the first."""
    if not fold.inner:
        return Choice(candidates[0], np.nan)
    best, score, predictions = race(learner, task, fold.inner, candidates, TUNING[metric], seed)
    calibration = None
    if task == "classification":
        observed = np.concatenate([split.test_y for split in fold.inner])
        people = len(np.unique(np.concatenate([split.test_person for split in fold.inner])))
        calibration = Calibration.fit(observed, np.concatenate(predictions), people)
    return Choice(candidates[best], score, calibration)
