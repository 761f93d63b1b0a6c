"""Carat: a snapshot of the phone at each 1% of battery change, with a time zone a row."""

from dataclasses import replace
from pathlib import Path

from moodtrace.config.sources import Source
from moodtrace.readers.formats.aware import survey_files
from moodtrace.readers.mapping import IDENTITY, Format, Scales, stream_table
from moodtrace.readers.table import IGNORE, Table
from moodtrace.readers.text.cells import Cells
from moodtrace.readers.text.files import read_plain
from moodtrace.readers.text.numbers import is_among

# Carat's uuid is the participant, unless the participant table lists it as a device.
_WHO = {"participant": [*IDENTITY["participant"], "uuid"]}
_COLUMNS = {
    "screen": {"state": ["screenOn"]},
    "network": {
        "state": ["networkStatus", "networkType", "networkDetails.networkType"],
        "link": [],
    },
    "apps": {"app": ["pName", "package_name", "app"], "importance": ["importance"]},
    "battery": {"level": ["batteryLevel"], "status": []},
    "timezone": {"zone": ["timeZone"]},
}
_VALUES = {
    "screen": dict.fromkeys(("1", "true", "on"), "seen_on")
    | dict.fromkeys(("0", "false", "off"), "seen_off"),
    "network": dict.fromkeys(("connected", "wifi", "mobile", "wimax"), "seen_connected")
    | dict.fromkeys(("disconnected", "none", "disconnecting", "connecting"), "seen_disconnected")
    | {"unknown": IGNORE},
}


def foreground_apps(path: Path, table: Table) -> Cells:
    cells = read_plain(path, table)
    if "importance" not in cells.columns:
        return cells
    in_front = is_among(cells.text("importance"), ("foreground", "foreground app"))
    return replace(cells, broken=cells.broken | {"not in the foreground": ~in_front})


def _tables(source: Source, scales: Scales) -> list[Table]:
    streams = [
        stream_table(
            stream,
            "*.{table}",
            "{participant}/*.{table}",
            columns=_WHO | columns,
            values=_VALUES.get(stream, {}),
            loader="moodtrace.readers.formats.carat:foreground_apps" if stream == "apps" else None,
            by_columns=True,
        )
        for stream, columns in _COLUMNS.items()
    ]
    return streams + survey_files(scales, _WHO)


FORMAT = Format(_tables)
