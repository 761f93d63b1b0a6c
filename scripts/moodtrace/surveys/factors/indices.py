"""Fit indices of a maximum-likelihood factor model, plain and robust, as lavaan defines them.

The robust ones are those of its MLR estimator, whose scaling is the Yuan-Bentler correction in
the form that Mplus uses. As in lavaan, AIC and BIC do not count the items' means as parameters.
"""

from typing import NamedTuple

import numpy as np
from scipy.stats import chi2

from moodtrace.surveys.factors.likelihood import (
    Free,
    discrepancy,
    gradient_and_hessian,
    row_gradients,
)
from moodtrace.surveys.factors.model import Model, Sample

INDICES = [
    *("parameters", "chi_square", "df", "p", "cfi", "tli", "rmsea"),
    *("scaling_factor", "chi_square_scaled", "p_scaled"),
    *("cfi_robust", "tli_robust", "rmsea_robust", "srmr", "aic", "bic"),
]


class ChiSquare(NamedTuple):
    value: float
    df: int
    scaling: float = 1.0

    @property
    def excess(self) -> float:
        """What is left after the value that a true model would be expected to have."""
        return self.value - self.scaling * self.df

    @property
    def p(self) -> float:
        return float(chi2.sf(self.value / self.scaling, self.df)) if self.df else np.nan


def fit_indices(sample: Sample, model: Model, free: Free) -> dict[str, float]:
    rows, items = sample.standardised.shape
    log_determinant = float(np.linalg.slogdet(sample.correlation)[1])
    plain = ChiSquare(rows * max(discrepancy(model.implied, sample.correlation), 0.0), free.df)
    baseline = ChiSquare(-rows * log_determinant, items * (items - 1) // 2)

    saturated_trace = _saturated_trace(sample)
    robust = _scaled(plain, saturated_trace - _model_trace(sample, model, free))
    robust_baseline = _scaled(baseline, saturated_trace - _independence_trace(sample))

    residuals = (sample.correlation - model.implied)[np.tril_indices(items)]
    # The likelihood is that of the answers in their own units.
    deviance = plain.value + rows * (
        items * (np.log(2 * np.pi) + 1) + log_determinant + 2 * np.log(sample.sd).sum()
    )
    values = [
        *(free.count, plain.value, plain.df, plain.p, *_cfi_tli_rmsea(plain, baseline, rows)),
        *(robust.scaling, robust.value / robust.scaling, robust.p),
        *_cfi_tli_rmsea(robust, robust_baseline, rows),
        np.sqrt(np.mean(residuals**2)),
        deviance + 2 * free.count,
        deviance + np.log(rows) * free.count,
    ]
    return {name: float(value) for name, value in zip(INDICES, values, strict=True)}


def _cfi_tli_rmsea(test: ChiSquare, baseline: ChiSquare, rows: int) -> tuple[float, float, float]:
    if np.isnan(test.scaling) or np.isnan(baseline.scaling):
        return np.nan, np.nan, np.nan
    if not test.df:
        return 1.0, 1.0, 0.0
    misfit = max(test.excess, 0.0)
    cfi = 1 - misfit / max(misfit, baseline.excess) if misfit else 1.0
    tli = 1 - (test.excess / test.df) / (baseline.excess / baseline.df)
    return cfi, tli, float(np.sqrt(misfit / (rows * test.df)))


def _scaled(test: ChiSquare, trace: float) -> ChiSquare:
    """There is no correction without df, or where a small sample gives a trace below zero."""
    return test._replace(scaling=trace / test.df if test.df and trace > 0 else np.nan)


def _model_trace(sample: Sample, model: Model, free: Free) -> float:
    """The trace of the rows' gradient covariance over the observed information."""
    gradients = row_gradients(model, free, sample.standardised)
    information = gradient_and_hessian(model, free, sample.correlation)[1] / 2
    return float(np.trace(np.linalg.solve(information, gradients.T @ gradients / sample.rows)))


def _saturated_trace(sample: Sample) -> float:
    """The same trace when every covariance is free. It reduces to Mardia's kurtosis."""
    scores = sample.standardised
    squared_distances = (scores @ np.linalg.inv(sample.correlation) * scores).sum(axis=1)
    return float(np.mean(squared_distances**2) - len(sample.items)) / 2


def _independence_trace(sample: Sample) -> float:
    """The same trace when only variances are free. It reduces to the items' kurtoses."""
    return float(np.sum(np.mean(np.square(sample.standardised**2), axis=0) - 1)) / 2
