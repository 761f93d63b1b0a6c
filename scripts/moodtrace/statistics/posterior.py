"""Summaries and convergence diagnostics of one parameter's draws, given as chains x draws.

R-hat and the effective sample sizes follow Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri
from scipy.stats import rankdata

from moodtrace.arrays import Array, Floats

FEWEST_DRAWS = 12
TAIL_SHARES = (0.05, 0.95)


@dataclass(frozen=True)
class ParameterSummary:
    """`intervals` maps each mass to the ends of its highest-density interval."""

    median: float
    intervals: dict[float, tuple[float, float]]
    probability_of_direction: float
    r_hat: float
    bulk_ess: float
    tail_ess: float


def summarise_parameter(draws: Floats, masses: Sequence[float]) -> ParameterSummary:
    return ParameterSummary(
        median=float(np.median(draws)),
        intervals={mass: highest_density_interval(draws, mass) for mass in masses},
        probability_of_direction=float(max(np.mean(draws > 0), np.mean(draws < 0))),
        r_hat=r_hat(draws),
        bulk_ess=bulk_ess(draws),
        tail_ess=tail_ess(draws),
    )


def highest_density_interval(draws: Floats, mass: float) -> tuple[float, float]:
    """The narrowest interval that holds at least `mass` of the draws."""
    if not 0 < mass <= 1:
        raise ValueError(f"An interval's mass must be above 0 and at most 1, not {mass}.")
    ordered = np.sort(draws, axis=None)
    # Rounding keeps 0.07 * 100 from asking for 8 draws.
    inside = max(1, int(np.ceil(round(mass * len(ordered), 8))))
    lows, highs = ordered[: len(ordered) - inside + 1], ordered[inside - 1 :]
    narrowest = np.argmin(highs - lows)
    return float(lows[narrowest]), float(highs[narrowest])


def r_hat(draws: Floats) -> float:
    """Rank-normalised split R-hat: the worse of the draws' location and of their spread."""
    distances = np.abs(draws - np.median(draws))
    return float(np.max([_scale_reduction(_normal_scores(_halves(x))) for x in (draws, distances)]))


def bulk_ess(draws: Floats) -> float:
    return _effective_size(_normal_scores(_halves(draws)))


def tail_ess(draws: Floats) -> float:
    cuts = np.quantile(draws, TAIL_SHARES)
    return float(np.min([_effective_size(_halves(draws <= cut).astype(float)) for cut in cuts]))


def _halves(draws: Array) -> Array:
    half = draws.shape[1] // 2
    return np.concatenate([draws[:, :half], draws[:, draws.shape[1] - half :]])


def _normal_scores(chains: Floats) -> Floats:
    ranks = rankdata(chains).reshape(chains.shape)
    scores: Floats = ndtri((ranks - 3 / 8) / (chains.size + 1 / 4))
    return scores


def _can_diagnose(halves: Floats) -> bool:
    return 2 * halves.shape[1] >= FEWEST_DRAWS and bool(np.any(np.ptp(halves, axis=1) > 0))


def _variances(chains: Floats) -> tuple[float, float]:
    """The variance within chains, and the estimate of the posterior's that adds their spread."""
    within = chains.var(axis=1, ddof=1).mean()
    return float(within), float(chains.var(axis=1).mean() + chains.mean(axis=1).var(ddof=1))


def _scale_reduction(chains: Floats) -> float:
    if not _can_diagnose(chains):
        return np.nan
    within, total = _variances(chains)
    return float(np.sqrt(total / within))


def _effective_size(chains: Floats) -> float:
    if not _can_diagnose(chains):
        return np.nan
    length = chains.shape[1]
    spectrum = np.fft.rfft(chains - chains.mean(axis=1, keepdims=True), 2 * length)
    autocovariance = np.fft.irfft(np.abs(spectrum) ** 2)[:, :length].mean(axis=0) / length
    within, total = _variances(chains)
    correlation = 1 - (within - autocovariance) / total
    correlation[0] = 1
    # Geyer's rule: sums of neighbouring lags are positive and falling, and the rest is noise.
    pairs = correlation[: 2 * (length // 2 - 1)].reshape(-1, 2).sum(axis=1)
    kept = int(np.argmax(np.append(pairs[:-1] <= 0, True)))
    time = 2 * np.minimum.accumulate(pairs[:kept]).sum() - 1 + max(correlation[2 * kept], 0)
    return float(chains.size / max(time, 1 / np.log10(chains.size)))
