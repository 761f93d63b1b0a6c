"""Any of scikit-learn's classifiers and regressors, named by its import path."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.pipeline import make_pipeline
from sklearn.utils import all_estimators

from moodtrace.arrays import Floats, Ints
from moodtrace.errors import InputError, suggestion
from moodtrace.models import Task
from moodtrace.models.learner import Learner, Parameters, Split

# Importing runs code, and only scikit-learn's version is tracked, so no other path is opened.
_PATH = re.compile(r"(sklearn\.[a-z][a-z_]*)\.([A-Za-z]\w*)")


class UnsuitableModel(InputError, ValueError):
    """A ValueError too, so that the trial of a grid can name the value at fault."""


def _nearest_path(path: str) -> str:
    paths = {
        name: f"sklearn.{kind.__module__.split('.')[1]}.{name}"
        for name, kind in all_estimators(["classifier", "regressor"])
    }
    hint = suggestion(path.rpartition(".")[2], paths, or_list=False)
    named = re.sub(r"(?<=')\w+(?=')", lambda name: paths[name[0]], hint)
    return named or " A path looks like sklearn.ensemble.ExtraTreesClassifier."


def _new_estimator(path: str) -> Any:
    found: Any = None
    if parts := _PATH.fullmatch(path):
        with suppress(ImportError, AttributeError):
            found = resolve_name(":".join(parts.groups()))
    if not (
        isinstance(found, type)
        and issubclass(found, BaseEstimator)
        and issubclass(found, ClassifierMixin | RegressorMixin)
    ):
        raise ValueError(
            f"'{path}' is not a classifier or regressor of scikit-learn.{_nearest_path(path)}"
        )
    try:
        return found()
    except TypeError:
        raise ValueError(
            f"'{path}' is built from other estimators, which a config cannot give"
        ) from None


def task_of(path: str) -> Task:
    return "classification" if isinstance(_new_estimator(path), ClassifierMixin) else "regression"


def _set_if_taken(estimator: Any, **parameters: Any) -> Any:
    taken = estimator.get_params()
    return estimator.set_params(**{key: parameters[key] for key in parameters if key in taken})


@dataclass(frozen=True)
class _Imported(Learner):
    path: str = ""

    @contextmanager
    def _naming_failures(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, TypeError, AttributeError) as error:
            reason = str(error).strip().partition("\n")[0]
            raise UnsuitableModel(f"the model {self.path} fails on this data: {reason}") from None

    def fit(self, task: Task, split: Split, parameters: Parameters, seed: int) -> Any:
        estimator = _set_if_taken(self.build(task, seed).set_params(**parameters), n_jobs=1)
        # A pipeline hides `coef_` and `estimators_`, which here need not mean a linear model or a
        # forest, so that SHAP works from predictions alone.
        with self._naming_failures():
            return make_pipeline(estimator).fit(split.train_x, split.train_y)

    def predict(self, task: Task, estimator: Any, x: Floats, person: Ints | None = None) -> Floats:
        with self._naming_failures():
            predicted = super().predict(task, estimator, x).reshape(len(x))
            if not np.isfinite(predicted).all():
                raise ValueError("some of its predictions are not numbers")
        return predicted


def imported_learner(path: str) -> Learner:
    estimator = _new_estimator(path)
    return _Imported(
        lambda task, seed: _set_if_taken(type(estimator)(), random_state=seed),
        {},
        by_margin=isinstance(estimator, ClassifierMixin)
        and not hasattr(estimator, "predict_proba"),
        path=path,
    )
