import jax
import numpy as np
import pytest
from scipy import stats
from scipy.signal import lfilter

from moodtrace.statistics.between_within import BETWEEN, WITHIN, standardised_design
from moodtrace.statistics.posterior import (
    bulk_ess,
    highest_density_interval,
    r_hat,
    summarise_parameter,
    tail_ess,
)
from moodtrace.statistics.skew_normal import SkewNormalPosterior, fit_skew_normal, summarise
from moodtrace.statistics.skew_normal_density import (
    log_posterior,
    person_effects,
    population_at,
    prepare,
    skew_normal_log_density,
)

SETTINGS = {"chains": 4, "warmup": 300, "draws": 1000, "seed": 1}
ONE_CHAIN = SETTINGS | {"chains": 1}

# brms 2.23.0, rstan 2.32.7, posterior 1.6.1 and R 4.5.3, with no divergences. study.csv holds
# simulate(60, 360, seed=1) under the header y,x,gender,person.
#   d <- na.omit(read.csv("study.csv"))
#   z <- function(v) (v - mean(v)) / sd(v)
#   d$between <- as.vector(z(tapply(d$x, d$person, mean))[as.character(d$person)])
#   d$within <- z(d$x - ave(d$x, d$person)); d$y <- z(d$y); d$gender <- z(d$gender)
#   fit <- brm(
#     y ~ 0 + Intercept + between + within + gender + (1 + within | person), d, skew_normal(),
#     prior = prior(normal(0, 1), b) + prior(student_t(3, 0, 2.5), b, coef = Intercept) +
#       prior(student_t(3, 0, 2.5), sd) + prior(student_t(3, 0, 2.5), sigma) +
#       prior(lkj(1), cor) + prior(normal(0, 4), alpha),
#     chains = 4, warmup = 1000, iter = 5000, seed = 1, control = list(adapt_delta = 0.95))
#   posterior::summarise_draws(as_draws(fit), "mean", "mcse_mean", "sd", "mcse_sd")
BRMS_OUTCOME_SUM = 4084.4081726
BRMS = {
    "intercept": (-0.011561, 0.001734, 0.086087, 0.000906),
    "between": (0.513411, 0.001742, 0.088826, 0.000934),
    "within": (-0.175085, 0.000291, 0.031452, 0.000251),
    "covariate_1": (0.132874, 0.002014, 0.089771, 0.001042),
    "intercept_sd": (0.628933, 0.001183, 0.069125, 0.000631),
    "slope_sd": (0.106401, 0.001207, 0.054666, 0.000451),
    "correlation": (0.166046, 0.004343, 0.348955, 0.004557),
    "residual_sd": (0.509541, 0.000310, 0.026526, 0.000195),
    "shape": (4.021191, 0.025701, 1.634941, 0.030526),
}


def simulate(people, rows, seed, between=0.5, within=-0.3, shape=4.0):
    """Outcome, feature, covariates and people; a tenth of the feature is missing."""
    rng = np.random.default_rng(seed)
    person = np.sort(np.append(np.arange(people), rng.integers(people, size=rows - people)))
    feature = 20 + 2 * rng.normal(size=people)[person] + rng.normal(size=rows)
    seen = rng.random(rows) > 0.1
    mean = np.bincount(person, feature * seen) / np.bincount(person, seen).clip(1)
    gender = rng.integers(2, size=people)
    intercept, own = rng.normal(size=(2, people))
    slope = within + 0.3 * (0.5 * intercept + 0.75**0.5 * own)
    noise = shape * np.abs(rng.normal(size=rows)) + rng.normal(size=rows)
    outcome = (
        (between * mean + 0.4 * gender + intercept)[person]
        + slope[person] * (feature - mean[person])
        + 1.5 * noise / np.hypot(1, shape)
    )
    return outcome, np.where(seen, feature, np.nan), gender[person, None].astype(float), person


def mean_zero_skew_normal(sd, shape):
    standard = stats.skewnorm(shape)
    scale = sd / standard.std()
    return stats.skewnorm(shape, loc=-scale * standard.mean(), scale=scale)


def autocorrelated_chains(memory, shift=0.0, stretch=1.0):
    draws = lfilter([1], [1, -memory], np.random.default_rng(1).normal(size=(4, 501)))
    draws[0] = draws[0] * stretch + shift
    return draws


@pytest.fixture(scope="module")
def study():
    return simulate(60, 360, seed=1)


@pytest.fixture(scope="module")
def posterior(study):
    return fit_skew_normal(*study, **SETTINGS)


