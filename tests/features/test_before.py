"""Features of the span before a prompt: by hand, and blind to all that follows the prompt."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from moodtrace.config.simulation import Simulation
from moodtrace.features import load_sensor
from moodtrace.features.observed.prompts import join_before
from moodtrace.localtime import DAY, HOUR, MINUTE, Clock
from moodtrace.readers.notebook import read
from moodtrace.simulate.study import write_study
from support import HELSINKI, fixes, ms

STREAMS = ["screen", "location", "calls", "messages", "apps", "conversation", "network", "mood"]


def at(*times):
    return np.array([ms(f"2024-05-06 {time}") for time in times])


def events(column, rows, **more):
    return pd.DataFrame({"time": at(*rows), column: list(rows.values()), **more})


def before(stream, rows, instants, span=HOUR, **chosen):
    sensor = load_sensor(stream)
    rows = rows.assign(device=rows.get("device", 0))
    return sensor.before(rows, Clock(HELSINKI), sensor.settings(**chosen), instants, span)


def test_sessions_are_cut_at_both_ends_of_overlapping_spans():
    rows = events(
        "state", {"08:50": "unlocked", "09:10": "off", "09:45": "unlocked", "10:20": "off"}
    )
    found = before("screen", rows, at("08:00", "10:00", "10:30", "13:00"))
    np.testing.assert_array_equal(found["screen_unlock_minutes"], [np.nan, 25, 35, np.nan])
    np.testing.assert_array_equal(found["screen_unlock_count"], [np.nan, 1, 1, np.nan])
    assert "screen_regularity" not in found


def test_a_first_event_is_a_change_whatever_an_earlier_span_ended_with():
    rows = events("state", {"01:00": "on", "09:30": "on"})
    assert list(before("screen", rows, at("01:05", "10:00"))["screen_on_count"]) == [1, 1]


def test_streams_that_were_read_for_a_condition_are_left_alone():
    sensor, rows = load_sensor("messages"), events("kind", {"09:30": "sent"}, device=0)
    found = sensor.before(rows, Clock(HELSINKI), sensor.settings(), at("10:00"), HOUR, light=rows)
    assert found["messages_sent_count"] == [1]


def test_a_span_holds_its_end_and_not_its_start():
    rows = events("kind", {"09:00": "outgoing", "10:00": "outgoing"}, seconds=[5, 70])
    assert before("calls", rows, at("10:00"))["calls_outgoing_seconds"] == [70]


def test_a_conversation_ends_at_the_prompt_at_the_latest():
    start = at("09:40")
    rows = pd.DataFrame({"time": start, "start": start * 1.0, "end": start + 7.0 * HOUR})
    assert before("conversation", rows, at("10:00"))["conversation_minutes"] == [20]


def test_no_calls_is_zero_once_the_log_has_begun_and_while_the_phone_senses():
    instants = at("08:00", "09:30", "13:00", "18:00")
    calls = events("kind", {"09:00": "outgoing"}, seconds=60)
    screen = events("state", {"07:30": "on", "11:30": "off", "18:01": "on"})
    parts = {
        "calls": before("calls", calls, instants),
        "screen": before("screen", screen, instants),
    }
    declared = {each.name: each for name in parts for each in load_sensor(name).features}
    joined = join_before(parts, declared, instants, HOUR, {})
    np.testing.assert_array_equal(joined["calls_outgoing_count"], [np.nan, 1, 0, np.nan])
    np.testing.assert_array_equal(joined["screen_on_count"], [1, np.nan, np.nan, np.nan])


def test_one_fix_an_hour_is_enough():
    instants = at("09:00", "10:00", "11:00")
    rows = fixes(instants, 0, [0, 1000, 5000], [10, 30, 0]).assign(
        speed=[2, -1, 0], provider=["GPS", "network", ""]
    )
    places = [("gym", *rows.loc[1, ["latitude", "longitude"]])]
    found = before("location", rows, instants, places=places)
    for name, expected in {
        "accuracy_m": [10, 30, np.nan],
        "reported_speed_kmh": [7.2, np.nan, 0],
        "gps_share": [1, 0, np.nan],
        "latitude": rows["latitude"],
        "at_gym_now": [0, 1, 0],
        "distance_km": [np.nan] * 3,
    }.items():
        np.testing.assert_array_equal(found[f"location_{name}"], expected)


def test_an_hours_travel_and_time_at_a_place():
    minutes = np.arange(181)
    rows = fixes(at("08:00")[0] + minutes * MINUTE, 0, np.interp(minutes, [90, 100], [0, 5000]))
    found = before("location", rows, at("09:00", "10:00"), places=[("campus", 60, 25)])
    assert found["location_distance_km"] == pytest.approx([0, 5], abs=0.01)
    assert found["location_at_campus_minutes"] == pytest.approx([60, 31])


def test_a_fix_is_not_judged_a_jump_by_the_fix_after_the_prompt():
    rows = fixes(at("09:58", "09:59", "10:01"), 0, [0, 50_000, 0])
    assert before("location", rows, at("10:00"))["location_latitude"] == [rows["latitude"][1]]


@pytest.fixture(scope="module")
def streams(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study") / "data"
    write_study(Simulation(people=1, days=4, streams=STREAMS, ios_share=0, dropout=0), [3], folder)
    return {name: next(iter(read(name, format="aware", path=str(folder)))) for name in STREAMS}


@pytest.mark.parametrize("stream", STREAMS)
@settings(max_examples=6, deadline=None, derandomize=True)
@given(seed=st.integers(0, 999), span=st.sampled_from([HOUR, DAY]))
def test_no_row_after_a_prompt_bears_on_it(streams, stream, seed, span):
    rows, random = streams[stream].frame, np.random.default_rng(seed)
    instants = np.sort(random.choice(rows["time"], 12) + random.choice([0, 1, 20 * MINUTE], 12))
    whole = before(stream, rows, instants, span)
    assert any(np.isfinite(whole[name]).any() for name in whole if name.startswith(stream))
    for count in (1, 5, 11):
        known = before(stream, rows[rows["time"] <= instants[count - 1]], instants[:count], span)
        for name, values in known.items():
            np.testing.assert_array_equal(values, whole[name][:count], name)
