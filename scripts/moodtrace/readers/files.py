"""Opening a raw file of any supported type."""

import bz2
import csv
import gzip
import io
import json
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, time
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import webencodings

from moodtrace.errors import InputError, suggestion
from moodtrace.readers.cells import Cells, choose_columns
from moodtrace.readers.delimited import find_header, split_cells
from moodtrace.readers.table import Table, plain

MOST_BYTES = 16 << 30
MOST_WORKBOOK_BYTES = 1 << 30
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
# Real tables shrink some 5 to 50 times; far past that, unpacking would only fill the memory.
MOST_EXPANSION = 200
_CHUNK = 64 << 20
_HEAD = 1 << 18
_NOT_SPACE = re.compile(r"\S")


def _only_member(file: BinaryIO) -> Any:
    archive = zipfile.ZipFile(file)
    names = [name for name in archive.namelist() if not re.search("^__MACOSX|/$", name)]
    if len(names) != 1:
        raise InputError(f"{file.name}: the archive holds {len(names)} files, not one. Unpack it.")
    return archive.open(names[0])


Unpack = Callable[[BinaryIO], Any]
DECOMPRESSORS: dict[str, Unpack] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": lambda file: pa.input_stream(file, compression="zstd"),
    ".zip": _only_member,
}


@contextmanager
def opening(path: Path, *others: type[BaseException]) -> Iterator[None]:
    """Turn the ways in which a file can be damaged into a message."""
    damage = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, pa.ArrowException)
    try:
        yield
    except (*damage, RuntimeError, ValueError, *others) as error:
        # Libraries may quote the data, which must not reach a log.
        cause = getattr(error, "strerror", None) or "it is damaged, cut short or of another type"
        raise InputError(f"{path}: cannot be read: {cause}.") from None


def check_size(path: Path, size: int, most: int = MOST_BYTES) -> None:
    if size > most:
        raise InputError(f"{path}: over the limit of {most >> 30} GB for a file. Split it.")


def read_chunks(path: Path, size: int, unpack: Unpack | None = None) -> Iterator[bytes]:
    """The file's bytes, unpacked, `size` at a time."""
    unpack = unpack or DECOMPRESSORS.get(path.suffix.lower())
    with opening(path), path.open("rb") as file:
        check_size(path, path.stat().st_size)
        stream, so_far = unpack(file) if unpack else file, 0
        while chunk := stream.read(size):
            check_size(path, so_far := so_far + len(chunk))
            if so_far > max(_CHUNK, MOST_EXPANSION * file.tell()):
                raise InputError(
                    f"{path}: over the limit of unpacking to {MOST_EXPANSION} times its size. "
                    "Unpack it yourself."
                )
            yield chunk


def read_text(
    path: Path, encoding: str, *, head_only: bool = False, unpack: Unpack | None = None
) -> str:
    chunks = read_chunks(path, _HEAD if head_only else _CHUNK, unpack)
    text: str = webencodings.decode(next(chunks, b"") if head_only else b"".join(chunks), encoding)[
        0
    ]
    return text


def parse_json(path: Path, text: str) -> list[Any]:
    """The values in a JSON file: one, or one a line."""
    values, decoder, position = [], json.JSONDecoder(), 0
    try:
        while start := _NOT_SPACE.search(text, position):
            value, position = decoder.raw_decode(text, start.start())
            values.append(value)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not valid JSON: {error.msg}.") from None
    except (RecursionError, ValueError):
        raise InputError(f"{path}: the JSON is nested too deeply, or is not data.") from None
    return values


def _cell_text(value: Any) -> Any:
    if isinstance(value, datetime):
        return value.date() if value.time() == time() else value.isoformat()
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _workbook_text(path: Path, table: Table) -> str:
    """The sheet that best fits the table, as CSV."""
    from python_calamine import CalamineError, CalamineWorkbook

    sheets = {}
    with opening(path, CalamineError):
        check_size(path, path.stat().st_size, MOST_WORKBOOK_BYTES)
        book = CalamineWorkbook.from_path(path)
        if table.sheet and table.sheet not in book.sheet_names:
            hint = suggestion(table.sheet, book.sheet_names)
            raise InputError(f"{path}: there is no sheet '{table.sheet}'.{hint}")
        own = [name for name in book.sheet_names if plain(name) == plain(table.name)]
        for name in [table.sheet] if table.sheet else own or book.sheet_names:
            text = io.StringIO()
            rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            csv.writer(text).writerows(map(_cell_text, row) for row in rows)
            sheets[name] = text.getvalue()
    fits = {name: find_header(sheet, table).matches for name, sheet in sheets.items()}
    best = [name for name in fits if fits[name] == max(fits.values())]
    if len(best) > 1 and fits[best[0]] > 1:
        raise InputError(
            f"{path}: the sheets '{best[0]}' and '{best[1]}' both fit {table.name}. "
            "Name one with `sheet`, or give each an entry under `tables`."
        )
    return sheets[best[0]] if best else ""


def parquet_blocks(path: Path, table: Table, rows: int | None = None) -> Iterator[Cells]:
    """Up to `rows` rows at a time; by default, all at once."""
    import pyarrow.parquet as pq

    with opening(path):
        check_size(path, path.stat().st_size)
        file = pq.ParquetFile(path)
        header, total, done = file.schema_arrow.names, file.metadata.num_rows, 0
        titles = {name: header[at] for name, at in choose_columns(path, header, table).items()}
        wanted = list(set(titles.values()))
        blocks = (
            (pa.table(batch) for batch in file.iter_batches(rows, columns=wanted))
            if rows and wanted and total > rows
            else [file.read(wanted)]
        )
        for data in blocks:
            columns = {
                name: data[title].cast(pa.large_string()).fill_null("").combine_chunks()
                for name, title in titles.items()
            }
            first, done = done, done + len(data) if wanted else total
            numbers = np.arange(first + 1, done + 1)
            yield Cells(
                path,
                header,
                columns,
                titles,
                numbers,
                starts_file=not first,
                ends_file=done == total,
            )


def read_plain(path: Path, table: Table, *, sample: bool = False) -> Cells:
    """The cells of a CSV, Excel or Parquet file; with `sample`, the first rows may do."""
    if path.suffix.lower() == ".parquet":
        return next(parquet_blocks(path, table))
    if path.suffix.lower() in WORKBOOKS:
        return split_cells(path, _workbook_text(path, table), table, sample=sample)
    return split_cells(path, read_text(path, table.encoding), table, sample=sample)


def read_cells(path: Path, table: Table, *, sample: bool = False) -> Cells:
    if table.loader:
        cells: Cells = resolve_name(table.loader)(path, table)
        return cells
    return read_plain(path, table, sample=sample)


def read_header(path: Path, table: Table) -> list[str]:
    if path.suffix.lower() == ".parquet":
        return next(parquet_blocks(path, table, _HEAD)).header
    if path.suffix.lower() in WORKBOOKS:
        return read_plain(path, table, sample=True).header
    return find_header(read_text(path, table.encoding, head_only=True), table).titles
