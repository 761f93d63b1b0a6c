"""One raw file to typed rows, split by participant."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from moodtrace.arrays import Array, Bools, Floats, Ints, run_starts
from moodtrace.localtime import DAY, Clock, checked_zone
from moodtrace.readers.answers import read_answers
from moodtrace.readers.cells import FEATURE, FILTER, Cells
from moodtrace.readers.delimited import CUT_SHORT, TOO_LONG, too_long_error
from moodtrace.readers.files import read_cells
from moodtrace.readers.numbers import distinct, is_blank, map_distinct, parse_numbers
from moodtrace.readers.people import Roster
from moodtrace.readers.requirements import require_columns
from moodtrace.readers.rows import NOBODY, Rows, Tally
from moodtrace.readers.table import ANY_OTHER, IGNORE, Table, plain_value
from moodtrace.readers.times import EARLIEST, LATEST, parse_times
from moodtrace.streams import Column

# How the `time` column of parsed rows is to be taken.
INSTANT, WALL_TIME, DATE = 0, 1, 2
# Past this share of bad cells the file is being misread, and dropping them would hide that.
_MOST_BAD_SHARE = 0.1
_UNKNOWN, _BLANK, _IGNORED = -1, -2, -3


class RawFile(NamedTuple):
    path: str
    table: int
    participant: str | None
    """None where the file's rows say whose they are."""


def _is_common(bad: Bools) -> bool:
    return bool(bad.any() and (bad.all() or bad.sum() > max(3, _MOST_BAD_SHARE * len(bad))))


class _Sieve:
    """A file's cells and the columns parsed so far, from which rows are dropped together."""

    def __init__(self, cells: Cells, tally: Tally, owners: list[str], owner: Ints) -> None:
        self.cells, self.tally, self.owners = cells, tally, owners
        self.parsed: dict[str, Array] = {"owner": owner}

    def drop(self, reason: str, unwanted: Bools, *, log: bool = True) -> None:
        if not unwanted.any():
            return
        for name, count in zip(
            self.owners, np.bincount(self.parsed["owner"][unwanted]), strict=False
        ):
            self.tally.add(name, reason, count)
        if log:
            first = self.cells.rows[unwanted][0]
            self.tally.places.append(
                f"{self.cells.path}, row {first}: {reason} ({unwanted.sum()} in all)"
            )
        self.cells = self.cells.take(~unwanted)
        self.parsed = {name: values[~unwanted] for name, values in self.parsed.items()}

    def refuse_if_common(self, name: str, bad: Bools, problem: str) -> None:
        if _is_common(bad):
            share = f"{bad.mean():.0%} of the rows read are like that"
            raise self.cells.error(int(np.argmax(bad)), name, f"{problem}; {share}.")


def _assign(raw: RawFile, cells: Cells, roster: Roster, tally: Tally) -> _Sieve:
    if raw.participant is not None:
        return _Sieve(cells, tally, [raw.participant], np.zeros(len(cells), dtype=np.int64))
    written, which = distinct(
        cells.columns["participant" if "participant" in cells.columns else "device"]
    )
    whole = (
        np.ones(len(cells), dtype=bool)
        if not cells.broken
        else ~np.any(list(cells.broken.values()), axis=0)
    )
    trusted = np.bincount(which[whole], minlength=len(written)) > 0
    # The id in a broken row may be cut, and must not become a participant.
    found = [
        roster.identify(word, cells.path) if sound or word in roster.people else None
        for word, sound in zip(written, trusted, strict=True)
    ]
    excluded = np.array([name is not None and roster.person(name).excluded for name in found], bool)
    names = [
        NOBODY if name is None or out else name for name, out in zip(found, excluded, strict=True)
    ]
    owners, owner = np.unique(np.array(names, dtype=object), return_inverse=True)
    sieve = _Sieve(cells, tally, list(owners), owner[which])
    sieve.parsed["written"] = which
    sieve.drop("participant is excluded", excluded[which], log=False)
    unknown = np.array([name is None for name in found], dtype=bool) & trusted
    sieve.drop("not a known participant", unknown[sieve.parsed.pop("written")])
    return sieve


def _filter(sieve: _Sieve, table: Table) -> None:
    for keep, conditions in ((True, table.where), (False, table.unless)):
        for title, values in conditions.items():
            words, which = distinct(sieve.cells.columns[FILTER + title])
            listed = set(map(plain_value, values))
            unwanted = np.array([(plain_value(word) in listed) != keep for word in words], bool)
            sieve.drop(f"left out by the value of {title}", unwanted[which], log=False)


