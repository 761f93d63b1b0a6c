"""Parsed rows that wait for their person's turn: in memory while they are few, then on disk."""

import pickle
import tempfile
from collections import defaultdict
from itertools import chain
from typing import IO

import numpy as np

from moodtrace.arrays import Array
from moodtrace.readers.rows.tally import Rows, Tally

MOST_BYTES_HELD = 64 << 20
# What an array costs beside its values; a dump's blocks each give a few rows to many people.
_BYTES_AN_ARRAY = 200


class WaitingRows:
    def __init__(self, tally: Tally) -> None:
        self._tally = tally
        self._held: dict[str, list[Rows]] = defaultdict(list)
        self._held_bytes = 0
        self._stored: dict[str, list[int]] = defaultdict(list)
        self._file: IO[bytes] | None = None
        self._counts: dict[str, int] = defaultdict(int)

    def participants(self) -> list[str]:
        return sorted(self._counts)

    def count(self, participant: str) -> int:
        return self._counts.get(participant, 0)

    def add(self, rows: Rows) -> None:
        if self._held_bytes > MOST_BYTES_HELD:
            self._store()
        self._held[rows.participant].append(rows)
        self._held_bytes += _size(rows)
        self._counts[rows.participant] += len(rows)

    def _store(self) -> None:
        # The file has no name, and goes with this object.
        self._file = file = self._file or tempfile.TemporaryFile()  # noqa: SIM115
        file.seek(0, 2)
        for participant, parts in self._held.items():
            for rows in parts:
                self._stored[participant].append(file.tell())
                pickle.dump((rows.columns, rows.devices), file, pickle.HIGHEST_PROTOCOL)
        self._held.clear()
        self._held_bytes = 0

    def _load(self, participant: str, position: int) -> Rows:
        assert self._file is not None
        self._file.seek(position)
        columns, devices = pickle.load(self._file)
        return Rows(participant, columns, self._tally, devices)

    def pop(self, participant: str) -> Rows | None:
        """All of a person's rows. A column that only some parts have is NaN in the others."""
        count = self._counts.pop(participant, 0)
        stored, held = self._stored.pop(participant, []), self._held.pop(participant, [])
        self._held_bytes -= sum(map(_size, held))
        if len(stored) + len(held) <= 1:
            return self._load(participant, *stored) if stored else next(iter(held), None)
        columns: dict[str, Array] = {}
        devices: dict[str, int] = {}
        start = 0
        for rows in chain((self._load(participant, position) for position in stored), held):
            codes = [devices.setdefault(name, len(devices)) for name in rows.devices]
            end = start + len(rows)
            for name, values in rows.columns.items():
                if name not in columns:
                    columns[name] = np.full(count, _absent(values), values.dtype)
                columns[name][start:end] = np.take(codes, values) if name == "device" else values
            start = end
        return Rows(participant, columns, self._tally, list(devices))


def _size(rows: Rows) -> int:
    return sum(values.nbytes + _BYTES_AN_ARRAY for values in rows.columns.values())


def _absent(values: Array) -> float:
    return np.nan if values.dtype.kind in "fO" else 0
