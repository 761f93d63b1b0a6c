"""Fitbit's account export (Google Takeout), unpacked into a folder a person."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import Path
from typing import Any

from moodtrace.config.sources import Source
from moodtrace.errors import InputError
from moodtrace.readers.formats.fitbit_cells import (
    STAGE_WORDS,
    nightly,
    with_quick_times,
    with_row_seconds,
)
from moodtrace.readers.mapping import Format, Scales, stream_table
from moodtrace.readers.table import Table
from moodtrace.readers.text.cells import Cells, from_records
from moodtrace.readers.text.files import parse_json, read_text

Record = dict[str, Any]
_TIME, _MAIN = {"time": ["dateTime"]}, {"main": ["mainSleep", "isMainSleep"]}
# For each stream: how its files' names begin, the clock of their times, and its columns.
_TABLES = {
    "steps": ("steps", "UTC", {**_TIME, "steps": ["value"]}),
    "heart_rate": ("heart_rate", "UTC", _TIME),
    "energy": ("calories", "local", {**_TIME, "kcal": ["value"]}),
    "heart_summary": (
        "resting_heart_rate",
        "local",
        {"date": ["dateTime"], "resting_bpm": ["value"]},
    ),
    "sleep": (
        "sleep",
        "local",
        {
            "date": ["endTime"],
            "bedtime_start": ["startTime"],
            "bedtime_end": ["endTime"],
            "total_seconds": ["minutesAsleep"],
            "in_bed_seconds": ["timeInBed"],
            "latency_seconds": ["minutesToFallAsleep"],
            "rem_seconds": ["rem"],
            **_MAIN,
        },
    ),
    "sleep_log": (
        "sleep",
        "local",
        {"time": ["endTime"], "start": ["startTime"], "asleep_minutes": ["minutesAsleep"], **_MAIN},
    ),
    "sleep_stages": ("sleep", "local", {**_TIME, "stage": ["level"], **_MAIN}),
}
_DEEPEST_FOLDER = 4


def _spells(sleep: Record) -> Iterator[Record]:
    """Wakes of up to 3 minutes are listed apart, and lie on top of the other spells."""
    levels = sleep.get("levels") or {}
    spells = [
        (start, start + timedelta(seconds=each["seconds"]), each["level"])
        for each in (*levels.get("shortData", []), *levels.get("data", []))
        for start in [datetime.fromisoformat(each["dateTime"])]
    ]
    edges = sorted({edge for start, end, _ in spells for edge in (start, end)})
    main = {key: sleep[key] for key in _MAIN["main"] if key in sleep}
    for edge, following in pairwise(edges):
        if level := next((word for start, end, word in spells if start <= edge < end), None):
            seconds = (following - edge).total_seconds()
            yield {"dateTime": edge.isoformat(), "seconds": seconds, "level": level, **main}


def _rows(record: Record, stream: str) -> Iterator[Record]:
    if stream == "sleep_stages":
        yield from _spells(record)
    elif stream == "sleep":
        rem = (record.get("levels") or {}).get("summary", {}).get("rem", {})
        yield record | {"rem": rem.get("minutes")}
    else:
        yield record | record["value"] if isinstance(record.get("value"), dict) else record


def export(path: Path, table: Table) -> Cells:
    rows: list[Record] = []
    for records in parse_json(path, read_text(path, table.encoding)):
        if not isinstance(records, list):
            raise InputError(f"{path}: not a list of records, as Fitbit's export has.")
        for number, record in enumerate(records, start=1):
            try:
                rows += _rows(record, table.name)
            except (AttributeError, KeyError, TypeError, ValueError, OverflowError):
                raise InputError(
                    f"{path}, record {number}: not laid out as in Fitbit's export."
                ) from None
    cells = from_records(path, dict(enumerate(rows, start=1)), table)
    if table.name == "sleep":
        return nightly(cells, table)
    if table.name in ("steps", "energy") and rows:
        cells = with_row_seconds(cells, 60)
    return with_quick_times(cells, table, "%m/%d/%y %H:%M:%S")


def _tables(source: Source, scales: Scales) -> list[Table]:
    return [
        stream_table(
            stream,
            *(
                f"{{participant}}/{'*/' * depth}{name}-????-??-??.json"
                for depth in range(_DEEPEST_FOLDER + 1)
            ),
            columns=columns,
            values=STAGE_WORDS if stream == "sleep_stages" else {},
            loader="moodtrace.readers.formats.fitbit_account:export",
            times_in=clock,
            date_order="month_first",
        )
        for stream, (name, clock, columns) in _TABLES.items()
    ]


FORMAT = Format(_tables)