def _judge_ragged_rows(cells: Cells, table: Table) -> Cells:
    if TOO_LONG not in cells.broken:
        return cells
    long, short = cells.broken[TOO_LONG], cells.broken[CUT_SHORT]
    if long.any() and (table.kind == "survey" or _is_common(long)):
        raise too_long_error(cells)
    if table.kind != "stream":
        # People and spreadsheets leave out the empty cells at the end of a row.
        short = short & (cells.rows == cells.rows[-1:]) & cells.ends_mid_line
    return replace(cells, broken=cells.broken | {CUT_SHORT: short})


def _as_instants(
    cells: Cells, name: str, table: Table, wall: Floats, offset: Floats
) -> tuple[Floats, Ints]:
    zoneless = np.isfinite(wall) & np.isnan(offset) & (wall > EARLIEST) & (wall < LATEST)
    time, form = np.where(zoneless, wall, wall - offset), np.full(len(wall), INSTANT)
    zone = table.times_in or cells.times_in
    if zoneless.any() and zone is None:
        raise cells.error(
            int(np.argmax(zoneless)),
            name,
            "the time has no zone. Add `times_in: local` (the participant's clock), "
            "`times_in: UTC` or a zone's name to the source.",
        )
    if zone == "local":
        form[zoneless] = WALL_TIME
    elif zone and zoneless.any():
        time[zoneless] = Clock(zone).instants(wall[zoneless].astype(np.int64))
    return time, form


def _parse_time(sieve: _Sieve, table: Table) -> None:
    cells = sieve.cells
    preferred = ("date", "time") if table.dated else ("time", "date")
    name = next(
        name for name in (*table.named, *preferred) if name in preferred and name in cells.columns
    )
    times = parse_times(cells, name, table.date_order)
    if table.kind == "survey" and times.unreadable.any():
        at = int(np.argmax(times.unreadable))
        raise cells.error(at, name, f"'{str(cells.columns[name][at])[:60]}' is not a date.")
    sieve.refuse_if_common(name, times.unreadable, "not a time in Unix or ISO form")
    by_day = table.dated or table.kind == "survey"
    if by_day and (table.dated or name == "date" or times.dates_only):
        time = np.where(times.is_unix, times.wall, times.wall - times.wall % DAY)
        form = np.where(times.is_unix, INSTANT, DATE)
    else:
        time, form = _as_instants(cells, name, table, times.wall, times.offset)
    if table.name == "timezone":
        time = np.where(time == 0, EARLIEST, time)  # RAPIDS' "from the start".
    sieve.parsed |= {"time": time, "form": form, "blank": np.isnan(times.wall)}
    sieve.drop("unreadable time", times.unreadable)
    sieve.drop("no time", sieve.parsed.pop("blank"))
    impossible = ~((sieve.parsed["time"] >= EARLIEST) & (sieve.parsed["time"] <= LATEST))
    if len(impossible) > 3 and impossible.all():
        raise sieve.cells.error(0, name, "no time lies in 2001 to 2099. Give Unix or ISO times.")
    sieve.drop("impossible time", impossible)
    sieve.parsed["time"] = sieve.parsed["time"].astype(np.int64)


def _parse_level(sieve: _Sieve, column: Column, table: Table) -> None:
    position = {level: index for index, level in enumerate(column.levels)} | {IGNORE: _IGNORED}
    codes = {plain_value(level): position[level] for level in column.levels}
    codes |= {plain_value(word): position[level] for word, level in table.values.items()}
    other = codes.get(ANY_OTHER, _UNKNOWN)
    sieve.parsed[column.name] = level = map_distinct(
        sieve.cells.columns[column.name],
        lambda word: codes.get(plain_value(word), _BLANK if is_blank(word) else other),
        np.int8,
    )
    problem = f"a code is not known (map it with `values` to {', '.join(column.levels)} or ignore)"
    sieve.refuse_if_common(column.name, level == _UNKNOWN, problem)
    sieve.drop(f"unknown {column.name}", level == _UNKNOWN)
    sieve.drop(f"no {column.name}", sieve.parsed[column.name] == _BLANK)
    sieve.drop("not an event that features use", sieve.parsed[column.name] == _IGNORED, log=False)


