"""Nights, naps, stages and the regularity of sleep."""

import numpy as np
import pandas as pd
import pytest

from moodtrace.localtime import HOUR
from support import Read, ms
from wearables.watches import daily, rows


def log(*spans, **columns):
    start, end = ([ms(f"2024-{span[side]}") for span in spans] for side in (0, 1))
    return pd.DataFrame({"start": start, "time": end, **columns})


def nights(bedtimes):
    """Eight hours from each hour after midnight; None is a night with no record."""
    start = ms("2024-03-04") + HOUR * (24 * np.arange(len(bedtimes)) + np.array(bedtimes, float))
    start = start[~np.isnan(start)].astype(int)
    return pd.DataFrame({"start": start, "time": start + 8 * HOUR})


def test_a_night_belongs_to_the_day_on_which_it_ends():
    found = daily(
        "sleep_log",
        log(
            ("03-04 23:30", "03-05 07:30"),
            ("03-05 14:00", "03-05 15:00"),
            ("03-06 00:30", "03-06 06:30"),
            ("03-07 14:00", "03-07 15:00"),
            asleep_minutes=[450, 50, 330, 40],
        ),
    ).drop(columns="regularity_index")
    assert found.index.tolist() == ["2024-03-05", "2024-03-06", "2024-03-07"]
    # Bedtime, midpoint, waking, time asleep, naps and their time.
    np.testing.assert_array_equal(
        found, [[-30, 210, 450, 450, 1, 50], [30, 210, 390, 330, 0, 0], [np.nan] * 6]
    )


def test_the_devices_mark_decides_what_is_a_nap():
    sleeps = log(("03-05 02:00", "03-05 04:00"), ("03-05 12:00", "03-05 17:00"), main=["True", "0"])
    assert daily("sleep_log", sleeps).iloc[0][["wake_minute", "nap_count"]].tolist() == [240, 1]


def test_impossible_and_overlapping_sleeps_are_counted(tmp_path):
    sleeps = log(
        ("03-04 23:00", "03-05 07:00"),
        ("03-04 23:10", "03-05 07:30"),
        ("03-06 23:00", "03-06 07:00"),
    )
    read = Read(tmp_path, {"P1/sleep_log.csv": sleeps.rename(columns={"time": "end"})})
    assert read.rows["P1", "sleep_log"].tolist() == [1, 1, 1]
    assert read.daily["sleep_log_wake_minute"].tolist() == [450]


@pytest.mark.parametrize(
    ("start", "end", "wake", "naps"),
    [
        ("08:00", "08:20", 500, 0),
        ("08:30", "09:30", 420, 1),
        ("08:30", "10:30", 630, 0),
        ("09:30", "13:00", 420, 1),
    ],
)
def test_a_later_sleep_is_part_of_the_night_or_a_nap(start, end, wake, naps):
    sleeps = log(("03-04 23:00", "03-05 07:00"), (f"03-05 {start}", f"03-05 {end}"))
    assert daily("sleep_log", sleeps).iloc[0][["wake_minute", "nap_count"]].tolist() == [wake, naps]


def test_time_in_two_parts_of_a_night_counts_once():
    spans = ("03-04 23:00", "03-05 04:00"), ("03-05 03:00", "03-05 07:00")
    assert (
        daily("sleep_log", log(*spans, asleep_minutes=[300, 240]))["asleep_minutes"].item() == 480
    )


@pytest.mark.parametrize("bedtime", range(-12, 12))
def test_a_steady_sleeper_is_regular_at_any_hour_and_with_a_night_missing(bedtime):
    found = daily("sleep_log", nights([bedtime] * 8 + [None] + [bedtime] * 6))["regularity_index"]
    assert found.iloc[4:].tolist() == [100] * 10


def test_regularity_on_rotating_shifts():
    # Sleep from 23:00, from 08:00 and from 23:00 again. Each change makes 16 hours differ.
    found = daily("sleep_log", nights([-1] * 7 + [8] * 3 + [-1] * 8))["regularity_index"]
    assert found.iloc[[6, 9, 11, 17]].tolist() == pytest.approx(
        [100, 200 * (1 - 16 / 144) - 100, 200 * (1 - 32 / 144) - 100, 100]
    )


