"""Times of day pool, scale and compare on a circle, wherever a day's scale is cut."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from moodtrace.config.rows import Cleaning, Outcome, Window
from moodtrace.features.variants import scaled
from moodtrace.windows.assemble import Assembly
from moodtrace.windows.cohort import CohortData

DAYS = pd.date_range("2024-05-01", periods=29, unit="s")


def as_bedtime(minutes):
    return (np.asarray(minutes, float) + 720) % 1440 - 720


def sample(bedtimes, pooling="circular", **window):
    """Each person's times, a day each, with an answer after every 14 days."""
    daily = pd.concat(
        pd.DataFrame({"participant": who, "date": DAYS[: len(times)], "bed": as_bedtime(times)})
        for who, times in bedtimes.items()
    )
    answers = pd.DataFrame(
        [(who, day, "", 5.0) for who in bedtimes for day in DAYS[14::14]],
        columns=["participant", "date", "wave", "outcome"],
    )
    dictionary = pd.DataFrame({"stream": "sleep", "pooling": pooling, "days_a_week": 7}, ["bed"])
    dictionary["coverage"] = False
    coverage = daily.assign(stream="sleep", has_features=daily["bed"].notna(), reason="")
    coverage[["hours", "observed_hours"]] = np.nan
    cohort = CohortData(daily, dictionary, coverage, pd.DataFrame(), answers, 0, False)
    return Assembly(cohort, Outcome(survey="phq9"), Cleaning(), []).of_days(Window(**window))


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.integers(0, 1439))
def test_a_window_is_pooled_alike_at_any_time_of_day(start):
    later = 10.0 * np.arange(14)
    later[[5, 8]] = np.nan
    row = sample({"P": start + later}, pool=["mean", "median", "sd", "slope"]).rows.iloc[0]
    assert as_bedtime(row[["bed", "bed_window_median"]] - start) == pytest.approx([65, 65])
    assert row["bed_window_sd"] == pytest.approx(np.nanstd(later, ddof=1))
    assert row["bed_window_slope"] == pytest.approx(10)


@pytest.mark.parametrize("rows", ["window", "day"])
def test_night_sleepers_keep_their_values(rows):
    random = np.random.default_rng(0)
    bedtimes = {f"P{n}": random.normal(random.normal(0, 90), 70, 28) for n in range(20)}
    found, plain = (sample(bedtimes, how, rows=rows).rows for how in ("circular", "mean"))
    pd.testing.assert_frame_equal(found, plain, check_exact=True)


@pytest.mark.parametrize("rows", ["window", "day"])
def test_people_and_windows_on_both_sides_of_noon_are_neighbours(rows):
    bedtimes = {
        "before": [710] * 28,
        "after": [730] * 28,
        "both": [700] * 14 + [740] * 14,
        **{f"night{n}": [-30 + 20 * n] * 28 for n in range(8)},
    }
    people = sample(bedtimes, rows=rows).by_person().rows.set_index("participant")["bed"]
    assert people[["before", "both", "after", "night0"]].tolist() == [710, 720, 730, -30]


def test_a_large_sd_is_no_time_of_day():
    found = sample({"steady": [0] * 14, "shifts": [-60, 480] * 7}, pool=["sd"])
    assert found.clock_times == []
    assert found.rows["bed"].tolist() == pytest.approx([270 * np.sqrt(14 / 13), 0])


def test_another_cohort_is_put_on_the_scale_of_the_first():
    home = sample({"A": [600] * 14, "B": [700] * 14})
    other = sample({"C": [740] * 14, "D": [760] * 14})
    assert other.rows["bed"].tolist() == [-700, -680]
    assert other.with_times_on_a_line(like=home).rows["bed"].tolist() == [740, 760]


@pytest.mark.parametrize("method", ["zscore", "minmax"])
def test_scaling_is_the_same_around_noon_as_around_midnight(method):
    times = np.random.default_rng(1).normal(0, 80, 40)
    times[[0, 7, 25]] = np.nan
    index = pd.MultiIndex.from_product([["A", "B"], range(20)], names=["participant", "date"])
    shifted = pd.Series(as_bedtime(times + np.repeat([720, 660], 20)), index)
    found = scaled(shifted, method, 3, circular=True)
    np.testing.assert_allclose(found, scaled(pd.Series(times, index), method, 3), atol=1e-9)
    np.testing.assert_array_equal(found[:9], scaled(shifted[:9], method, 3, circular=True))
