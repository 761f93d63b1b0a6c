"""The posterior density of the skew-normal multilevel model, in coordinates that suit NUTS.

A person's intercept and slope are sampled as standardised departures from the distribution that
they would have, given everything else, if the residuals were normal. That is an exact change of
variables, with its Jacobian, and leaves them nearly independent of the population's parameters
whether a person has one row or fifty. The centred and non-centred forms each suit one extreme.
"""

from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from moodtrace.statistics.between_within import INTERCEPT, WITHIN, Design

SLOPE_PRIOR_SD = 1.0
STUDENT_PRIOR_DF = 3.0
STUDENT_PRIOR_SCALE = 2.5
SHAPE_PRIOR_SD = 4.0
DISTRIBUTION_PARAMETERS = 5
# Single precision loses erfc a little beyond this, where its asymptotic series is already exact.
FAR_TAIL = -10.0


class Data(NamedTuple):
    """`columns` holds the predictors and then the outcome; the totals are sums for each person."""

    columns: Array
    person: Array
    totals: Array
    within_totals: Array


class Population(NamedTuple):
    coefficients: Array
    intercept_sd: Array
    slope_sd: Array
    correlation: Array
    residual_sd: Array
    shape: Array


def prepare(design: Design) -> Data:
    columns = np.vstack([design.predictors.T, design.outcome])
    by_person = partial(np.bincount, design.person, minlength=design.padded_people)
    totals, within_totals = (
        jnp.asarray(np.array([by_person(column * weight) for column in columns]))
        for weight in (columns[INTERCEPT], columns[WITHIN])
    )
    return Data(jnp.asarray(columns), jnp.asarray(design.person), totals, within_totals)


def population_size(data: Data) -> int:
    return len(data.columns) - 1 + DISTRIBUTION_PARAMETERS


def population_at(coordinates: Array) -> Population:
    intercept_sd, slope_sd, correlation, residual_sd, shape = coordinates[-DISTRIBUTION_PARAMETERS:]
    return Population(
        coordinates[:-DISTRIBUTION_PARAMETERS],
        jnp.exp(intercept_sd),
        jnp.exp(slope_sd),
        jnp.tanh(correlation),
        jnp.exp(residual_sd),
        shape,
    )


def log_posterior(position: Array, data: Data) -> Array:
    """Up to a constant. `position` is the population's coordinates, then two for each person."""
    size = population_size(data)
    population = population_at(position[:size])
    intercepts, slopes, log_density = person_effects(
        population, position[size:].reshape(2, -1), data
    )
    residuals = (
        _less_fixed_part(data.columns, population)
        - intercepts[data.person]
        - slopes[data.person] * data.columns[WITHIN]
    )
    by_row = skew_normal_log_density(residuals, population.residual_sd, population.shape)
    return _log_prior(population) + log_density + by_row @ data.columns[INTERCEPT]


def person_effects(
    population: Population, departures: Array, data: Data
) -> tuple[Array, Array, Array]:
    """Intercepts, slopes, and their log prior density plus the log Jacobian of `departures`."""
    # The effects are (a u, b u + c v), where u and v are standard normal under the prior.
    a = population.intercept_sd
    b = population.slope_sd * population.correlation
    c = population.slope_sd * jnp.sqrt(1 - population.correlation**2)
    precision = population.residual_sd**-2
    # The within part sums to 0 for each person, so there is no cross term.
    rows, squares = precision * data.totals[INTERCEPT], precision * data.within_totals[WITHIN]
    level = precision * _less_fixed_part(data.totals, population)
    trend = precision * _less_fixed_part(data.within_totals, population)

    v_precision = 1 + c**2 * squares
    u_precision = 1 + a**2 * rows + b**2 * squares / v_precision
    u = (a * level + b * trend / v_precision) / u_precision
    u += departures[0] * jax.lax.rsqrt(u_precision)
    v = c * (trend - b * squares * u) / v_precision + departures[1] * jax.lax.rsqrt(v_precision)
    return a * u, b * u + c * v, -jnp.sum(u**2 + v**2 + jnp.log(u_precision * v_precision)) / 2


def skew_normal_log_density(residual: Array, sd: Array, shape: Array) -> Array:
    """The skew-normal with mean 0 and the given standard deviation."""
    standard_mean = np.sqrt(2 / np.pi) * shape * jax.lax.rsqrt(1 + shape**2)
    inverse_scale = jnp.sqrt(1 - standard_mean**2) / sd
    z = residual * inverse_scale + standard_mean
    log_density: Array = jnp.log(np.sqrt(2 / np.pi) * inverse_scale) - z**2 / 2
    return log_density + _log_normal_cdf(shape * z)


def _less_fixed_part(columns: Array, population: Population) -> Array:
    return columns[-1] - population.coefficients @ columns[:-1]


def _log_prior(population: Population) -> Array:
    """With the Jacobians of `population_at`. LKJ(1) is uniform for a single correlation."""
    sds = jnp.stack([population.intercept_sd, population.slope_sd, population.residual_sd])
    student = jnp.append(sds, population.coefficients[INTERCEPT]) / STUDENT_PRIOR_SCALE
    return (
        -(STUDENT_PRIOR_DF + 1) / 2 * jnp.sum(jnp.log1p(student**2 / STUDENT_PRIOR_DF))
        - jnp.sum((population.coefficients[INTERCEPT + 1 :] / SLOPE_PRIOR_SD) ** 2) / 2
        - (population.shape / SHAPE_PRIOR_SD) ** 2 / 2
        + jnp.sum(jnp.log(sds))
        + jnp.log1p(-(population.correlation**2))
    )


def _log_normal_cdf_and_slope(x: Array) -> tuple[Array, Array]:
    cdf = jax.lax.erfc(-x / np.sqrt(2)) / 2
    log_pdf = -(x**2 + np.log(2 * np.pi)) / 2
    far = x < FAR_TAIL
    cdf_over_pdf = -(1 - x**-2 * (1 - 3 * x**-2 * (1 - 5 * x**-2))) / x
    log_cdf = jnp.log(jnp.where(far, cdf_over_pdf, cdf)) + jnp.where(far, log_pdf, 0)
    return log_cdf, jnp.where(far, 1 / cdf_over_pdf, jnp.exp(log_pdf) / cdf)


@jax.custom_jvp
def _log_normal_cdf(x: Array) -> Array:
    return _log_normal_cdf_and_slope(x)[0]


@_log_normal_cdf.defjvp
def _log_normal_cdf_jvp(primals: tuple[Array], tangents: tuple[Array]) -> tuple[Array, Array]:
    value, slope = _log_normal_cdf_and_slope(primals[0])
    return value, slope * tangents[0]
