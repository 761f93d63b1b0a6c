"""The bootstrap's own draws and percentiles, against theory and numpy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from moodtrace.statistics.bootstrap import _percentiles, resample_counts


@pytest.mark.parametrize("rows", [3, 55])
def test_each_rows_count_is_binomial(rows):
    counts = resample_counts(np.random.SFC64(1), 40_001, rows)
    assert (counts.sum(axis=1) == rows).all()
    for times in range(4):
        chance = stats.binom.pmf(times, rows, 1 / rows)
        assert (counts == times).mean(axis=0) == pytest.approx(chance, abs=0.01)


@given(st.integers(1, 300), st.floats(0, 0.5))
def test_percentiles_are_numpys(size, tail):
    draws = np.random.default_rng(size).normal(size=size)
    found = _percentiles(np.append([np.nan, np.inf], draws), tail)
    assert found == pytest.approx(np.quantile(draws, [tail, 1 - tail]))
