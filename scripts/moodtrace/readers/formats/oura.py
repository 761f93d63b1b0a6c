"""Oura: the trends CSV, old or new; the account export, zipped or not; and JSON, v2 or v1."""

import csv
import io
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import IO, Any, BinaryIO

import numpy as np

from moodtrace.config.sources import Source
from moodtrace.errors import InputError
from moodtrace.readers.formats.fitbit_cells import scaled
from moodtrace.readers.mapping import Format, Scales, stream_table
from moodtrace.readers.table import Table, plain
from moodtrace.readers.text.cells import Cells, from_records, text_array
from moodtrace.readers.text.delimited import CUT_SHORT, find_header, long_cells
from moodtrace.readers.text.files import parse_json, read_plain, read_text
from moodtrace.readers.text.numbers import is_blank, map_distinct, parse_numbers

_COLUMNS = {
    "sleep": {
        "total_seconds": ["Total Sleep Duration", "Total Sleep Time"],
        "in_bed_seconds": ["Total Bedtime", "time_in_bed"],
        "rem_seconds": ["REM Sleep Duration", "REM Sleep Time"],
        "latency_seconds": ["Sleep Latency", "latency"],
        "efficiency": ["Sleep Efficiency", "efficiency"],
        "hrv": ["Average HRV"],
        "bedtime_start": ["Bedtime Start"],
        "bedtime_end": ["Bedtime End"],
        "type": ["type"],
    },
    "activity": {
        "steps": ["Steps"],
        "met": ["Average MET", "average_met_minutes"],
        "non_wear_seconds": ["non_wear_time", "non_wear"],
        "resting": ["Rest Time", "Inactive Time"],
    },
}
_ACCOUNT_FILES = {"sleep": "sleepmodel.csv", "activity": "dailyactivity.csv"}
_JSON_LISTS = {"sleep": ("data", "sleep"), "activity": ("data", "daily_activity", "activity")}
# Where other records have a type, a brief rest may have none.
_NO_SLEEP = ["rest", "deleted", ""]
_V1_NAMES = {
    "summary_date": "day",
    "total": "total_sleep_duration",
    "duration": "time_in_bed",
    "rem": "rem_sleep_duration",
    "onset_latency": "latency",
    "rmssd": "average_hrv",
}


def _stream_of(record: dict[str, Any]) -> str | None:
    """A folder may hold each of the API's lists in a file of its own. v1's days have a `total`."""
    if "steps" in record:
        return "activity"
    return "sleep" if "total_sleep_duration" in record else None


def _json_cells(path: Path, table: Table) -> Cells:
    records: list[Any] = []
    for value in parse_json(path, read_text(path, table.encoding)):
        lists = (
            [value[key] for key in _JSON_LISTS[table.name] if key in value]
            if isinstance(value, dict)
            else [value]
        )
        for listed in lists or [[value]]:
            listed = listed.get("data") if isinstance(listed, dict) else listed
            records += listed if isinstance(listed, list) else []
    renamed: dict[int, dict[str, Any]] = {
        number: {_V1_NAMES.get(key) or key: value for key, value in each.items()}
        for number, each in enumerate(records, start=1)
        if isinstance(each, dict)
    }
    own = {number: each for number, each in renamed.items() if _stream_of(each) == table.name}
    return from_records(path, own, table)


@long_cells()
def _account_cells(path: Path, text: str, table: Table) -> Cells:
    """Some exports wrap whole lines in quotes, and leave out a row's leading empty cells."""
    try:
        lines = list(
            csv.reader(io.StringIO(text, newline=""), delimiter=find_header(text, table).separator)
        )
        lines = [
            next(csv.reader(line, delimiter=";")) if len(line) == 1 else line for line in lines
        ]
    except csv.Error:
        raise InputError(f"{path}: {_ACCOUNT_FILES[table.name]} is not a readable table.") from None
    header, *rows = lines or [[]]
    records = {
        number: dict(zip(header, [""] * (len(header) - len(row)) + row, strict=False))
        for number, row in enumerate(rows, start=2)
        if any(row)
    }
    cells = from_records(path, records, table)
    if "date" not in cells.columns:
        return cells
    # If the day is not in its place, neither is the rest.
    short = np.array([len(rows[number - 2]) != len(header) for number in records], dtype=bool)
    in_place = map_distinct(
        cells.text("date"), lambda word: len(word) == 10 and word[4::3] == "--", bool
    )
    return replace(cells, broken={CUT_SHORT: short & ~in_place})


