"""A person's nights and days on a ring, written in each of Oura's layouts; and their mood."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd

from moodtrace.arrays import Array
from moodtrace.localtime import as_dates
from moodtrace.simulate.person import Person

_OLD_TRENDS = {
    "day": "date",
    "time_in_bed": "Total Bedtime",
    "total_sleep_duration": "Total Sleep Time",
    "awake_time": "Awake Time",
    "rem_sleep_duration": "REM Sleep Time",
    "efficiency": "Sleep Efficiency",
    "latency": "Sleep Latency",
    "bedtime_end": "Bedtime End",
    "average_hrv": "Average HRV",
    "steps": "Steps",
    "average_met_minutes": "Average MET",
}
_NEW_TRENDS = _OLD_TRENDS | {
    "time_in_bed": "Total Bedtime ",
    "total_sleep_duration": "Total Sleep Duration",
    "rem_sleep_duration": "REM Sleep Duration",
}
_PROMPT_HOURS = (9, 14.5, 20)


def ring_records(person: Person) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Sleeps, naps among them, and days of activity, under the names of Oura's API."""
    random, count = person.random("ring"), len(person.days)
    day = as_dates(person.days).astype("datetime64[D]").astype(str)
    total = 30 * np.round(np.clip(850 + 70 * person.tendency("sleep", "length", 1, 1.2), 300, 1400))
    latency = 30 * np.round(20 * np.exp(0.4 * person.tendency("sleep", "latency", 1, 1.2)))
    awake = latency + 30 * np.round(90 * np.exp(0.3 * person.tendency("sleep", "waking", 1, 1)))
    nights = pd.DataFrame(
        {
            "day": day,
            "type": "long_sleep",
            "bedtime_end": np.char.add(day, "T07:10:00+00:00"),
            "time_in_bed": (total + awake).astype(int),
            "total_sleep_duration": total.astype(int),
            "awake_time": awake.astype(int),
            "rem_sleep_duration": 30
            * np.round(total * random.uniform(0.15, 0.28, count) / 30).astype(int),
            "latency": latency.astype(int),
            "efficiency": np.round(100 * total / (total + awake)).astype(int),
            "average_hrv": np.round(
                42 * np.exp(0.35 * person.tendency("sleep", "hrv", -1, 0.4))
            ).astype(int),
        }
    )
    moving = person.tendency("activity", "steps", -1, 1)
    days = pd.DataFrame(
        {
            "day": day,
            "steps": np.round(8500 * np.exp(0.33 * moving)).astype(int),
            "average_met_minutes": np.round(1.1 + 0.4 * np.exp(0.3 * moving), 3),
        }
    )
    worn = (random.random(count) >= person.simulation.gap_rate) & (np.arange(count) < count - 1)
    short = {
        "type": "sleep",
        "time_in_bed": 1800,
        "total_sleep_duration": 1200,
        "awake_time": 600,
        "rem_sleep_duration": 0,
        "latency": 300,
    }
    naps = nights[worn & (random.random(count) < 0.1)].assign(**short)
    return pd.concat([nights[worn], naps]), days[:-1]


def write_ring(person: Person, layout: str, folder: Path) -> None:
    sleeps, days = ring_records(person)
    folder.mkdir(parents=True, exist_ok=True)
    if layout == "api":
        for name, records in (("sleep", sleeps), ("daily_activity", days)):
            (folder / f"{name}.json").write_text(
                json.dumps({"data": records.to_dict("records"), "next_token": None})
            )
    elif layout == "account":
        with zipfile.ZipFile(folder / "export.zip", "w") as archive:
            for name, records in (("sleepmodel", sleeps), ("dailyactivity", days)):
                archive.writestr(
                    f"App Data/{name}.csv", records.sort_index(axis=1).to_csv(sep=";", index=False)
                )
    else:
        names = _OLD_TRENDS if layout == "old_trends" else _NEW_TRENDS
        trends = days.merge(sleeps[sleeps["type"] == "long_sleep"], "left")[
            list(names)
        ].convert_dtypes()
        trends.rename(columns=names).to_csv(
            folder / "oura_trends.csv", index=False, lineterminator="\r\n"
        )


def mood(person: Person) -> dict[str, Array]:
    """Three prompts a day, rated from -4 to 4."""
    random = person.random("mood")
    day = np.repeat(np.arange(len(person.days)), len(_PROMPT_HOURS))
    time = person.instants(
        day, np.tile(_PROMPT_HOURS, len(person.days)) + random.exponential(0.3, len(day))
    )
    answered = person.sensed(time) & (random.random(len(day)) < 0.85)
    ratings = {
        name: np.clip(
            np.round(usual + person.tendency("mood", name, -1)[day] + random.normal(size=len(day))),
            -4,
            4,
        ).astype(int)
        for name, usual in (("valence", 1.5), ("arousal", 0.7))
    }
    return {name: values[answered] for name, values in {"timestamp": time, **ratings}.items()}


def mood_as_questions(person: Person) -> dict[str, Array]:
    """The same ratings as rows of AWARE's ESM table."""
    ratings = mood(person)
    time = np.repeat(ratings["timestamp"], 2)
    return {
        "timestamp": time - 60_000,
        "esm_status": np.full(len(time), 2),
        "double_esm_user_answer_timestamp": time,
        "esm_user_answer": np.column_stack([ratings["valence"], ratings["arousal"]]).ravel(),
        "esm_trigger": np.tile(["valence", "arousal"], len(time) // 2),
    }
