"""What a model module declares, and the data that it is given."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pkgutil import resolve_name
from typing import Any

import numpy as np
from scipy.special import expit

from moodtrace.arrays import Floats, Ints
from moodtrace.errors import InputError, suggestion
from moodtrace.models import Task, model_entry

Parameters = dict[str, Any]
Sweep = Callable[["Learner", Task, "Split", list[Parameters], int], Floats]


@dataclass(frozen=True)
class Split:
    """Training and test rows, prepared with what the training rows alone showed."""

    train_x: Floats
    train_y: Floats
    test_x: Floats
    test_y: Floats
    train_person: Ints
    """-1 for rows made by SMOTE."""
    test_person: Ints
    columns: list[str]
    origin: Floats | float = 0.0
    unit: Floats | float = 1.0
    """A column in its own unit is `x * unit + origin`."""


@dataclass(frozen=True)
class Learner:
    build: Callable[[Task, int], Any]
    """A scikit-learn estimator from the task and a seed."""
    grid: Mapping[str, Sequence[Any]]
    shared: Sweep | None = None
    """Every candidate's predictions, the same as from a fit each, when only `grid` is tuned."""
    by_margin: bool = False
    """As a classifier it gives distances from a boundary, which are then made probabilities."""
    takes_people: bool = False
    """Its `fit` and its predictions take each row's person as `groups`."""
    when_large: tuple[Sweep, str] | None = None
    """A quicker `shared`, whose fits are about as good, and what it uses, in words."""
    inner_trees: int | None = None
    """For a forest, the most trees that it grows in the inner folds of a large study."""

    def candidates(self, task: Task, own_grid: Mapping[str, Sequence[Any]]) -> list[Parameters]:
        """In the order of scikit-learn's ParameterGrid, so that ties fall the same way."""
        known = [name for name in self.build(task, 0).get_params() if name != "task"]
        for name in own_grid:
            if name not in known:
                raise InputError(
                    f"grids: unknown hyperparameter '{name}'.{suggestion(name, known)}"
                )
        grid = dict(sorted({**self.grid, **own_grid}.items()))
        return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]

    def fit(self, task: Task, split: Split, parameters: Parameters, seed: int) -> Any:
        estimator = self.build(task, seed).set_params(**parameters)
        people = {"groups": split.train_person} if self.takes_people else {}
        return estimator.fit(split.train_x, split.train_y, **people)

    def predict(self, task: Task, estimator: Any, x: Floats, person: Ints | None = None) -> Floats:
        """A score, or a number that is over 0.5 for the positive class."""
        predicted: Floats
        people = {"groups": person} if self.takes_people else {}
        if task == "regression":
            predicted = estimator.predict(x, **people)
        elif self.by_margin:
            predicted = expit(estimator.decision_function(x, **people))
        else:
            predicted = estimator.predict_proba(x, **people)[:, 1]
        return predicted.astype(float)

    def shares(self, candidate: Parameters) -> bool:
        return set(candidate) == set(self.grid)

    def sweep(self, task: Task, split: Split, candidates: list[Parameters], seed: int) -> Floats:
        """Candidates x test rows."""
        if self.shared and self.shares(candidates[0]):
            return self.shared(self, task, split, candidates, seed)
        fits = (self.fit(task, split, parameters, seed) for parameters in candidates)
        return np.array([self.predict(task, fit, split.test_x, split.test_person) for fit in fits])


def load_learner(name: str) -> Learner:
    found = resolve_name(model_entry(name).learner)
    learner: Learner = found if isinstance(found, Learner) else found(name)
    return learner


def sharing_all_but(
    candidates: list[Parameters], *free: str
) -> Iterator[tuple[Parameters, list[int]]]:
    """The candidates that agree in everything but some hyperparameters, and what they agree in."""
    groups: dict[tuple[tuple[str, Any], ...], list[int]] = {}
    for index, parameters in enumerate(candidates):
        fixed = tuple(item for item in parameters.items() if item[0] not in free)
        groups.setdefault(fixed, []).append(index)
    return ((dict(fixed), members) for fixed, members in groups.items())
