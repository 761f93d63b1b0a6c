"""A table as text, rounded for reading, from which HTML, Word and LaTeX are all made."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from moodtrace.report.words import number

_HEADERS = {
    "auc": "AUC",
    "auc_pooled": "pooled AUC",
    "mcc": "MCC",
    "mae": "MAE",
    "rmse": "RMSE",
    "r2": "R²",
    "f1": "F1",
    "f1_macro": "macro F1",
    "brier": "Brier",
    "pearson": "Pearson r",
    "spearman": "Spearman r",
    "within_person_r": "within-person r",
    "p_holm": "p (Holm)",
    "p_bh": "p (BH)",
    "sd": "SD",
    "se": "SE",
    "icc": "ICC",
    "outcome_name": "outcome",
    "baseline_estimate": "baseline's score",
}
_GROUPS = {"feature_set": "set", "outcome_name": "outcome"}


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
        return ["yes" if value else "" for value in values.eq(True)]
    if not pd.api.types.is_numeric_dtype(values):
        return ["" if pd.isna(value) else str(value) for value in values]
    if name == "p" or name.startswith("p_"):
        return ["<0.001" if value < 0.001 else number(value, 3) for value in values]
    whole = np.all(values.dropna() % 1 == 0)
    return [number(value, 0 if whole else 2 if values.abs().max() > 10 else 3) for value in values]


def _is_number(cells: list[str]) -> bool:
    return all(cell.strip("0123456789.,<%()[] \N{MINUS SIGN}") == "" for cell in cells)


def formatted(
    title: str, explanation: str, table: pd.DataFrame, by: Sequence[str] = (), source: str = ""
) -> Formatted:
    """The columns in `by` become headings within the table. Empty columns are left out."""
    table = table.reset_index(drop=True)
    columns = {str(name): _column(str(name), values) for name, values in table.items()}
    columns = {name: cells for name, cells in columns.items() if any(cells) or not cells}
    keys = [name for name in by if name in columns] if len(set(columns) - set(by)) > 1 else []
    headings = {name: columns.pop(name) for name in keys}
    groups: dict[str, list[list[str]]] = {}
    for place, row in enumerate(zip(*columns.values(), strict=True)):
        heading = "; ".join(
            f"{_GROUPS.get(name, name.replace('_', ' '))}: {cells[place]}"
            for name, cells in headings.items()
            if cells[place]
        )
        groups.setdefault(heading, []).append(list(row))
    return Formatted(
        title,
        explanation,
        [_HEADERS.get(name, name.replace("_", " ")) for name in columns],
        [
            row
            for heading, rows in groups.items()
            for row in ([[heading], *rows] if heading else rows)
        ],
        list(map(_is_number, columns.values())),
        source,
    )
