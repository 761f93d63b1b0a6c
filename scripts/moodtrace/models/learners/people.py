"""Linear and logistic models whose weights differ between people.

`groups` is each row's person, as a number from 0, or -1 for a row made by SMOTE.
"""

from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit, logit
from sklearn.base import BaseEstimator
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.utils import check_scalar

from moodtrace.arrays import Floats, Ints
from moodtrace.models import Task
from moodtrace.models.learner import Learner

_LEAST_IN_CLUSTER = 3


def _with_ones(x: Floats) -> Floats:
    return np.column_stack([x, np.ones(len(x))])


def _check_penalty(value: float, name: str) -> None:
    check_scalar(value, name, Real, min_val=0, include_boundaries="neither")


def _weights(task: Task, x: Any, y: Floats, alpha: float) -> Floats:
    """Of a ridge or L2 logistic regression; the intercept comes last."""
    if task == "regression":
        model = Ridge(alpha, tol=1e-6)
    elif np.ptp(y):
        solver = "newton-cg" if sparse.issparse(x) else "newton-cholesky"
        model = LogisticRegression(C=1 / alpha, solver=solver, tol=1e-5)
    else:
        # Rows of one class give a rate alone, kept from 0 and 1 by Jeffreys' prior.
        return np.append(np.zeros(x.shape[1]), logit((y.sum() + 0.5) / (len(y) + 1)))
    return np.append(model.fit(x, y).coef_, model.intercept_)


class _ByPerson(BaseEstimator):  # type: ignore[misc]
    """After `fit`, `weights_` has a row for each model, and its last is the one for everybody."""

    task: Task
    alpha: float

    def fit(self, x: Floats, y: Floats, groups: Ints) -> Self:
        _check_penalty(self.alpha, "alpha")
        real = groups >= 0
        person, self.people_ = pd.factorize(groups[real], sort=True)
        self.weights_ = self._fit(x[real], y[real], person)
        # SMOTE's rows are nobody's. Moving the odds as they would keeps all people on one scale.
        if not real.all():
            self.weights_[:, -1] += logit(y.mean()) - logit(y[real].mean())
        return self

    def _fit(self, x: Floats, y: Floats, person: Ints) -> Floats:
        raise NotImplementedError

    def _model_of(self, x: Floats, person: Ints) -> Ints:
        """`person` is -1 for somebody new."""
        return person

    def _fit_each(self, x: Floats, y: Floats, model: Ints, enough: Any) -> Floats:
        """A model from its own rows where they are `enough`, and else the pooled one."""
        weights = np.tile(_weights(self.task, x, y, self.alpha), (len(enough) + 1, 1))
        for each, rows in pd.Series(model).groupby(model).indices.items():
            if enough[each]:
                weights[each] = _weights(self.task, x[rows], y[rows], self.alpha)
        return weights

    def predict(self, x: Floats, groups: Ints | None = None) -> Floats:
        """The score, or the log-odds. Without `groups`, everybody is new."""
        person = pd.Index(self.people_).get_indexer(
            np.full(len(x), -1) if groups is None else groups
        )
        predicted: Floats = np.einsum(
            "rc,rc->r", _with_ones(x), self.weights_[self._model_of(x, person)]
        )
        return predicted

    def predict_proba(self, x: Floats, groups: Ints | None = None) -> Floats:
        probabilities: Floats = expit(np.outer(self.predict(x, groups), [-1, 1]))
        return probabilities


class Personal(_ByPerson):
    """A model for each person who has `min_rows` training rows, from those alone."""

    def __init__(self, task: Task, alpha: float = 10, min_rows: int = 10) -> None:
        self.task = task
        self.alpha = alpha
        self.min_rows = min_rows

    def _fit(self, x: Floats, y: Floats, person: Ints) -> Floats:
        check_scalar(self.min_rows, "min_rows", Integral, min_val=1)
        return self._fit_each(x, y, person, np.bincount(person) >= self.min_rows)


class Clustered(_ByPerson):
    """A model for each k-means cluster of people's mean features.

    A new person's row goes to the centre that is nearest to that row.
    """

    def __init__(
        self, task: Task, alpha: float = 10, n_clusters: int = 3, random_state: int = 0
    ) -> None:
        self.task = task
        self.alpha = alpha
        self.n_clusters = n_clusters
        self.random_state = random_state

    def _fit(self, x: Floats, y: Floats, person: Ints) -> Floats:
        check_scalar(self.n_clusters, "n_clusters", Integral, min_val=1)
        means = pd.DataFrame(x).groupby(person).mean().to_numpy()
        count = min(self.n_clusters, len(np.unique(means, axis=0)))
        self.clusters_ = KMeans(count, n_init=5, random_state=self.random_state).fit(means)
        cluster = self.clusters_.labels_
        enough = np.bincount(cluster, minlength=count) >= _LEAST_IN_CLUSTER
        return self._fit_each(x, y, cluster[person], enough)

    def _model_of(self, x: Floats, person: Ints) -> Ints:
        cluster: Ints = self.clusters_.predict(x)
        cluster[person >= 0] = self.clusters_.labels_[person[person >= 0]]
        return cluster


class Multitask(_ByPerson):
    """Shared weights plus each person's departures from them, fitted together.

    The L2 penalties are `alpha` on the shared weights, `personal_alpha` on a person's slopes and
    `intercept_alpha` on their intercept.
    """

    def __init__(
        self,
        task: Task,
        alpha: float = 10,
        personal_alpha: float = 100,
        intercept_alpha: float = 0.5,
    ) -> None:
        self.task = task
        self.alpha = alpha
        self.personal_alpha = personal_alpha
        self.intercept_alpha = intercept_alpha

    def _fit(self, x: Floats, y: Floats, person: Ints) -> Floats:
        _check_penalty(self.personal_alpha, "personal_alpha")
        _check_penalty(self.intercept_alpha, "intercept_alpha")
        (rows, columns), people = x.shape, len(self.people_)
        # One sparse regression with a block of columns a person; a column's scale sets its penalty.
        scale = np.append(np.full(columns, self.personal_alpha), self.intercept_alpha) ** -0.5
        own = sparse.bsr_array(
            ((_with_ones(x) * scale)[:, None], person, np.arange(rows + 1)),
            shape=(rows, people * (columns + 1)),
        )
        design = sparse.hstack([own.tocsr(), sparse.csr_array(x / self.alpha**0.5)], format="csr")
        departures, shared = np.split(_weights(self.task, design, y, 1), [own.shape[1]])
        shared[:-1] /= self.alpha**0.5
        weights: Floats = np.vstack([shared + departures.reshape(people, -1) * scale, shared])
        return weights


PERSONAL = Learner(
    lambda task, seed: Personal(task),
    {"alpha": [1000, 100, 10, 1, 0.1], "min_rows": [10]},
    takes_people=True,
)
CLUSTERED = Learner(
    lambda task, seed: Clustered(task, random_state=seed),
    {"alpha": [100, 10, 1], "n_clusters": [2, 3, 5]},
    takes_people=True,
)
MULTITASK = Learner(
    lambda task, seed: Multitask(task),
    {"alpha": [100, 1], "personal_alpha": [1000, 100, 10, 1], "intercept_alpha": [0.5]},
    takes_people=True,
)