def _zipped_text(path: Path, table: Table) -> str:
    def member(file: BinaryIO) -> IO[bytes]:
        archive = zipfile.ZipFile(file)
        for name in archive.namelist():
            if name.lower().rpartition("/")[2] == _ACCOUNT_FILES[table.name]:
                return archive.open(name)
        return io.BytesIO()

    return read_text(path, table.encoding, unpack=member)


def _sleep_records(cells: Cells) -> Cells:
    """Each record on the day on which it ends, and marked as a night or a nap."""
    if not {"date", "total_seconds"} <= set(cells.columns):
        return cells
    start, end = (
        map_distinct(cells.text(name), lambda word: word if word[4:5] == "-" else "")
        for name in ("bedtime_start", "bedtime_end")
    )
    date = np.where(end != "", [word[:10] for word in end], cells.text("date").to_numpy(False))
    kind = map_distinct(cells.text("type"), lambda word: "" if is_blank(word) else plain(word))
    if (kind == "").all():
        kind[:] = "longsleep"
    columns = {
        "date": date,
        "bedtime_start": start,
        "bedtime_end": end,
        "main": np.where(kind == "longsleep", "1", "0"),
    }
    return replace(
        cells,
        columns=cells.columns | {name: text_array(words) for name, words in columns.items()},
        broken=cells.broken | {"a rest, or a deleted sleep": np.isin(kind, _NO_SLEEP)},
    )


def _activity_days(cells: Cells, table: Table) -> Cells:
    """Older files give the time not worn in minutes, and the trends under the same title."""
    title = cells.titles.get("non_wear_seconds")
    if title is None or title == "non_wear_time":
        return cells
    times = cells.columns.keys() & {"non_wear_seconds", "resting"}
    if any((parse_numbers(cells, name, table.decimal)[0] > 24 * 60).any() for name in times):
        return cells
    newer = "resting" not in times and "totalsleepduration" in map(plain, cells.header)
    return cells if newer else scaled(cells, table, 60, "non_wear_seconds")


def export(path: Path, table: Table) -> Cells:
    name = path.name.lower()
    if ".json" in name:
        cells = _json_cells(path, table)
    elif name.endswith(".zip") and not name.endswith(".csv.zip"):
        cells = _account_cells(path, _zipped_text(path, table), table)
    elif name.startswith(_ACCOUNT_FILES[table.name]):
        cells = _account_cells(path, read_text(path, table.encoding), table)
    else:
        cells = read_plain(path, table)
    return _sleep_records(cells) if table.name == "sleep" else _activity_days(cells, table)


def _tables(source: Source, scales: Scales) -> list[Table]:
    tables = []
    for stream, columns in _COLUMNS.items():
        account = [
            f"{{participant}}/{folders}{_ACCOUNT_FILES[stream]}" for folders in ("", "*/", "*/*/")
        ]
        named = [
            "{participant}/*.json",
            "{participant}.json",
            "{participant}/*.zip",
            "{participant}.zip",
            *account,
        ]
        for files, by_columns in (
            (["{participant}/*.{table}", "{participant}.{table}"], True),
            (named, False),
        ):
            loader = "moodtrace.readers.formats.oura:export"
            tables.append(
                stream_table(stream, *files, columns=columns, loader=loader, by_columns=by_columns)
            )
    return tables


FORMAT = Format(_tables)
