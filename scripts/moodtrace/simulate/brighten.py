"""Synthetic people in BRIGHTEN's tables, with the shares of missing windows in Holstein et al."""

import numpy as np
import pandas as pd

from moodtrace.arrays import Bools
from moodtrace.localtime import as_dates
from moodtrace.simulate.person import Person
from moodtrace.simulate.questionnaires import answer_on

SURVEY_WEEKS = np.array([1, 2, 3, 4, 6, 8, 10, 12])
_V2_PHONE = [
    *(f"callDuration_{kind}" for kind in ("incoming", "outgoing")),
    *(
        f"{what}_{kind}"
        for what in ("callCount", "uniqueNumbers_calls")
        for kind in ("incoming", "missed", "outgoing")
    ),
    *(
        f"{what}_{kind}"
        for what in ("textCount", "textLength", "uniqueNumbers_texts")
        for kind in ("received", "sent")
    ),
    "textCount",
    "uniqueNumbers_texts",
]
_MODES = ("active", "walking", "powered_vehicle", "high_speed_transportation")
# By stream: the share of windows that lack it, and its columns.
_STREAMS = {
    "brighten_v1": {
        "communication": (
            0.609,
            [
                "aggregate_communication",
                "call_count",
                "call_duration",
                "interaction_diversity",
                "missed_interactions",
                "sms_count",
                "sms_length",
                "unreturned_calls",
            ],
        ),
        "mobility": (0.499, ["mobility", "mobility_radius"]),
    },
    "brighten_v2": {
        "communication": (0.933, _V2_PHONE),
        "mobility": (0.356, [*(f"distance_{mode}" for mode in _MODES), "location_variance"]),
        "activity": (
            0.356,
            [
                f"hours_{mode}"
                for mode in (*_MODES, "stationary", "stationary_nhw", "of_sleep", "accounted_for")
            ],
        ),
        "weather": (
            0.356,
            [
                *(
                    f"{what}_{how}"
                    for what in ("cloud_cover", "dew_point", "humidity", "temp")
                    for how in ("mean", "median", "std", "IQR")
                ),
                "precip_sum",
            ],
        ),
    },
}
_EMA_MISSING = {"brighten_v1": 0.004, "brighten_v2": 0.113}
# The share of questionnaires answered that gives the paper's rows for each person.
_ANSWERED = {"brighten_v1": 3007 / 541 / 8, "brighten_v2": 1159 / 276 / 8}


def _passive(person: Person, stream: str, columns: list[str]) -> dict[str, object]:
    level = person.tendency(stream, "level", 0 if stream == "weather" else -1)
    random = person.random(stream)
    return {
        name: np.round(
            (2 + number % 5)
            * np.exp(0.4 * level + random.normal(0, 0.3) + random.normal(0, 0.4, len(level))),
            2,
        )
        for number, name in enumerate(columns)
    }


def _rows(
    person: Person, present: Bools, date_column: str, columns: dict[str, object]
) -> pd.DataFrame:
    return pd.DataFrame(
        {"participant_id": person.name, date_column: as_dates(person.days), **columns}
    )[present]


def brighten_tables(person: Person) -> dict[str, pd.DataFrame]:
    """One person's rows of each table."""
    layout, random, count = person.simulation.layout, person.random("brighten"), len(person.days)
    who = {"participant_id": person.name, "study": layout.capitalize().replace("_", "-")}
    traits = {name: person.attributes[name] for name in ("age", "gender", "education")}
    traits |= {
        "working": str(random.choice(["Yes", "No"])),
        "device": person.attributes["platform"],
        "study_arm": "synthetic",
    }
    follow_ups = 7 * SURVEY_WEEKS[count > 7 * SURVEY_WEEKS]
    days = np.append(0, follow_ups[random.random(len(follow_ups)) < _ANSWERED[layout]])
    items = {
        name.replace("item", "phq9"): values
        for name, values in answer_on(person, "phq9", days).items()
    }
    answers = pd.DataFrame({**who, "phq9Date": as_dates(person.days[days]), **items})
    felt = person.tendency("ema", "low mood", 2)
    ratings = {
        f"phq2_{item}": np.clip(
            np.round(2.5 + 0.6 * felt + random.normal(0, 0.6, count)), 1, 5
        ).astype(int)
        for item in (1, 2)
    }
    asked = (random.random(count // 7 + 1) >= _EMA_MISSING[layout]).repeat(7)[:count] & (
        random.random(count) < 0.8
    )
    tables = {
        "demographics": pd.DataFrame([who | traits]),
        "baseline": answers[:1].rename(columns={"phq9Date": "baselinePHQ9date"}),
        "phq9": answers[1:].drop(columns="study"),
        "phq2": _rows(
            person, asked, "dt_yesterday", {**ratings, "phq2_sum": sum(ratings.values())}
        ),
    }
    # Those who share their calls share their location too.
    willingness, logged = random.random(), random.random(count) < 0.9
    for stream, (missing, columns) in _STREAMS[layout].items():
        rows = _rows(
            person,
            logged & (willingness >= missing),
            "dt_passive",
            _passive(person, stream, columns),
        )
        name = (
            "passive"
            if layout == "brighten_v1"
            else "gps"
            if stream in ("mobility", "activity")
            else stream
        )
        tables[name] = tables[name].merge(rows, "outer") if name in tables else rows
    return tables
