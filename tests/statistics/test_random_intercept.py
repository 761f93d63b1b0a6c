import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from moodtrace.statistics.random_intercept import fit_random_intercept

pytestmark = pytest.mark.filterwarnings("error")
quick = settings(derandomize=True, deadline=None, database=None, max_examples=60)

STUDIES = {
    "balanced": {"sizes": [5] * 12},
    "half_with_one_row": {"sizes": [1] * 315 + [2, 3, 5] * 105},
    "small_and_uneven": {"sizes": [1, 1, 1, 2, 2, 4, 9]},
    "boundary": {"sizes": [1, 2, 3, 4] * 5, "person_sd": 0, "seed": 2},
    "very_high_icc": {"sizes": [1, 3, 30] * 6, "person_sd": 100},
}

# R 4.5.3, lme4 2.0.6, lmerTest 3.2.1, on each study written out as y, a, b, person:
#   fit <- lmerTest::lmer(y ~ a + b + (1 | person), study, control = lmerControl(
#     optimizer = "bobyqa", optCtrl = list(rhoend = 1e-12)))
#   coef(summary(fit))[, -4]; as.data.frame(VarCorr(fit))$vcov; vcov(fit)[1, 3]
# A row of `table` is estimate, standard error, df, p.
LMERTEST = {
    "balanced": {
        "table": [
            [-0.03590235, 0.185366, 9.09636, 0.8506797],
            [0.04422633, 0.1004107, 23.04642, 0.6637118],
            [-0.2330441, 0.236559, 9.200642, 0.3497508],
        ],
        "variances": [0.2187393, 0.9635764],
        "covariance": -0.001461725,
    },
    "half_with_one_row": {
        "table": [
            [0.2342892, 0.05321401, 606.585, 1.263113e-05],
            [0.1589568, 0.028626, 1361.726, 3.374256e-08],
            [-0.2205716, 0.05460161, 603.0666, 6.0447e-05],
        ],
        "variances": [1.137433, 1.070857],
        "covariance": -4.31123e-05,
    },
    "small_and_uneven": {
        "table": [
            [-0.08205011, 0.422468, 2.926802, 0.858702],
            [0.1112185, 0.1860389, 10.09093, 0.5631329],
            [-0.966651, 0.4180151, 3.114806, 0.1005584],
        ],
        "variances": [0.8142577, 0.5966205],
        "covariance": 0.04917341,
    },
    "boundary": {
        "table": [
            [0.1990217, 0.1601135, 47.0, 0.2200318],
            [0.1762608, 0.09624655, 47.0, 0.07339131],
            [-0.01771339, 0.166275, 47.0, 0.9156147],
        ],
        "variances": [0, 1.281365],
        "covariance": -7.743725e-05,
    },
    "very_high_icc": {
        "table": [
            [11.72971, 23.36017, 16.0003, 0.6224197],
            [0.2084257, 0.07656869, 185.0082, 0.007107453],
            [-11.04833, 33.554, 16.00061, 0.7462223],
        ],
        "variances": [9617.036, 1.049545],
        "covariance": 113.2486,
    },
}


def study(sizes, person_sd=1.0, seed=1):
    """Column a varies within people and b does not. RandomState's stream never changes."""
    rng = np.random.RandomState(seed)
    person = np.repeat(np.arange(len(sizes)), sizes)
    shift, b, intercept = rng.normal(size=(3, len(sizes)))[:, person]
    a = shift + rng.normal(size=len(person))
    y = 0.2 + 0.15 * a - 0.2 * b + person_sd * intercept + rng.normal(size=len(person))
    return y, np.column_stack([np.ones(len(y)), a, b]), person


def table(fit):
    return np.column_stack([fit.coefficients, fit.standard_errors, fit.df, fit.p])


def person_means(values, person):
    return (np.bincount(person, values) / np.bincount(person))[person]


def least_squares(y, X):
    coefficients, squares, *_ = np.linalg.lstsq(X, y, rcond=None)
    variance = squares[0] / (len(y) - X.shape[1])
    return coefficients, np.sqrt(variance * np.linalg.inv(X.T @ X).diagonal()), variance


@pytest.mark.parametrize("name", STUDIES)
def test_matches_lmertest(name):
    fit, expected = fit_random_intercept(*study(**STUDIES[name])), LMERTEST[name]
    person, residual = expected["variances"]
    assert_allclose(table(fit), expected["table"], rtol=2e-5)
    assert_allclose([fit.person_variance, fit.residual_variance], [person, residual], rtol=2e-5)
    assert_allclose(fit.icc, person / (person + residual), rtol=2e-5)
    assert_allclose(fit.covariance[0, 2], expected["covariance"], rtol=2e-5)


