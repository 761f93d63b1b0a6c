"""Effective samples a second of the skew-normal regression, against a plain numpyro model.

Run with OMP_NUM_THREADS=1. The plain model is the usual non-centred one, with the same priors,
data and iterations, and numpyro's default sampler settings. Both times include compilation; ours
is then timed on a second feature too, since a job compiles it only once.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
from jax.scipy.stats import norm
from numpyro import distributions
from numpyro.infer import MCMC, NUTS

from moodtrace.arrays import Floats, Ints
from moodtrace.statistics.between_within import BETWEEN, WITHIN, standardised_design
from moodtrace.statistics.posterior import bulk_ess
from moodtrace.statistics.skew_normal import SkewNormalPosterior, fit_skew_normal, summarise

Study = tuple[Floats, Floats, Floats, Ints]


def simulate(people: int, rows: int, seed: int) -> Study:
    rng = np.random.default_rng(seed)
    person = np.sort(np.append(np.arange(people), rng.integers(people, size=rows - people)))
    level, intercept, slope = rng.normal(size=(3, people))[:, person]
    gender = rng.integers(2, size=people)[person].astype(float)
    change = rng.normal(size=rows)
    noise = 3 * np.abs(rng.normal(size=rows)) + rng.normal(size=rows)
    outcome = level + gender + 2.5 * intercept + (0.5 + 0.3 * intercept + 0.5 * slope) * change
    feature = np.where(rng.random(rows) < 0.1, np.nan, level + change)
    return outcome + noise, feature, gender[:, None], person


def plain_model(outcome: Floats, predictors: Floats, person: Ints) -> None:
    half_student = distributions.FoldedDistribution(distributions.StudentT(3, 0, 2.5))
    intercept = numpyro.sample("intercept", distributions.StudentT(3, 0, 2.5))
    slopes = numpyro.sample("slopes", distributions.Normal().expand([predictors.shape[1] - 1]))
    sds = numpyro.sample("sds", half_student.expand([2]))
    cholesky = numpyro.sample("cholesky", distributions.LKJCholesky(2, 1.0))
    standard = numpyro.sample("standard", distributions.Normal().expand([2, person.max() + 1]))
    residual_sd = numpyro.sample("residual_sd", half_student)
    shape = numpyro.sample("shape", distributions.Normal(0, 4))
    effects = (sds[:, None] * cholesky @ standard)[:, person]
    mean = intercept + predictors[:, 1:] @ slopes + effects[0] + effects[1] * predictors[:, WITHIN]
    offset = np.sqrt(2 / np.pi) * shape / jnp.sqrt(1 + shape**2)
    scale = residual_sd / jnp.sqrt(1 - offset**2)
    z = (outcome - mean) / scale + offset
    numpyro.factor("outcome", jnp.sum(norm.logpdf(z) + norm.logcdf(shape * z) - jnp.log(scale)))


def fit_plain(study: Study, chains: int, warmup: int, draws: int) -> SkewNormalPosterior:
    design = standardised_design(*study)
    used = design.used
    people, person = np.unique(design.person[used], return_inverse=True)
    sampler = MCMC(
        NUTS(plain_model),
        num_chains=chains,
        num_warmup=warmup,
        num_samples=draws,
        chain_method="sequential",
        progress_bar=False,
    )
    sampler.run(jax.random.key(1), design.outcome[used], design.predictors[used], person)
    sampled = {name: np.asarray(x) for name, x in sampler.get_samples(group_by_chain=True).items()}
    by_name = {
        "between": sampled["slopes"][..., BETWEEN - 1],
        "within": sampled["slopes"][..., WITHIN - 1],
        "covariate_1": sampled["slopes"][..., -1],
        "intercept_sd": sampled["sds"][..., 0],
        "slope_sd": sampled["sds"][..., 1],
        "correlation": sampled["cholesky"][..., 1, 0],
    } | {name: sampled[name] for name in ("intercept", "residual_sd", "shape")}
    diverged = np.asarray(sampler.get_extra_fields(group_by_chain=True)["diverging"])
    return SkewNormalPosterior(by_name, diverged, int(used.sum()), len(people))


def measure(label: str, fit: Callable[[], SkewNormalPosterior]) -> Floats:
    """Prints a row, and returns bulk ESS a second: of the worse slope and the worst parameter."""
    start = time.process_time()
    posterior = fit()
    seconds = time.process_time() - start
    summary = summarise(posterior)
    slopes = [posterior.draws["between"], posterior.draws["within"]]
    slope_ess = min(map(bulk_ess, slopes))
    print(
        f"{label:18} {seconds:6.1f} {slope_ess:10.0f} {summary.bulk_ess:10.0f} {summary.r_hat:6.3f}"
        f" {summary.passes!s:>7} {np.median(slopes[0]):8.3f} {np.median(slopes[1]):7.3f}",
        flush=True,
    )
    return np.array([slope_ess / seconds, summary.bulk_ess / seconds])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    defaults = {"people": 541, "rows": 3000, "chains": 4, "warmup": 500, "draws": 1000}
    for name, default in defaults.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    settings = vars(parser.parse_args())
    people, rows = settings.pop("people"), settings.pop("rows")
    first, second = simulate(people, rows, seed=1), simulate(people, rows, seed=2)
    print("model               CPU s  slope ESS  least ESS  R-hat  passes  between  within")
    ours = measure("ours", partial(fit_skew_normal, *first, **settings, seed=1))
    plain = measure("plain numpyro", partial(fit_plain, first, **settings))
    measure("ours, next feature", partial(fit_skew_normal, *second, **settings, seed=2))
    slopes, least = ours / plain
    print(f"ratio of ESS a second: {slopes:.1f}x for the slopes, {least:.1f}x for the least")


if __name__ == "__main__":
    main()
