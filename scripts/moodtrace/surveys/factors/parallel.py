"""Parallel analysis: the eigenvalues of the data beside those of unrelated items."""

import numpy as np
import pandas as pd
from scipy.stats import wishart

from moodtrace.arrays import Floats, ratio

SIMULATIONS = 500
QUANTILE = 0.95
MOST_SWEEPS = 200


def parallel_analysis(correlation: Floats, rows: int, seed: int) -> pd.DataFrame:
    """One row for each eigenvalue of each `method`: common factors, and principal components.

    `retained` marks the leading eigenvalues that exceed the simulated 95th percentile.
    """
    items = len(correlation)
    # Wishart draws are the covariances of normal samples, at a cost that is free of the rows.
    noise = wishart.rvs(rows - 1, np.eye(items), SIMULATIONS, np.random.default_rng(seed))
    sd = np.sqrt(np.diagonal(noise, axis1=1, axis2=2))
    matrices = np.concatenate([correlation[None], noise / sd[:, :, None] / sd[:, None, :]])
    tables = []
    for method, stack in {"factors": _reduced(matrices), "components": matrices}.items():
        eigenvalues = np.linalg.eigvalsh(stack)[:, ::-1]
        observed, simulated = eigenvalues[0], eigenvalues[1:]
        high = np.quantile(simulated, QUANTILE, axis=0)
        columns = {
            "method": method,
            "number": np.arange(1, items + 1),
            "observed": observed,
            "simulated": simulated.mean(axis=0),
            "simulated_high": high,
            "retained": np.logical_and.accumulate(observed > high),
        }
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables, ignore_index=True)


def suggested_count(scree: pd.DataFrame, method: str = "factors") -> int:
    return int(scree.loc[scree["method"] == method, "retained"].sum())


def _reduced(matrices: Floats) -> Floats:
    """Put the communalities of a one-factor least-squares fit on each diagonal, as psych does."""
    identity = np.eye(matrices.shape[1])
    between = matrices - identity
    eigenvalues, eigenvectors = np.linalg.eigh(between)
    loadings = eigenvectors[:, :, -1] * np.sqrt(eigenvalues[:, -1:].clip(0))
    for _ in range(MOST_SWEEPS):
        for item in range(len(identity)):
            loadings[:, item] = 0
            best = ratio((between[:, item] * loadings).sum(axis=1), (loadings**2).sum(axis=1), 0.0)
            loadings[:, item] = best.clip(-1, 1)
    reduced: Floats = between + identity * loadings[:, None, :] ** 2
    return reduced
