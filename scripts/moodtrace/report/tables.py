"""Reading a table of results/<name>/ back."""

from collections.abc import Collection
from pathlib import Path

import pandas as pd

_TEXT = dict.fromkeys(
    ("participant", "cohort", "feature_set", "outcome_name", "level", "left_out"), "str"
)


def read_result(path: Path, columns: Collection[str] | None = None) -> pd.DataFrame:
    """With `columns`, those of them that the table has."""
    table = pd.read_csv(
        path,
        dtype=_TEXT,
        keep_default_na=False,
        na_values=[""],
        usecols=lambda name: name != "synthetic" and (columns is None or name in columns),
    )
    for name in table.select_dtypes("str"):
        # The apostrophe is for spreadsheets alone.
        table[name] = table[name].str.replace(r"^'([=+\-@])", r"\1", regex=True)
    return table
