"""One raw file to typed rows, split by participant."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import starmap
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from moodtrace.arrays import Floats, run_starts
from moodtrace.errors import InputError
from moodtrace.localtime import checked_zone
from moodtrace.readers.discovery.people import Roster
from moodtrace.readers.rows.answers import read_answers
from moodtrace.readers.rows.bedtimes import date_the_nights
from moodtrace.readers.rows.codes import decoded, doubt
from moodtrace.readers.rows.cut_seconds import restore_seconds
from moodtrace.readers.rows.day_counts import parse_day_counts
from moodtrace.readers.rows.dropping import KeptRows, sound_rows
from moodtrace.readers.rows.faults import Faults
from moodtrace.readers.rows.requirements import require_columns, require_owner
from moodtrace.readers.rows.spilling import WaitingRows
from moodtrace.readers.rows.tally import INSTANT, Rows, Tally
from moodtrace.readers.rows.timing import as_instants, parse_time
from moodtrace.readers.table import ANY_OTHER, IGNORE, Table, plain_value
from moodtrace.readers.text.blocks import blocks_for_each, read_blocks
from moodtrace.readers.text.cells import FEATURE, Cells, NeedsWholeFile, text_array
from moodtrace.readers.text.files import read_cells
from moodtrace.readers.text.numbers import distinct, is_blank, map_distinct, parse_numbers
from moodtrace.readers.text.opening import check_rows
from moodtrace.readers.text.times import is_possible, parse_times
from moodtrace.readers.text.titles import is_named
from moodtrace.streams.schema import Column

_UNKNOWN, _BLANK, _IGNORED = -1, -2, -3


class RawFile(NamedTuple):
    path: str
    table: int
    participant: str | None
    """None where the file's rows say whose they are."""


def _parse_level(kept: KeptRows, column: Column, table: Table) -> None:
    position = {level: index for index, level in enumerate(column.levels)} | {IGNORE: _IGNORED}
    codes = {plain_value(level): position[level] for level in column.levels}
    codes |= {plain_value(word): position[level] for word, level in table.values.items()}
    other = codes.get(ANY_OTHER, _UNKNOWN)
    kept.parsed[column.name] = level = map_distinct(
        kept.cells.text(column.name),
        lambda word: codes.get(plain_value(word), _BLANK if is_blank(word) else other),
        np.int8,
    )
    problem = f"a code is not known (map it with `values` to {', '.join(column.levels)} or ignore)"
    kept.refuse_if_common(column.name, level == _UNKNOWN, problem)
    kept.drop(f"unknown {column.name}", level == _UNKNOWN)
    kept.drop(f"no {column.name}", kept.parsed[column.name] == _BLANK)
    kept.drop("not an event that features use", kept.parsed[column.name] == _IGNORED, log=False)


def _lengths(cells: Cells, column: Column) -> Floats:
    text = cells.text(column.name)
    length: Floats = pc.utf8_length(text).to_numpy().astype(float)
    if column.brackets:
        length -= 2 * pc.and_(pc.starts_with(text, "["), pc.ends_with(text, "]")).to_numpy(False)
    # How databases and R export an empty text.
    length[pc.match_substring_regex(text, r"^(NULL|NA|\\N)$").to_numpy(False)] = 0
    return length


def _keep_possible(kept: KeptRows, name: str, low: float, high: float) -> None:
    outside = (kept.parsed[name] < low) | (kept.parsed[name] > high)
    kept.refuse_if_common(name, outside, f"outside {low:g} to {high:g}, so in another unit")
    kept.drop(f"impossible {name}", outside)


def _parse_column(kept: KeptRows, column: Column, table: Table) -> None:
    name, cells = column.name, kept.cells
    if name not in cells.columns or (column.kind == "instant" and table.undated):
        kept.parsed[name] = (
            np.full(len(cells), "", object)
            if column.kind == "text"
            else np.full(len(cells), np.nan)
        )
        if column.kind == "instant":
            kept.parsed[f"{name}_form"] = np.full(len(cells), INSTANT, np.int8)
        return
    if column.kind == "length":
        kept.parsed[name] = _lengths(cells, column)
        return
    if column.kind == "level":
        _parse_level(kept, column, table)
        return
    if column.kind == "text":
        words, which = distinct(cells.text(name))
        kept.parsed[name] = np.array(words, dtype=object)[which]
        blank = np.array([not word for word in words], dtype=bool)[which]
    else:
        if column.kind == "number":
            kept.parsed[name], unreadable = parse_numbers(cells, name, table.decimal)
        else:
            times = parse_times(cells, name, table.date_order)
            time, form = as_instants(cells, name, table, times.wall, times.offset)
            # AWARE writes 0 where there is none.
            kept.parsed[name] = np.where(is_possible(time), time, np.nan)
            kept.parsed[f"{name}_form"], unreadable = form, times.unreadable
        kept.refuse_if_common(name, unreadable, "not a number")
        kept.drop(f"unreadable {name}", unreadable)
        if column.within:
            _keep_possible(kept, name, *column.within)
        if column.kind == "number" and table.high_rate:
            kept.parsed[name] = kept.parsed[name].astype(np.float32)
        blank = np.isnan(kept.parsed[name])
    if not column.may_be_blank:
        kept.drop(f"no {name}", blank)


def _parse_features(kept: KeptRows, table: Table) -> None:
    cells = kept.cells
    for name in cells.columns:
        if name.startswith(FEATURE):
            numbers, unreadable = parse_numbers(cells, name, table.decimal)
            is_words = np.isnan(numbers).all() and not isinstance(table.features, dict)
            if unreadable.any() and not is_words:
                problem = "not a number. If it means no value, list it under `missing`."
                raise cells.error(int(np.argmax(unreadable)), name, problem)
            if unreadable.any():
                kept.tally.places.append(
                    f"{cells.path}: column '{cells.titles[name]}' holds no numbers, and is left out"
                )
            elif not table.loader and (question := doubt(cells, name, numbers, table)):
                raise InputError(question)
            else:
                kept.parsed[name] = numbers


