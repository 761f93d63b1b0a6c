"""Sensors of raw acceleration, whose rows are summed up in epochs while they are read."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from moodtrace.arrays import Array, Bools, Ints, run_starts
from moodtrace.features.sensor import Sensor
from moodtrace.localtime import HOUR, Calendar, Clock
from moodtrace.options import Options
from moodtrace.readers.rows.tally import SLICE_ROWS

DayOf = Callable[[Ints], Ints]
Reduce = Callable[[Iterable[pd.DataFrame], DayOf, Any], pd.DataFrame]
"""From pieces of whole hours in order of time, and the settings, a row for each epoch. It has the
`time` and `device` of its last row, so that a forecast sees no later one, and the count `rows`."""


@dataclass(frozen=True)
class ReducingSensor(Sensor):
    """Its `compute` takes the epochs or the rows."""

    reduce: Reduce | None = None

    def screen_rows(
        self, events: pd.DataFrame, settings: Options
    ) -> tuple[pd.DataFrame, dict[str, int]]:
        usable, dropped = super().screen_rows(events, settings)
        if "rows" in events:
            # The counts are of epochs. What the sensor's reasons leave has a stray date.
            rows = events["rows"].to_numpy()
            own = {why: int(rows[bad].sum()) for why, bad in self.unusable(events, settings)}
            rest = int(rows.sum() - usable["rows"].sum()) - sum(own.values())
            dropped = dict.fromkeys(dropped, rest) | own
        return usable, dropped


def reducer_of(
    sensor: Sensor, options: dict[str, Any]
) -> Callable[[Iterator[pd.DataFrame], Clock], pd.DataFrame] | None:
    if not (isinstance(sensor, ReducingSensor) and (reduce := sensor.reduce)):
        return None
    return lambda pieces, clock: reduce(pieces, clock.days, sensor.settings.model_validate(options))


def as_epochs(
    events: pd.DataFrame, reduce: Reduce, calendar: Calendar, settings: Options
) -> dict[str, Array]:
    """A notebook or a plug-in hands a sensor the rows themselves."""
    if "rows" not in events:
        time = events["time"].to_numpy()
        cuts = np.unique(np.searchsorted(time, time[::SLICE_ROWS] // HOUR * HOUR))
        pieces = (events.iloc[start:end] for start, end in pairwise([*cuts, len(time)]))
        events = reduce(pieces, calendar.whole.day, settings)
        events = events[events["possible"]] if "possible" in events else events
    return {str(name): values.to_numpy() for name, values in events.items()}


def without_reading(events: pd.DataFrame, settings: Options) -> Iterator[tuple[str, Bools]]:
    if "rows" not in events:
        zero = events["x"].to_numpy() == 0
        for axis in "yz":
            zero &= events[axis].to_numpy() == 0
        yield "all three axes are 0", zero


def runs(*keys: Array) -> tuple[Ints, Ints]:
    """Where each run of equal keys starts, and its length."""
    starts = np.flatnonzero(run_starts(*keys))
    return starts, np.diff(starts, append=len(keys[0]))


def stacked(parts: list[dict[str, Array]]) -> pd.DataFrame:
    """The parts are emptied, a column at a time."""
    columns = {name: np.concatenate([part.pop(name) for part in parts]) for name in list(parts[0])}
    return pd.DataFrame(columns, copy=False)
