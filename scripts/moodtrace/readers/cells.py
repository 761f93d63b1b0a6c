"""A file's cells as text: the form in which every kind of file is handed on."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from moodtrace.arrays import Bools, Ints
from moodtrace.errors import InputError
from moodtrace.readers.table import Table, plain

FEATURE = "feature:"
ATTRIBUTE = "attribute:"
FILTER = "filter:"
# What a spreadsheet or pandas calls a column that had no name.
_UNNAMED = re.compile(r"unnamed\d+|^$")
_UNIT = re.compile(r"\s*[(\[].*[)\]]\s*$")


@dataclass(frozen=True)
class Cells:
    path: Path
    header: list[str]
    columns: dict[str, pa.Array]
    """Text by our column's name."""
    titles: dict[str, str]
    """The file's name for each of those columns."""
    rows: Ints
    """Each row's number as a spreadsheet shows it."""
    broken: dict[str, Bools] = field(default_factory=dict)
    """By reason, rows whose cells may be cut or out of place."""
    separator: str = ","
    ends_mid_line: bool = False
    times_in: str | None = None
    """The zone of the file's times, where the file states it."""

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, keep: Bools) -> "Cells":
        mask = pa.array(keep)
        return replace(
            self,
            columns={name: text.filter(mask) for name, text in self.columns.items()},
            rows=self.rows[keep],
            broken={reason: rows[keep] for reason, rows in self.broken.items()},
        )

    def error(self, index: int, column: str, problem: str) -> InputError:
        title = self.titles.get(column, column)
        return InputError(f"{self.path}, row {self.rows[index]}, column '{title}': {problem}")


def text_array(values: Iterable[Any]) -> pa.Array:
    return pa.array(["" if value is None else str(value) for value in values], pa.large_string())


def match_columns(header: Sequence[str], table: Table) -> dict[str, list[int]]:
    """The positions in a header of each column that the table asks for by name."""
    positions: dict[str, list[int]] = {}
    for index, title in enumerate(header):
        positions.setdefault(plain(title), []).append(index)
    wanted = dict(table.columns)
    wanted |= {FILTER + title: [title] for title in (*table.where, *table.unless)}
    if isinstance(table.features, dict):
        wanted |= {FEATURE + name: [title] for name, title in table.features.items()}
    found = {}
    for name, titles in wanted.items():
        for title in titles:
            exact = [index for index in positions.get(plain(title), []) if header[index] == title]
            if plain(title) in positions:
                found[name] = exact or positions[plain(title)]
                break
    return found


def choose_columns(path: Path, header: Sequence[str], table: Table) -> dict[str, int]:
    """The position of each column to read, including those that the table takes by pattern."""
    found = match_columns(header, table)
    taken = {plain(title) for titles in table.columns.values() for title in titles}
    patterns = table.features if isinstance(table.features, list) else []
    for index, title in enumerate(header):
        if plain(title) in taken or _UNNAMED.fullmatch(plain(title)):
            continue
        if table.kind == "participants":
            found.setdefault(ATTRIBUTE + snake_case(_UNIT.sub("", title)), []).append(index)
        elif any(fnmatchcase(title.strip().lower(), pattern.lower()) for pattern in patterns):
            found.setdefault(FEATURE + snake_case(title), []).append(index)
    for first, *others in found.values():
        if others:
            raise InputError(
                f"{path}: columns {first + 1} and {others[0] + 1} are both called "
                f"'{header[first].strip()}'. Rename or remove one."
            )
    return {name: positions[0] for name, positions in found.items()}


def snake_case(title: str) -> str:
    return re.sub(r"[\W_]+", "_", title.casefold()).strip("_")


def from_records(path: Path, records: Mapping[int, Mapping[str, Any]], table: Table) -> Cells:
    """Cells from dictionaries by row number, for files that are not laid out as a table."""
    header = list(dict.fromkeys(key for record in records.values() for key in record))
    titles = {name: header[index] for name, index in choose_columns(path, header, table).items()}
    columns = {
        name: text_array(record.get(title) for record in records.values())
        for name, title in titles.items()
    }
    return Cells(path, header, columns, titles, np.array(list(records), dtype=np.int64))
