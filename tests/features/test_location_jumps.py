"""Wrong fixes are dropped, and fast travel is kept."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from journeys import AT_HOME, COMMUTE, by_day, hours, journey, without
from moodtrace.features import load_sensor
from support import METRES_A_DEGREE


def dropped(rows):
    sensor = load_sensor("location")
    return sensor.screen_rows(rows.assign(device=0), sensor.settings())[1]["impossible jump"]


def displaced(rows, first, count, km):
    rows = rows.reset_index(drop=True)
    rows.loc[first : first + count - 1, "longitude"] += 1000 * np.asarray(km) / METRES_A_DEGREE
    return rows


@given(
    seconds=st.sampled_from([10, 60, 300]),
    at=st.floats(0, 1),
    count=st.integers(1, 8),
    km=st.floats(60, 5000),
    scattered=st.booleans(),
)
def test_a_burst_is_dropped_wherever_it_falls(seconds, at, count, km, scattered):
    rows = journey([COMMUTE], seconds)
    km = (km + 400) * np.resize([1, -2, 3, -1], count) if scattered else km
    rows = displaced(rows, int(at * (len(rows) - count)), count, km)
    assert dropped(rows) == count
    assert by_day(rows, 1)["distance_km"][0] == pytest.approx(10, abs=0.1)


@pytest.mark.parametrize("count", [1, 3, 40])
@pytest.mark.parametrize("side", ["after", "before"])
@pytest.mark.parametrize("gap_hours", [0.8, 5, 40])
def test_a_burst_beside_a_gap_is_dropped(gap_hours, side, count):
    rows = without(journey([AT_HOME] * 3, 60), (10, 10 + gap_hours))
    assert dropped(displaced(rows, 601 - count * (side == "before"), count, 800)) == count


def test_the_true_fixes_between_bursts_at_one_wrong_place_are_kept():
    rows = journey([AT_HOME], 60)
    for first in (0, 20, 45, 300):
        rows = displaced(rows, first, 3, 800)
    assert dropped(rows) == 12
    assert by_day(rows, 1)["distance_km"][0] == 0


def test_a_night_at_a_misplaced_router_is_dropped():
    assert dropped(displaced(journey([COMMUTE] * 2), 12 * 22, 12 * 8, 900)) == 12 * 8


@pytest.mark.parametrize(("seconds", "km"), [(60, 2), (300, 10), (1200, 200), (3600, 500)])
def test_a_lone_fix_out_of_a_stay_and_back_is_dropped_at_any_rate(seconds, km):
    assert dropped(displaced(journey([AT_HOME], seconds), 10, 1, km)) == 1


@pytest.mark.parametrize("in_the_air", ["every fix", "one fix", "none"])
@pytest.mark.parametrize("seconds", [5, 60, 600])
def test_a_flight_there_and_back_counts(seconds, in_the_air):
    rows = journey([AT_HOME, [(8, 0), (10, 1.5e6), (15, 1.5e6), (17, 0)]], seconds)
    gaps = {"every fix": [], "one fix": [(32, 33), (33, 34), (39, 40), (40, 41)]}
    rows = without(rows, *gaps.get(in_the_air, [(32, 34), (39, 41)]))
    assert dropped(rows) == 0
    assert by_day(rows, 2, judge=False)["distance_km"][1] == pytest.approx(3000, rel=0.01)


def test_a_motorway_with_a_turn_at_its_end_is_kept():
    rows = journey([[(8, 0), (9, 120_000), (10, 0)]], 60)
    assert dropped(rows) == 0
    assert by_day(rows, 1)["distance_km"][0] == pytest.approx(240, rel=0.01)


def test_a_jump_that_lasts_costs_only_its_day():
    """Beiwe draws new shifts when it is installed again."""
    rows = journey([COMMUTE] * 4, 60)
    rows.loc[hours(rows) > 36, "longitude"] += 70
    np.testing.assert_allclose(by_day(rows, 4)["distance_km"], [10, np.nan, 10, 10], atol=0.01)