def _numbers(cells: Cells, name: str, table: Table) -> tuple[Floats, Bools]:
    numbers, unreadable = parse_numbers(cells, name, table.decimal)
    if table.missing:
        codes = set(map(plain_value, table.missing))
        absent = map_distinct(cells.columns[name], lambda word: plain_value(word) in codes, bool)
        return np.where(absent, np.nan, numbers), unreadable & ~absent
    return numbers, unreadable


def _parse_column(sieve: _Sieve, column: Column, table: Table) -> None:
    name, cells = column.name, sieve.cells
    if name not in cells.columns:
        sieve.parsed[name] = (
            np.full(len(cells), "", object)
            if column.kind == "text"
            else np.full(len(cells), np.nan)
        )
        return
    if column.kind == "level":
        _parse_level(sieve, column, table)
        return
    if column.kind == "text":
        words, which = distinct(cells.columns[name])
        sieve.parsed[name] = np.array(words, dtype=object)[which]
        blank = np.array([not word for word in words], dtype=bool)[which]
    else:
        if column.kind == "number":
            sieve.parsed[name], unreadable = _numbers(cells, name, table)
        else:
            times = parse_times(cells, name, table.date_order)
            time, form = _as_instants(cells, name, table, times.wall, times.offset)
            # AWARE writes 0 where there is none.
            sieve.parsed[name] = np.where((time >= EARLIEST) & (time <= LATEST), time, np.nan)
            sieve.parsed[f"{name}_form"], unreadable = form, times.unreadable
        sieve.refuse_if_common(name, unreadable, "not a number")
        sieve.drop(f"unreadable {name}", unreadable)
        blank = np.isnan(sieve.parsed[name])
    if not column.may_be_blank:
        sieve.drop(f"no {name}", blank)


def _parse_features(sieve: _Sieve, table: Table) -> None:
    cells = sieve.cells
    for name in cells.columns:
        if name.startswith(FEATURE):
            numbers, unreadable = _numbers(cells, name, table)
            is_words = np.isnan(numbers).all() and not isinstance(table.features, dict)
            if unreadable.any() and not is_words:
                problem = "not a number. If it means no value, list it under `missing`."
                raise cells.error(int(np.argmax(unreadable)), name, problem)
            if not unreadable.any():
                sieve.parsed[name] = numbers


def _check_zones(sieve: _Sieve) -> None:
    zones = sieve.parsed["zone"]
    for zone in dict.fromkeys(zones):
        try:
            checked_zone(zone)
        except ValueError as error:
            raise sieve.cells.error(int(np.argmax(zones == zone)), "zone", str(error)) from None


def parse_file(
    raw: RawFile, table: Table, roster: Roster, tally: Tally, *, sample: bool = False
) -> Iterator[Rows]:
    """The file's rows for each participant in it. What is dropped goes into the tally."""
    cells = read_cells(Path(raw.path), table, sample=sample)
    if not len(cells) and len(cells.header) <= len(cells.columns):
        return
    anonymous = raw.participant is None and not {"participant", "device"} & set(cells.columns)
    require_columns(cells, table, *(["participant"] if anonymous else []))
    sieve = _assign(raw, _judge_ragged_rows(cells, table), roster, tally)
    for reason in cells.broken:
        sieve.drop(reason, sieve.cells.broken[reason])
    _filter(sieve, table)
    _parse_time(sieve, table)
    for column in table.schema_columns:
        _parse_column(sieve, column, table)
    if table.kind == "survey":
        sieve.parsed |= read_answers(sieve.cells, table)
    elif table.kind == "daily":
        _parse_features(sieve, table)
    elif table.name == "timezone":
        _check_zones(sieve)
    unnamed = pa.repeat(pa.scalar("", pa.large_string()), len(sieve.cells))
    devices, device = distinct(sieve.cells.columns.get("device", unnamed))
    sieve.parsed["device"] = np.array(devices, dtype=object)[device]
    owner = sieve.parsed.pop("owner")
    order = np.argsort(owner, kind="stable")
    for rows in np.split(order, np.flatnonzero(run_starts(owner[order])))[1:]:
        alone = len(rows) == len(order)
        columns = {name: values if alone else values[rows] for name, values in sieve.parsed.items()}
        yield Rows(sieve.owners[owner[rows[0]]], columns, tally)
