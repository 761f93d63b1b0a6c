"""The raw tables that RAPIDS works from: Fitbit's, and beside them a phone's in AWARE's form."""

from pathlib import Path

from moodtrace.config.sources import Source
from moodtrace.readers.formats.aware import FORMAT as AWARE
from moodtrace.readers.formats.fitbit_cells import STAGE_WORDS, nightly, with_quick_times
from moodtrace.readers.mapping import Format, Scales, stream_table
from moodtrace.readers.table import Table
from moodtrace.readers.text.cells import Cells
from moodtrace.readers.text.files import read_plain
from moodtrace.streams.wearable import HEART_ZONES

_MAIN, _END = {"main": ["is_main_sleep"]}, ["local_end_date_time"]
_TABLES: dict[str, tuple[str, dict[str, list[str]]]] = {
    "activity": ("steps_summary", {"date": ["local_date_time"]}),
    "steps": ("steps_intraday", {}),
    "heart_summary": (
        "heartrate_summary",
        {
            "date": ["local_date_time"],
            "resting_bpm": ["heartrate_daily_restinghr"],
            **{f"{zone}_kcal": [f"heartrate_daily_calories_{zone}"] for zone in HEART_ZONES},
        },
    ),
    "heart_rate": ("heartrate_intraday", {"bpm": ["heartrate"], "zone": ["heartrate_zone"]}),
    "energy": ("calories_intraday", {"kcal": ["value"], "intensity": ["level"]}),
    "sleep": (
        "sleep_summary",
        {
            "date": _END,
            "time": [],
            "bedtime_start": ["local_start_date_time"],
            "bedtime_end": _END,
            "total_seconds": ["minutes_asleep"],
            "in_bed_seconds": ["minutes_in_bed"],
            "latency_seconds": ["minutes_to_fall_asleep"],
            **_MAIN,
        },
    ),
    "sleep_log": (
        "sleep_summary",
        {
            "time": _END,
            "start": ["local_start_date_time"],
            "asleep_minutes": ["minutes_asleep"],
            **_MAIN,
        },
    ),
    "sleep_stages": ("sleep_intraday", {"stage": ["level"], "seconds": ["duration"], **_MAIN}),
}


def export(path: Path, table: Table) -> Cells:
    cells = read_plain(path, table)
    if table.name == "sleep":
        return nightly(cells, table)
    return cells if table.dated else with_quick_times(cells, table, "%Y-%m-%d %H:%M:%S")


def _tables(source: Source, scales: Scales) -> list[Table]:
    fitbit = [
        stream_table(
            stream,
            *(
                f"{folder}fitbit_{name}{ending}.{{table}}"
                for folder in ("{participant}/", "")
                for ending in ("_raw", "")
            ),
            # The column `timestamp` holds 0.
            columns={"time": ["local_date_time"], **columns},
            values=STAGE_WORDS if stream == "sleep_stages" else {},
            loader="moodtrace.readers.formats.fitbit_rapids:export",
            times_in="local",
        )
        for stream, (name, columns) in _TABLES.items()
    ]
    return fitbit + [_also_by_person(table) for table in AWARE.tables(source, scales)]


def _also_by_person(table: Table) -> Table:
    """RAPIDS keeps a folder a participant under data/raw."""
    raw = [f"{{participant}}/{pattern}" for pattern in table.files if "_raw." in pattern]
    return table.model_copy(update={"files": table.files + raw})


FORMAT = Format(_tables)
