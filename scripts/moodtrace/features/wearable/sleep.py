"""The night's sleep as a ring or watch summed it up, on the day that the night ends."""

import numpy as np
import pandas as pd

from moodtrace.features.measures import ASARE_2022, extreme
from moodtrace.features.sensor import Columns, Feature, Sensor
from moodtrace.localtime import Calendar
from moodtrace.options import Options

FEATURES = tuple(
    Feature(f"sleep_{name}", unit, description, ASARE_2022, whole_days=True)
    for name, unit, description in (
        ("total_minutes", "minutes", "Time asleep."),
        ("in_bed_minutes", "minutes", "Time in bed."),
        ("rem_minutes", "minutes", "Time in REM sleep."),
        ("latency_minutes", "minutes", "Time to fall asleep."),
        ("awake_minutes", "minutes", "Time in bed less time asleep, which includes the latency."),
        ("wake_after_onset_minutes", "minutes", "sleep_awake_minutes less the latency."),
        ("efficiency_percent", "%", "The device's share of the time in bed spent asleep."),
        ("hrv_ms", "ms", "Mean heart rate variability (RMSSD) over the night."),
    )
)


def compute(nights: pd.DataFrame, calendar: Calendar, settings: Options) -> Columns:
    minutes = {
        name: nights[f"{name}_seconds"] / 60 for name in ("total", "in_bed", "rem", "latency")
    }
    minutes["awake"] = minutes["in_bed"] - minutes["total"]
    minutes["wake_after_onset"] = (minutes["awake"] - minutes["latency"]).clip(lower=0)
    values = {f"{name}_minutes": each for name, each in minutes.items()}
    # The ring writes 0 where it could not measure.
    values |= {
        "efficiency_percent": nights["efficiency"],
        "hrv_ms": nights["hrv"].where(nights["hrv"] > 0),
    }
    day = calendar.day(nights["time"].to_numpy())
    return {
        f"sleep_{name}": extreme(calendar, day, each.to_numpy(), np.fmax)
        for name, each in values.items()
    }


SENSOR = Sensor(FEATURES, compute)
