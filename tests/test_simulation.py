"""Spoiling does to the files what it says, and nothing to the people."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from moodtrace.config.simulation import Simulation, Spoil
from moodtrace.errors import InputError
from moodtrace.localtime import HOUR, MINUTE
from moodtrace.simulate.layouts import streams_of
from moodtrace.simulate.mobility import WORK, plan_itinerary, true_mobility
from moodtrace.simulate.outages import befalls
from moodtrace.simulate.person import draw_person
from moodtrace.simulate.phone import screen_sessions
from moodtrace.simulate.routine import routine
from moodtrace.simulate.study import write_study

STEADY = {"dropout": 0, "gap_rate": 0, "travel_share": 0, "ios_share": 0, "ring_layout": "table"}
STREAMS = "screen calls location battery motion steps actigraphy heart_rate sleep_log beats"
KINDS = [name for name in Spoil.model_fields if name != "with_depression"]


def people(count, seed=1, **given):
    simulation = Simulation(**STEADY | given)
    return [draw_person("P", simulation, [seed, number]) for number in range(count)]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """Tables by name, with the column `who`."""

    @cache
    def written(**spoil):
        folder = tmp_path_factory.mktemp("study")
        given = {"people": 3, "days": 4, "survey_every_days": 2, "location_seconds": 60}
        write_study(
            Simulation(**STEADY, **given, streams=STREAMS.split(), spoil=spoil), [2], folder
        )
        return {
            path.stem: pd.concat(
                pd.read_csv(folder / f"SYN000{n + 1}" / path.name).assign(who=n) for n in range(3)
            )
            for path in folder.glob("SYN0001/*.csv")
        } | {"truth": pd.read_csv(folder / "truth.csv")}

    return written


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_changes_the_sensors_files_and_not_the_people(files, kind):
    sound, spoiled = files(), files(**{kind: 1})
    changed = {name for name in sound if not sound[name].equals(spoiled[name])} - {"truth"}
    assert changed
    assert not changed & {"phq9", "timezone"}
    pd.testing.assert_frame_equal(spoiled["truth"][sound["truth"].columns], sound["truth"])
    assert len(spoiled["screen"].merge(sound["screen"])) == len(spoiled["screen"])


def test_the_truth_has_the_hours_that_were_lost(files):
    spoiled = files(dead_app=1, not_worn=1)
    lost = spoiled["truth"].groupby("participant").head(-1).filter(like="lost").sum()
    for name, device in (("motion", "phone"), ("heart_rate", "watch")):
        minutes = len(files()[name]) - len(spoiled[name])
        assert minutes == pytest.approx(60 * lost[f"{device}_lost_hours"], abs=12)
        assert minutes > 600


def test_a_watch_on_a_table_writes_blips_or_noise_or_nothing(files):
    spoiled = files(not_worn=1)
    rows = spoiled["actigraphy"].merge(spoiled["heart_rate"], "left")
    moving = (rows["counts"] > 0)[rows["bpm"].isna()].groupby(rows["who"]).mean()
    assert moving.to_dict() == {0: pytest.approx(0.012, abs=0.01), 1: pytest.approx(0.5, abs=0.1)}


def test_a_night_off_takes_no_unlock_and_some_phones_log_the_shutdown(files):
    spoiled = files(nights_off=1)
    assert len(spoiled["screen"]) == pytest.approx(len(files()["screen"]), abs=4)
    assert len(spoiled["motion"]) / len(files()["motion"]) == pytest.approx(0.8, abs=0.05)
    assert set(spoiled["battery"].query("battery_status == -1")["who"]) == {0, 2}


def test_records_in_pieces_add_up_to_the_whole(files):
    for name, column in (("sleep_log", "asleep_minutes"), ("steps", "steps")):
        whole, pieces = files()[name], files(split_records=1)[name]
        assert len(pieces) > 1.5 * len(whole)
        assert pieces[column].sum() == whole[column].sum()


def test_gps_on_a_duty_cycle_is_on_for_two_minutes_in_twelve(files):
    fixes = files(duty_cycle=1)["locations"]
    steps = (fixes.groupby("who")["timestamp"].diff() / MINUTE).round()
    assert set(steps.dropna()) == {1, 11}


def test_depression_raises_the_odds():
    drawn = people(400, days=20, stable_share=1, spoil={"dead_app": 0.2, "with_depression": 1})
    high = [each for each in drawn if 0.5 < each.depression[0] < 1.5]
    # Odds of 1 to 4, times e, are a chance of 0.40.
    assert np.mean([befalls(each, "dead_app") for each in high]) == pytest.approx(0.39, abs=0.04)


@settings(max_examples=10)
@given(seed=st.integers(0, 10**6), winding=st.floats(0.05, 1))
def test_journeys_are_longer_than_a_straight_line_by_the_winding(seed, winding):
    straight, wound = (
        true_mobility(person, plan_itinerary(person))["location_distance_km"].sum()
        for each in (0, winding)
        for person in people(1, seed, days=7, winding=each)
    )
    assert wound == pytest.approx((1 + winding) * straight, rel=0.02)


def test_night_workers_work_at_night_and_sleep_by_day():
    shares = []
    for person in people(6, days=14, shift_share=1, effect=0):
        life = routine(person)
        hour = (life.time + person.clock.offsets(life.time)) // HOUR % 24
        unlocks = (screen_sessions(person)[0] - life.time[0]) // MINUTE
        parts = life.place[hour == 2] == WORK, life.asleep[hour == 12], life.asleep[unlocks]
        shares.append([part.mean() for part in parts])
    at_work_at_two, asleep_at_noon, asleep_at_an_unlock = np.mean(shares, axis=0)
    assert at_work_at_two > 0.2
    assert asleep_at_noon > 0.4
    assert asleep_at_an_unlock < 0.08


@pytest.mark.parametrize("persistence", [0, 0.6])
def test_a_day_resembles_the_one_before(persistence):
    (person,) = people(1, days=2000, effect=0, persistence=persistence)
    days = pd.Series(person.tendency("screen", "count", 1))
    assert [days.autocorr(), days.std()] == pytest.approx([persistence, 0.6], abs=0.06)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"layout": "brighten_v1", "spoil": {"dead_app": 0.1}}, "no raw rows to spoil"),
        ({"streams": "steps", "effects": {"steps": 1}}, "'steps' has no effect of its own"),
    ],
)
def test_settings_that_would_do_nothing_are_refused(given, message):
    with pytest.raises(InputError, match=message):
        streams_of(Simulation(**given))
