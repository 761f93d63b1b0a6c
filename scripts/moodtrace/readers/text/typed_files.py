"""Files whose columns have types: Parquet, and those of SPSS, Stata and SAS."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from moodtrace.readers.table import Table, plain_value
from moodtrace.readers.text.cells import Cells, as_text, choose_columns, holds_numbers
from moodtrace.readers.text.numbers import DECLARED_MISSING
from moodtrace.readers.text.opening import MOST_CELLS, check_cells, check_size, opening
from moodtrace.readers.text.xport import is_version_5, number_blocks

_READERS = {
    ".sav": "read_sav",
    ".zsav": "read_sav",
    ".dta": "read_dta",
    ".xpt": "read_xport",
    ".sas7bdat": "read_sas7bdat",
}
TYPED_FILES = (".parquet", *_READERS)
# The library finds a block by reading through those before it, so they must be few.
_PARQUET_BLOCKS_IN_ONE = 8
_LONG_XPORT_BYTES = 8 << 20
BYTES_A_TYPED_ROW = 32
"""About what a row of a sensor takes as text."""
Choose = Callable[[list[str]], dict[str, str]]
"""From a header, the title of each column to read."""


def _titles(path: Path, header: list[str], table: Table) -> dict[str, str]:
    return {name: header[at] for name, at in choose_columns(path, header, table).items()}


def _numbers_or_text(column: pa.ChunkedArray) -> pa.Array:
    values = column.combine_chunks()
    return values if holds_numbers(values) else as_text(values)


def _parquet_blocks(path: Path, table: Table, rows: int | None, choose: Choose) -> Iterator[Cells]:
    import pyarrow.parquet as pq

    # Reading ahead would keep all of the file in memory.
    file = pq.ParquetFile(path, pre_buffer=False)
    header, total, done = file.schema_arrow.names, file.metadata.num_rows, 0
    titles = choose(header)
    wanted = list(set(titles.values()))
    check_cells(path, min(rows or total, total) * max(len(wanted), 1))
    blocks = (
        (pa.table(batch) for batch in file.iter_batches(rows, columns=wanted))
        if rows and wanted and total > rows
        else [file.read(wanted)]
    )
    for data in blocks:
        columns = {name: _numbers_or_text(data[title]) for name, title in titles.items()}
        first, done = done, done + len(data) if wanted else total
        numbers = np.arange(first + 1, done + 1)
        yield Cells(
            path, header, columns, titles, numbers, starts_file=not first, ends_file=done == total
        )


def _read(path: Path, **options: Any) -> tuple[pd.DataFrame, Any]:
    import pyreadstat

    name = _READERS[path.suffix.lower()]
    if name != "read_xport":
        options["user_missing"] = True
    with opening(path, pyreadstat.ReadstatError, pyreadstat.PyreadstatError, OverflowError):
        found: tuple[pd.DataFrame, Any] = getattr(pyreadstat, name)(path, **options)
        return found


def _column(values: pd.Series, about: Any, table: Table) -> pa.Array:
    """SPSS declares ranges of codes as missing; Stata and SAS have letters among the numbers."""
    declared = values.isin(about.missing_user_values.get(values.name, []))
    for span in about.missing_ranges.get(values.name, []):
        if pd.api.types.is_numeric_dtype(values) or isinstance(span["lo"], str):
            declared |= values.between(span["lo"], span["hi"])
    text = as_text(pa.table({"cells": values.mask(declared)})["cells"].combine_chunks())
    blank = DECLARED_MISSING if table.kind == "participants" else ""
    return pc.if_else(declared.to_numpy(), pa.scalar(blank, text.type), text)


def _is_long_and_of_numbers(path: Path, about: Any) -> bool:
    is_long = path.suffix.lower() == ".xpt" and path.stat().st_size > _LONG_XPORT_BYTES
    return is_long and is_version_5(path) and "string" not in about.readstat_variable_types.values()


def _xport_blocks(
    path: Path, header: list[str], titles: dict[str, str], rows: int
) -> Iterator[Cells]:
    done = 0
    for data, is_last in number_blocks(path, rows):
        columns = {name: pa.array(data[title], from_pandas=True) for name, title in titles.items()}
        numbers = np.arange(len(data)) + done + 1
        yield Cells(path, header, columns, titles, numbers, starts_file=not done, ends_file=is_last)
        done += len(data)


def _labelled_blocks(path: Path, table: Table, rows: int | None, choose: Choose) -> Iterator[Cells]:
    about = _read(path, metadataonly=True)[1]
    header = about.column_names
    titles = choose(header)
    wanted = list(set(titles.values())) or header[:1]
    labels = {
        name: {plain_value(str(code)): label for code, label in found.items()}
        for name, title in titles.items()
        if (found := about.variable_value_labels.get(title))
    }
    if rows and _is_long_and_of_numbers(path, about):
        yield from _xport_blocks(path, header, titles, rows)
        return
    # Not all of these files state their number of rows, so one too many is asked for.
    limit = rows * _PARQUET_BLOCKS_IN_ONE if rows else MOST_CELLS // max(len(wanted), 1)
    for first in count(0, limit):
        data, about = _read(path, usecols=wanted, row_offset=first, row_limit=limit + 1)
        is_last = len(data) <= limit
        if not rows:
            check_cells(path, len(data) * len(wanted))
        data = data[:limit]
        yield Cells(
            path,
            header,
            {name: _column(data[title], about, table) for name, title in titles.items()},
            titles,
            np.arange(len(data)) + first + 1,
            starts_file=not first,
            ends_file=is_last,
            labels=labels,
        )
        if is_last:
            return


def typed_for_each(path: Path, tables: Sequence[Table], rows: int | None) -> Iterator[list[Cells]]:
    """About `rows` rows at a time, or all at once, for tables of one kind."""
    own: list[dict[str, str]] = []

    def choose(header: list[str]) -> dict[str, str]:
        own.extend(_titles(path, header, table) for table in tables)
        return {title: title for titles in own for title in titles.values()}

    with opening(path):
        check_size(path, path.stat().st_size)
        blocks = _labelled_blocks if path.suffix.lower() in _READERS else _parquet_blocks
        for cells in blocks(path, tables[0], rows, choose):
            yield [_renamed(cells, titles) for titles in own]


def _renamed(by_title: Cells, titles: dict[str, str]) -> Cells:
    columns = {name: by_title.columns[title] for name, title in titles.items()}
    labels = {name: by_title.labels[at] for name, at in titles.items() if at in by_title.labels}
    return replace(by_title, columns=columns, titles=titles, labels=labels)


def typed_blocks(path: Path, table: Table, rows: int | None = None) -> Iterator[Cells]:
    return (cells for (cells,) in typed_for_each(path, [table], rows))


def stated_rows(path: Path) -> int:
    """Of a Parquet file, which can hold many millions in a few megabytes; otherwise 0."""
    if path.suffix.lower() != ".parquet":
        return 0
    import pyarrow.parquet as pq

    with opening(path):
        return int(pq.read_metadata(path).num_rows)


def typed_header(path: Path) -> list[str]:
    import pyarrow.parquet as pq

    if path.suffix.lower() in _READERS:
        return list(_read(path, metadataonly=True)[1].column_names)
    with opening(path):
        return list(pq.read_schema(path).names)
