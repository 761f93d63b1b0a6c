from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from moodtrace.statistics.rubin import pool

pytestmark = pytest.mark.filterwarnings("error")

ESTIMATES = [0.42, 0.31, 0.55, 0.38, 0.47]
STANDARD_ERRORS = [0.15, 0.17, 0.14, 0.16, 0.18]

# R 4.5.3, mice 3.19.0, for each complete-data df:
#   with(mice::pool.scalar(estimates, standard_errors^2, n = complete_df + 1, k = 1), c(
#     qbar, sqrt(t), df, qbar + qt(c(0.025, 0.975), df) * sqrt(t),
#     2 * pt(-abs(qbar) / sqrt(t), df), fmi))
MICE = {
    8: [0.426, 0.18888091, 4.3399448, -0.082607978, 0.93460798, 0.081886424, 0.47387671],
    250.5: [0.426, 0.18888091, 40.449791, 0.044389617, 0.80761038, 0.029586142, 0.31011261],
    np.inf: [0.426, 0.18888091, 52.197552, 0.047016857, 0.80498314, 0.028327551, 0.30302792],
}


@pytest.mark.parametrize("complete_df", MICE)
def test_matches_mice(complete_df):
    pooled = pool(ESTIMATES, STANDARD_ERRORS, complete_df)
    assert_allclose(astuple(pooled), MICE[complete_df], rtol=1e-7)


def test_the_degrees_of_freedom_of_the_copies_are_averaged():
    pooled = pool(ESTIMATES, STANDARD_ERRORS, [6, 7, 8, 9, 10])
    assert_allclose(astuple(pooled), MICE[8], rtol=1e-7)


@pytest.mark.parametrize("copies", [1, 3, 20])
def test_copies_that_agree_keep_the_complete_data_test(copies):
    # With 2 df, the two-sided p of t is 1 - t / sqrt(2 + t^2).
    pooled = pool([0.1] * copies, [0.05] * copies, 2)
    assert (pooled.df, pooled.missing_information) == (2, 0)
    assert_allclose([pooled.se, pooled.p], [0.05, 1 - 2 / np.sqrt(6)], rtol=1e-12)


def test_a_copy_that_could_not_be_fitted_leaves_no_result():
    assert np.isnan(astuple(pool([0.1, np.nan], [0.2, 0.2], 10))).all()


def test_an_estimate_without_a_standard_error_has_no_test():
    assert_allclose(astuple(pool([0.1, 0.3], [0.2, np.nan], 10)), [0.2] + [np.nan] * 6)


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.floats(-5, 5), min_size=1, max_size=20), st.floats(0.1, 5), st.floats(1, 1000))
def test_imputation_never_adds_certainty(estimates, se, complete_df):
    pooled = pool(estimates, [se] * len(estimates), complete_df)
    assert pooled.se >= se * (1 - 1e-12)
    assert 0 < pooled.df <= complete_df
    assert 0 <= pooled.missing_information <= 1
    assert (pooled.p < 0.05) == (pooled.low > 0 or pooled.high < 0)
