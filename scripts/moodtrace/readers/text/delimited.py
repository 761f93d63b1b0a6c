"""Delimited text as people save it: any separator, titles above the header, ragged rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from moodtrace.arrays import Bools
from moodtrace.errors import InputError
from moodtrace.readers.table import Table
from moodtrace.readers.text.cells import (
    Cells,
    NeedsWholeFile,
    blank_cells,
    choose_columns,
    match_columns,
    text_array,
)
from moodtrace.readers.text.packed import packed_column, unpacked
from moodtrace.readers.text.stray_lines import NOT_DATA, non_data_rows

CUT_SHORT = "row cut short"
TOO_LONG = "row has more cells than the header"
MOST_LINE_CHARACTERS = 1 << 20
MOST_LINE_BYTES = 4 * MOST_LINE_CHARACTERS
_LINES_ABOVE_HEADER = 50
_SAMPLE_CHARACTERS = 1 << 13
_FIRST = "first cell"
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|$)")


@dataclass(frozen=True)
class Header:
    titles: list[str]
    separator: str = ","
    row: int = 0
    end: int = 0
    matches: int = -1


def too_long_error(cells: Cells) -> InputError:
    return InputError(
        f"{cells.path}, row {cells.rows[cells.broken[TOO_LONG]][0]}: the {TOO_LONG}. "
        f"Put quotes around a cell that holds '{cells.separator}'."
    )


def without_stray_lines(cells: Cells) -> Cells:
    """For a small table in which every row counts, so one with too many cells is refused."""
    if NOT_DATA in cells.broken:
        cells = cells.take(~cells.broken[NOT_DATA])
    if TOO_LONG in cells.broken and cells.broken[TOO_LONG].any():
        raise too_long_error(cells)
    return cells


def long_line_error(path: Path) -> InputError:
    return InputError(f"{path}: a line is over the limit of a million characters.")


@contextmanager
def long_cells() -> Iterator[None]:
    """The csv module's limit on a cell is too low for us, and is shared by the whole process."""
    usual = csv.field_size_limit(MOST_LINE_CHARACTERS)
    try:
        yield
    finally:
        csv.field_size_limit(usual)


