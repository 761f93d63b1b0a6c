"""Writing files so that a killed job leaves no half of one, and text stays text."""

import json
import os
import pickle
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow.parquet import ParquetFile

from moodtrace.errors import NO_ROOM
from moodtrace.undated import with_date_labels

# Spreadsheets run a cell that starts with one of these.
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_GUARDED = f"^'([{re.escape(''.join(_FORMULA_STARTS))}])"
_DIGITS, _CELLS_AT_ONCE, _COLUMNS_AT_ONCE = 12, 1 << 19, 16
_TEXT = dict.fromkeys(
    ("participant", "cohort", "feature_set", "outcome_name", "level", "left_out"), "str"
)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path that becomes `path` when the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        yield scratch
        scratch.replace(path)
    except OSError as error:
        if error.errno in NO_ROOM:
            error.filename = str(path)
        raise
    finally:
        scratch.unlink(missing_ok=True)


def write_text(text: str, path: Path) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def write_json(content: Any, path: Path) -> None:
    write_text(json.dumps(content), path)


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def write_pickles(items: Iterable[Any], path: Path) -> None:
    """For intermediates that only our own next step reads; one at a time, to spare memory."""
    with replacing(path) as scratch, scratch.open("wb") as file:
        for item in items:
            pickle.dump(item, file)


def read_pickles(path: Path) -> Iterator[Any]:
    with path.open("rb") as file:
        while file.peek(1):
            yield pickle.load(file)


def read_parquet(path: Path) -> pd.DataFrame:
    # pandas' own reader would load Arrow's dataset layer, a fifth of a short job.
    file = ParquetFile(path, pre_buffer=False)
    names, parts = file.schema_arrow.names, []
    # Columns take three times their size while they are read, so only a few are at a time.
    for start in range(0, max(len(names), 1), _COLUMNS_AT_ONCE):
        columns = file.read(names[start : start + _COLUMNS_AT_ONCE], use_threads=False)
        parts.append(columns.to_pandas(use_threads=False))
    del columns
    pa.default_memory_pool().release_unused()
    return pd.concat(parts, axis=1)


def read_parts(paths: Iterable[Path]) -> pd.DataFrame:
    """A table from its buckets. The empty ones lack most columns, and would change their types."""
    parts = list(map(read_parquet, paths))
    filled = [part for part in parts if len(part)] or parts[:1]
    return pd.concat(filled, ignore_index=True) if filled else pd.DataFrame()


def write_parquet(table: pd.DataFrame, path: Path) -> None:
    with replacing(path) as scratch:
        table.to_parquet(scratch, index=False)


def _as_text(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell


def _in_digits(column: "pd.Series[float]") -> "pd.Series[str]":
    """To 12 significant digits, which hides rounding errors. Arrow is far faster than pandas."""
    values = column.to_numpy(float, na_value=np.nan)
    with np.errstate(all="ignore"):
        decimals = _DIGITS - 1 - np.floor(np.log10(np.abs(values)))
    # Only these powers of ten are exact.
    usual = (decimals >= 0) & (decimals <= 22)
    scale = 10 ** np.where(usual, decimals, 0)
    rounded = np.rint(values * scale) / scale
    extreme = ~usual & np.isfinite(decimals)
    rounded[extreme] = [float(f"{each:.{_DIGITS}g}") for each in values[extreme]]
    text = pa.array(rounded, from_pandas=True).cast(pa.string())
    return pd.Series(text.to_numpy(zero_copy_only=False), column.index, object)


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Write a result. Text that a spreadsheet would run gets a leading apostrophe."""
    safe = with_date_labels(table.infer_objects())
    for name in safe.select_dtypes(["object", "str"]):
        risky = {cell: _as_text(cell) for cell in safe[name].unique() if _as_text(cell) is not cell}
        safe[name] = safe[name].replace(risky)
    safe, step = safe.rename(columns=_as_text), _CELLS_AT_ONCE // max(safe.shape[1], 1) + 1
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        for start in range(0, max(len(safe), 1), step):
            rows = safe.iloc[start : start + step]
            columns = [_in_digits(own) if own.dtype.kind == "f" else own for _, own in rows.items()]
            text = pd.concat(columns, axis=1).set_axis(rows.columns, axis=1) if columns else rows
            text.to_csv(file, index=False, header=not start, lineterminator="\n")


def with_readable_times(table: pd.DataFrame) -> pd.DataFrame:
    """A `time` in Unix ms becomes one in UTC."""
    return (
        table.assign(time=pd.to_datetime(table["time"], unit="ms", utc=True))
        if "time" in table
        else table
    )


def read_result(
    path: Path,
    columns: Collection[str] | None = None,
    *,
    text: Iterable[str] = (),
    marked: bool = False,
) -> pd.DataFrame:
    """With `columns`, those of them that the table has. Only if `marked` is `synthetic` kept."""
    table = pd.read_csv(
        path,
        dtype=_TEXT | dict.fromkeys(text, "str"),
        keep_default_na=False,
        na_values=[""],
        usecols=lambda name: (
            (marked or name != "synthetic") and (columns is None or name in columns)
        ),
    )
    # The apostrophe is for spreadsheets alone.
    for name in table.select_dtypes("str"):
        table[name] = table[name].str.replace(_GUARDED, r"\1", regex=True)
    return table.rename(columns=lambda name: re.sub(_GUARDED, r"\1", name))
