"""A classifier or regressor from a plug-in, or one of scikit-learn's by its import path."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

import numpy as np
from sklearn.base import (
    BaseEstimator,
    ClassifierMixin,
    RegressorMixin,
    clone,
    is_classifier,
    is_regressor,
)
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


def task_of_estimator(estimator: Any, name: str) -> Task:
    if not (
        isinstance(estimator, BaseEstimator)
        and (is_classifier(estimator) or is_regressor(estimator))
    ):
        raise InputError(f"the model '{name}' must be a classifier or regressor, such as Ridge().")
    return "classification" if is_classifier(estimator) else "regression"


def task_of(path: str) -> Task:
    return task_of_estimator(_new_estimator(path), path)


def _set_if_taken(estimator: Any, **parameters: Any) -> Any:
    """In the parts of a pipeline too."""
    taken = {key: key.rpartition("__")[2] for key in estimator.get_params()}
    return estimator.set_params(
        **{key: parameters[own] for key, own in taken.items() if own in parameters}
    )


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


def learner_of(estimator: Any, name: str, grid: Mapping[str, Sequence[Any]]) -> Learner:
    has_classes = task_of_estimator(estimator, name) == "classification"
    return _Imported(
        lambda task, seed: _set_if_taken(clone(estimator), random_state=seed),
        grid,
        by_margin=has_classes and not hasattr(estimator, "predict_proba"),
        path=name,
    )


def imported_learner(path: str) -> Learner:
    return learner_of(_new_estimator(path), path, {})
