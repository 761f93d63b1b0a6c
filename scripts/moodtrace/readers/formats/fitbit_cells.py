"""What Fitbit's exports share: their units, their words and their ways of writing times."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from moodtrace.localtime import DAY
from moodtrace.readers.table import Table
from moodtrace.readers.text.cells import Cells
from moodtrace.readers.text.numbers import parse_numbers
from moodtrace.readers.text.times import SPREADSHEET_DAYS_TO_1970, is_possible

STAGE_WORDS = {"wake": "awake"}


def with_column(cells: Cells, name: str, values: pa.Array) -> Cells:
    return replace(cells, columns=cells.columns | {name: values})


def with_row_seconds(cells: Cells, seconds: int) -> Cells:
    return with_column(cells, "seconds", pa.repeat(seconds, len(cells)))


def scaled(cells: Cells, table: Table, factor: float, *names: str) -> Cells:
    """A cell that holds no number stays for the usual checks to find."""
    for name in cells.columns.keys() & names:
        text, numbers = cells.text(name), parse_numbers(cells, name, table.decimal)[0]
        # With no decimal mark, which the file may write either way.
        millionths = pa.array(np.nan_to_num(numbers * factor).clip(-1e9, 1e9) * 1e6)
        digits = pc.round(millionths).cast(pa.int64()).cast(pa.string())
        written = pc.binary_join_element_wise(digits, "e-6", "").cast(pa.large_string())
        cells = with_column(cells, name, pc.if_else(np.isnan(numbers), text, written))
    return cells


def with_quick_times(cells: Cells, table: Table, layout: str) -> Cells:
    """Times in the export's own layout as a spreadsheet's day numbers, which are read in bulk.

    Those of a file that was saved again in another layout stay as they are.
    """
    is_resaved = table.date_order not in (None, "month_first") or cells.separator == ";"
    if "time" not in cells.columns or is_resaved:
        return cells
    moments = pc.strptime(cells.text("time"), layout, "ms", error_is_null=True)
    wall = moments.cast(pa.int64()).to_numpy(zero_copy_only=False)
    if not is_possible(wall).all():
        return cells
    return with_column(cells, "time", pa.array(wall / DAY + SPREADSHEET_DAYS_TO_1970))


def nightly(cells: Cells, table: Table) -> Cells:
    """A list of sleeps, whose lengths are in minutes, as the stream `sleep`."""
    return scaled(cells, table, 60, *(name for name in cells.columns if name.endswith("_seconds")))
