"""Fitabase's export of Fitbit data: a file a measure, merged or for each person."""

from pathlib import Path
from typing import Any

import pyarrow as pa

from moodtrace.config.sources import Source
from moodtrace.readers.formats.fitbit_cells import (
    STAGE_WORDS,
    nightly,
    scaled,
    with_column,
    with_quick_times,
    with_row_seconds,
)
from moodtrace.readers.mapping import Format, Scales, stream_table
from moodtrace.readers.table import Table, plain
from moodtrace.readers.text.cells import Cells
from moodtrace.readers.text.files import read_plain

_MINUTE_OR_HOUR = ["ActivityMinute", "ActivityHour"]
_DAY = ["ActivityDate", "ActivityDay"]
# For each stream, Fitabase's names of its files and of its columns.
_TABLES = {
    "activity": (
        ["dailyActivity", "dailySteps"],
        {
            "date": _DAY,
            "steps": ["TotalSteps", "StepTotal"],
            "distance_km": ["TotalDistance"],
            "kcal": ["Calories"],
            "light_minutes": ["LightlyActiveMinutes"],
            "moderate_minutes": ["FairlyActiveMinutes"],
            "vigorous_minutes": ["VeryActiveMinutes"],
        },
    ),
    "heart_summary": (["dailyActivity"], {"date": _DAY, "resting_bpm": ["RestingHeartRate"]}),
    "sleep": (
        ["sleepDay"],
        {
            "date": ["SleepDay"],
            "total_seconds": ["TotalMinutesAsleep"],
            "in_bed_seconds": ["TotalTimeInBed"],
        },
    ),
    "sleep_stages": (
        ["minuteSleep", "30secondSleepStages"],
        {"time": ["Time", "date"], "date": [], "stage": ["SleepStage", "value"]},
    ),
    "steps": (
        ["minuteStepsNarrow", "hourlySteps"],
        {"time": _MINUTE_OR_HOUR, "steps": ["Steps", "StepTotal"]},
    ),
    "energy": (
        ["minuteCaloriesNarrow", "minuteMETsNarrow", "minuteIntensitiesNarrow", "hourlyCalories"],
        {"time": _MINUTE_OR_HOUR},
    ),
    "heart_rate": (["heartrate_seconds", "heartrate_1min"], {"bpm": ["Value"]}),
}
_MORE: dict[str, dict[str, Any]] = {
    # Older exports have no resting heart rate.
    "heart_summary": {"by_columns": True},
    "sleep_stages": {"values": STAGE_WORDS | {"1": "asleep", "2": "restless", "3": "awake"}},
}
_ROW_SECONDS = {"activityhour": 3600, "sleepstage": 30}


def export(path: Path, table: Table) -> Cells:
    cells = read_plain(path, table)
    if table.name == "sleep" and "total_seconds" in cells.columns:
        # A row sums up its day, so of two exports the fuller counts.
        return with_column(nightly(cells, table), "main", pa.repeat("1", len(cells)))
    if table.dated:
        return cells
    cells = with_quick_times(cells, table, "%m/%d/%Y %I:%M:%S %p")
    has_values = any(column.name in cells.columns for column in table.schema_columns)
    if table.name == "heart_rate" or not has_values:
        return cells
    titles = set(map(plain, cells.header))
    seconds = next((length for title, length in _ROW_SECONDS.items() if title in titles), 60)
    return with_row_seconds(scaled(cells, table, 0.1, "met"), seconds)


def _patterns(names: list[str]) -> list[str]:
    stems = ("*{}_merged*", "{{participant}}_{}_20??????_20??????")
    return [
        f"{folder}{stem.format(name)}.{{table}}"
        for name in names
        for stem in stems
        for folder in ("", "*/")
    ]


def _tables(source: Source, scales: Scales) -> list[Table]:
    return [
        stream_table(
            stream,
            *_patterns(names),
            columns={"participant": ["Id"], **columns},
            loader="moodtrace.readers.formats.fitbit_fitabase:export",
            times_in="local",
            **_MORE.get(stream, {}),
        )
        for stream, (names, columns) in _TABLES.items()
    ]


FORMAT = Format(_tables)
