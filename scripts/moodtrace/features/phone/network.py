"""Whether the phone is connected to the internet."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from moodtrace.arrays import Array, Bools
from moodtrace.features.phone.states import measure_states, state_features
from moodtrace.features.sensor import Sensor, Values, levels
from moodtrace.localtime import DAY, Calendar
from moodtrace.options import Options
from moodtrace.streams.phone import NETWORK_STATES

FEATURES = state_features("network", "connected", "disconnected")
# AWARE's table also holds these switches.
_NOT_INTERNET = ("-1", "airplane", "2", "bluetooth", "3", "gps")
# What iOS writes when it is offline.
_EVERY_LINK = ("0", "")


def _links(events: pd.DataFrame) -> Array:
    which, names = pd.factorize(events["link"])
    links: Array = np.array([name.lower().removesuffix(".0") for name in names])[which]
    return links


def unusable(events: pd.DataFrame, settings: Options) -> Iterator[tuple[str, Bools]]:
    yield "not an internet connection", np.isin(_links(events), _NOT_INTERNET)


def _any_link_up(link: Array, up: Bools) -> Bools:
    row = np.arange(len(up))
    all_down = np.isin(link, _EVERY_LINK) & ~up
    connected = np.zeros(len(up), dtype=bool)
    for name in np.unique(link):
        latest = np.maximum.accumulate(np.where((link == name) | all_down, row, -1))
        connected |= up[latest] & (latest >= 0)
    return connected


def compute(events: pd.DataFrame, calendar: Calendar, settings: Options) -> Values:
    time, state = events["time"].to_numpy(), levels(events["state"], NETWORK_STATES)
    up, seen = state % 2 == 1, state >= 2
    if seen.any():
        return measure_states(FEATURES, calendar, time[seen], up[seen], snapshots=True)
    # A handover from one link to another at one instant is not a break.
    settled = np.diff(time, append=time[-1] + 1) > 0
    connected = _any_link_up(_links(events), up)
    return measure_states(FEATURES, calendar, time[settled], connected[settled], snapshots=False)


SENSOR = Sensor(FEATURES, compute, unusable=unusable, lookback=lambda settings: DAY)
