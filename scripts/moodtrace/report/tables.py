"""Result tables, rounded and cut down for reading."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

_TEXT = dict.fromkeys(("participant", "cohort", "feature_set", "outcome_name", "level"), "str")


@dataclass(frozen=True)
class Shown:
    title: str
    explanation: str
    header: list[str]
    rows: list[list[str]]
    numeric: list[bool]


def read_result(path: Path) -> pd.DataFrame:
    table = pd.read_csv(path, dtype=_TEXT, keep_default_na=False, na_values=[""])
    if "participant" in table:
        # The apostrophe is for spreadsheets alone.
        table["participant"] = table["participant"].str.replace(r"^'(?=[=+\-@])", "", regex=True)
    return table.drop(columns="synthetic", errors="ignore")


def number(value: float, digits: int = 2) -> str:
    return "" if pd.isna(value) else f"{value + 0:,.{digits}f}".replace("-", "\N{MINUS SIGN}")


def with_interval(
    table: pd.DataFrame, value: str, low: str = "low", high: str = "high"
) -> list[str]:
    return [
        number(middle)
        + (f" [{number(start)}, {number(end)}]" if pd.notna(start) and pd.notna(middle) else "")
        for middle, start, end in zip(table[value], table[low], table[high], strict=True)
    ]


def _column(name: str, values: pd.Series) -> list[str]:
    if pd.api.types.is_bool_dtype(values):
        return ["yes" if value else "" for value in values]
    if not pd.api.types.is_numeric_dtype(values):
        return ["" if pd.isna(value) else str(value) for value in values]
    if name == "p" or name.startswith("p_"):
        return ["<0.001" if value < 0.001 else number(value, 3) for value in values]
    whole = np.all(values.dropna() % 1 == 0)
    return [number(value, 0 if whole else 2 if values.abs().max() > 10 else 3) for value in values]


def shown(title: str, explanation: str, table: pd.DataFrame) -> Shown:
    if "outcome_name" in table and table["outcome_name"].nunique() <= 1:
        table = table.drop(columns="outcome_name")
    columns = [_column(str(name), values) for name, values in table.items()]
    numeric = [pd.api.types.is_numeric_dtype(kind) for kind in table.dtypes]
    return Shown(
        title,
        explanation,
        list(table.columns),
        [list(row) for row in zip(*columns, strict=True)],
        numeric,
    )
