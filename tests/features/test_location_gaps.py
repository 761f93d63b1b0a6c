"""A gap is a stay, a journey or unobserved, by the person's earlier days."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from journeys import (
    AT_HOME,
    COMMUTE,
    MONDAY,
    by_day,
    hours,
    journey,
    observed_hours,
    on_the_move,
    without,
)
from moodtrace.features import load_sensor
from moodtrace.localtime import HOUR, Clock
from support import HELSINKI, Read, fixes

NIGHT_SHIFT = [(6, 5000), (6.5, 0), (21.5, 0), (22, 5000)]


@pytest.mark.parametrize("max_gap_minutes", [30, 900])
@pytest.mark.parametrize("seconds", [10, 60, 300])
def test_a_phone_that_is_silent_at_rest_gives_the_same_days(seconds, max_gap_minutes):
    rows = journey([COMMUTE] * 5, seconds)
    dense = by_day(rows, 4).iloc[1:].drop(columns=["routine_index", "circadian_movement"])
    found = by_day(on_the_move(rows), 4, max_gap_minutes=max_gap_minutes).iloc[1:]
    assert list(found["distance_km"]) == pytest.approx([10] * 3, rel=0.01)
    assert list(found["home_minutes"]) == pytest.approx([870] * 3, abs=6)
    dense = dense.drop(columns=["speed_sd_kmh"])
    pd.testing.assert_frame_equal(found[dense.columns], dense, rtol=0.1, check_dtype=False)


def test_a_phone_that_wakes_some_way_from_the_place_has_stayed_there():
    rows = on_the_move(journey([COMMUTE] * 4, 60))
    hour = hours(rows) % 24
    found = by_day(rows[~hour.between(7.9, 8.04) & ~hour.between(16.9, 17.04)], 3).iloc[1:]
    assert list(found["home_minutes"]) == pytest.approx([870] * 2, abs=3)
    assert list(found["distance_km"]) == pytest.approx([10] * 2, rel=0.01)
    assert list(found["place_count"]) == [2, 2]


def test_reported_speed_is_a_mean_over_time_on_a_silent_phone():
    rows = on_the_move(journey([COMMUTE] * 3, 60)).assign(speed=10 / 3.6)
    assert by_day(rows, 2)["reported_speed_kmh"][1] == pytest.approx(10 / 24, rel=0.02)


@pytest.mark.parametrize("minutes", [45, 60, 80])
def test_a_phone_that_dozes_at_night_is_at_home(minutes):
    rows = journey([COMMUTE] * 3, 60)
    rows = rows[(hours(rows) % 24).between(7, 23) | (rows.index % minutes == 0)]
    assert list(by_day(rows, 2)["home_minutes"]) == pytest.approx([870] * 2, abs=2)


@pytest.mark.parametrize("silent_at_rest", [False, True])
@pytest.mark.parametrize("returns", [19, 24 + 7])
@pytest.mark.parametrize("day", [1, 3, 5, 9])
def test_a_logger_that_dies_at_home_and_returns_there_gives_no_day_at_home(
    day, returns, silent_at_rest
):
    whole = journey([COMMUTE] * (day + 3))
    rows = on_the_move(whole) if silent_at_rest else whole
    start, end = 24 * day + 7.5, 24 * day + returns
    rows = pd.concat([without(rows, (start, end)), whole[hours(whole) == end]]).drop_duplicates()
    found = by_day(rows, day + 1).loc[day]
    assert found["distance_km"] != 0
    assert observed_hours(rows.sort_values("time"), day + 1)[day] <= 12.5


@pytest.mark.parametrize("earlier_days", [0, 10])
def test_a_whole_daytime_is_not_bridged_even_for_someone_who_is_always_at_home(earlier_days):
    start = 24 * earlier_days
    rows = without(journey([AT_HOME] * (earlier_days + 2)), (start + 7.5, start + 19))
    assert observed_hours(rows, earlier_days + 1)[-1] == 12.5
    assert np.isnan(by_day(rows, earlier_days + 1)["distance_km"][earlier_days])


def test_a_night_switched_off_is_bridged_unless_the_person_works_nights():
    nights = [(23 + 24 * day, 31 + 24 * day) for day in range(3)]
    assert observed_hours(without(journey([COMMUTE] * 4), *nights), 4) == [24] * 4
    shift = (48 + 21, 72 + 7)
    assert observed_hours(without(journey([NIGHT_SHIFT] * 4), shift), 4) == [24, 24, 21, 17]


def test_an_afternoon_is_bridged_where_the_person_usually_stays_put():
    lunch = [*COMMUTE[:2], (12, 5000), (12.2, 6000), (13, 6000), (13.2, 5000), *COMMUTE[2:]]
    gap = (24 * 4 + 11, 24 * 4 + 15)
    assert observed_hours(without(journey([COMMUTE] * 5), gap), 5)[4] == 24
    assert observed_hours(without(journey([lunch] * 5), gap), 5)[4] == 20
    assert observed_hours(without(journey([COMMUTE] * 5), (11, 15)), 1) == [20]


def test_a_silent_phones_quiet_weekend_stays_if_the_phone_was_in_use(tmp_path):
    rows = on_the_move(journey(([COMMUTE] * 5 + [AT_HOME] * 2) * 2 + [COMMUTE]))
    assert observed_hours(rows, 14)[7:] == [24] * 7
    time = MONDAY + np.arange(15 * 72) * HOUR // 3
    screen = pd.DataFrame({"timestamp": time, "screen_status": np.resize([3, 0], len(time))})
    weekend = Read(tmp_path, {"P/locations.csv": rows, "P/screen.csv": screen}).daily.iloc[12:14]
    assert list(weekend["location_distance_km"]) == [0, 0]
    assert list(weekend["location_home_minutes"]) == [1440, 1440]


def test_a_silent_phone_that_stops_for_good_gives_no_days_at_home():
    rows = on_the_move(journey(([COMMUTE] * 5 + [AT_HOME] * 2) * 2))
    assert by_day(rows, 16)["distance_km"][12:].isna().all()


def test_a_few_polls_a_day_are_no_silent_phone():
    rows = journey([COMMUTE] * 8)
    assert max(observed_hours(rows[(hours(rows) % 24).isin([7, 19])], 8)) <= 12


def test_a_commute_inside_a_short_gap_adds_its_distance_and_a_long_gap_none():
    rows = journey([COMMUTE] * 2)
    assert by_day(without(rows, (7.75, 8.75)), 1)["distance_km"][0] == pytest.approx(10, rel=0.01)
    assert observed_hours(without(rows, (7, 11)), 1) == [20]
    assert observed_hours(without(rows, (7.75, 8.75)), 1, max_bridged_hours=0) == [23]


def test_a_thin_day_feeds_no_routine_or_rhythm():
    elsewhere = [(0, 0), (0.5, 20_000), (23.5, 20_000), (24, 0)]
    rows = without(journey([COMMUTE] * 3 + [elsewhere, COMMUTE]), (72 + 14, 96))
    found, usual = by_day(rows, 5), by_day(journey([COMMUTE] * 5), 5)
    for name in ("routine_index", "circadian_movement"):
        assert np.isnan(found[name][3])
        assert found[name][4] == pytest.approx(usual[name][4], rel=1e-3)


@settings(max_examples=25)
@given(
    days=st.lists(st.sampled_from([COMMUTE, AT_HOME, NIGHT_SHIFT]), min_size=7, max_size=7),
    gaps=st.lists(st.tuples(st.floats(2, 160), st.floats(0.5, 60)), max_size=4),
    silent_at_rest=st.booleans(),
    last=st.integers(1, 4),
)
def test_no_day_uses_a_fix_from_over_24_hours_after_it(days, gaps, silent_at_rest, last):
    whole = journey(days, 600)
    rows = pd.concat([whole[:1], on_the_move(whole[1:])]) if silent_at_rest else whole
    rows = without(rows, *((start, start + length) for start, length in gaps))
    early = by_day(rows[hours(rows) <= 24 * (last + 2)], last + 1, judge=False)
    pd.testing.assert_frame_equal(early, by_day(rows, last + 1, judge=False))


def in_bursts(rows, on, period, phase):
    return rows[(rows["time"] / 60_000 + phase) % period < on]


@given(st.sampled_from([(2, 12), (1, 10), (1, 4), (5, 15)]), st.floats(0, 15), st.integers(0, 99))
@settings(max_examples=20)
def test_a_duty_cycle_adds_nothing_to_a_straight_route_or_to_rest(cycle, phase, seed):
    rows = in_bursts(journey([COMMUTE, AT_HOME], 10, jitter=7, seed=seed), *cycle, phase)
    found = by_day(rows, 2)
    assert list(found["distance_km"]) == pytest.approx([10, 0], rel=0.03)
    assert list(found["moving_minutes"]) == pytest.approx([60, 0], rel=0.15)
    assert list(found["place_count"]) == [2, 1]
    assert found["speed_mean_kmh"][0] == pytest.approx(10, rel=0.15)
    assert found[["speed_sd_kmh", "outlier_time_share"]].isna().all(axis=None)


@pytest.mark.parametrize("metres_a_second", [1.4, 10])
@pytest.mark.parametrize("seed", [101, 102, 103])
def test_a_winding_route_keeps_its_length_with_gps_on_for_2_minutes_in_12(seed, metres_a_second):
    random, second = np.random.default_rng(seed), np.arange(0, 4 * 86_400, 10)
    moving = (second % 86_400 >= 8 * 3600) & (second % 86_400 < 20 * 3600) & (second % 7000 < 1800)
    heading = random.normal(0, 0.3, len(second)).cumsum()
    position = (10 * metres_a_second * moving * np.exp(1j * heading)).cumsum()
    east, north = random.normal([position.real, position.imag], 5)
    rows = fixes(journey([AT_HOME])["time"][0] + second * HOUR // 3600, east, north, 8.0)
    found = by_day(in_bursts(rows, 2, 12, seed), 4).sum()
    assert found["distance_km"] == pytest.approx(moving.sum() * metres_a_second / 100, rel=0.15)
    dense = by_day(rows, 4).sum()
    assert found["moving_minutes"] == pytest.approx(dense["moving_minutes"], rel=0.1)


@pytest.mark.parametrize(("silent_at_rest", "expected"), [(True, [1, 0]), (False, [np.nan] * 2)])
def test_before_a_prompt_only_a_silent_phone_is_still_at_its_last_fix(silent_at_rest, expected):
    rows = journey([COMMUTE] * 3, 60).assign(device=0, speed=3.0)
    rows = on_the_move(rows) if silent_at_rest else without(rows, (57, 64), (66, 72))
    sensor, prompts = load_sensor("location"), MONDAY + HOUR * np.array([48 + 14, 48 + 22])
    chosen = sensor.settings(places=[("work", rows["latitude"].max(), 25)])
    for known in (rows, rows[rows["time"] <= prompts[-1]]):
        found = sensor.before(known, Clock(HELSINKI), chosen, prompts, HOUR)
        np.testing.assert_array_equal(found["location_at_work_now"], expected)
        for name in ("location_distance_km", "location_reported_speed_kmh"):
            np.testing.assert_array_equal(found[name], 0 * np.array(expected))
