"""What a sensor module declares."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from moodtrace.arrays import Array, Bools, Ints
from moodtrace.features.feature import (
    ACTIVITY,
    OBSERVED,
    ByHour,
    Columns,
    Feature,
    OverDays,
    Values,
    as_measured,
)
from moodtrace.features.spans import Spans
from moodtrace.localtime import MINUTE, Calendar, Clock, as_dates
from moodtrace.options import Options

__all__ = ["ACTIVITY", "OBSERVED", "ByHour", "Columns", "Feature", "OverDays", "Sensor", "Values"]

HOURS_SEEN = "hours_seen"
"""A bit for each hour of the day that has a row."""
PHONE = "phone"
"""The id of the newest phone with a row that day; empty if the files name none."""
LAST_ROW = "last_row"
"""The instant of the latest row up to a prompt; NaN if the log has not begun."""
PARTICIPANT = "participant"
"""The key in a stream's `attrs` that says whose it is."""


@dataclass(frozen=True)
class SideTable:
    """A table of the user's that sorts things into kinds, each of which gets features.

    The sensor's settings hold its rows, and in `kinds` those to make features of.
    """

    setting: str
    file: str
    """Its name at the top of an `aware` folder, where it needs no setting."""
    features_of: Callable[[str], tuple[Feature, ...]]

    def kinds(self, settings: Any) -> list[str]:
        rows = getattr(settings, self.setting)
        return list(dict.fromkeys(settings.kinds or sorted(row.kind for row in rows)))


def _all_usable(events: pd.DataFrame, settings: Any) -> Iterator[tuple[str, Bools]]:
    yield from ()


def _phones(events: pd.DataFrame, device: Ints) -> Array:
    return np.array(events.attrs.get("devices", [""]), object).take(device, mode="clip")


@dataclass(frozen=True)
class Sensor:
    features: tuple[Feature, ...]
    compute: Callable[..., Values]
    """(events, calendar, settings, **also_reads) to an array over the calendar's days a feature."""
    settings: type[Options] = Options
    unusable: Callable[[pd.DataFrame, Any], Iterator[tuple[str, Bools]]] = _all_usable
    """Each reason for dropping rows, with the rows that it applies to."""
    also_reads: tuple[str, ...] = ()
    side_table: SideTable | None = None
    prepare: Callable[[pd.DataFrame], pd.DataFrame] = lambda events: events
    """Adds columns that need the unusable rows too."""
    lookback: Callable[[Any], float] = lambda settings: 30 * MINUTE
    """How long before a span a row can lie and still bear on it."""

    def declared(self, settings: Options) -> tuple[Feature, ...]:
        """`features`, and those that the settings add."""
        if not (table := self.side_table):
            return self.features
        more = (each for kind in table.kinds(settings) for each in table.features_of(kind))
        return (*self.features, *more)

    def screen_rows(
        self, events: pd.DataFrame, settings: Options
    ) -> tuple[pd.DataFrame, dict[str, int]]:
        """The usable rows, and the count of the others by the first reason that applies."""
        events = self.prepare(events)
        usable, dropped = np.ones(len(events), dtype=bool), {}
        for reason, unwanted in self.unusable(events, settings):
            dropped[reason] = int((usable & unwanted).sum())
            usable &= ~unwanted
        return (events if usable.all() else events[usable]), dropped

    def as_measured(self, *given: Any, **others: pd.DataFrame) -> Columns:
        found = self.compute(*given, **others)
        return {
            name: as_measured(found[name]) for name in found if name not in (OBSERVED, ACTIVITY)
        }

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
        columns[PHONE] = _phones(usable, newest)
        columns |= self.as_measured(usable, calendar, settings, **others)
        hidden = [each.name for each in self.declared(settings) if not each.in_tables]
        return {name: values[hours > 0] for name, values in columns.items() if name not in hidden}

    def before(
        self,
        events: pd.DataFrame,
        clock: Clock,
        settings: Options,
        instants: Ints,
        span: int,
        **others: pd.DataFrame,
    ) -> dict[str, Array]:
        """The features of (t - span, t] for each sorted instant t, from no row later than t.

        Pass the stream as it was read, not what `screen_rows` leaves: that can drop a row for
        what follows it. A span with no rows is NaN. LAST_ROW and PHONE are for
        `sensing.join_before`.
        """
        names = [each.name for each in self.declared(settings) if not each.whole_days]
        columns: dict[str, Array] = {name: np.full(len(instants), np.nan) for name in names}
        time = events["time"].to_numpy()
        so_far = np.searchsorted(time, instants, side="right")
        columns[LAST_ROW] = np.append(np.nan, time)[so_far]
        columns[PHONE] = _phones(events, np.append(0, events["device"])[so_far])
        if not names or not so_far.any():
            return columns
        spans = Spans(clock, instants, span, self.lookback(settings))
        if len(rows := spans.moved(events)) and len(rows := self.screen_rows(rows, settings)[0]):
            beside = {name: spans.moved(others[name]) for name in self.also_reads if name in others}
            beside = {name: frame for name, frame in beside.items() if len(frame)}
            computed = self.as_measured(rows, spans, settings, **beside)
            has_rows = np.bincount(spans.day(rows["time"].to_numpy()), minlength=len(spans)) > 0
            for name in computed.keys() & names:
                columns[name] = np.where(has_rows, computed[name], np.nan)[spans.chosen]
        return columns

    def daily(self, events: pd.DataFrame, clock: Clock, **settings: Any) -> pd.DataFrame:
        """One person's features by date, from their stream. For use in a notebook."""
        chosen = self.settings(**settings)
        events = events.assign(device=events.get("device", 0)).sort_values("time", kind="stable")
        days = self.by_day(self.screen_rows(events, chosen)[0], clock, chosen)
        return pd.DataFrame(days).drop(columns=[HOURS_SEEN, PHONE]).set_index("date")


def levels(column: pd.Series, order: tuple[str, ...]) -> Array:
    """The position of each word in `order`."""
    categories = pd.Categorical(column.array)
    positions: Array = np.array([order.index(word) for word in categories.categories])[
        categories.codes
    ]
    return positions