def _check_zones(kept: KeptRows) -> None:
    blank = [zone for zone in set(kept.parsed["zone"]) if is_blank(zone)]
    kept.drop("no zone", np.isin(kept.parsed["zone"], blank))
    zones = kept.parsed["zone"]
    for zone in dict.fromkeys(zones):
        try:
            checked_zone(zone)
        except ValueError as error:
            raise kept.cells.error(int(np.argmax(zones == zone)), "zone", str(error)) from None


def _by_participant(kept: KeptRows) -> Iterator[Rows]:
    names, device = distinct(kept.cells.text("device"))
    owner = kept.parsed.pop("owner")
    order = np.argsort(owner, kind="stable")
    for rows in np.split(order, np.flatnonzero(run_starts(owner[order])))[1:]:
        alone = len(rows) == len(order)
        columns = {name: values if alone else values[rows] for name, values in kept.parsed.items()}
        participant = kept.owners[owner[rows[0]]]
        which, used = pd.factorize(device[rows])
        # Ids that differ only in their spaces are one.
        own: dict[str, int] = {}
        codes = [own.setdefault(names[code], len(own)) for code in used]
        columns["device"] = np.array(codes, np.int32)[which]
        yield Rows(participant, columns, kept.tally, list(own))


def _parse_block(
    cells: Cells, raw: RawFile, table: Table, roster: Roster, tally: Tally, faults: Faults
) -> Iterable[Rows]:
    if not len(cells) and len(cells.header) <= len(cells.columns):
        return ()
    if table.same_date and not table.undated:
        dates = text_array([table.same_date] * len(cells))
        cells = replace(cells, columns=cells.columns | {"date": dates})
    require_columns(cells, table)
    tally.unread.update(
        (table.name, title) for title in cells.unread if not is_named(title, table.ignore)
    )
    if raw.participant is None:
        require_owner(cells, table)
    kept = sound_rows(decoded(cells, table), table, raw.participant, roster, tally, faults)
    if table.takes_bedtimes:
        date_the_nights(kept, table)
    (parse_day_counts if table.undated else parse_time)(kept, table)
    for column in table.schema_columns:
        _parse_column(kept, column, table)
    restore_seconds(kept, table)
    if table.kind == "survey":
        kept.parsed |= read_answers(kept.cells, table)
    elif table.kind == "daily":
        _parse_features(kept, table)
    elif table.name == "timezone":
        _check_zones(kept)
    elif table.high_rate:
        # Here, the sensor is spared a copy of the whole stream.
        no_reading = ~np.any([kept.parsed[axis] != 0 for axis in "xyz"], axis=0)
        kept.drop("all three axes are 0", no_reading, log=False)
    return _by_participant(kept)


class _Parsed:
    """What a file's blocks have given to one table. Nothing counts until `rows` is called."""

    def __init__(self, raw: RawFile, table: Table, roster: Roster, tally: Tally) -> None:
        self.raw, self.table, self.roster, self.tally = raw, table, roster, tally
        self._waiting, self._own_tally = WaitingRows(tally), Tally()
        self._faults: Faults | None = None

    def add(self, cells: Cells) -> None:
        raw, table = self.raw, self.table
        self._faults = faults = self._faults or Faults(one_block=cells.is_whole)
        for rows in _parse_block(cells, raw, table, self.roster, self._own_tally, faults):
            rows.tally = self.tally
            self._waiting.add(rows)
            if not table.high_rate:
                check_rows(raw.path, rows.participant, self._waiting.count(rows.participant), table)

    def rows(self) -> Iterator[Rows]:
        assert self._faults is not None
        self._faults.judge()
        waiting, tally, own = self._waiting, self.tally, self._own_tally
        tally.counts.update(own.counts)
        tally.unread |= own.unread
        tally.places += self._faults.places(Path(self.raw.path)) + own.places
        for name in waiting.participants():
            parts = waiting.pop_parts(name) if self.table.high_rate else [waiting.pop(name)]
            yield from filter(None, parts)


def parse_file(
    raw: RawFile,
    table: Table,
    roster: Roster,
    tally: Tally,
    *,
    sample: bool = False,
    cells: Cells | None = None,
) -> Iterator[Rows]:
    """The file's rows for each participant in it; those of a high-rate stream in several parts.

    What is dropped goes into the tally. With `cells`, the file is not opened.
    """
    path, parsed = Path(raw.path), _Parsed(raw, table, roster, tally)
    try:
        for block in read_blocks(path, table, sample=sample) if cells is None else [cells]:
            parsed.add(block)
    except NeedsWholeFile:
        parsed = _Parsed(raw, table, roster, tally)
        parsed.add(read_cells(path, table, sample=sample))
    yield from parsed.rows()


def parse_for_each(
    raw: RawFile, tables: Sequence[Table], roster: Roster, tallies: Sequence[Tally]
) -> list[Iterator[Rows]]:
    """What `parse_file` gives for each table, from one reading of the file where that can be."""
    each = [(raw, table, roster, tally) for table, tally in zip(tables, tallies, strict=True)]
    if len(tables) > 1:
        parsed = list(starmap(_Parsed, each))
        # Alone, a table may yet read the file whole; or its error is one among the others'.
        with suppress(NeedsWholeFile, InputError):
            for blocks in blocks_for_each(Path(raw.path), tables):
                for own, cells in zip(parsed, blocks, strict=True):
                    own.add(cells)
            return [own.rows() for own in parsed]
    return list(starmap(parse_file, each))