@pytest.mark.parametrize("name", BRMS)
def test_agrees_with_brms_within_monte_carlo_error(study, posterior, name):
    assert study[0].sum() == pytest.approx(BRMS_OUTCOME_SUM), "not the data that brms was given"
    mean, mean_error, sd, sd_error = BRMS[name]
    draws = posterior.draws[name]
    squares = (draws - draws.mean()) ** 2
    our_mean_error = draws.std() / np.sqrt(bulk_ess(draws))
    our_sd_error = squares.std() / np.sqrt(bulk_ess(squares)) / (2 * draws.std())
    assert draws.mean() == pytest.approx(mean, abs=3.5 * np.hypot(mean_error, our_mean_error))
    assert draws.std() == pytest.approx(sd, abs=3.5 * np.hypot(sd_error, our_sd_error))


def test_a_sound_fit_passes_and_counts_its_rows(study, posterior):
    seen = ~np.isnan(study[1])
    assert summarise(posterior).passes
    assert posterior.draws["between"].shape == posterior.diverged.shape == (4, 1000)
    assert (posterior.rows, posterior.people) == (seen.sum(), len(set(study[3][seen])))


def test_recovers_simulated_slopes_without_covariates():
    outcome, feature, _, person = simulate(300, 1800, seed=2, between=0.5, within=-0.3)
    summary = summarise(
        fit_skew_normal(outcome, feature, np.empty((1800, 0)), person, **ONE_CHAIN), [0.99]
    )
    seen = ~np.isnan(feature)
    outcome, feature, person = outcome[seen], feature[seen], person[seen]
    means = {code: feature[person == code].mean() for code in set(person)}
    between = 0.5 * np.std(list(means.values())) / outcome.std()
    within = -0.3 * np.std(feature - [means[code] for code in person]) / outcome.std()
    for slope, truth in [(summary.between, between), (summary.within, within)]:
        low, high = slope.intervals[0.99]
        assert low < truth < high
        assert high - low < abs(truth)


def test_the_seed_decides_the_draws_and_row_order_does_not(study, posterior):
    order = np.random.default_rng(0).permutation(360)
    shuffled = fit_skew_normal(*(column[order] for column in study), **ONE_CHAIN)
    reseeded = fit_skew_normal(*study, **ONE_CHAIN | {"seed": 2})
    np.testing.assert_array_equal(shuffled.draws["within"][0], posterior.draws["within"][0])
    assert not np.array_equal(reseeded.draws["within"][0], posterior.draws["within"][0])


@pytest.mark.usefixtures("posterior")
def test_other_missing_rows_need_no_new_compilation(study):
    outcome, feature, covariates, person = study
    sparse = np.where(person % 2, np.nan, feature)
    with jax.no_tracing(True):
        assert fit_skew_normal(outcome, sparse, covariates, person, **ONE_CHAIN).people <= 30


def test_a_sparse_feature_is_fitted_at_a_smaller_size_with_all_its_rows():
    outcome, feature, covariates, person = simulate(200, 1200, seed=4)
    feature[person % 5 > 0] = np.nan
    seen = ~np.isnan(feature)
    design = standardised_design(outcome, feature, covariates, person)
    alone = standardised_design(outcome[seen], feature[seen], covariates[seen], person[seen])
    # Five steps of 3/4, rounded up: 1200, 900, 675, 507, 381, 286, and 200, 150, 113, 85, 64, 48.
    assert (len(design.outcome), design.padded_people) == (286, 48)
    np.testing.assert_array_equal(design.predictors[design.used], alone.predictors)
    np.testing.assert_array_equal(design.person[design.used], alone.person)
    assert not design.predictors[~design.used].any()


def test_a_feature_fixed_for_each_person_has_only_a_between_slope(study):
    outcome, _, covariates, person = study
    summary = summarise(fit_skew_normal(outcome, 0.1 * person, covariates, person, **SETTINGS))
    assert summary.within is None
    assert summary.between is not None
    assert summary.passes


def test_a_feature_with_one_mean_for_all_has_only_a_within_slope(study):
    outcome, feature, covariates, person = study
    feature = np.nan_to_num(feature)
    centred = feature - (np.bincount(person, feature) / np.bincount(person))[person]
    summary = summarise(fit_skew_normal(outcome, centred, covariates, person, **ONE_CHAIN))
    assert summary.between is None
    assert summary.within is not None


@pytest.mark.parametrize(
    "case", ["constant", "all missing", "two people", "a covariate", "constant outcome"]
)
def test_nothing_to_estimate_is_not_an_error(study, case):
    outcome, feature, covariates, person = study
    outcome, feature = {
        "constant": (outcome, np.full(360, 0.1)),
        "all missing": (outcome, np.full(360, np.nan)),
        "two people": (outcome, np.where(person < 2, feature, np.nan)),
        "a covariate": (outcome, 3 * covariates[:, 0] + 1),
        "constant outcome": (np.full(360, 7.0), feature),
    }[case]
    summary = summarise(fit_skew_normal(outcome, feature, covariates, person, **SETTINGS))
    assert (summary.between, summary.within, summary.passes) == (None, None, False)


def test_too_short_a_run_fails(study):
    assert not summarise(fit_skew_normal(*study, chains=4, warmup=2, draws=40, seed=1)).passes


