import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from moodtrace.statistics.imputation import impute_multilevel

pytestmark = pytest.mark.filterwarnings("error")


def study(people=60, rows_each=4, features=3, seed=1):
    """Features have variance 1 at each level. The first has slopes 1 within and -1 between."""
    rng = np.random.default_rng(seed)
    person = np.repeat(np.arange(people), rows_each)
    values = rng.normal(size=(people, features))[person] + rng.normal(size=(len(person), features))
    means = person_means(values[:, 0], person)
    noise = rng.normal(size=people)[person] + rng.normal(size=len(person))
    return (values[:, 0] - means) - means + 0.7 * noise, values, person


def person_means(column, person):
    return (np.bincount(person, column) / np.bincount(person))[person]


def gaps(person, unit):
    """Two fifths of the rows."""
    return (person if unit == "person" else np.arange(len(person))) % 5 < 2


def impute(y, values, person, copies=3, iterations=3, seed=1):
    return impute_multilevel(values, y[:, None], person, copies, iterations, seed)


def slopes_and_variances(y, x, person):
    means = person_means(x, person)
    within, between = np.polyfit(x - means, y, 1)[0], np.polyfit(means, y, 1)[0]
    return within, between, np.var(x - means), np.var(means)


@pytest.mark.parametrize("unit", ["person", "row"])
def test_both_levels_keep_their_own_slope_and_variance(unit):
    y, full, person = study(people=3000, rows_each=3)
    values = np.where(gaps(person, unit)[:, None], np.nan, full)
    found = [slopes_and_variances(y, copy[:, 0], person) for copy in impute(y, values, person, 8)]
    assert_allclose(np.mean(found, axis=0), slopes_and_variances(y, full[:, 0], person), rtol=0.04)


def test_a_persons_other_rows_inform_their_gaps():
    y, full, person = study(people=200)
    full[:, 1] += 5 * np.random.default_rng(2).normal(size=200)[person]
    lacking = gaps(person, "row")
    filled = impute(y, np.where(lacking[:, None], np.nan, full), person)[0]
    assert np.corrcoef(filled[lacking, 1], full[lacking, 1])[0, 1] > 0.9


def test_gaps_that_depend_on_the_outcome_leave_no_bias():
    y, full, person = study(people=3000, rows_each=1)
    lacking = np.random.default_rng(2).random(len(y)) < np.where(y > 0, 0.7, 0.1)
    filled = impute(y, np.where(lacking[:, None], np.nan, full), person)
    assert full[~lacking, 0].mean() - full[:, 0].mean() > 0.3
    assert_allclose(filled[:, :, 0].mean(), full[:, 0].mean(), atol=0.06)


def test_further_complete_predictors_are_used():
    y, full, person = study()
    lacking = gaps(person, "person")
    values = np.where(lacking, np.nan, full[:, 1] + 0.1 * full[:, 2])[:, None]
    filled = impute_multilevel(values, np.column_stack([y, full[:, 1]]), person, 1, 1, 1)
    assert np.corrcoef(filled[0, lacking, 0], full[lacking, 1])[0, 1] > 0.95


@pytest.mark.parametrize("unit", ["person", "row"])
def test_collinear_features_stay_collinear_and_keep_their_link_to_the_outcome(unit):
    y, values, person = study(people=600)
    values[:, 1] = values[:, 0] / np.log(2)
    values[gaps(person, unit), :2] = np.nan
    # Gaps of another shape force further sweeps.
    values[::7, 2] = np.nan
    filled = impute(y, values, person)
    assert_allclose(filled[:, :, 1], filled[:, :, 0] / np.log(2))
    assert_allclose(slopes_and_variances(y, filled[0, :, 1] * np.log(2), person)[:2], [1, -1], 0.12)


def test_later_sweeps_use_features_that_are_filled_later():
    y, full, person = study(people=200)
    full[:, 2] = full[:, 1] + 0.2 * full[:, 2]
    values = full.copy()
    values[0::5, 1] = values[1::5, 2] = values[2::5, 2] = np.nan
    filled = impute(y, values, person, copies=1, iterations=5)[0]
    assert np.corrcoef(filled[0::5, 1], full[0::5, 1])[0, 1] > 0.9


def test_a_feature_constant_within_people_stays_so():
    y, values, person = study()
    values[:, 1] = person_means(values[:, 1], person)
    values[gaps(person, "row") | gaps(person, "person"), 1] = np.nan
    filled = impute(y, values, person)[:, :, 1].reshape(3, 60, 4)
    assert_array_equal(np.ptp(filled, axis=2), 0)


def test_constant_features_are_filled_and_nearly_empty_ones_are_not():
    y, values, person = study(features=5)
    values[:, 1] = np.where(gaps(person, "row"), np.nan, 0.1)
    values[:, 2] = np.nan
    values[person >= 4, 3] = np.nan
    values[np.arange(len(y)) % 30 > 0, 4] = np.nan
    filled = impute(y, values, person)[0]
    assert_array_equal(filled[:, 1], 0.1)
    assert_array_equal(filled[:, 2:], values[:, 2:])


def test_tied_donors_all_take_part():
    y, values, person = study(people=500, rows_each=1, features=1)
    lacking = gaps(person, "row")
    values[lacking] = np.nan
    filled = impute((y > 0).astype(float), values, person)[0]
    assert len(np.unique(filled[lacking])) > 100


def test_more_features_than_rows_still_leave_uncertainty():
    y, full, person = study(people=10, rows_each=3, features=40)
    lacking = np.random.default_rng(2).random(full.shape) < 0.2
    filled = impute(y, np.where(lacking, np.nan, full), person, copies=2, iterations=2)
    assert np.isfinite(filled).all()
    assert (filled[0] != filled[1])[lacking].mean() > 0.8


def test_the_seed_fixes_the_copies():
    y, values, person = study()
    values[gaps(person, "row")] = np.nan
    assert_array_equal(impute(y, values, person), impute(y, values, person))
    assert not np.array_equal(impute(y, values, person), impute(y, values, person, seed=2))


def test_a_gap_in_the_outcome_is_refused():
    y, values, person = study()
    y[0] = np.nan
    with pytest.raises(ValueError, match="no gaps"):
        impute(y, values, person)


@pytest.mark.parametrize("setting", ["copies", "iterations"])
def test_zero_copies_or_iterations_are_refused(setting):
    with pytest.raises(ValueError, match="at least one"):
        impute(*study(), **{setting: 0})


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(st.integers(0, 999), st.integers(1, 25), st.integers(1, 4), st.floats(0, 0.7), st.booleans())
def test_observed_values_stay_and_only_they_are_handed_on(seed, people, rows_each, share, binary):
    y, values, person = study(people, rows_each, seed=seed)
    if binary:
        y, values = (y > 1).astype(float), (values > 1).astype(float)
    values[np.random.default_rng(seed).random(values.shape) < share] = np.nan
    original = values.copy()
    filled = impute(y, values, 3 * person - 7, copies=1, iterations=2)[0]
    assert_array_equal(values, original)
    for before, after in zip(values.T, filled.T, strict=True):
        seen = ~np.isnan(before)
        assert_array_equal(after[seen], before[seen])
        assert np.isin(after, before).all() or np.isnan(after[~seen]).all()
