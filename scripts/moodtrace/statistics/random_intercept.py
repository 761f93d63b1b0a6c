"""The linear mixed model y ~ X + (1 | person), fitted by REML.

Given the ratio of person variance to residual variance, the likelihood needs only the scatter of
[X y] within people and the scatter of their means, summed over people with equally many rows. The
search for that ratio therefore never touches the rows.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr

from moodtrace.arrays import Floats, Ints

COLLINEARITY_TOLERANCE = 1e-7
ROUNDING_NOISE = 1e-13
NEGLIGIBLE_SHARE = 1e-10
# The likelihood can have several peaks in small unbalanced samples, so the search starts on a grid.
START_POSITIONS = np.array([0, 0.25, 0.5, 1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10, 13, 17, 21, 26])
POSITION_TOLERANCE = 1e-7
MAX_STEPS = 60


@dataclass(frozen=True)
class RandomInterceptFit:
    """Arrays follow the columns of X. Whatever the data cannot estimate is NaN."""

    coefficients: Floats
    covariance: Floats
    standard_errors: Floats
    df: Floats
    p: Floats
    person_variance: float
    residual_variance: float
    icc: float


@dataclass(frozen=True)
class _Estimate:
    coefficients: Floats
    covariance: Floats
    df: Floats
    person_variance: float
    residual_variance: float


@dataclass(frozen=True)
class _Sums:
    """Sums over [X y], made orthonormal by dividing by `triangle` to keep them well conditioned."""

    triangle: Floats
    within: Floats
    sizes: Floats
    people_by_size: Floats
    between_by_size: Floats
    residual_df: int

    def ratio(self, position: Floats | float) -> Floats:
        """The search runs on a scale that is linear near a ratio of 0 and logarithmic far off."""
        return np.asarray(np.expm1(position) / self.sizes[-1])

    def between(self, weights: Floats) -> Floats:
        return np.reshape(weights @ self.between_by_size, (-1, *self.within.shape))


@dataclass(frozen=True)
class _Point:
    """The profiled deviance around one position; derivatives are with respect to position."""

    position: float
    slope: float
    curvature: float
    whitener: Floats
    whitened_change: Floats


def fit_random_intercept(y: Floats, X: Floats, person_codes: Ints) -> RandomInterceptFit:
    """Fit by REML, with Satterthwaite's degrees of freedom. X includes the intercept column.

    Rows with a missing value are left out, and so is a column that earlier columns determine.
    If the two variances cannot be told apart (one row a person), the fit is least squares:
    `residual_variance` is its variance, and `person_variance` and `icc` are NaN.
    A coefficient that fits without error, such as the within-person slope of an outcome that
    never changes within a person, has no standard error or test.
    """
    table = np.column_stack([X, y]).astype(np.float64, copy=False)
    width = table.shape[1] - 1
    finite = np.isfinite(table)
    if not finite.all():
        usable = finite.all(axis=1)
        table, person_codes = table[usable], person_codes[usable]

    kept, triangle = _independent_columns(table)
    estimate = _estimate(table[:, [*kept, width]], triangle, person_codes)

    coefficients, df = np.full((2, width), np.nan)
    covariance = np.full((width, width), np.nan)
    coefficients[kept] = estimate.coefficients
    df[kept] = estimate.df
    covariance[np.ix_(kept, kept)] = estimate.covariance
    covariance[np.isnan(df)] = covariance[:, np.isnan(df)] = np.nan
    standard_errors = np.sqrt(covariance.diagonal())
    total_variance = estimate.person_variance + estimate.residual_variance
    return RandomInterceptFit(
        coefficients=coefficients,
        covariance=covariance,
        standard_errors=standard_errors,
        df=df,
        p=2 * stdtr(df, -np.abs(coefficients / standard_errors)),
        person_variance=estimate.person_variance,
        residual_variance=estimate.residual_variance,
        icc=estimate.person_variance / total_variance if total_variance > 0 else np.nan,
    )


def _independent_columns(table: Floats) -> tuple[list[int], Floats]:
    """The columns of X to keep, and the R factor of those columns followed by y."""
    triangle = _triangle(table)
    norms = np.linalg.norm(triangle[:, :-1], axis=0)
    # Centring something constant within people leaves rounding noise, which must count as zero.
    # The cap spares the intercept beside a column of huge numbers.
    noise = min(ROUNDING_NOISE * norms.max(initial=0), 0.5)
    kept = np.flatnonzero(norms > noise)
    if len(kept) < len(norms):
        triangle = _triangle(triangle[:, [*kept, -1]])
    while True:
        unexplained = np.zeros(len(kept) + 1)
        unexplained[: len(triangle)] = np.abs(triangle.diagonal())
        dependent = unexplained[:-1] <= COLLINEARITY_TOLERANCE * norms[kept]
        if not dependent.any():
            return kept.tolist(), triangle
        kept = np.delete(kept, dependent.argmax())
        triangle = _triangle(np.delete(triangle, dependent.argmax(), axis=1))


def _triangle(table: Floats) -> Floats:
    return np.asarray(np.linalg.qr(table, mode="r"))


def _estimate(table: Floats, triangle: Floats, person_codes: Ints) -> _Estimate:
    rows, rank = len(table), table.shape[1] - 1
    if rank in (0, rows):
        return _without_error(triangle, rank, variance=np.nan)
    if abs(triangle[-1, -1]) <= NEGLIGIBLE_SHARE * np.linalg.norm(triangle[:, -1]):
        return _without_error(triangle, rank, variance=0.0)

    _, person, sizes = np.unique(person_codes, return_inverse=True, return_counts=True)
    basis = np.linalg.inv(triangle).T @ table.T
    means = np.array([np.bincount(person, column) for column in basis]) / sizes
    deviations = basis - means[:, person]
    distinct_sizes, people_by_size = np.unique(sizes, return_counts=True)
    means_by_size = [means[:, sizes == size] for size in distinct_sizes]
    between = np.array([(group @ group.T).ravel() for group in means_by_size])
    sums = _Sums(
        triangle=triangle,
        within=deviations @ deviations.T,
        sizes=distinct_sizes.astype(np.float64),
        people_by_size=people_by_size.astype(np.float64),
        between_by_size=between * distinct_sizes[:, None],
        residual_df=rows - rank,
    )
    return _without_residual(sums, means) or _maximise(sums)


def _without_error(triangle: Floats, rank: int, variance: float) -> _Estimate:
    coefficients = np.asarray(np.linalg.solve(triangle[:rank, :rank], triangle[:rank, -1]), float)
    unknown = np.full(rank, np.nan)
    return _Estimate(coefficients, np.outer(unknown, unknown), unknown, variance, variance)


def _without_residual(sums: _Sums, means: Floats) -> _Estimate | None:
    """The limit of the fit if X explains all that varies within people; otherwise None.

    The likelihood then has no peak. The rows fix some coefficients exactly, and the rest come from
    least squares on the people's means.
    """
    shares, directions = np.linalg.eigh(sums.within[:-1, :-1])
    varies = shares > NEGLIGIBLE_SHARE
    projection = sums.within[-1, :-1] @ directions[:, varies]
    slopes = projection / shares[varies]
    between_df = means.shape[1] - np.count_nonzero(~varies)
    within_df = sums.residual_df - between_df
    if min(within_df, between_df) <= 0:
        return None
    if sums.within[-1, -1] - projection @ slopes > NEGLIGIBLE_SHARE:
        return None

    exact = directions[:, varies] @ slopes
    free = directions[:, ~varies]
    design, response = means[:-1].T @ free, means[-1] - exact @ means[:-1]
    inverse = np.linalg.inv(design.T @ design)
    solution = inverse @ (response @ design)
    misfit = response - design @ solution
    scale = sums.triangle[-1, -1]
    person_variance = float(scale**2 * (misfit @ misfit) / between_df)
    to_columns = np.linalg.inv(sums.triangle[:-1, :-1])
    loadings = to_columns @ free
    uncertain = (loadings**2).sum(axis=1) > NEGLIGIBLE_SHARE * (to_columns**2).sum(axis=1)
    return _Estimate(
        coefficients=to_columns @ (sums.triangle[:-1, -1] + scale * (exact + free @ solution)),
        covariance=person_variance * loadings @ inverse @ loadings.T,
        df=np.where(uncertain, between_df, np.nan),
        person_variance=person_variance,
        residual_variance=0.0,
    )


def _maximise(sums: _Sums) -> _Estimate:
    deviances = _deviances(sums, START_POSITIONS)
    # At extreme ratios, rounding alone moves a flat deviance.
    separable = np.ptp(deviances[START_POSITIONS <= 5]) > NEGLIGIBLE_SHARE * sums.residual_df
    point = _refine(sums, int(deviances.argmin())) if separable else _point(sums, 0.0)

    whitener = np.linalg.solve(sums.triangle, point.whitener.T)
    root, last = whitener[:-1, :-1], whitener[:, -1]
    residual_variance = float(1 / (last[-1] ** 2 * sums.residual_df))
    unscaled = root @ root.T
    # How fast the log of each coefficient's variance moves along the profile.
    change = point.whitened_change
    drift = change[-1, -1] - ((root @ change[:-1, :-1]) * root).sum(axis=1) / unscaled.diagonal()

    df = np.full(len(root), float(sums.residual_df))
    if not separable:
        df[np.abs(drift) > NEGLIGIBLE_SHARE**0.5] = np.nan
    elif 0 < point.position < START_POSITIONS[-1] and point.curvature > 0:
        df = 1 / (1 / df + drift**2 / point.curvature)
    ratio = float(sums.ratio(point.position)) if separable else np.nan
    return _Estimate(
        coefficients=-last[:-1] / last[-1],
        covariance=residual_variance * unscaled,
        df=df,
        person_variance=ratio * residual_variance,
        residual_variance=residual_variance,
    )


def _deviances(sums: _Sums, positions: Floats) -> Floats:
    """Minus twice the restricted log-likelihood, up to a constant."""
    inflation = 1 + np.outer(sums.ratio(positions), sums.sizes)
    factors = np.linalg.cholesky(sums.within + sums.between(1 / inflation))
    log_pivots = 2 * np.log(factors.diagonal(axis1=1, axis2=2))
    return np.asarray(
        log_pivots[:, :-1].sum(axis=1)
        + sums.residual_df * log_pivots[:, -1]
        + np.log(inflation) @ sums.people_by_size
    )


def _refine(sums: _Sums, start: int) -> _Point:
    """Newton's method between the start's neighbours, bisecting where a step would leave them."""
    low = START_POSITIONS[max(start - 1, 0)]
    high = START_POSITIONS[min(start + 1, len(START_POSITIONS) - 1)]
    point = _point(sums, START_POSITIONS[start])
    for _ in range(MAX_STEPS):
        low, high = (low, point.position) if point.slope > 0 else (point.position, high)
        step = -point.slope / point.curvature if point.curvature > 0 else np.inf
        if min(abs(step), high - low) < POSITION_TOLERANCE:
            break
        proposal = point.position + step
        point = _point(sums, proposal if low < proposal < high else (low + high) / 2)
    return point


def _point(sums: _Sums, position: float) -> _Point:
    weight = 1 / (1 + sums.ratio(position) * sums.sizes)
    decay = weight * sums.sizes * (np.exp(position) / sums.sizes[-1])
    between = sums.between(
        weight * np.array([np.ones_like(decay), -decay, decay * (2 * decay - 1)])
    )
    whitener = np.linalg.inv(np.linalg.cholesky(sums.within + between[0]))
    first, second = whitener @ between[1:] @ whitener.T
    # The deviance is log|scatter of X| + residual_df * log(residual scatter) + log|correlation|,
    # and the residual scatter is |scatter of [X y]| / |scatter of X|.
    squares = first**2
    slope = first[:-1, :-1].trace() + sums.residual_df * first[-1, -1] + sums.people_by_size @ decay
    curvature = (
        second[:-1, :-1].trace()
        - squares[:-1, :-1].sum()
        + sums.residual_df * (second[-1, -1] - squares[-1, -1] - 2 * squares[-1, :-1].sum())
        + sums.people_by_size @ (decay * (1 - decay))
    )
    return _Point(float(position), float(slope), float(curvature), whitener, first)
