"""A table as text, rounded for reading, from which HTML, Word and LaTeX are all made."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from moodtrace.labels import Labels
from moodtrace.report.wording import Wording
from moodtrace.report.words import number, p_cell


@dataclass(frozen=True)
class Formatted:
    title: str
    explanation: str
    header: list[str]
    rows: list[list[str]]
    """A row shorter than the header is the heading of those below it."""
    numeric: list[bool]
    source: str = ""
    """The file that has all of it, below results/<name>/."""
    label: str = ""
    folded: bool = False

    def is_heading(self, row: list[str]) -> bool:
        return len(row) < len(self.header)

    def widths(self) -> list[float]:
        """Each column's share of a page, by its longest text; long text is left to wrap."""
        body = [row for row in self.rows if not self.is_heading(row)]
        lengths = [
            2 + max(*map(len, name.split()), *(min(len(row[place]), 45) for row in body), 0)
            for place, name in enumerate(self.header)
        ]
        return [each / sum(lengths) for each in lengths]


def with_interval(
    table: pd.DataFrame, value: str, low: str = "low", high: str = "high"
) -> pd.Series:
    cells = [
        number(middle)
        + (f" [{number(start)}, {number(end)}]" if pd.notna(start) and pd.notna(middle) else "")
        for middle, start, end in zip(table[value], table[low], table[high], strict=True)
    ]
    return pd.Series(cells, table.index, dtype="str")


def _column(name: str, values: pd.Series) -> list[str]:
    if pd.api.types.infer_dtype(values) == "boolean":
        return ["Yes" if value else "" for value in values.eq(True)]
    if not pd.api.types.is_numeric_dtype(values):
        return ["" if pd.isna(value) else str(value) for value in values]
    if name == "p" or name.startswith("p_"):
        return list(map(p_cell, values))
    whole = np.all(values.dropna() % 1 == 0)
    return [number(value, 0 if whole else 2 if values.abs().max() > 10 else 3) for value in values]


def _is_number(cells: list[str]) -> bool:
    return all(cell.strip("0123456789:.,<%()[] \N{MINUS SIGN}") == "" for cell in cells)


def formatted(
    title: str,
    explanation: str,
    table: pd.DataFrame,
    by: Sequence[str] = (),
    source: str = "",
    labels: Labels | None = None,
) -> Formatted:
    """The columns in `by` become headings within the table. Empty columns are left out.

    The table has the results' own names, in its cells and its header, and gets their labels here.
    """
    table = table.reset_index(drop=True).rename(columns=str)
    wording = Wording(labels or Labels(), table, source)
    columns = {name: wording.cells(name, _column(name, table[name])) for name in table.columns}
    columns = {name: cells for name, cells in columns.items() if any(cells) or not cells}
    keys = [name for name in by if name in columns] if len(set(columns) - set(by)) > 1 else []
    headings = {name: columns.pop(name) for name in keys}
    groups: dict[str, list[list[str]]] = {}
    for place, row in enumerate(zip(*columns.values(), strict=True)):
        heading = "; ".join(
            wording.heading(name, cells[place]) for name, cells in headings.items() if cells[place]
        )
        groups.setdefault(heading, []).append(list(row))
    return Formatted(
        title,
        explanation,
        list(map(wording.header, columns)),
        [
            row
            for heading, rows in groups.items()
            for row in ([[heading], *rows] if heading else rows)
        ],
        list(map(_is_number, columns.values())),
        source,
    )