@pytest.mark.parametrize(
    ("bedtimes", "index"),
    [
        ([-1] * 7, 100),
        # Two hours differ at each end of the night.
        ([-1, 1] * 4, 200 * 20 / 24 - 100),
        ([3] + [-1] * 7, 100),
        ([3] + [-1] * 6, 200 * (1 - 8 / 144) - 100),
        ([-1, -1, -1, None, -1, -1, -1], 100),
        ([-1, None, -1, -1, None, -1, -1], np.nan),
    ],
)
def test_regularity(bedtimes, index):
    found = daily("sleep_log", nights(bedtimes))["regularity_index"]
    assert found.iloc[-1] == pytest.approx(index, nan_ok=True)


def test_regularity_by_stages_sees_time_awake_in_the_night():
    def night(day):
        stage = ["asleep", "awake" if day % 2 else "asleep", "asleep", "asleep"]
        return rows(f"2024-03-{day} 23:00", 120, stage=stage, seconds=7200)

    found = daily("sleep_stages", pd.concat(map(night, range(10, 17))))
    assert found["regularity_index"].iloc[-1] == pytest.approx(200 * 22 / 24 - 100)


@pytest.mark.parametrize(("month", "first", "minutes"), [("03", 24, 420), ("10", 20, 540)])
def test_local_times_over_a_clock_change(tmp_path, month, first, minutes):
    spans = [
        (f"2024-{month}-{day} 23:00", f"2024-{month}-{day + 1} 07:00")
        for day in range(first, first + 7)
    ]
    spells = pd.DataFrame(
        {"time": [spans[-1][0], spans[-1][1].replace("07:00", "06:00")], "stage": "asleep"}
    ).assign(seconds=[60 * (minutes - 60), 3600])
    files = {
        "P1/sleep_log.csv": pd.DataFrame(spans, columns=["start", "end"]),
        "P1/sleep_stages.csv": spells,
    }
    found = Read(tmp_path, files, times_in="local").daily.iloc[-1]
    assert found.filter(regex="bedtime|_wake_|log_regularity").tolist() == [-60, 420, 100, -60, 420]
    assert found["sleep_stages_asleep_minutes"] == minutes


def test_stages_by_hand():
    stage = np.repeat(
        ["awake", "light", "deep", "awake", "rem", "awake", "light", "awake"],
        [20, 200, 120, 10, 160, 4, 280, 6],
    )
    nap = rows("2024-03-05 15:00", stage=["asleep"] * 30 + ["restless"], seconds=60)
    night = rows("2024-03-04 23:00", 0.5, stage=stage, seconds=30)
    found = daily("sleep_stages", pd.concat([night, nap])).dropna(how="all")
    assert found.dropna(axis=1).to_dict("index") == {
        "2024-03-05": {
            "bedtime_minute": -60,
            "midpoint_minute": 140,
            "wake_minute": 340,
            "asleep_minutes": 380,
            "nap_count": 1,
            "nap_minutes": 30,
            "light_minutes": 240,
            "deep_minutes": 60,
            "rem_minutes": 80,
            "awake_minutes": 20,
            "awakening_count": 2,
            "efficiency_percent": 95,
        }
    }


def test_a_night_with_no_stages_has_no_zero_for_them():
    found = daily("sleep_stages", rows("2024-03-05", stage=["asleep"] * 400, seconds=60)).iloc[0]
    assert found["asleep_minutes"] == 400
    assert found[["light_minutes", "deep_minutes", "rem_minutes"]].isna().all()


def test_a_watch_that_is_off_by_day_does_not_show_that_there_was_no_nap(tmp_path):
    pulse = rows("2024-03-03", bpm=60 + np.arange(6 * 1440) % 7)
    off = pulse["time"].between(ms("2024-03-06 08:00"), ms("2024-03-06 22:00"))
    sleeps = nights([-1] * 4).rename(columns={"time": "end"})
    files = {"P1/sleep_log.csv": sleeps, "P1/heart_rate.csv": pulse[~off]}
    found = Read(tmp_path, files).daily.loc["P1"].loc["2024-03-04":"2024-03-07"]
    np.testing.assert_array_equal(found["sleep_log_nap_count"], [0, 0, np.nan, 0])
    assert found["sleep_log_wake_minute"].tolist() == [420] * 4
