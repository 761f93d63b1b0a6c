"""A night gives the same values in one record, in several, and beside copies, in every reader."""

import json
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import HELSINKI, Read
from wearables.watches import daily, rows

BED = pd.Timestamp("2024-03-04 22:00")
# Nine hours, awake from 23:40 to 23:55 and from 02:00 to 03:30.
STAGES = np.repeat(
    ["awake", "light", "awake", "deep", "rem", "awake", "light", "rem"],
    [10, 90, 15, 85, 40, 90, 150, 60],
)
NAP = 960, 1000
MINUTES = np.concatenate([STAGES, [""] * 420, ["light"] * 40])
# A record's first minute, its end, and whether the device calls it main.
WAYS = {
    "one": [(0, 540, 1)],
    "over_midnight": [(0, 100, 0), (115, 540, 1)],
    "long_waking": [(0, 240, 1), (330, 540, 0)],
    "three": [(0, 100, 0), (115, 240, 0), (330, 540, 1)],
    "none_main": [(0, 100, 0), (115, 240, 0), (330, 450, 0), (450, 540, 0)],
    "synced_early": [(0, 65, 0), (0, 540, 1)],
    "synced_twice": [(0, 400, 1), (0, 540, 1), (0, 65, 0)],
    "parts_and_whole": [(0, 240, 1), (330, 540, 0), (0, 540, 1)],
}
NIGHT = {"total_minutes": 425, "in_bed_minutes": 540}
LOG = {"bedtime_minute": -120, "wake_minute": 420, "asleep_minutes": 425}
LOG |= {"nap_count": 1, "nap_minutes": 40}
BY_STAGE = LOG | {"awake_minutes": 115, "awakening_count": 2, "rem_minutes": 100}
BY_STAGE |= {"efficiency_percent": 100 * 425 / 540}


def at(minute, zone=None):
    return (BED + pd.Timedelta(minutes=int(minute))).tz_localize(zone).isoformat()


def record(first, end, main):
    stages = MINUTES[first:end]
    edges = [0, *np.flatnonzero(stages[1:] != stages[:-1]) + 1, len(stages)]
    return {
        "first": first,
        "last": end,
        "start": at(first),
        "end": at(end),
        "main": main,
        "asleep": int((stages != "awake").sum()),
        "in_bed": end - first,
        "rem": int((stages == "rem").sum()),
        "latency": int(np.argmax(stages != "awake")),
        "spells": [(at(first + a), stages[a], 60 * int(b - a)) for a, b in pairwise(edges)],
    }


def plain(who, number, one):
    log = {"start": one["start"], "end": one["end"], "asleep_minutes": one["asleep"]}
    night = {"date": one["end"][:10], "bedtime_end": one["end"]}
    night |= {"total_seconds": 60 * one["asleep"], "in_bed_seconds": 60 * one["in_bed"]}
    tables = {
        "sleep_log": pd.DataFrame([log]),
        "sleep": pd.DataFrame([night]),
        "sleep_stages": pd.DataFrame(one["spells"], columns=["timestamp", "stage", "seconds"]),
    }
    return {f"{who}/{name}.csv": table.assign(main=one["main"]) for name, table in tables.items()}


def account(who, number, one):
    spells = [{"dateTime": a, "level": b, "seconds": c} for a, b, c in one["spells"]]
    sleep = {
        "startTime": one["start"],
        "endTime": one["end"],
        "minutesAsleep": one["asleep"],
        "timeInBed": one["in_bed"],
        "mainSleep": bool(one["main"]),
        "levels": {"data": spells},
    }
    return {f"{who}/sleep-2024-03-0{number + 1}.json": json.dumps([sleep])}


def rapids(who, number, one):
    summary = {"local_start_date_time": one["start"], "local_end_date_time": one["end"]}
    summary |= {"minutes_asleep": one["asleep"], "minutes_in_bed": one["in_bed"]}
    tables = {
        "summary": pd.DataFrame([summary]),
        "intraday": pd.DataFrame(one["spells"], columns=["local_date_time", "level", "duration"]),
    }
    return {
        f"{who}/fitbit_sleep_{name}_raw.csv": table.assign(is_main_sleep=one["main"])
        for name, table in tables.items()
    }


def fitabase(who, number, one):
    minutes = np.arange(one["first"], one["last"])
    times = pd.date_range(one["start"], periods=2 * len(minutes), freq="30s")
    table = {"Id": who, "Time": times, "SleepStage": MINUTES[minutes].repeat(2)}
    return {"30secondSleepStages_merged.csv": pd.DataFrame(table)}


