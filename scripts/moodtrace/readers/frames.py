"""A person's parsed rows to a table: on their clock, within their dates, sorted, once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from moodtrace.arrays import Bools, Ints, run_starts
from moodtrace.errors import InputError
from moodtrace.localtime import DAY, HOUR, MINUTE, Clock, as_dates
from moodtrace.readers.discovery.people import Person
from moodtrace.readers.file_sets import FileSet, named_zones
from moodtrace.readers.rows.answers import SCORE
from moodtrace.readers.rows.battery import resolve_battery
from moodtrace.readers.rows.calls import resolve_calls
from moodtrace.readers.rows.day_counts import place_undated
from moodtrace.readers.rows.first_days import keep_first_days
from moodtrace.readers.rows.repeats import separate_passes
from moodtrace.readers.rows.steady_clock import keep_steady
from moodtrace.readers.rows.tally import (
    DATE,
    IN_NAMED_ZONE,
    SLICE_ROWS,
    WALL_TIME,
    Rows,
    is_form,
)
from moodtrace.readers.table import Table
from moodtrace.readers.text.cells import FEATURE
from moodtrace.streams import STREAMS
from moodtrace.streams.wearable import MAKERS

# The streams whose codes mean one thing on Android and another on iOS.
_PLATFORM_CODES = {"calls": resolve_calls, "battery": resolve_battery}


@dataclass
class Earlier:
    """What the earlier pieces of a person's stream held."""

    rows: int = 0
    first_day: int | None = None
    devices: list[str] = field(default_factory=list)
    """In order of first use."""


def _days(time: Ints, clock: Clock) -> Ints:
    """An hour of acceleration has a great many rows, and nearly always one date."""
    ends = np.array([time.min(), time.max()])
    is_brief = np.ptp(ends) < 3 * HOUR and not np.ptp(
        np.searchsorted(clock.moved_at, ends, "right")
    )
    if is_brief and not np.ptp(clock.offsets(ends)) and not np.ptp(days := clock.days(ends)):
        return days[:1]
    return clock.days(time)


def _place_in_time(rows: Rows, clock: Clock, tables: list[Table]) -> None:
    """Make every time an instant, and add its local `day`."""
    if tables[0].of_actigraph:
        keep_steady(rows, tables[0].schema_columns[0].name, clock)
    forms, days = rows["form"], np.empty(len(rows), np.int32)
    parts = [slice(start, start + SLICE_ROWS) for start in range(0, len(rows), SLICE_ROWS)]
    is_date = forms == DATE
    dates = rows["time"][is_date] // DAY
    for name in list(filter(is_form, rows.columns)):
        column, own = name.removesuffix("form").rstrip("_") or "time", rows.columns.pop(name)
        for part in parts:
            time, form = rows[column][part], own[part]
            if (local := (form == WALL_TIME) | (form == DATE)).any():
                # Noon is on the same date whichever way the person travelled.
                wall = time[local].astype(np.int64) + 12 * HOUR * (form[local] == DATE)
                time[local] = clock.instants(wall)
    if tables[0].kind == "stream" and not tables[0].dated:
        zones = named_zones(tables)
        for kind, writer in [(WALL_TIME, clock), *((IN_NAMED_ZONE, Clock(zone)) for zone in zones)]:
            if (written := forms == kind).any():
                separate_passes(rows, written, writer, tables[0])
    for part in parts:
        days[part] = _days(rows["time"][part], clock)
    days[is_date] = dates
    rows.columns["day"] = days


def _keep_own_dates(rows: Rows, person: Person, day: Callable[[], Ints], margin: int = 0) -> None:
    if person.start is not None:
        rows.drop("before the start date", day() < person.start - margin)
    if person.end is not None:
        rows.drop("after the end date", day() > person.end + margin)


