"""The raw files of a stream, from which each person's rows are taken in turn."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from moodtrace.arrays import Ints
from moodtrace.errors import InputError
from moodtrace.localtime import Clock
from moodtrace.readers.devices.recording import DeviceFile
from moodtrace.readers.devices.together import refuse_worn_together
from moodtrace.readers.discovery.buckets import bucket_of
from moodtrace.readers.discovery.people import Roster
from moodtrace.readers.rows.hourly_files import Batch, in_batches
from moodtrace.readers.rows.parsing import RawFile
from moodtrace.readers.rows.pieces import in_pieces, piece_edges
from moodtrace.readers.rows.spilling import WaitingRows
from moodtrace.readers.rows.stored import StoredRows
from moodtrace.readers.rows.tally import (
    DATE,
    Rows,
    Tally,
)
from moodtrace.readers.table import Table
from moodtrace.readers.text.opening import check_rows


class FileSet:
    """The files of one stream, questionnaire or daily table, read a person at a time."""

    def __init__(self, tables: list[Table], files: list[RawFile], roster: Roster) -> None:
        self.tables, self.roster = tables, roster
        self.tally = Tally()
        self.problems: list[str] = []
        self.timed: set[str] = set()
        """Those whose rows have times, and who therefore need a zone."""
        self._own_files: dict[str, list[RawFile]] = defaultdict(list)
        self._waiting = WaitingRows(self.tally)
        self._devices: dict[str, list[DeviceFile]] = defaultdict(list)
        self._makers: dict[str, set[str]] = defaultdict(set)
        self._last_path: dict[str, str] = {}
        self._stored: dict[str, list[Iterator[tuple[str, Rows]]]] = defaultdict(list)
        for raw in files:
            if raw.participant is None:
                self._parse(Batch([raw]))
            else:
                self._own_files[raw.participant].append(raw)

    def add_stored(self, stored: StoredRows, is_own: Callable[[str], bool]) -> None:
        """In place of the files that hold everyone."""
        name = self.tables[0].name
        for participant in filter(is_own, stored.participants(name)):
            self._stored[participant].append(stored.rows(name, participant, self.tally))
        counts = stored.counts(name).items()
        self.tally.counts.update({key: rows for key, rows in counts if is_own(key[0])})

    def _parse(self, batch: Batch) -> None:
        raw = batch.files[0]
        table = self.tables[raw.table]
        try:
            if table.maker:
                if device := DeviceFile(raw.path, raw.participant, table, self.tally):
                    self._devices[str(raw.participant)].append(device)
                    self._note(raw.path, str(raw.participant), table.maker, is_timed=True)
                return
            for rows in batch.parse(table, self.roster, self.tally):
                self._add(raw.path, rows)
        except InputError as error:
            self.problems.append(str(error))

    def _add(self, path: str, rows: Rows) -> None:
        if not (table := self.tables[0]).high_rate:
            count = self._waiting.count(rows.participant) + len(rows)
            check_rows(path, rows.participant, count, table)
        self._note(path, rows.participant, "", is_timed=bool((rows["form"] != DATE).any()))
        self._waiting.add(rows)

    def _note(self, path: str, participant: str, maker: str, *, is_timed: bool) -> None:
        self._makers[participant].add(maker)
        self._last_path[participant] = path
        if is_timed:
            self.timed.add(participant)

    def participants(self) -> list[str]:
        return sorted({*self._own_files, *self._stored, *self._waiting.participants()})

    def open(self, participant: str) -> int:
        """Reads the person's own files, and counts their rows."""
        for path, rows in chain(*self._stored.pop(participant, [])):
            self._add(path, rows)
        for batch in in_batches(self._own_files.pop(participant, []), self.tables, self.roster):
            self._parse(batch)
        return self._waiting.count(participant) + sum(map(len, self._devices.get(participant, [])))

    def makers(self, participant: str) -> list[str]:
        return sorted(self._makers[participant])

    def pieces(self, participant: str, clock: Clock, *, whole: bool) -> Iterator[Rows]:
        count, devices = self.open(participant), self._devices.pop(participant, [])
        for device in devices:
            device.set_clock(clock)
        refuse_worn_together(participant, devices)
        edges: Ints = np.zeros(0, np.int64)
        if count and (whole or self.tables[0].undated):
            check_rows(self._last_path[participant], participant, count, self.tables[0])
            if not devices:
                return filter(None, [self._waiting.pop(participant)])
        elif count:
            clocks = [clock, *map(Clock, named_zones(self.tables))]
            edges = piece_edges(self._waiting.parts(participant), devices, clocks)
        return in_pieces(self._waiting.pop_parts(participant), devices, edges, clock, self.tally)

    def rows_of(self, participant: str, clock: Clock | None = None) -> Rows | None:
        """Only a device's own files need the clock."""
        return next(self.pieces(participant, clock or Clock("UTC"), whole=True), None)


def open_reading(
    reading: dict[str, Any], stores: Sequence[Path] = ()
) -> tuple[FileSet, dict[str, FileSet]]:
    """The files that `buckets.readings` describes: the job's own, and those read beside them."""
    roster, stored = Roster.described_by(reading), list(map(StoredRows, stores))
    bucket, buckets = reading.get("share", (0, 1))

    def file_set(description: dict[str, Any]) -> FileSet:
        tables = [Table.model_validate(table) for table in description["tables"]]
        raw = [RawFile(*each) for each in description["files"]]
        is_split = description["split"]
        files = FileSet(tables, [each for each in raw if each.participant or not is_split], roster)
        for each in stored if is_split else []:
            files.add_stored(each, lambda name: bucket_of(name, buckets) == bucket)
        files.tally.reported = not description["borrowed"]
        return files

    beside = {name: file_set(each) for name, each in reading["beside"].items()}
    return file_set(reading["own"]), beside


def named_zones(tables: list[Table]) -> list[str]:
    return sorted({table.times_in or "local" for table in tables} - {"local"})
