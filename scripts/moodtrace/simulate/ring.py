"""A person's nights and days on a ring, written in each of Oura's layouts; and their mood."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd

from moodtrace.arrays import Array
from moodtrace.localtime import DAY, SECOND, as_dates
from moodtrace.simulate.outages import befalls, time_within, watch_off
from moodtrace.simulate.person import Person, take
from moodtrace.simulate.routine import liveliness, night_seconds, usual_steps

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
    "non_wear_time": "Non-wear Time",
}
_NEW_TRENDS = _OLD_TRENDS | {
    "time_in_bed": "Total Bedtime ",
    "total_sleep_duration": "Total Sleep Duration",
    "rem_sleep_duration": "REM Sleep Duration",
}
_NAP = {
    "type": "sleep",
    "time_in_bed": 1800,
    "total_sleep_duration": 1200,
    "awake_time": 600,
    "rem_sleep_duration": 0,
    "latency": 300,
}
_PROMPT_HOURS = (9, 14.5, 20)


def _nights(person: Person, random: np.random.Generator) -> pd.DataFrame:
    total, latency, awake = night_seconds(person)
    dates = as_dates(person.days)
    return pd.DataFrame(
        {
            "day": dates.astype("datetime64[D]").astype(str),
            "type": "long_sleep",
            "bedtime_end": dates + (60 * (430 + 60 * person.shift)).astype("timedelta64[s]"),
            "time_in_bed": total + awake,
            "total_sleep_duration": total,
            "awake_time": awake,
            "rem_sleep_duration": 30
            * np.round(total * random.uniform(0.15, 0.28, len(total)) / 30).astype(int),
            "latency": latency,
            "efficiency": np.round(100 * total / (total + awake)).astype(int),
            "average_hrv": np.round(
                42 * np.exp(0.35 * person.tendency("sleep", "hrv", -1, 0.4))
            ).astype(int),
        }
    )


def _part(nights: pd.DataFrame, start: float, end: float) -> pd.DataFrame:
    """Records of the nights from one share of their length to another."""
    lengths = nights[["total_sleep_duration", "awake_time", "rem_sleep_duration"]]
    part = nights.assign(**((lengths * end).round() - (lengths * start).round()).astype(int))
    cut = pd.to_timedelta((nights["time_in_bed"] * (1 - end)).round(), "s")
    return part.assign(
        time_in_bed=part["total_sleep_duration"] + part["awake_time"],
        bedtime_end=nights["bedtime_end"] - cut,
        latency=0 if start else nights["latency"],
    )


def _in_records(person: Person, nights: pd.DataFrame) -> pd.DataFrame:
    """A night may come in two pieces, and a sync in the night leaves a record of its start."""
    split, synced = (befalls(person, kind)[nights.index] for kind in ("split_records", "repeats"))
    shorter = _part(nights[split], 0.65, 1).assign(type="sleep")
    return pd.concat(
        [nights[~split], _part(nights[split], 0, 0.65), shorter, _part(nights[synced], 0, 0.5)]
    )


def _days(person: Person) -> pd.DataFrame:
    moving, waking = liveliness(person), person.daily(person.wakes)
    bedtime = person.daily(person.wakes + person.hours_awake)
    worn = 1 - time_within(watch_off(person), waking, bedtime) / (bedtime - waking)
    unworn = time_within(watch_off(person), person.midnights, person.midnights + DAY)
    return pd.DataFrame(
        {
            "day": as_dates(person.days).astype("datetime64[D]").astype(str),
            "steps": np.round(usual_steps(person) * worn).astype(int),
            "average_met_minutes": np.round(1.1 + 0.4 * np.exp(0.3 * moving) * worn, 3),
            "non_wear_time": unworn // SECOND,
        }
    )[:-1]


def ring_records(person: Person, *, one_a_day: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Sleeps and days of activity, under the names of Oura's API."""
    random, count = person.random("ring"), len(person.days)
    nights, waking = _nights(person, random), person.daily(person.wakes)
    worn = (random.random(count) >= person.simulation.gap_rate) & (np.arange(count) < count - 1)
    bedtime = waking - SECOND * nights["time_in_bed"].to_numpy()
    worn &= time_within(watch_off(person), bedtime, waking) == 0
    naps = nights[worn & (random.random(count) < 0.1)].assign(**_NAP)
    naps["bedtime_end"] += np.timedelta64(7, "h")
    sleeps = nights[worn] if one_a_day else pd.concat([_in_records(person, nights[worn]), naps])
    end = sleeps["bedtime_end"].to_numpy("datetime64[s]")
    edges = {"bedtime_start": end - sleeps["time_in_bed"].to_numpy(), "bedtime_end": end}
    written = {name: np.char.add(time.astype(str), "+00:00") for name, time in edges.items()}
    return sleeps.assign(**written), _days(person)


def write_ring(person: Person, layout: str, folder: Path) -> None:
    sleeps, days = ring_records(person, one_a_day=layout.endswith("trends"))
    folder.mkdir(parents=True, exist_ok=True)
    if layout == "api":
        for name, records in (("sleep", sleeps), ("daily_activity", days)):
            (folder / f"{name}.json").write_text(
                json.dumps({"data": records.to_dict("records"), "next_token": None})
            )
    elif layout == "account":
        with zipfile.ZipFile(folder / "export.zip", "w") as archive:
            for name, records in (("sleepmodel", sleeps), ("dailyactivity", days)):
                # With no time of writing, the same seed gives the same file.
                entry = zipfile.ZipInfo(f"App Data/{name}.csv")
                archive.writestr(entry, records.sort_index(axis=1).to_csv(sep=";", index=False))
    else:
        names = _OLD_TRENDS if layout == "old_trends" else _NEW_TRENDS
        trends = days.merge(sleeps, "left")[list(names)].convert_dtypes()
        trends.rename(columns=names).to_csv(
            folder / "oura_trends.csv", index=False, lineterminator="\r\n"
        )


def mood(person: Person) -> dict[str, Array]:
    """Three prompts a day, rated from -4 to 4."""
    random = person.random("mood")
    day = np.repeat(np.arange(len(person.days)), len(_PROMPT_HOURS))
    hour = np.tile(_PROMPT_HOURS, len(person.days)) + person.shift[day]
    time = person.instants(day, hour + random.exponential(0.3, len(day)))
    answered = person.sensed(time) & (random.random(len(day)) < 0.85)
    ratings = {
        name: np.clip(
            np.round(usual + person.tendency("mood", name, -1)[day] + random.normal(size=len(day))),
            -4,
            4,
        ).astype(int)
        for name, usual in (("valence", 1.5), ("arousal", 0.7))
    }
    return take({"timestamp": time, **ratings}, answered)


def mood_as_questions(ratings: dict[str, Array]) -> dict[str, Array]:
    """The same ratings as rows of AWARE's ESM table."""
    time = np.repeat(ratings["timestamp"], 2)
    return {
        "timestamp": time - 60_000,
        "esm_status": np.full(len(time), 2),
        "double_esm_user_answer_timestamp": time,
        "esm_user_answer": np.column_stack([ratings["valence"], ratings["arousal"]]).ravel(),
        "esm_trigger": np.tile(["valence", "arousal"], len(time) // 2),
    }
