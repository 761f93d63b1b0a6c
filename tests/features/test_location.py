"""Location features against known itineraries."""

from math import log

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from moodtrace.config.simulation import Simulation
from moodtrace.features.location import stays
from moodtrace.features.location.sensor import SENSOR
from moodtrace.localtime import HOUR, Clock
from moodtrace.simulate.study import write_study
from support import HELSINKI, Read, fixes, ms

START = ms("2024-05-06")
# Hour, metres east, metres north: home, 8 hours at work, 2 at a third place, home. 20 km.
DAY = [
    (0, 0, 0),
    (8, 0, 0),
    (8.4, 7500, 0),
    (16.4, 7500, 0),
    (16.6, 7500, 4000),
    (18.6, 7500, 4000),
    (19, 0, 0),
]
HOURS = np.array([13, 8, 2])


def track(seconds, jitter=0.0, days=3, latitude=60.0, route=DAY, accuracy=None):
    hours = np.arange(0, 24 * days + 0.5, seconds / 3600)
    turns = np.array(route).T
    random = np.random.default_rng(0)
    east, north = (
        np.interp(hours % 24, turns[0], axis) + random.normal(0, jitter, len(hours))
        for axis in turns[1:]
    )
    return fixes(
        START + np.round(hours * HOUR),
        east,
        north,
        max(jitter, 5) if accuracy is None else accuracy,
        latitude,
    )


def features(rows, **settings):
    return (
        SENSOR.daily(rows, Clock(HELSINKI), **settings)
        .dropna(subset="location_distance_km")
        .rename(columns=lambda name: name.removeprefix("location_"))
    )


@pytest.mark.parametrize("jitter", [0, 15, 50])
@pytest.mark.parametrize("seconds", [1, 60, 300, 1200])
def test_a_known_day_at_every_rate(seconds, jitter):
    days = features(track(seconds, jitter))
    share = HOURS / HOURS.sum()
    places = np.array([[0, 0], [7500, 0], [7500, 4000]])
    variance = share @ ((places - share @ places) ** 2).sum(axis=1)
    assert len(days) == 3
    assert list(days["distance_km"]) == pytest.approx([20] * 3, rel=0.04)
    assert list(days["place_count"]) == [3] * 3
    assert list(days["transition_count"]) == [3] * 3
    assert list(days["home_minutes"]) == pytest.approx([780] * 3, abs=5 + seconds / 60)
    assert list(days["entropy"]) == pytest.approx([-share @ np.log(share)] * 3, abs=0.03)
    assert list(days["normalized_entropy"]) == pytest.approx(list(days["entropy"] / log(3)))
    assert list(days["log_variance"]) == pytest.approx([log(variance)] * 3, abs=0.05)
    assert list(days["radius_of_gyration_km"]) == pytest.approx(
        [variance**0.5 / 1000] * 3, rel=0.03
    )


def test_speed_stays_and_rhythm():
    day = features(track(30, days=4)).iloc[-1]
    assert day["speed_mean_kmh"] == pytest.approx(20, rel=0.05)
    legs = np.array([7.5 / 0.4, 4 / 0.2, 8.5 / 0.4])
    assert day["speed_sd_kmh"] == pytest.approx(
        np.sqrt(np.average((legs - 20) ** 2, weights=[2, 1, 2])), abs=0.3
    )
    assert day["moving_to_static_ratio"] == pytest.approx(1 / 23, rel=0.1)
    found = [day[f"stay_{name}_minutes"] for name in ("mean", "sd", "min", "max")]
    assert found == pytest.approx([60 * HOURS.mean(), 60 * HOURS.std(ddof=1), 120, 780], abs=2)
    assert day["routine_index"] == pytest.approx(23 / 24, abs=0.03)
    turns = np.array(DAY).T
    waves = [
        np.fft.rfft(np.interp(np.arange(96) / 4, turns[0], axis))[1] / 96 for axis in turns[1:]
    ]
    assert day["circadian_movement"] == pytest.approx(log(2 * (np.abs(waves) ** 2).sum()), abs=0.01)


def test_a_short_stop_is_an_outlier_and_no_place():
    route = [(0, 0, 0), (8, 0, 0), (8.2, 4000, 0), (8.3, 4000, 0), (8.5, 0, 0)]
    day = features(track(30, route=route)).iloc[0]
    assert day["place_count"] == 1
    assert day["outlier_time_share"] == pytest.approx(0.1 / 23.6, rel=0.15)


