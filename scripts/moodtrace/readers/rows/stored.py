"""The parsed rows of files that hold everyone, kept so that a job can take only its people's."""

import pickle
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

import pyarrow as pa

from moodtrace.readers.rows.tally import Rows, Tally

_BYTES_OF_A_POSITION = 8
_CODEC = "lz4"


@dataclass
class _Index:
    """Of one stream."""

    positions: dict[str, list[int]] = field(default_factory=dict)
    counts: Counter[tuple[str, str]] = field(default_factory=Counter)


class RowWriter:
    """The rows come first in the file, then their index, then where that starts."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._streams = file, defaultdict[str, _Index](_Index)

    def add(self, stream: str, path: str, rows: Rows) -> None:
        self._streams[stream].positions.setdefault(rows.participant, []).append(self._file.tell())
        whole = pickle.dumps((path, rows.columns, rows.devices), pickle.HIGHEST_PROTOCOL)
        pickle.dump((pa.compress(whole, _CODEC, asbytes=True), len(whole)), self._file)

    def count(self, stream: str, dropped: Tally) -> None:
        self._streams[stream].counts.update(dropped.counts)

    def finish(self) -> None:
        start = self._file.tell()
        pickle.dump(self._streams, self._file)
        self._file.write(start.to_bytes(_BYTES_OF_A_POSITION))


class StoredRows:
    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            file.seek(-_BYTES_OF_A_POSITION, 2)
            file.seek(int.from_bytes(file.read()))
            self._streams: dict[str, _Index] = pickle.load(file)

    def participants(self, stream: str) -> list[str]:
        return list(self._streams[stream].positions)

    def counts(self, stream: str) -> Counter[tuple[str, str]]:
        """Of the rows that parsing dropped."""
        return self._streams[stream].counts

    def rows(self, stream: str, participant: str, tally: Tally) -> Iterator[tuple[str, Rows]]:
        """Each part, with the raw file that it came from."""
        with self._path.open("rb") as file:
            for position in self._streams[stream].positions[participant]:
                file.seek(position)
                path, columns, devices = pickle.loads(pa.decompress(*pickle.load(file), _CODEC))
                yield path, Rows(participant, columns, tally, devices)
