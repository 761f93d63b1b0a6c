"""The common factor model of standardised items, and the outcome of fitting one."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Self

import numpy as np
import pandas as pd

from moodtrace.arrays import Floats, ratio

LEAST_EIGENVALUE = 1e-8


class Status(StrEnum):
    OK = "ok"
    NOT_CONVERGED = "not converged"
    NOT_IDENTIFIED = "not identified"
    INADMISSIBLE = "inadmissible"


@dataclass(frozen=True)
class Sample:
    """Complete answers, standardised by the SD that divides by n, as maximum likelihood has it."""

    items: list[str]
    mean: Floats
    sd: Floats
    standardised: Floats
    correlation: Floats

    @classmethod
    def of(cls, answers: pd.DataFrame) -> Self:
        values = answers.to_numpy(dtype=float)
        mean = values.mean(axis=0)
        sd = np.where(np.ptp(values, axis=0) > 0, values.std(axis=0), 0.0)
        scores = ratio(values - mean, sd, otherwise=0.0)
        return cls(list(answers.columns), mean, sd, scores, scores.T @ scores / len(scores))

    @property
    def rows(self) -> int:
        return len(self.standardised)

    @property
    def singular(self) -> bool:
        return not positive_definite(self.correlation)


@dataclass(frozen=True)
class Model:
    """Factors have unit variance. `loadings` has a row an item and a column a factor."""

    loadings: Floats
    correlations: Floats
    uniqueness: Floats

    @property
    def implied(self) -> Floats:
        return self.loadings @ self.correlations @ self.loadings.T + np.diag(self.uniqueness)

    def pointing_up(self) -> "Model":
        """Turn each factor so that its loadings sum to more than zero."""
        sign = np.where(self.loadings.sum(axis=0) < 0, -1.0, 1.0)
        return Model(
            self.loadings * sign, self.correlations * np.outer(sign, sign), self.uniqueness
        )


@dataclass(frozen=True)
class Fit:
    """A model that can be interpreted, with its fit indices."""

    sample: Sample
    model: Model
    indices: dict[str, float] = field(repr=False)

    @property
    def standardised_loadings(self) -> Floats:
        """Scaled by the SDs that the model implies, which cross-loadings can move off 1."""
        loadings: Floats = self.model.loadings / np.sqrt(np.diag(self.model.implied))[:, None]
        return loadings


@dataclass(frozen=True)
class Failure:
    """A model with no usable solution. It holds no estimates, so none can be shown by mistake."""

    status: Status
    reason: str


def positive_definite(matrix: Floats) -> bool:
    return bool(np.linalg.eigvalsh(matrix)[0] > LEAST_EIGENVALUE)


def factor_names(count: int) -> list[str]:
    return [f"factor_{number}" for number in range(1, count + 1)]
