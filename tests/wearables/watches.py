"""Streams made by hand, and their features."""

import numpy as np
import pandas as pd

from moodtrace.config.observed import Observed
from moodtrace.features import load_sensor
from moodtrace.features.observed.judged import days_alone
from moodtrace.localtime import MINUTE, Clock
from support import HELSINKI, ms


def rows(start, every=1, **columns):
    """A row every so many minutes."""
    frame = pd.DataFrame(columns)
    return frame.assign(time=ms(start) + (np.arange(len(frame)) * every * MINUTE).astype(int))


def daily(stream, frame, heart_rate=None, *, judge=True, **settings):
    """Features by date, without the stream's name."""
    sensor = load_sensor(stream)
    chosen = sensor.settings(**settings)
    frame = frame.assign(device=frame.get("device", 0)).sort_values("time", kind="stable")
    beside = {} if heart_rate is None else {"heart_rate": heart_rate}
    usable = sensor.screen_rows(frame, chosen)[0]
    measured = sensor.measure(frame, usable, Clock(HELSINKI), chosen, **beside)
    days = days_alone(measured, Observed(judge=judge))
    return days.set_axis(list(days.index.astype(str))).rename(
        columns=lambda name: name.removeprefix(f"{stream}_")
    )


def day_of(*spans, rest=0.0):
    """1,440 minutes from (first minute, minutes, value)."""
    values = np.full(1440, rest)
    for first, count, value in spans:
        values[first : first + count] = value
    return values
