"""One estimate from several imputed copies of the data, by Rubin's rules."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

# Copies whose variance is this small a share of the squared standard error differ only by rounding.
ROUNDING_SHARE = 1e-20


@dataclass(frozen=True)
class PooledEstimate:
    """`low` and `high` bound the 95% interval; `p` is two-sided, against zero."""

    estimate: float
    se: float
    df: float
    low: float
    high: float
    p: float
    missing_information: float


def pool(
    estimates: ArrayLike, standard_errors: ArrayLike, complete_df: ArrayLike
) -> PooledEstimate:
    """Pool one coefficient over copies, with Barnard and Rubin's degrees of freedom.

    `complete_df` is one number, which may be infinite, or one a copy, which are averaged. Copies
    that agree keep their complete-data test. A NaN in any copy carries into what depends on it:
    pooling only the copies that could be fitted would understate the uncertainty.
    """
    values = np.atleast_1d(np.asarray(estimates, dtype=np.float64))
    copies = len(values)
    estimate = float(values.mean())
    within = float(np.mean(np.square(standard_errors)))
    between = (1 + 1 / copies) * float(values.var(ddof=1)) if copies > 1 else 0.0
    df = float(np.mean(np.asarray(complete_df, dtype=np.float64)))
    if not (within > 0 and df > 0 and np.isfinite(estimate)):
        return PooledEstimate(estimate, np.nan, np.nan, np.nan, np.nan, np.nan, np.nan)

    missing_information = 0.0
    if between > ROUNDING_SHARE * within:
        observed_share = within / (within + between)
        observed_df = observed_share * df * (1 - 2 / (df + 3))
        df = 1 / ((between / (within + between)) ** 2 / (copies - 1) + 1 / observed_df)
        missing_information = 1 - observed_share * (1 - 2 / (df + 3))

    se = (within + between) ** 0.5
    margin = se * float(stdtrit(df, 0.975))
    p = 2 * float(stdtr(df, -abs(estimate) / se))
    return PooledEstimate(
        estimate, se, df, estimate - margin, estimate + margin, p, missing_information
    )