@pytest.mark.parametrize("accuracy", [50, np.nan])
@pytest.mark.parametrize("seconds", [1, 300, 1200])
def test_jitter_at_rest_is_not_travel(seconds, accuracy):
    days = features(track(seconds, 50, route=DAY[:1], accuracy=accuracy))
    assert (days["distance_km"] < 0.3).all()
    assert list(days["place_count"]) == [1] * 3
    assert list(days["normalized_entropy"]) == [0] * 3
    assert list(days["home_minutes"]) == pytest.approx([1440] * 3, abs=20)


@given(st.floats(-80, 80).filter(bool), st.floats(-180, 180))
def test_metres_are_the_same_everywhere(latitude, longitude):
    rows = track(600, days=1, latitude=latitude)
    rows["longitude"] = (rows["longitude"] - 25 + longitude + 180) % 360 - 180
    assert features(rows, min_hours=1)["distance_km"].iloc[0] == pytest.approx(20, rel=0.01)


def test_features_are_weighted_by_time_not_by_fixes():
    dense, sparse = track(5), track(1200)
    at_work = lambda rows: ((rows["time"] - START) / HOUR % 24).between(9, 16)  # noqa: E731
    mixed = pd.concat([dense[at_work(dense)], sparse[~at_work(sparse)]])
    columns = ["entropy", "log_variance", "home_minutes"]
    pd.testing.assert_frame_equal(features(mixed)[columns], features(sparse)[columns], rtol=1e-3)


@pytest.mark.parametrize("seconds", [1, 300, 1200])
def test_the_simulators_truth_is_recovered_from_its_files(tmp_path, seconds):
    people = 1 if seconds == 1 else 6
    simulation = Simulation(
        people=people, days=4, winding=0, location_seconds=seconds, streams="location", gap_rate=0
    )
    write_study(simulation, [5], tmp_path / "data")
    found = Read(tmp_path).daily.dropna(subset="location_distance_km")
    truth = pd.read_csv(tmp_path / "data/truth.csv", index_col=[0, 1]).loc[found.index]
    assert len(found) == 4 * people
    assert list(found["location_distance_km"]) == pytest.approx(
        list(truth["location_distance_km"]), rel=0.02, abs=0.1
    )
    assert list(found["location_place_count"]) == list(truth["location_place_count"])
    assert list(found["location_home_minutes"]) == pytest.approx(
        list(truth["location_home_minutes"]), abs=2 + 1.1 * seconds / 60
    )


def test_pauses_and_speeds_are_missing_where_fixes_are_too_sparse_to_show_them():
    hidden = ["outlier_time_share", "moving_minutes", "speed_mean_kmh", "speed_sd_kmh"]
    assert features(track(1200))[hidden].isna().all(axis=None)


@pytest.mark.parametrize("seconds", [30, 120, 300])
def test_the_ends_of_a_trip_do_not_slow_its_speed(seconds):
    route = [(0, 0, 0), (8.04, 0, 0), (8.37, 6600, 0), (16.04, 6600, 0), (16.37, 0, 0)]
    assert features(track(seconds, route=route))["speed_mean_kmh"].iloc[0] == pytest.approx(
        20, 0.05
    )


@given(st.floats(-180, 180), st.floats(-1, 1), st.sampled_from([-122.0, 25.0, 151.0]))
def test_beiwes_shift_moves_distances_by_3_percent_at_most(east, north, longitude):
    """At 60 degrees north, one more degree shortens the way east by 3%."""
    rows = track(600, days=1)
    rows["longitude"] += longitude - 25 + east
    rows["latitude"] += north
    day = features(rows).iloc[0]
    assert day["distance_km"] == pytest.approx(20, rel=0.03)
    assert day["place_count"] == 3


@pytest.mark.parametrize("jitter", [15, 30, 60])
def test_taking_points_in_blocks_changes_no_stay(monkeypatch, jitter):
    rows = track(60, jitter, accuracy=10)
    in_blocks = features(rows)
    monkeypatch.setattr(stays, "_BLOCK", 1)
    pd.testing.assert_frame_equal(features(rows), in_blocks)
