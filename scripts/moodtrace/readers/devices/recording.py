"""What a device's file holds, and how its clock is put on the participant's."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

import numpy as np
import pandas as pd

from moodtrace.arrays import Array, Bools, Floats, Ints, run_starts
from moodtrace.errors import InputError
from moodtrace.localtime import DAY, MINUTE, Clock
from moodtrace.readers.rows.tally import INSTANT, Rows, Tally
from moodtrace.readers.table import Table
from moodtrace.readers.text.times import is_possible

CUT_SHORT, DAMAGED = "the file is cut short", "damaged in the device's file"
_LONGEST_WAIT = 90 * DAY
STILL_MG = 13
"""A device at rest shakes less than this (van Hees et al. 2013)."""


class Loss(NamedTuple):
    reason: str
    place: str
    """Of the first such row, as in "row 12"."""
    rows: int


def losses(reason: str, bad: Bools, unit: str, numbers: Ints, rows_each: int = 1) -> list[Loss]:
    if not bad.any():
        return []
    return [Loss(reason, f"{unit} {numbers[np.argmax(bad)]}", rows_each * int(bad.sum()))]


@dataclass
class Recording:
    """Pages of rows, which are decoded when they are asked for. An epoch is a page of one row.

    Times are on the device's clock, which is set once and does not change to summer time.
    """

    start: Floats
    rows: Ints
    read: Callable[[Ints], dict[str, Array]]
    """The `time` and the stream's columns of some pages."""
    losses: list[Loss] = field(default_factory=list)
    """`read` may add to them."""
    set_at: float = np.nan
    """When the clock was set, if the file says so."""
    offset: float = np.nan
    """The clock's offset from UTC, likewise."""
    device: str = ""

    def ahead_of_utc(self, clock: Clock, times_in: str | None) -> int:
        first = self.start.min()
        set_at = self.set_at if first - _LONGEST_WAIT <= self.set_at <= first else first
        is_named = times_in not in (None, "local")
        clock = Clock(str(times_in)) if is_named else clock
        own = int(set_at) - int(clock.instants(np.array([int(set_at)]))[0])
        if is_named or np.isnan(self.offset):
            return own
        # Windows names a zone by its offset in winter, all the year round.
        in_winter = clock.offsets(int(set_at) + 91 * DAY * np.arange(4)).min()
        return own if self.offset == in_winter else int(self.offset)


def of_epochs(
    time: Floats, seconds: float, values: Floats, table: Table, lost: list[Loss]
) -> Recording:
    """An epoch with no time or value is left out; `lost` says why."""
    kept = ~np.isnan(time + values)
    time, values = time[kept], values[kept]

    def read(which: Ints) -> dict[str, Array]:
        columns = {column.name: np.full(len(which), np.nan) for column in table.schema_columns}
        return columns | {
            "time": time[which].astype(np.int64),
            table.schema_columns[0].name: values[which],
            "seconds": np.full(len(which), float(seconds)),
        }

    return Recording(time, np.ones(len(time), np.int64), read, lost)


class DeviceFile:
    """One person's recording as rows, with its losses counted."""

    def __init__(self, path: str, participant: str | None, table: Table, tally: Tally) -> None:
        if participant is None:
            raise InputError(
                f"{path}: whose file is this? Put {{participant}} in `files` under `tables`, or "
                "add `participant: ID` to the source."
            )
        self.path, self._participant, self._table, self._tally = path, participant, table, tally
        self._recording: Recording = resolve_name(str(table.loader))(Path(path), table)
        start, rows = self._recording.start, self._recording.rows
        possible = is_possible(start)
        if len(start) and not possible.any():
            raise InputError(f"{path}: no time lies in 2001 to 2099. The clock was not set.")
        if not possible.all():
            self._recording.start = np.where(possible, start, start[possible].min())
            self._recording.losses += [Loss("impossible time", "", int(rows[~possible].sum()))]
        self._count_losses()
        self._waiting = np.flatnonzero(possible)[np.argsort(start[possible], kind="stable")]
        self._start, self._ahead = start[self._waiting], 0

    def __len__(self) -> int:
        return int(self._recording.rows[self._waiting].sum())

    def _count_losses(self) -> None:
        while self._recording.losses:
            reason, place, rows = self._recording.losses.pop(0)
            self._tally.add(self._participant, reason, rows)
            where = ", ".join(filter(None, [self.path, place]))
            self._tally.places.append(f"{where}: {reason}" + (f" ({rows} in all)" if rows else ""))

    def set_clock(self, clock: Clock) -> None:
        if len(self._waiting):
            self._ahead = self._recording.ahead_of_utc(clock, self._table.times_in)

    def pages(self) -> tuple[Ints, Ints]:
        """The instant at which each unread page starts, and its rows."""
        return self._start.astype(np.int64) - self._ahead, self._recording.rows[self._waiting]

    @property
    def serial(self) -> str:
        return self._recording.device

    def movement(self, first: int, end: int, block: int) -> "pd.Series[float]":
        """By block: the total count or, of raw samples, the minutes whose first page shook."""
        start = self.pages()[0]
        which = np.flatnonzero((start >= first) & (start < end))
        if self._table.high_rate:
            which = which[run_starts(start[which] // MINUTE)]
        if not len(which):
            return pd.Series(dtype=float)
        rows = pd.DataFrame(self._recording.read(self._waiting[which]))
        # They are counted when the rows are read for good.
        self._recording.losses.clear()
        time = rows["time"] - self._ahead
        if not self._table.high_rate:
            return rows[self._table.schema_columns[0].name].groupby(time // block).sum()
        shakes = rows[["x", "y", "z"]].groupby(time // MINUTE).std().max(axis=1) > STILL_MG / 1000
        return shakes.astype(float).groupby(shakes.index * MINUTE // block).sum()

    def next_rows(self, before: int) -> Rows | None:
        """The rows of the unread pages that start before an instant."""
        count = np.searchsorted(self._start, float(before + self._ahead))
        if not count:
            return None
        columns = self._recording.read(self._waiting[:count])
        self._waiting, self._start = self._waiting[count:], self._start[count:]
        self._count_losses()
        columns["time"] -= self._ahead
        columns["form"] = np.full(len(columns["time"]), INSTANT, np.int8)
        columns["device"] = np.zeros(len(columns["time"]), np.int32)
        return Rows(self._participant, columns, self._tally, [self.serial]) or None

    def first_rows(self) -> list[Rows]:
        """Enough to show that the file has some."""
        pages = self.pages()[0]
        return list(filter(None, [self.next_rows(int(pages[0]) + 1)])) if len(pages) else []
