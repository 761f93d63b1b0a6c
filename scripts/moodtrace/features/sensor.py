"""What a sensor module declares."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from moodtrace.arrays import Array, Bools, Floats
from moodtrace.localtime import Calendar, Clock, as_dates
from moodtrace.options import Options

Columns = dict[str, Floats]
HOURS_SEEN = "hours_seen"
"""A bit for each hour of the day that has a row."""
PHONE = "phone"
"""The id of the newest phone with a row that day; empty if the files name none."""


@dataclass(frozen=True)
class Feature:
    name: str
    unit: str
    description: str
    source: str = ""
    pooling: Literal["mean", "pooled_sd"] = "mean"
    zero_when_quiet: bool = False
    """0 on a day with no rows, once the log has begun and if the phone was sensing."""
    same_phone: bool = False
    """That 0 needs the phone that kept the log, since the next may keep none."""
    whole_days: bool = False
    """It has no meaning for an hour or a part of the day."""
    family: str = ""
    """Its code in the catalogue of Fukazawa et al. 2020, such as LOC-1."""


def _all_usable(events: pd.DataFrame, settings: Any) -> Iterator[tuple[str, Bools]]:
    yield from ()


@dataclass(frozen=True)
class Sensor:
    features: tuple[Feature, ...]
    compute: Callable[..., Columns]
    """(events, calendar, settings, **also_reads) to an array over the calendar's days a feature."""
    settings: type[Options] = Options
    unusable: Callable[[pd.DataFrame, Any], Iterator[tuple[str, Bools]]] = _all_usable
    """Each reason for dropping rows, with the rows that it applies to."""
    also_reads: tuple[str, ...] = ()

    def screen_rows(
        self, events: pd.DataFrame, settings: Options
    ) -> tuple[pd.DataFrame, dict[str, int]]:
        """The usable rows, and the count of the others by the first reason that applies."""
        usable, dropped = np.ones(len(events), dtype=bool), {}
        for reason, unwanted in self.unusable(events, settings):
            dropped[reason] = int((usable & unwanted).sum())
            usable &= ~unwanted
        return (events if usable.all() else events[usable]), dropped

    def by_day(
        self, usable: pd.DataFrame, clock: Clock, settings: Options, **others: pd.DataFrame
    ) -> dict[str, Array]:
        """The features, HOURS_SEEN and PHONE, for the days that have rows."""
        time = usable["time"].to_numpy()
        calendar = Calendar(clock, time)
        hours = (calendar.count(time) > 0) @ (1 << np.arange(24))
        columns: dict[str, Array] = {"date": as_dates(calendar.days), HOURS_SEEN: hours}
        newest = np.zeros(len(calendar), dtype=np.int64)
        np.maximum.at(newest, calendar.day(time), usable["device"].to_numpy())
        columns[PHONE] = np.array(usable.attrs.get("devices", [""]), object).take(
            newest, mode="clip"
        )
        columns |= self.compute(usable, calendar, settings, **others)
        return {name: values[hours > 0] for name, values in columns.items()}

    def daily(self, events: pd.DataFrame, clock: Clock, **settings: Any) -> pd.DataFrame:
        """One person's features by date, from their stream. For use in a notebook."""
        chosen = self.settings(**settings)
        events = events.assign(device=events.get("device", 0)).sort_values("time", kind="stable")
        days = self.by_day(self.screen_rows(events, chosen)[0], clock, chosen)
        return pd.DataFrame(days).drop(columns=[HOURS_SEEN, PHONE]).set_index("date")


def levels(column: pd.Series, order: tuple[str, ...]) -> Array:
    """The position of each word in `order`."""
    categories = column.astype("category").array
    positions: Array = np.array([order.index(word) for word in categories.categories])[
        categories.codes
    ]
    return positions
