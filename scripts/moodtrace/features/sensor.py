"""What a sensor module declares."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from moodtrace.arrays import Array, Bools, Ints, ranges, run_starts, sorted_union
from moodtrace.config.observed import Observed
from moodtrace.features.feature import (
    ACTIVITY,
    OBSERVED,
    ByHour,
    Columns,
    Emptied,
    Feature,
    OverDays,
    Value,
    Values,
)
from moodtrace.features.measured import Measured
from moodtrace.features.observed.filling import of_span, too_far_apart
from moodtrace.features.observed.judged import days_alone
from moodtrace.features.observed.phone import Trace
from moodtrace.features.observed.silences import marks
from moodtrace.features.spans import Spans
from moodtrace.localtime import DAY, MINUTE, QUARTER, Calendar, Clock
from moodtrace.options import Options
from moodtrace.streams import STREAMS
from moodtrace.streams.phone import SNAPSHOTS

__all__ = [
    "ACTIVITY",
    "OBSERVED",
    "ByHour",
    "Columns",
    "Emptied",
    "Feature",
    "OverDays",
    "Sensor",
    "Value",
    "Values",
]

PHONE = "phone"
"""The id of the phone that wrote that row; empty if the files name none."""
LAST_ROW = "last_row"
"""The instant of the latest row up to a prompt; NaN if the log has not begun."""
PARTICIPANT = "participant"
"""The key in a stream's `attrs` that says whose it is."""
_STRAY_DISTANCE, _STRAY_SHARE = 90 * DAY, 0.05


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


def _never(events: pd.DataFrame) -> Ints:
    return np.zeros(0, np.int64)


def _strays(time: Ints) -> Ints:
    """A few rows of one day, months from all the others, come from a clock that was wrong."""
    if not len(time) or time[-1] - time[0] <= _STRAY_DISTANCE:
        return np.zeros(0, np.int64)
    edges = np.flatnonzero(np.diff(time) > _STRAY_DISTANCE) + 1
    first, end = np.append(0, edges), np.append(edges, len(time))
    stray = (time[end - 1] - time[first] < DAY) & (end - first < _STRAY_SHARE * len(time))
    return ranges(first[stray], end[stray])[1] if not stray.all() else first[:0]


def _phones(events: pd.DataFrame, device: Ints) -> Array:
    return np.array(events.attrs.get("devices", [""]), object).take(device, mode="clip")