@long_cells()
def _split(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return []


def find_header(text: str, table: Table) -> Header:
    """The line and separator that give the most of the table's columns."""
    best, tried = Header([]), set()
    lines = _LINE.finditer(text, 0, MOST_LINE_CHARACTERS)
    for row, line in enumerate(islice(lines, _LINES_ABOVE_HEADER), start=1):
        if not line[0].strip():
            continue
        if line[0].lstrip('"')[:1].isdigit():
            # Once there is a header, this is data. So it is if a line above differs only in digits.
            if best.matches > 1:
                break
            if (without_digits := re.sub(r"\d", "", line[0])) in tried:
                continue
            tried.add(without_digits)
        for separator in [mark for mark in ",;\t|" if mark in line[0]] or [","]:
            titles = _split(line[0], separator)
            matches = len(match_columns(titles, table))
            if not matches and best.matches > 1 and len(titles) >= len(best.titles):
                return best
            if matches > best.matches or (
                matches == best.matches > 0 and len(titles) > len(best.titles) == 1
            ):
                best = Header(titles, separator, row, line.end(), matches)
    return best


@long_cells()
def _first_bad_quote(body: str, separator: str) -> int | None:
    """The line on which a quoted cell starts that does not end as one should."""
    rows = csv.reader(io.StringIO(body, newline=""), delimiter=separator, strict=True)
    line = 0
    try:
        for _ in rows:
            line = rows.line_num
    except csv.Error:
        return line + 1
    return None


def _usual_width(body: str, header: Header) -> int:
    """Rows may all end in a separator that the header lacks, or all leave out a last cell."""
    lines = (line[0] for line in islice(_LINE.finditer(body, 0, MOST_LINE_CHARACTERS), 9))
    widths = Counter(len(_split(line, header.separator)) for line in lines if line.strip())
    return max(1, widths.most_common(1)[0][0]) if widths else len(header.titles)


def _filled(text: pa.Array) -> Bools:
    filled: Bools = pc.binary_length(text).to_numpy() > 0
    return filled


class _Grid(NamedTuple):
    columns: dict[int, pa.Array]
    """By position, of the rows that have the usual width."""
    regular: int
    ragged: dict[int, list[str]]
    """The other rows, by their number."""
    width: int


def _titled(header: Header) -> int:
    """The columns up to the last that has a title."""
    return max((at + 1 for at, title in enumerate(header.titles) if title.strip()), default=0)


def _grid(header: Header, positions: Iterable[int], body: str) -> _Grid:
    width = _usual_width(body, header)
    wanted = {index for index in positions if index < width}
    names = [str(index) for index in sorted(wanted | set(range(_titled(header), width)))]
    ragged: dict[int, list[str]] = {}

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        ragged[row.number] = _split(row.text, header.separator)
        return "skip"

    regular = arrow_csv.read_csv(
        pa.BufferReader(body.encode()),
        arrow_csv.ReadOptions(
            column_names=[str(index) for index in range(width)],
            use_threads=False,
            block_size=MOST_LINE_BYTES,
        ),
        arrow_csv.ParseOptions(
            delimiter=header.separator,
            newlines_in_values='"' in body,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        arrow_csv.ConvertOptions(
            include_columns=names,
            column_types=dict.fromkeys(names, pa.large_string()),
            check_utf8=False,
        ),
    )
    columns = {int(name): regular[name].combine_chunks() for name in names}
    return _Grid(columns, len(regular), ragged, width)


def _cells(path: Path, body: str, header: Header, positions: dict[str, int], found: _Grid) -> Cells:
    (grid, regular, ragged, width), titled = found, _titled(header)
    blank = blank_cells(regular)
    columns = {name: grid.get(index, blank) for name, index in positions.items()}
    last_needed = max(positions.values(), default=0)
    short = np.full(regular, width <= last_needed)
    long = np.zeros(regular, dtype=bool)
    for index in range(titled, width):
        long |= _filled(pc.utf8_trim_whitespace(grid[index]))
    numbers = np.arange(1, regular + len(ragged) + 1)
    ends_mid_line = not body.endswith(("\n", "\r"))
    if ragged:
        is_ragged = np.isin(numbers, list(ragged))
        order = np.argsort(np.argsort(is_ragged, kind="stable"))
        rows = ragged.values()
        for name, index in positions.items():
            extra = text_array(row[index] if index < len(row) else "" for row in rows)
            columns[name] = pa.concat_arrays([columns[name], extra]).take(order)
        short = np.append(short, [len(row) <= last_needed for row in rows])[order]
        long = np.append(long, [any(map(str.strip, row[titled:])) for row in rows])[order]
        if is_ragged[-1] and ends_mid_line:
            # With no line end and cells missing, the last cell present may be cut too.
            short[-1] |= len(ragged[len(numbers)]) == last_needed + 1 < min(width, titled)
    titles = {name: header.titles[index].strip() for name, index in positions.items()}
    broken = {CUT_SHORT: short, TOO_LONG: long}
    return Cells(
        path,
        header.titles,
        columns,
        titles,
        numbers + header.row,
        broken,
        header.separator,
        ends_mid_line,
    )


def _data_rows(cells: Cells, body: str, table: Table) -> Cells:
    """Without blank rows, and without a header that is repeated where files were joined."""
    keep = cells.broken[TOO_LONG].copy()
    for name, text in cells.columns.items():
        # A participant table's rows may be numbered ahead of use.
        if not keep.all() and (name != _FIRST or table.kind != "participants"):
            trimmed = pc.utf8_trim(text, " \t\xa0\ufeff\x1a")
            keep |= _filled(trimmed) & pc.not_equal(trimmed, cells.titles[name]).to_numpy(False)
    cells = cells if keep.all() else cells.take(keep)
    first, _ = cells.columns.pop(_FIRST), cells.titles.pop(_FIRST)
    stray = non_data_rows(cells, first, body, table)
    ragged = {reason: rows & ~stray for reason, rows in cells.broken.items()}
    return replace(cells, broken={NOT_DATA: stray} | ragged)


def _both_ends(text: str, start: int) -> str:
    """The first and last rows, where a wrong layout and a file cut short show."""
    head = text.find("\n", start + _SAMPLE_CHARACTERS) + 1
    tail = text.rfind("\n", head, max(head, len(text) - _SAMPLE_CHARACTERS // 4)) + 1
    return text[start:head] + text[tail:] if head and tail else text[start:]


class Splitter:
    """Splits the rows below a file's header, in one block or in several in turn."""

    def __init__(self, path: Path, head: str, table: Table) -> None:
        self.path, self.table = path, table
        self.header = header = find_header(head, table)
        if header.matches <= 0 and "\0" in head[:_SAMPLE_CHARACTERS]:
            advice = "Save it as CSV in UTF-8, or set encoding."
            if path.suffix.lower() in (".zip", ".gz"):
                advice = f"If it holds a SAS, SPSS or Stata file, unpack it. Otherwise: {advice}"
            raise InputError(f"{path}: not a text table. {advice}")
        if header.end >= MOST_LINE_CHARACTERS or (not header.titles and head.strip()):
            raise InputError(f"{path}: there is no header of under a million characters.")
        self._positions = choose_columns(path, header.titles, table) | {_FIRST: 0}
        self._positions |= packed_column(header.titles, table)
        self._spaced = f'{header.separator} "' in head[: header.end + _SAMPLE_CHARACTERS]
        self._rows_above = header.row
        self._grid: Callable[[str], _Grid] = partial(_grid, header, self._positions.values())

    def split(self, body: str, *, ends_file: bool = True) -> Cells:
        if not self.header.titles:
            return Cells(self.path, [], {}, {}, np.arange(0))
        path, header = self.path, replace(self.header, row=self._rows_above)
        body, quoted = body or "\n", '"' in body
        if quoted and self._spaced:
            mark = re.escape(header.separator)
            body = re.sub(f'(?<={mark}) +(?="[^"{mark}\r\n])', "", body)
        if quoted and '\\"' in body and _first_bad_quote(body, header.separator):
            body = body.replace('\\"', '""')
        try:
            cells = _cells(path, body, header, self._positions, self._grid(body))
        except pa.ArrowInvalid:
            cells = None
        if quoted and (cells is None or len(cells) < max(body.count("\n"), body.count("\r"))):
            line = _first_bad_quote(body, header.separator)
            if line:
                raise InputError(
                    f"{path}, row {header.row + line}: a quotation mark opens a cell and does not "
                    "close it, which would hide the rows after it."
                )
        if cells is None:
            raise long_line_error(path)
        self._rows_above += len(cells)
        starts_file = header.row == self.header.row
        if not (starts_file and ends_file):
            cells = replace(cells, starts_file=starts_file, ends_file=ends_file)
        return unpacked(_data_rows(cells, body, self.table), self.table)


def splitters_for_each(path: Path, head: str, tables: Sequence[Table]) -> list[Splitter]:
    """Given each block in turn, they cut it into cells once."""
    splitters = [Splitter(path, head, table) for table in tables]
    if len({(each.header.end, each.header.separator) for each in splitters}) > 1:
        raise NeedsWholeFile
    if len(splitters) > 1:
        positions = {index for each in splitters for index in each._positions.values()}
        shared = lru_cache(1)(partial(_grid, splitters[0].header, positions))
        for each in splitters:
            each._grid = shared
    return splitters


def split_cells(path: Path, text: str, table: Table, *, sample: bool = False) -> Cells:
    splitter = Splitter(path, text, table)
    start = splitter.header.end
    # An odd number of quotes hints at damage anywhere in the file.
    sample = sample and not ('"' in text and text.count('"') % 2)
    return splitter.split(_both_ends(text, start) if sample else text[start:])
