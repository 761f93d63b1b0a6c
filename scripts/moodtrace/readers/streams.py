"""Parsed files to each person's stream: on their clock, within their dates, sorted, once."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from moodtrace.arrays import Array, Bools, run_starts
from moodtrace.errors import InputError, raise_all
from moodtrace.localtime import DAY, HOUR, Clock, as_dates
from moodtrace.readers.answers import SCORE
from moodtrace.readers.calls import resolve_calls
from moodtrace.readers.cells import FEATURE
from moodtrace.readers.parsing import RawFile, parse_file
from moodtrace.readers.people import Person, Roster
from moodtrace.readers.rows import DATE, INSTANT, WALL_TIME, Rows, Tally
from moodtrace.readers.table import Table


class FileSet:
    """The files of one stream, questionnaire or daily table, read a person at a time."""

    def __init__(self, tables: list[Table], files: list[RawFile], roster: Roster) -> None:
        self.tables, self.roster = tables, roster
        self.tally = Tally()
        self.problems: list[str] = []
        self._own_files: dict[str, list[RawFile]] = defaultdict(list)
        self._from_shared: dict[str, list[Rows]] = defaultdict(list)
        for raw in files:
            if raw.participant is not None:
                self._own_files[raw.participant].append(raw)
            else:
                for rows in self._parse(raw):
                    self._from_shared[rows.participant].append(rows)

    def _parse(self, raw: RawFile) -> list[Rows]:
        try:
            return list(parse_file(raw, self.tables[raw.table], self.roster, self.tally))
        except InputError as error:
            self.problems.append(str(error))
            return []

    def participants(self) -> list[str]:
        return sorted({*self._own_files, *self._from_shared})

    def rows_of(self, participant: str) -> Rows | None:
        parts = self._from_shared.pop(participant, [])
        parts += [rows for raw in self._own_files.get(participant, []) for rows in self._parse(raw)]
        if len(parts) <= 1:
            return parts[0] if parts else None
        names = dict.fromkeys(name for part in parts for name in part.columns)
        columns: dict[str, Array] = {
            name: np.concatenate(
                [part.columns.get(name, np.full(len(part), np.nan)) for part in parts]
            )
            for name in names
        }
        return Rows(participant, columns, self.tally)


def open_reading(reading: dict[str, Any]) -> tuple[FileSet, dict[str, FileSet]]:
    """The files that `buckets.readings` describes: the job's own, and those read beside them."""
    people = {name: Person(**person) for name, person in reading["people"].items()}
    roster = Roster(people, reading["anyone"] and Person(**reading["anyone"]))

    def file_set(description: dict[str, Any]) -> FileSet:
        tables = [Table.model_validate(table) for table in description["tables"]]
        return FileSet(tables, [RawFile(*raw) for raw in description["files"]], roster)

    return file_set(reading["own"]), {
        name: file_set(each) for name, each in reading["beside"].items()
    }


@dataclass(frozen=True)
class PersonData:
    participant: str
    clock: Clock
    frame: pd.DataFrame
    rows: int
    """The rows of the files that the frame stands for."""
    others: dict[str, pd.DataFrame]
    """The streams that a sensor reads beside its own, where the person has them."""


def _clock(participant: str, person: Person, zones: Rows | None, needed: bool) -> Clock:
    moves: list[tuple[int, str]] = []
    if zones:
        zones.sort_and_drop_copies(["time", "zone"])
        zones.take(run_starts(zones["zone"]))
        for time, form, zone in zip(zones["time"], zones["form"], zones["zone"], strict=True):
            instant = time if form == INSTANT else Clock(zone).instants(np.array([time]))[0]
            moves.append((int(instant), zone))
    first = person.timezone or (moves[0][1] if moves else None)
    if first is None and needed:
        raise InputError(no_zone_message([participant]))
    return Clock(first or "UTC", sorted(moves))


def no_zone_message(participants: list[str]) -> str:
    who = ", ".join(f"'{name}'" for name in participants[:3]) or "the participants"
    more = f" and {len(participants) - 3} more" if len(participants) > 3 else ""
    return (
        f"There is no time zone for {who}{more}. Add `timezone: Europe/Helsinki` (or the study's "
        "own) to the source, or a timezone column to the participant table."
    )


