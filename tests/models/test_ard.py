"""ARD regression is scikit-learn's, whatever the columns."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import ARDRegression

from moodtrace.models.learners.ard import Ard


@given(
    st.integers(0, 999),
    st.sampled_from([8, 60]),
    st.sampled_from([{}, {"fit_intercept": False}, {"threshold_lambda": 20, "alpha_2": 0.1}]),
)
def test_agrees_with_scikit_learn(seed, rows, settings):
    """Among the columns are copies, a constant and a full set of categories."""
    random = np.random.default_rng(seed)
    x, category = random.normal(size=(2 * rows, 5)), np.eye(3)[random.integers(3, size=2 * rows)]
    x = np.column_stack([x, x[:, [0, 0, 3]], np.zeros(2 * rows), category])
    y = 3 + 2 * x[:rows, 0] - x[:rows, 1] + random.normal(size=rows)
    ours, theirs = (kind(**settings).fit(x[:rows], y) for kind in (Ard, ARDRegression))
    np.testing.assert_allclose(ours.predict(x), theirs.predict(x), atol=0.01)


@pytest.mark.parametrize("slope", [0, 1, 1000])
def test_an_exact_fit_with_collinear_columns(slope):
    x = np.random.default_rng(0).normal(size=(3000, 3))
    x[:, 2] = x[:, 0] + x[:, 1]
    y = 7 + slope * x[:, 0]
    np.testing.assert_allclose(Ard().fit(x, y).predict(x), y, atol=1e-3)
