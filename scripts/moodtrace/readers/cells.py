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
_UNNAMED = re.compile(r"unnamed\d+|indexlevel\d+|^$")
_UNIT = re.compile(r"\s*[(\[].*[)\]]\s*$")
# A coordinate, an address, a phone number or its hash: a message may reach a log.
_PRIVATE = re.compile(
    r"(?<![\d.])\d{1,3}[.,]\d{4,}|[^\s']+@[^\s']+|\d(?: ?\d){6,}|\d{3}-\d{3}-\d{4}|\w{32,}"
)


class NeedsWholeFile(Exception):
    """A block of a file cannot be read without the rest of it."""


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
    starts_file: bool = True
    ends_file: bool = True

    @property
    def is_whole(self) -> bool:
        return self.starts_file and self.ends_file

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

    def text(self, name: str) -> pa.Array:
        """The column, or empty cells if the file has none."""
        found = self.columns.get(name)
        return blank_cells(len(self)) if found is None else found

    def error(self, index: int, column: str, problem: str) -> InputError:
        title, shown = self.titles.get(column, column), _PRIVATE.sub("...", problem)
        return InputError(f"{self.path}, row {self.rows[index]}, column '{title}': {shown}")


def blank_cells(count: int) -> pa.Array:
    return pa.repeat(pa.scalar("", pa.large_string()), count)


def feature_key(name: str, table: Table) -> str:
    """A ready-made feature's column. Its name starts with its stream's, once."""
    return f"{FEATURE}{table.name}_{name.removeprefix(f'{table.name}_')}"


def text_array(values: Iterable[Any]) -> pa.Array:
    # JSON can spell half of a character, which UTF-8 cannot hold.
    cells = [b"" if value is None else str(value).encode(errors="replace") for value in values]
    return pa.array(cells, pa.large_string())


def match_columns(header: Sequence[str], table: Table) -> dict[str, list[int]]:
    """The positions in a header of each column that the table asks for by name."""
    positions: dict[str, list[int]] = {}
    for index, title in enumerate(header):
        positions.setdefault(plain(title), []).append(index)
    wanted = dict(table.columns)
    wanted |= {FILTER + title: [title] for title in (*table.where, *table.unless)}
    if isinstance(table.features, dict):
        wanted |= {feature_key(name, table): [title] for name, title in table.features.items()}
    found = {}
    for name, titles in wanted.items():
        for title in titles:
            exact = [index for index in positions.get(plain(title), []) if header[index] == title]
            if plain(title) in positions:
                found[name] = exact or positions[plain(title)]
                break
    for name in [name for name in found if name.startswith("item_")]:
        # "PHQ9" is an item beside PHQ1 to PHQ8, and the total when it stands alone.
        if found[name] == found.get("total"):
            is_item = "item_1" in found and "total" not in table.named
            del found["total" if is_item else name]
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
            found.setdefault(feature_key(snake_case(title), table), []).append(index)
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
