"""Skew-normal regression, outcome ~ between + within + covariates + (1 + within | person), by NUTS.

A slope is in SDs of the outcome for one SD of that part of the feature. The sampler is compiled
once for each size of design and number of iterations.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from numpyro.infer.hmc import hmc

from moodtrace.arrays import Array, Bools, Floats
from moodtrace.cores import on_one_core
from moodtrace.statistics.between_within import (
    BETWEEN,
    FIRST_COVARIATE,
    INTERCEPT,
    WITHIN,
    standardised_design,
)
from moodtrace.statistics.posterior import ParameterSummary, summarise_parameter
from moodtrace.statistics.skew_normal_density import (
    Data,
    Population,
    log_posterior,
    population_at,
    population_size,
    prepare,
)

MAX_R_HAT = 1.01
MIN_ESS = 400
TARGET_ACCEPTANCE = 0.8
MAX_TREE_DEPTH = 9
FIRST_STEP_SIZE = 0.1
WIDEST_VECTORS: dict[str, str | bool] = {"xla_cpu_prefer_vector_width": "512"}


@dataclass(frozen=True)
class SkewNormalPosterior:
    """`draws` maps names to chains x draws, and leaves out what the data cannot estimate.

    The names are between, within, intercept, covariate_1 ..., intercept_sd, slope_sd, correlation,
    residual_sd and shape. If neither slope can be estimated, nothing is sampled.
    """

    draws: dict[str, Floats]
    diverged: Bools
    rows: int
    people: int


@dataclass(frozen=True)
class SkewNormalSummary:
    """A slope that cannot be estimated is None. The diagnostics are the worst of any parameter."""

    between: ParameterSummary | None
    within: ParameterSummary | None
    r_hat: float
    bulk_ess: float
    tail_ess: float
    divergences: int

    @property
    def passes(self) -> bool:
        enough_draws = self.bulk_ess >= MIN_ESS and self.tail_ess >= MIN_ESS
        return self.r_hat <= MAX_R_HAT and enough_draws and self.divergences == 0


def fit_skew_normal(
    outcome: Floats,
    feature: Floats,
    covariates: Floats,
    person_codes: Array,
    *,
    chains: int,
    warmup: int,
    draws: int,
    seed: int,
) -> SkewNormalPosterior:
    """Rows that lack the feature, the outcome or a covariate are left out."""
    if min(chains, warmup, draws) < 1:
        raise ValueError("chains, warmup and draws must each be at least 1.")
    design = standardised_design(outcome, feature, covariates, person_codes)
    rows, people = int(design.used.sum()), len(np.unique(design.person[design.used]))
    if not design.estimable[[BETWEEN, WITHIN]].any():
        return SkewNormalPosterior({}, np.zeros((chains, 0), dtype=bool), rows, people)
    # XLA reads this at its first computation, and would otherwise start a thread for every core.
    os.environ.setdefault("PJRT_NPROC", "1")
    data = prepare(design)
    seeds = np.random.SeedSequence(seed).generate_state(chains)
    # XLA's compiler takes every core, whatever PJRT_NPROC says.
    with on_one_core():
        run_chain = _run_chain.lower(seeds[0], data, warmup, draws).compile(WIDEST_VECTORS)
    runs = [run_chain(chain_seed, data) for chain_seed in seeds]
    population, diverged = jax.tree.map(lambda *by_chain: np.stack(by_chain), *runs)
    return SkewNormalPosterior(_name_draws(population, design.estimable), diverged, rows, people)


def summarise(
    posterior: SkewNormalPosterior, masses: Sequence[float] = (0.89, 0.95)
) -> SkewNormalSummary:
    if not posterior.draws:
        return SkewNormalSummary(None, None, np.nan, np.nan, np.nan, 0)
    by_name = {name: summarise_parameter(draws, masses) for name, draws in posterior.draws.items()}
    return SkewNormalSummary(
        between=by_name.get("between"),
        within=by_name.get("within"),
        r_hat=float(np.max([summary.r_hat for summary in by_name.values()])),
        bulk_ess=float(np.min([summary.bulk_ess for summary in by_name.values()])),
        tail_ess=float(np.min([summary.tail_ess for summary in by_name.values()])),
        divergences=int(posterior.diverged.sum()),
    )


@partial(jax.jit, static_argnames=("warmup", "draws"))
def _run_chain(seed: np.uint32, data: Data, warmup: int, draws: int) -> tuple[Population, Any]:
    size, people = population_size(data), data.totals.shape[1]
    start_key, chain_key = jax.random.split(jax.random.key(seed))
    # Rough posterior variances spare the warm-up its longest trajectories. The shape comes last.
    variances = np.ones(size + 2 * people)
    variances[: size - 1] = 1 / people
    initialise, advance = hmc(lambda position: -log_posterior(position, data), algo="NUTS")
    start = initialise(
        jax.random.uniform(start_key, variances.shape, minval=-1, maxval=1),
        warmup,
        step_size=FIRST_STEP_SIZE,
        inverse_mass_matrix=jnp.asarray(variances),
        target_accept_prob=TARGET_ACCEPTANCE,
        trajectory_length=None,
        max_tree_depth=MAX_TREE_DEPTH,
        rng_key=chain_key,
    )

    def iterate(state: Any, _: None) -> tuple[Any, tuple[jax.Array, jax.Array]]:
        state = advance(state)
        return state, (state.z[:size], state.diverging)

    _, (coordinates, diverged) = jax.lax.scan(iterate, start, length=warmup + draws)
    return population_at(coordinates[warmup:].T), diverged[warmup:]


def _name_draws(population: Population, estimable: Bools) -> dict[str, Floats]:
    draws = {name: np.asarray(values, dtype=float) for name, values in population._asdict().items()}
    coefficients = draws.pop("coefficients")
    names = {INTERCEPT: "intercept", BETWEEN: "between", WITHIN: "within"}
    for column in np.flatnonzero(estimable).tolist():
        name = names.get(column, f"covariate_{column - FIRST_COVARIATE + 1}")
        draws[name] = coefficients[:, column]
    if not estimable[WITHIN]:
        del draws["slope_sd"], draws["correlation"]
    return draws
