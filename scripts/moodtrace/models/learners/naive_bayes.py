"""Gaussian naive Bayes."""

from typing import Any

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.naive_bayes import GaussianNB

from moodtrace.models import Task
from moodtrace.models.learner import Learner, Parameters, Split


class _NaiveBayes(Learner):
    def fit(self, task: Task, split: Split, parameters: Parameters, seed: int) -> Any:
        if np.ptp(split.train_x, axis=0).any():
            return super().fit(task, split, parameters, seed)
        # With no column that varies, GaussianNB divides by 0.
        return DummyClassifier().fit(split.train_x, split.train_y)


NAIVE_BAYES = _NaiveBayes(lambda task, seed: GaussianNB(), {"var_smoothing": [1e-9, 0.01, 0.1, 1]})
