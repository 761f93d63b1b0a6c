"""Oura's five layouts."""

import json

import pandas as pd
import pytest

from moodtrace.config.simulation import Simulation
from moodtrace.simulate.study import write_study
from readers.samples import DAY, lines, reasons
from support import HELSINKI, Read

END = f"{DAY}T07:10:00+02:00"
NIGHT = {
    "day": DAY,
    "type": "long_sleep",
    "bedtime_end": END,
    "time_in_bed": 28800,
    "total_sleep_duration": 25200,
    "rem_sleep_duration": 5400,
    "latency": 600,
    "efficiency": 88,
    "average_hrv": 45,
}
NAP = NIGHT | {"type": "sleep", "total_sleep_duration": 1200}
ACTIVITY = {"day": DAY, "steps": 9000, "average_met_minutes": 1.5, "met": {"items": [0.9]}}
V1_NIGHT = {
    # Some v1 sources date a night by its evening.
    "summary_date": "2024-03-03",
    "bedtime_end": END,
    "duration": 28800,
    "total": 25200,
    "rem": 5400,
    "onset_latency": 600,
    "efficiency": 88,
    "rmssd": 45,
}
V1_ACTIVITY = {"summary_date": DAY, "steps": 9000, "average_met": 1.5, "total": 300}
TRENDS = lines(
    "date,Total Sleep Score,Total Bedtime,Total Sleep Time,REM Sleep Time,Sleep Efficiency,"
    "Sleep Latency,Sleep Timing,Sleep Timing,Bedtime End,Average HRV,Steps,Average MET",
    f"{DAY},80,28800,25200,5400,88,600,1,2,{END},45,9000,1.5",
    "2024-03-05,,,,,,,,,,,,",
)
SLEEPS = pd.DataFrame([NIGHT, NAP]).to_csv(sep=";", index=False)
DAYS = f'class_5_min;day;met;steps;average_met_minutes\n1;{DAY};"{{""a"":1}}";9000;1.5\n'
LAYOUTS = {
    "old trends": {"trends.csv": TRENDS},
    "new trends": {
        "oura_trends.csv": TRENDS.replace("Sleep Time,", "Sleep Duration,")
        .replace("Total Bedtime", "Total Bedtime ")
        .replace("\n", "\r\n")
    },
    "account": {"App Data/sleepmodel.csv": SLEEPS, "App Data/dailyactivity.csv": DAYS},
    "account, quoted lines and lacking cells": {
        "App Data/sleepmodel.csv": lines(*(f'"{line}"' for line in SLEEPS.splitlines())),
        "App Data/dailyactivity.csv": DAYS.replace("\n1;", "\n"),
    },
    "v2": {
        "sleep.json": json.dumps({"data": [NAP, NIGHT], "next_token": None}),
        "daily_activity.json": json.dumps({"data": [ACTIVITY]}),
    },
    "v1": {"oura.json": json.dumps({"sleep": [V1_NIGHT], "activity": [V1_ACTIVITY]})},
    "v1, bare lists": {"a.json": json.dumps([V1_NIGHT]), "b.json": json.dumps([V1_ACTIVITY])},
}
EXPECTED = {
    "sleep_total_minutes": 420,
    "sleep_in_bed_minutes": 480,
    "sleep_rem_minutes": 90,
    "sleep_latency_minutes": 10,
    "sleep_efficiency_percent": 88,
    "sleep_hrv_ms": 45,
    "activity_steps": 9000,
    "activity_met": 1.5,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_one_night_and_day(tmp_path, layout):
    files = {f"P01/{name}": content for name, content in LAYOUTS[layout].items()}
    study = Read(tmp_path, files, format="oura")
    assert study.daily[list(EXPECTED)].to_dict("index") == {("P01", DAY): EXPECTED}
    assert reasons(study, "sleep")["kept"] == 1


def test_layouts_of_one_simulated_person_agree(tmp_path):
    features = []
    for layout in ("old_trends", "trends", "account", "api"):
        simulation = Simulation(
            people=1, days=30, dropout=0, streams=["sleep", "activity"], ring_layout=layout
        )
        write_study(simulation, [1], tmp_path / layout, HELSINKI)
        study = Read(tmp_path, format="oura", path=str(tmp_path / layout / "ring"))
        features.append(study.daily)
    assert features[0]["sleep_total_minutes"].count() > 20
    for other in features[1:]:
        pd.testing.assert_frame_equal(other, features[0])


@pytest.mark.parametrize(
    ("name", "titles", "unit"),
    [
        ("trends.csv", ["date", "Steps", "Non-wear Time", "Rest Time"], 1),
        ("trends.csv", ["date", "Steps", "Non-wear Time", "Rest Time"], 60),
        ("v1.json", ["summary_date", "steps", "non_wear", "rest"], 1),
        ("v2.json", ["day", "steps", "non_wear_time", "resting_time"], 60),
    ],
)
@pytest.mark.parametrize("minutes_off", [20, 600])
def test_time_not_worn_in_minutes_or_seconds(tmp_path, name, titles, unit, minutes_off):
    table = pd.DataFrame([[DAY, 9000, minutes_off * unit, 480 * unit]], columns=titles)
    content = table if name.endswith(".csv") else table.to_json(orient="records")
    daily = Read(tmp_path, {f"P01/{name}": content}, format="oura").daily
    assert daily["activity_steps"].dropna().tolist() == ([9000] if minutes_off == 20 else [])
