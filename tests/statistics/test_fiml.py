import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from moodtrace.statistics.fiml import fiml_correlations

pytestmark = pytest.mark.filterwarnings("error")
quick = settings(derandomize=True, deadline=None, database=None, max_examples=25)

# R 4.5.3, lavaan 0.7.2, on incomplete() written out as a data frame:
#   r <- lavaan::lavCor(data, missing = "fiml", output = "cor"); r[lower.tri(r)]
LAVAAN = [0.2171385, -0.2922863, 0.1691088, -0.4612322, 0.2299399, -0.08860862]


def complete(seed=1, rows=200):
    """RandomState's stream never changes."""
    rng = np.random.RandomState(seed)
    return rng.normal(size=(rows, 1)) * [1, 0.8, -1.2, 0.3] + rng.normal(size=(rows, 4))


def incomplete(seed=1):
    values = complete(seed)
    values[values[:, 0] > 0.5, 1:3] = np.nan
    values[np.random.RandomState(seed).random_sample(values.shape) < 0.15] = np.nan
    return values


def pairs(correlations):
    return correlations[np.triu_indices(4, 1)]


def test_matches_lavaan():
    assert_allclose(pairs(fiml_correlations(incomplete())), LAVAAN, atol=1e-6)


def test_gaps_in_one_variable_give_the_closed_form():
    # The likelihood factors into that of x, and that of the regression of y on x.
    x, y = complete()[:, :2].T
    seen = x < 0
    slope, intercept = np.polyfit(x[seen], y[seen], 1)
    noise = np.var(y[seen] - intercept - slope * x[seen])
    expected = slope * x.std() / np.sqrt(slope**2 * x.var() + noise)
    result = fiml_correlations(np.column_stack([x, np.where(seen, y, np.nan)]))
    assert_allclose(result[0, 1], expected, atol=1e-6)


@pytest.mark.parametrize("further_gaps", [0, 60])
def test_a_collinear_column_repeats_its_twin(further_gaps):
    values = incomplete()
    twin = 5 - values[:, 1] / np.log(2)
    twin[:further_gaps] = np.nan
    result = fiml_correlations(np.column_stack([values, twin]))
    assert_allclose(pairs(result), LAVAAN, atol=1e-5)
    assert_allclose(result[4], -result[1], atol=1e-5)


@pytest.mark.parametrize("filler", [0.0, 0.1, np.nan])
def test_a_constant_or_empty_column_is_nan_and_changes_nothing_else(filler):
    result = fiml_correlations(np.column_stack([incomplete(), np.full(200, filler)]))
    assert np.isnan([result[4], result[:, 4]]).all()
    assert_allclose(pairs(result), LAVAAN, atol=1e-6)


def test_a_pair_never_seen_together_is_nan():
    values = complete()
    values[:100, 1] = values[100:, 2] = np.nan
    assert np.argwhere(np.isnan(fiml_correlations(values))).tolist() == [[1, 2], [2, 1]]


@pytest.mark.parametrize("rows", [0, 1, 2])
def test_too_few_rows_are_nan(rows):
    assert np.isnan(fiml_correlations(complete(rows=rows))).all()


@quick
@given(st.integers(0, 999), st.integers(3, 40))
def test_complete_data_give_pearson_correlations(seed, rows):
    values = complete(seed, rows)
    assert_allclose(fiml_correlations(values), np.corrcoef(values.T), atol=1e-12)


@settings(quick, max_examples=10)
@given(st.integers(0, 999), st.integers(-8, 8))
def test_the_matrix_is_valid_whatever_the_units_and_row_order(seed, exponent):
    values = incomplete(seed)
    result = fiml_correlations(values)
    assert np.linalg.eigvalsh(result).min() > 0
    rescaled = (values[::-1] + 1000) * [1, 10.0**exponent, 1, 1]
    assert_allclose(fiml_correlations(rescaled), result, atol=1e-7)