def _for_rows(features: tuple[Feature, ...], rows: pd.DataFrame) -> tuple[Feature, ...]:
    snapshots = any(each.of_states for each in features) and rows["state"].isin(SNAPSHOTS).any()
    return tuple(
        replace(each, needs="whole_day") if snapshots and each.of_states else each
        for each in features
        if each.in_tables
    )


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
    running: Callable[[pd.DataFrame], Ints] = _never
    """Instants between the rows at which the device must have been running."""
    shutdowns: Callable[[pd.DataFrame], Ints] = _never
    in_use: Callable[[pd.DataFrame], Ints] = _never
    """For a witness to another stream: the instants at which the phone was surely in use."""
    night: Callable[[Any], tuple[int, int]] = lambda settings: (-2, 12)
    """For features that need the night: its first hour, counted from midnight, and its hours."""
    stream: str = "screen"
    """Set by `load_sensor`."""

    def declared(self, settings: Options) -> tuple[Feature, ...]:
        """`features`, and those that the settings add."""
        if not (table := self.side_table):
            return self.features
        more = (each for kind in table.kinds(settings) for each in table.features_of(kind))
        return (*self.features, *more)

    def _usable(
        self, events: pd.DataFrame, settings: Options
    ) -> tuple[pd.DataFrame, dict[str, int]]:
        events = self.prepare(events)
        usable, dropped = np.ones(len(events), dtype=bool), {}
        for reason, unwanted in self.unusable(events, settings):
            dropped[reason] = int((usable & unwanted).sum())
            usable &= ~unwanted
        return (events if usable.all() else events[usable]), dropped

    def screen_rows(
        self, events: pd.DataFrame, settings: Options
    ) -> tuple[pd.DataFrame, dict[str, int]]:
        """The usable rows, and the count of the others by the first reason that applies."""
        if not STREAMS[self.stream].device or not len(stray := _strays(events["time"].to_numpy())):
            return self._usable(events, settings)
        usable, dropped = self._usable(
            events.take(np.delete(np.arange(len(events)), stray)), settings
        )
        return usable, {"a stray date, months from the other rows": len(stray)} | dropped

    def trace(self, events: pd.DataFrame) -> Trace:
        """When the rows, usable or not, show that the device was running or was shut down."""
        seen = marks(events["time"].to_numpy())
        return Trace(seen, self.shutdowns(events), marks(self.in_use(events)))

    def measure(
        self,
        events: pd.DataFrame,
        usable: pd.DataFrame,
        clock: Clock,
        settings: Options,
        **others: pd.DataFrame,
    ) -> Measured:
        """The days of one person's stream. `usable` is what `screen_rows` left of `events`."""
        time = usable["time"].to_numpy()
        calendar = Calendar(clock, time)
        day, newest = calendar.day(time), np.full(len(calendar), -1)
        np.maximum.at(newest, day, usable["device"].to_numpy())
        trace = self.trace(events)
        seen = sorted_union(trace.seen, marks(np.sort(self.running(usable))))
        return Measured(
            self.stream,
            clock,
            _for_rows(self.declared(settings), usable),
            calendar.days,
            self.compute(usable, calendar, settings, **others),
            (calendar.count(time[run_starts(time // QUARTER)]) > 0) @ (1 << np.arange(24)),
            np.where(newest < 0, "", _phones(usable, newest)),
            trace._replace(seen=seen[(seen > time[0] - DAY) & (seen < time[-1] + DAY)]),
            self.night(settings),
            getattr(settings, "min_hours", None) != 0,
        )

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
        `prompts.join_before`.
        """
        features = {each.name: each for each in self.declared(settings) if not each.whole_days}
        columns: dict[str, Array] = {name: np.full(len(instants), np.nan) for name in features}
        time = events["time"].to_numpy()
        so_far = np.searchsorted(time, instants, side="right")
        columns[LAST_ROW] = np.append(np.nan, time)[so_far]
        columns[PHONE] = _phones(events, np.append(0, events["device"])[so_far])
        if not features or not so_far.any():
            return columns
        spans = Spans(clock, instants, span, self.lookback(settings))
        if len(rows := spans.moved(events)) and len(rows := self._usable(rows, settings)[0]):
            beside = {name: spans.moved(others[name]) for name in self.also_reads if name in others}
            beside = {name: frame for name, frame in beside.items() if len(frame)}
            computed = self.compute(rows, spans, settings, **beside)
            has_rows = np.bincount(spans.day(rows["time"].to_numpy()), minlength=len(spans)) > 0
            for name in computed.keys() & features.keys():
                feature, observed = features[name], computed.get(OBSERVED)
                values = of_span(feature, computed[name], observed, span)
                if feature.read_every:
                    seen = marks(rows["time"].to_numpy())
                    sparse = too_far_apart(feature, np.asarray(observed), spans, seen)
                    values = np.where(sparse, np.nan, values)
                columns[name] = np.where(has_rows, values, np.nan)[spans.chosen]
        return columns

    def daily(
        self, events: pd.DataFrame, clock: Clock, *, judge: bool = True, **settings: Any
    ) -> pd.DataFrame:
        """One person's features by date, from their stream alone. For use in a notebook.

        `judge=False` takes each day with a row as fully observed.
        """
        chosen = self.settings(**settings)
        events = events.assign(device=events.get("device", 0)).sort_values("time", kind="stable")
        measured = self.measure(events, self.screen_rows(events, chosen)[0], clock, chosen)
        return days_alone(measured, Observed(judge=judge))


def levels(column: pd.Series, order: tuple[str, ...]) -> Array:
    """The position of each word in `order`."""
    categories = pd.Categorical(column.array)
    positions: Array = np.array([order.index(word) for word in categories.categories])[
        categories.codes
    ]
    return positions