def keep_near_own_dates(rows: Rows, table: Table, person: Person) -> None:
    """Before the person's clock is known. An actigraph's clock depends on all its rows."""
    if not (table.undated or table.of_actigraph or table.name == "timezone"):
        _keep_own_dates(rows, person, lambda: rows["time"] // DAY, margin=1)


def _number_devices(rows: Rows, dtype: type = np.int64, known: Sequence[str] = ()) -> list[str]:
    """In order of first use, after those that are `known`."""
    if len(rows.devices) == 1 and list(known) in ([], rows.devices):
        rows.columns["device"] = np.zeros(len(rows), dtype)
        return rows.devices
    never = np.iinfo(np.int64).max
    first_use = np.full(len(rows.devices), never)
    np.minimum.at(first_use, rows["device"], rows["time"])
    order = np.lexsort((np.array(rows.devices), first_use))
    used = dict.fromkeys([*known, *(rows.devices[at] for at in order if first_use[at] < never)])
    numbers = {name: number for number, name in enumerate(used)}
    codes: Ints = np.array([numbers.get(name, 0) for name in rows.devices], dtype)
    rows.columns["device"], rows.devices = codes[rows["device"]], list(used)
    return rows.devices


def _keep_newest_device(rows: Rows, table: Table) -> None:
    """In each minute: two phones' readings, interleaved, would look like violent shaking."""
    starts = np.flatnonzero(run_starts(rows["time"] // MINUTE))
    newest = np.maximum.reduceat(rows["device"], starts).repeat(np.diff(starts, append=len(rows)))
    kind = STREAMS[table.name].device or "device"
    rows.drop(f"a newer {kind} was reporting", rows["device"] < newest)


def _event_frame(rows: Rows, table: Table, person: Person, earlier: Earlier) -> pd.DataFrame:
    names = [column.name for column in table.schema_columns]
    del rows.columns["day"]
    narrow = table.high_rate and len(rows.devices + earlier.devices) <= np.iinfo(np.int16).max
    devices = _number_devices(rows, np.int16 if narrow else np.int64, earlier.devices)
    earlier.devices = devices
    rows.sort_and_drop_copies(["time", *names])
    if table.high_rate and len(devices) > 1:
        _keep_newest_device(rows, table)
    if resolve := _PLATFORM_CODES.get(table.name):
        resolve(rows, [person.platform_of(device) for device in devices])
    columns: dict[str, Any] = {"time": rows["time"], "device": rows["device"]}
    for column in table.schema_columns:
        values = rows[column.name]
        if column.kind == "level":
            columns[column.name] = pd.Categorical.from_codes(
                values, pd.Index(column.levels, dtype=object)
            )
        else:
            columns[column.name] = pd.Series(values, dtype=values.dtype, copy=False)
    frame = pd.DataFrame(columns, copy=False)
    frame.attrs["devices"] = devices
    return frame


def _all_empty(rows: Rows, names: list[str]) -> Bools:
    return np.asarray(np.isnan([rows[name] for name in names]).all(axis=0))


def _refuse_second_row(rows: Rows, table: Table, differ: Bools) -> None:
    if table.calendar == "none" and differ.any():
        raise InputError(
            f"{table.name} should have one row a person, and '{rows.participant}' has several that "
            "differ. Under `tables`, choose one with `where`, or name a column date or day_number."
        )


def _survey_frame(rows: Rows, table: Table, clock: Clock) -> pd.DataFrame:
    _number_devices(rows)
    items = [name for name in rows.columns if name.startswith("item_")]
    scores = [name for name in rows.columns if name.startswith(SCORE)]
    rows.drop("no answers", _all_empty(rows, items + scores))
    rows.sort_and_drop_copies(["time", *scores, *items, "wave"])
    rows.drop("items skipped", _all_empty(rows, scores))
    alone = run_starts(rows["time"]) & np.roll(run_starts(rows["time"]), -1)
    _refuse_second_row(rows, table, ~alone)
    rows.drop("different answers at the same time", ~alone)
    when = {}
    if table.momentary:
        time = rows["time"]
        when = {"time": time, "hour": (time + clock.offsets(time)) % DAY // HOUR}
    else:
        rows.drop("answered again that day", ~np.roll(run_starts(rows["day"]), -1))
    values = {name: rows[name] for name in ("wave", *scores, *items)}
    return pd.DataFrame({"date": as_dates(rows["day"]), **when, **values})


def _daily_frame(rows: Rows, table: Table) -> pd.DataFrame:
    """A row a day. Files may each give some of the columns, but must not disagree."""
    _number_devices(rows)
    names = [column.name for column in table.schema_columns]
    names += [name for name in rows.columns if name.startswith(FEATURE)]
    rows.sort_and_drop_copies(["day", *names])
    values = np.array([rows[name] for name in names]).reshape(len(names), len(rows))
    first = run_starts(rows["day"])
    low, high = (
        extreme.reduceat(values, np.flatnonzero(first), axis=1) for extreme in (np.fmin, np.fmax)
    )
    agreed = ~np.asarray((low < high).any(axis=0))
    frame = pd.DataFrame(low.T[agreed], columns=[name.removeprefix(FEATURE) for name in names])
    if table.kind == "daily":
        frame.insert(0, "date", as_dates(rows["day"][first][agreed]))
    else:
        frame = frame.assign(time=rows["time"][first][agreed], device=0)
    _refuse_second_row(rows, table, ~agreed)
    rows.drop("different values for the same day", ~agreed[np.cumsum(first) - 1])
    return frame


def to_frame(
    files: FileSet, rows: Rows, clock: Clock, earlier: Earlier | None = None
) -> pd.DataFrame | None:
    table, person = files.tables[0], files.roster.person(rows.participant)
    earlier = earlier or Earlier()
    if table.undated:
        place_undated(rows, table)
    else:
        _place_in_time(rows, clock, files.tables)
        # A zone that was set before the start still holds after it.
        if table.name != "timezone":
            _keep_own_dates(rows, person, lambda: rows["day"])
    if earlier.first_day is not None and not person.has_own_start:
        person = replace(person, start=earlier.first_day, has_own_start=True)
    elif rows:
        earlier.first_day = int(rows["day"].min())
    keep_first_days(rows, table, person)
    if not rows:
        return None
    if table.kind == "survey":
        frame = _survey_frame(rows, table, clock)
    elif table.kind == "daily" or (table.dated and not STREAMS[table.name].several_a_day):
        frame = _daily_frame(rows, table)
    else:
        if table.dated:
            # The rows of one date share a stamp, in whatever form it was written.
            rows.columns["time"] = clock.instants(rows["day"].astype(np.int64) * DAY + 12 * HOUR)
        frame = _event_frame(rows, table, person, earlier)
        if any(makers := files.makers(rows.participant)):
            frame.attrs[MAKERS] = makers
    earlier.rows += len(rows)
    return frame if rows else None
