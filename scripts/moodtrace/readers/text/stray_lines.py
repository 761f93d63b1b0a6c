"""Lines that people add among a table's rows: comments, units below the header, a total."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from moodtrace.arrays import Bools
from moodtrace.readers.table import Table, plain
from moodtrace.readers.text.cells import Cells

NOT_DATA = "comment, units or total line"
# "#12" may be an id, so a comment holds a space.
_COMMENT = r"^(#+(.*\s|$)|```)"
_TOTALS = ("total", "totals", "grandtotal", "average", "mean")
_DIGIT = re.compile(r"\d")


def _cells_at(cells: Cells, row: int, *names: str) -> list[str]:
    return [cells.columns[name][row].as_py() for name in names if name in cells.columns]


def _is_units(cells: Cells, row: int, table: Table) -> bool:
    if any(_DIGIT.search(text[row].as_py()) for text in cells.columns.values()):
        return False
    if table.kind == "participants":
        return not "".join(_cells_at(cells, row, "participant")).strip()
    return bool(_cells_at(cells, row, "time", "date"))


def _is_total(cells: Cells, row: int, first: pa.Array) -> bool:
    labels = [first[row].as_py(), *_cells_at(cells, row, "participant", "device")]
    named = any(plain(label) in _TOTALS for label in labels)
    return named and not _DIGIT.search("".join(_cells_at(cells, row, "time", "date")))


def non_data_rows(cells: Cells, first: pa.Array, text: str, table: Table) -> Bools:
    """`first` is each row's first cell, read by the table or not; `text` is what was split."""
    stray = np.zeros(len(cells), dtype=bool)
    if "#" in text or "`" in text:
        stray |= pc.match_substring_regex(first, _COMMENT).to_numpy(False)
    if not stray.all():
        top, bottom = int(stray.argmin()), len(cells) - 1 - int(stray[::-1].argmin())
        stray[top] = cells.starts_file and _is_units(cells, top, table)
        stray[bottom] |= cells.ends_file and _is_total(cells, bottom, first)
    return stray