def _place_in_time(rows: Rows, clock: Clock) -> None:
    """Make every time an instant, and add its local `day`."""
    for name in [name for name in rows.columns if name.endswith("form") and ":" not in name]:
        column, form = name.removesuffix("form").rstrip("_") or "time", rows.columns.pop(name)
        if (local := form != INSTANT).any():
            wall = rows[column][local].astype(np.int64)
            # Noon is on the same date whichever way the person travelled.
            rows[column][local] = clock.instants(wall + 12 * HOUR * (form[local] == DATE))
        if column == "time":
            day = clock.days(rows["time"])
            if local.any():
                day[local] = np.where(form[local] == WALL_TIME, day[local], wall // DAY)
            rows.columns["day"] = day


def _keep_own_dates(rows: Rows, person: Person) -> None:
    if person.start is not None:
        rows.drop("before the start date", rows["day"] < person.start)
    if person.end is not None:
        rows.drop("after the end date", rows["day"] > person.end)


def _number_devices(rows: Rows) -> list[str]:
    which, names = pd.factorize(rows["device"], sort=True)
    first_use = [rows["time"][which == index].min() for index in range(len(names))]
    order = np.argsort(first_use, kind="stable")
    rows.columns["device"] = np.argsort(order)[which]
    return list(names[order])


def _event_frame(rows: Rows, table: Table, person: Person) -> pd.DataFrame:
    names = [column.name for column in table.schema_columns]
    devices = _number_devices(rows)
    rows.sort_and_drop_copies(["time", *names])
    if table.name == "calls":
        resolve_calls(rows, [person.platform_of(device) for device in devices])
    columns: dict[str, Any] = {"time": rows["time"], "device": rows["device"]}
    for column in table.schema_columns:
        values = rows[column.name]
        if column.kind == "level":
            columns[column.name] = pd.Categorical.from_codes(
                values, pd.Index(column.levels, dtype=object)
            )
        else:
            columns[column.name] = pd.Series(values, dtype=values.dtype)
    frame = pd.DataFrame(columns, copy=False)
    frame.attrs["devices"] = devices
    return frame


def _all_empty(rows: Rows, names: list[str]) -> Bools:
    return np.asarray(np.isnan([rows[name] for name in names]).all(axis=0))


def _survey_frame(rows: Rows, table: Table, clock: Clock) -> pd.DataFrame:
    _number_devices(rows)
    items = [name for name in rows.columns if name.startswith("item_")]
    scores = [name for name in rows.columns if name.startswith(SCORE)]
    rows.drop("no answers", _all_empty(rows, items + scores))
    rows.sort_and_drop_copies(["time", *scores, *items, "wave"])
    rows.drop("items skipped", _all_empty(rows, scores))
    alone = run_starts(rows["time"]) & np.roll(run_starts(rows["time"]), -1)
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
    rows.drop("different values for the same day", ~agreed[np.cumsum(first) - 1])
    return frame


def _frame(files: FileSet, rows: Rows, clock: Clock) -> pd.DataFrame | None:
    table, person = files.tables[0], files.roster.person(rows.participant)
    _place_in_time(rows, clock)
    # A zone that was set before the start still holds after it.
    if table.name != "timezone":
        _keep_own_dates(rows, person)
    if not rows:
        return None
    if table.kind == "survey":
        frame = _survey_frame(rows, table, clock)
    else:
        frame = _daily_frame(rows, table) if table.dated else _event_frame(rows, table, person)
    return frame if rows else None


def read_people_data(files: FileSet, others: dict[str, FileSet]) -> Iterator[PersonData]:
    """Each person's data. `others` may include "timezone"."""
    for participant in files.participants():
        if not (rows := files.rows_of(participant)):
            continue
        beside = {name: other.rows_of(participant) for name, other in others.items()}
        zones = beside.pop("timezone", None)
        if (files.tables[0].kind, files.tables[0].name) == ("stream", "timezone"):
            zones = Rows(participant, rows.columns, Tally())
        needs_zone = bool((rows["form"] != DATE).any())
        clock = _clock(participant, files.roster.person(participant), zones, needs_zone)
        if (frame := _frame(files, rows, clock)) is not None:
            frames = {
                name: _frame(others[name], more, clock) for name, more in beside.items() if more
            }
            present = {name: frame for name, frame in frames.items() if frame is not None}
            yield PersonData(participant, clock, frame, len(rows), present)
    raise_all([problem for each in (files, *others.values()) for problem in each.problems])