@pytest.mark.parametrize(
    ("shape_draws", "divergences", "passes"),
    [
        (autocorrelated_chains(0), 0, True),
        (autocorrelated_chains(0), 1, False),
        (autocorrelated_chains(0, stretch=1.7), 0, False),
        (autocorrelated_chains(-0.4)[:, :60], 0, False),
        (np.ones((4, 501)), 0, False),
    ],
    ids=["sound", "divergence", "chains differ", "few draws", "stuck"],
)
def test_a_fault_in_any_parameter_fails_the_fit(shape_draws, divergences, passes):
    draws = {"between": autocorrelated_chains(0), "shape": shape_draws}
    diverged = np.arange(4 * 501).reshape(4, 501) < divergences
    assert summarise(SkewNormalPosterior(draws, diverged, 100, 10)).passes is passes


@pytest.mark.parametrize("shape", [-6.0, 0.0, 0.7, 25.0])
def test_log_density_and_its_slope_match_scipy_far_into_the_tails(shape):
    residuals = np.linspace(-8, 8, 161)
    reference = mean_zero_skew_normal(1.3, shape).logpdf
    density = jax.jit(jax.vmap(jax.value_and_grad(skew_normal_log_density), (0, None, None)))
    values, slopes = density(residuals, 1.3, shape)
    np.testing.assert_allclose(values, reference(residuals), rtol=1e-5)
    differences = (reference(residuals + 1e-5) - reference(residuals - 1e-5)) / 2e-5
    np.testing.assert_allclose(slopes, differences, rtol=1e-4, atol=1e-4)


def test_posterior_is_the_stated_model_under_an_exact_change_of_variables():
    outcome, feature, covariates, person = simulate(6, 30, seed=3)
    design = standardised_design(outcome, np.where(person, feature, np.nan), covariates, person)
    data = prepare(design)

    @jax.jit
    def parameters_at(position):
        population = population_at(position[:9])
        effects = person_effects(population, position[9:].reshape(2, -1), data)[:2]
        return jax.numpy.hstack([*population, *effects])

    jacobian_at = jax.jit(jax.jacfwd(parameters_at))

    def reference(position):
        values = np.asarray(parameters_at(position), dtype=float)
        coefficients, effects = values[:4], values[9:].reshape(2, -1)
        a, b, correlation, sd, shape = values[4:9]
        covariance = [[a * a, correlation * a * b], [correlation * a * b, b * b]]
        intercepts, slopes = effects[:, design.person]
        mean = design.predictors @ coefficients + intercepts + slopes * design.predictors[:, WITHIN]
        return (
            mean_zero_skew_normal(sd, shape).logpdf(design.outcome - mean)[design.used].sum()
            + stats.multivariate_normal(cov=covariance).logpdf(effects.T).sum()
            + stats.t(3, scale=2.5).logpdf([coefficients[0], a, b, sd]).sum()
            + stats.norm.logpdf(coefficients[BETWEEN:]).sum()
            + stats.norm(scale=4).logpdf(shape)
            + np.linalg.slogdet(jacobian_at(position))[1]
        )

    positions = np.random.default_rng(0).normal(scale=0.7, size=(6, 21))
    gaps = [jax.jit(log_posterior)(position, data) - reference(position) for position in positions]
    assert np.ptp(gaps) < 1e-3


# posterior 1.6.1, R 4.5.3: c(rhat(x), ess_bulk(x), ess_tail(x)), with a column for each chain.
@pytest.mark.parametrize(
    ("draws", "expected"),
    [
        (autocorrelated_chains(0.8), (1.02349087, 221.61751784, 368.58297640)),
        (autocorrelated_chains(-0.4), (1.00035518, 4780.25911824, 1850.74007077)),
        (autocorrelated_chains(0.2, shift=1), (1.09165775, 32.20878482, 893.53257932)),
        (autocorrelated_chains(0, stretch=3), (1.10580485, 2204.22376769, 49.13270533)),
    ],
)
def test_diagnostics_match_the_posterior_package(draws, expected):
    assert (r_hat(draws), bulk_ess(draws), tail_ess(draws)) == pytest.approx(expected, rel=1e-7)


def test_summary_of_ten_draws_by_hand():
    draws = np.array([[-9, -1, -0.5, -2, 4], [-1.5, -3, 1, -2.2, -6]])
    summary = summarise_parameter(draws, [0.4, 0.8])
    assert summary.median == -1.75
    assert summary.intervals == {0.4: (-2.2, -1), 0.8: (-6, 1)}
    assert summary.probability_of_direction == 0.8


def test_interval_of_an_exponential_starts_at_zero():
    draws = stats.expon.ppf(np.arange(10_000) / 10_000)
    assert highest_density_interval(draws, 0.89) == pytest.approx((0, -np.log(0.11)), abs=1e-3)