def oura(who, number, one):
    sleep = {
        "day": "2024-03-05",
        "type": "long_sleep" if one["main"] else "sleep",
        "bedtime_start": at(one["first"], HELSINKI),
        "bedtime_end": at(one["last"], HELSINKI),
        "time_in_bed": 60 * one["in_bed"],
        "total_sleep_duration": 60 * one["asleep"],
        "rem_sleep_duration": 60 * one["rem"],
        "latency": 60 * one["latency"],
        "efficiency": 100 * one["asleep"] / one["in_bed"],
        "average_hrv": 45,
    }
    return {f"{who}/sleep{number}.json": json.dumps({"data": [sleep]})}


ALL = {"sleep": NIGHT, "sleep_log": LOG, "sleep_stages": BY_STAGE}
RING = NIGHT | {"rem_minutes": 100, "latency_minutes": 10, "hrv_ms": 45}
RING |= {"efficiency_percent": 100 * 425 / 540}


@pytest.mark.parametrize(
    ("layout", "source", "expected"),
    [
        (plain, {"times_in": "local"}, ALL),
        (account, {"format": "fitbit"}, ALL),
        (rapids, {"format": "rapids"}, ALL),
        (fitabase, {"format": "fitabase"}, {"sleep_stages": BY_STAGE}),
        (oura, {"format": "oura"}, {"sleep": RING}),
    ],
)
def test_every_way_of_storing_a_night(tmp_path, layout, source, expected):
    files = {}
    for who, parts in WAYS.items():
        for number, part in enumerate([*parts, (*NAP, 0)]):
            for name, content in layout(who, number, record(*part)).items():
                files[name] = pd.concat([files[name], content]) if name in files else content
    found = Read(tmp_path, files, **source).daily.filter(like="sleep").dropna(how="all")
    wanted = {f"{stream}_{k}": v for stream, values in expected.items() for k, v in values.items()}
    assert sorted(found.index) == [(who, "2024-03-05") for who in sorted(WAYS)]
    for (who, _), day in found.iterrows():
        assert day[list(wanted)].to_dict() == pytest.approx(wanted), who


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.sets(st.integers(1, 539), max_size=5), st.sets(st.integers(1, 539), max_size=3))
def test_any_cuts_and_partial_syncs_change_nothing(cuts, syncs):
    spans = [*pairwise([0, *sorted(cuts), 540]), *((0, end) for end in syncs)]
    spells = [spell for span in spans for spell in record(*span, 1)["spells"]]
    table = pd.DataFrame(spells, columns=["time", "stage", "seconds"])
    table["time"] = pd.DatetimeIndex(table["time"]).tz_localize(HELSINKI).as_unit("ms").asi8
    wanted = BY_STAGE | {"nap_count": 0, "nap_minutes": 0}
    assert daily("sleep_stages", table).iloc[-1][list(wanted)].to_dict() == pytest.approx(wanted)


def test_a_night_in_one_spell_is_reported():
    found = daily("sleep_stages", rows("2024-03-04 23:00", stage=["asleep"], seconds=8 * 3600))
    assert found.loc["2024-03-05", "asleep_minutes"] == 480


def test_two_exports_of_fitabases_days_give_the_fuller(tmp_path):
    header = "Id,SleepDay,TotalMinutesAsleep,TotalTimeInBed\n"
    files = {
        "march/sleepDay_merged.csv": header + "1,4/13/2016 12:00:00 AM,200,210\n",
        "april/sleepDay_merged.csv": header + "1,4/13/2016 12:00:00 AM,420,450\n",
    }
    day = Read(tmp_path, files, format="fitabase").daily.iloc[0]
    assert day[["sleep_total_minutes", "sleep_in_bed_minutes"]].tolist() == [420, 450]


@pytest.mark.parametrize("hours", [("", ""), ("T03:00:00Z", "T05:00:00Z")])
def test_rows_with_no_times_that_differ_and_empty_nights_are_counted(tmp_path, hours):
    dates = [f"2024-03-05{hours[0]}", f"2024-03-05{hours[1]}", "2024-03-06", "2024-03-07"]
    table = pd.DataFrame({"date": dates, "total_seconds": [9000, 15000, 0, 24000]})
    read = Read(tmp_path, {"P1/sleep.csv": table})
    assert read.daily["sleep_total_minutes"].dropna().tolist() == [400]
    assert read.rows["P1", "sleep"].to_dict() == {
        "different values for the same day": 2,
        "kept": 1,
        "no sleep was recorded": 1,
    }


def test_a_sleep_that_the_wearer_deleted_is_no_part_of_the_night(tmp_path):
    night, rest = (
        oura("P1", *each) for each in enumerate([record(115, 540, 1), record(0, 100, 0)])
    )
    rest = {name: text.replace('"sleep"', '"deleted"') for name, text in rest.items()}
    assert Read(tmp_path, night | rest, format="oura").daily["sleep_total_minutes"].item() == 335