def test_balanced_data_give_the_analysis_of_variance():
    # Mean squares: 32 between people on 2 df, and 2 within on 3 df.
    y = np.array([0.0, 2, 4, 6, 8, 10])
    fit = fit_random_intercept(y, np.ones((6, 1)), np.array([7, 7, -1, -1, 90, 90]))
    assert_allclose([fit.person_variance, fit.residual_variance], [15, 2], rtol=1e-6)
    assert_allclose(table(fit)[0, :3], [5, np.sqrt(32 / 6), 2], rtol=1e-6)


def test_one_row_a_person_is_least_squares():
    y, X, person = study([1] * 30)
    fit = fit_random_intercept(y, X, person)
    coefficients, standard_errors, variance = least_squares(y, X)
    assert_allclose(table(fit)[:, :3].T, [coefficients, standard_errors, [27] * 3])
    assert_allclose(fit.residual_variance, variance)
    assert np.isnan([fit.icc, fit.person_variance]).all()


def test_one_person_gives_a_slope_but_no_test_of_the_intercept():
    y, X, person = study([20])
    fit = fit_random_intercept(y, X[:, :2], person)
    assert_allclose(fit.standard_errors, [np.nan, least_squares(y, X[:, :2])[1][1]])
    assert np.isnan(fit.icc)


@pytest.mark.parametrize("kind", ["zero", "constant", "collinear", "rounding noise"])
def test_a_redundant_column_is_nan_and_changes_nothing_else(kind):
    y, X, person = study(**STUDIES["half_with_one_row"])
    column = {
        "zero": np.zeros(len(y)),
        "constant": np.full(len(y), 0.1),
        "collinear": 3 - 0.7 * X[:, 1],
        "rounding noise": X[:, 2] - person_means(X[:, 2], person),
    }[kind]
    result = table(fit_random_intercept(y, np.insert(X, 2, column, axis=1), person))
    assert np.isnan(result[2]).all()
    assert_allclose(result[[0, 1, 3]], LMERTEST["half_with_one_row"]["table"], rtol=2e-5)


def test_an_outcome_constant_within_people_is_a_regression_on_their_means():
    y, X, person = study([1, 2, 6] * 5)
    y, means = person_means(y, person), person_means(X[:, 1], person)
    X = np.column_stack([X[:, 0], means, X[:, 1] - means])
    first_rows = np.unique(person, return_index=True)[1]
    coefficients, standard_errors, variance = least_squares(y[first_rows], X[first_rows, :2])
    fit = fit_random_intercept(y, X, person)
    assert_allclose(table(fit)[:2, :3].T, [coefficients, standard_errors, [13, 13]])
    assert_allclose(table(fit)[2], [0, np.nan, np.nan, np.nan], atol=1e-12)
    assert_allclose([fit.person_variance, fit.residual_variance, fit.icc], [variance, 0, 1])


def test_a_constant_outcome_has_no_test():
    y, X, person = study([3] * 5)
    fit = fit_random_intercept(np.full_like(y, 4), X, person)
    assert_allclose(fit.coefficients, [4, 0, 0], atol=1e-12)
    assert np.isnan([*fit.p, fit.icc]).all()


@pytest.mark.parametrize("rows", [0, 1, 2, 3])
def test_too_few_rows_have_no_test(rows):
    fit = fit_random_intercept(*(part[:rows] for part in study([2] * 3)))
    assert np.isnan(table(fit)[:, 1:]).all()


def test_rows_with_gaps_are_left_out():
    y, X, person = study(**STUDIES["balanced"])
    fit = fit_random_intercept(
        np.append(y, [np.nan, 1]),
        np.vstack([X, [1, 1, 1], [1, np.nan, 1]]),
        np.append(person, [0, 99]),
    )
    assert_allclose(table(fit), LMERTEST["balanced"]["table"], rtol=2e-5)


@quick
@given(st.integers(0, 999), st.integers(-6, 9), st.integers(-6, 6))
def test_units_row_order_and_labels_change_no_test(seed, x_exponent, y_exponent):
    y, X, person = study([1, 2, 5] * 4, seed=seed)
    order = np.random.default_rng(seed).permutation(len(y))
    rescaled = (X + np.array([0, 1e4, 0])) * [1, 10.0**x_exponent, 1]
    changed = fit_random_intercept(y[order] * 10.0**y_exponent, rescaled[order], -3 * person[order])
    original = fit_random_intercept(y, X, person)
    assert_allclose(table(changed)[1:, 2:], table(original)[1:, 2:], rtol=1e-5)


@settings(quick, max_examples=300)
@given(st.lists(st.tuples(*[st.integers(0, 3)] * 4), min_size=1, max_size=10))
def test_any_tiny_study_gives_valid_numbers_or_nan(rows):
    y, a, b, person = np.array(rows).T
    fit = fit_random_intercept(y, np.column_stack([np.ones(len(y)), a, b]), person)
    tested = ~np.isnan(fit.p)
    assert not np.isinf(table(fit)).any()
    assert (fit.standard_errors[tested] > 0).all()
    assert ((fit.df[tested] > 0) & (fit.df[tested] < len(y))).all()
    assert np.isnan(fit.icc) or 0 <= fit.icc <= 1
