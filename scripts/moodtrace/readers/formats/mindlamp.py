"""mindLAMP: JSON events of all sensors, in a file or a folder a participant."""

from pathlib import Path
from typing import Any

from moodtrace.config.sources import Source
from moodtrace.errors import InputError
from moodtrace.readers.mapping import Format, Scales, stream_table
from moodtrace.readers.table import Table
from moodtrace.readers.text.cells import Cells, from_records
from moodtrace.readers.text.files import parse_json, read_text

_SENSORS = {"location": ("lamp.gps",), "screen": ("lamp.device_state", "lamp.screen_state")}
_FILES = [
    "{participant}.json",
    "{participant}.jsonl",
    "{participant}/*.json",
    "{participant}/*.jsonl",
]
# The words come first: what the numbers mean varies by phone.
_STATE_KEYS = ("representation", "valueString", "value", "state")


def _events(path: Path, table: Table) -> list[Any]:
    events = []
    for value in parse_json(path, read_text(path, table.encoding)):
        listed = (
            value["data"]
            if isinstance(value, dict) and isinstance(value.get("data"), list)
            else value
        )
        events += listed if isinstance(listed, list) else [listed]
    return events


def sensor_events(path: Path, table: Table) -> Cells:
    records = {}
    for number, event in enumerate(_events(path, table), start=1):
        if not isinstance(event, dict):
            raise InputError(
                f"{path}, event {number}: not an object with timestamp, sensor and data."
            )
        flat = event | (event["data"] if isinstance(event.get("data"), dict) else {})
        flat = {key.removeprefix("data."): value for key, value in flat.items()}
        by_fields = "latitude" in flat if table.name == "location" else "representation" in flat
        if flat["sensor"] in _SENSORS[table.name] if "sensor" in flat else by_fields:
            state = next((flat[key] for key in _STATE_KEYS if flat.get(key) is not None), None)
            records[number] = flat | {"state": state}
    return from_records(path, records, table)


def _tables(source: Source, scales: Scales) -> list[Table]:
    loader = "moodtrace.readers.formats.mindlamp:sensor_events"
    words = {
        "screen_on": "on",
        "screen_off": "off",
        "screen locked": "locked",
        "screen unlocked": "unlocked",
    }
    return [
        stream_table("location", *_FILES, loader=loader),
        stream_table("screen", *_FILES, loader=loader, values=words),
    ]


FORMAT = Format(_tables)
