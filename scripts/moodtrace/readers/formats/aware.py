"""AWARE: a folder a participant, or a database dump with a file a table."""

from moodtrace.config.sources import Source
from moodtrace.readers.formats.openweather import COLUMNS as OPENWEATHER
from moodtrace.readers.mapping import (
    AWARE_CODES,
    LOADERS,
    Format,
    Scales,
    stream_table,
    survey_table,
)
from moodtrace.readers.table import Table
from moodtrace.readers.wearable_names import WEARABLE_FILE_NAMES
from moodtrace.streams.phone import PHONE_STREAMS

# AWARE's name for each table, then the others under which people export it.
FILE_NAMES = {
    **{stream: [stream] for stream in PHONE_STREAMS if stream not in LOADERS},
    "location": ["locations", "location"],
    "apps": ["applications_foreground", "apps"],
    "conversation": [
        "plugin_studentlife_audio_android",
        "plugin_studentlife_audio",
        "conversation",
    ],
    "motion": [
        "plugin_google_activity_recognition",
        "plugin_ios_activity_recognition",
        "activity_recognition",
        "motion",
    ],
    "wifi_visible": ["wifi", "wifi_visible"],
    "wifi_connected": ["sensor_wifi", "wifi_connected"],
    "traffic": ["network_traffic", "traffic"],
    "notifications": ["applications_notifications", "ApplicationNotifications", "notifications"],
    "mood": ["mood", "esms", "esm", "plugin_ios_esm"],
    "timezone": ["timezone", "timezones"],
    **WEARABLE_FILE_NAMES,
}


def _patterns(names: list[str]) -> list[str]:
    own = [f"{{participant}}/{name}" for name in names]
    return [f"{stem}.{{table}}" for stem in own + names]


def _tables(source: Source, scales: Scales) -> list[Table]:
    tables = []
    for stream, names in FILE_NAMES.items():
        rapids = [
            f"{form.format(name)}.{{table}}"
            for name in names
            for form in ("phone_{}_raw", "{}_raw")
        ]
        niimpy = [f"*Aware{name}{rest}.{{table}}" for name in names for rest in ("", "_*")]
        files = _patterns(names) + rapids + niimpy
        loader = "moodtrace.readers.formats.esm:ratings" if stream == "mood" else None
        tables.append(
            stream_table(stream, *files, values=AWARE_CODES.get(stream, {}), loader=loader)
        )
    openweather = stream_table(
        "weather",
        *_patterns(["plugin_openweather"]),
        columns=OPENWEATHER,
        loader="moodtrace.readers.formats.openweather:metric_reports",
    )
    voice = stream_table("voice", "{participant}/voice/*.wav", loader=LOADERS["voice"])
    return [*tables, openweather, voice, *survey_files(scales)]


def survey_files(scales: Scales, columns: dict[str, list[str]] | None = None) -> list[Table]:
    """A file named after each questionnaire, in each person's folder or one for everyone."""
    tables = []
    for name, scale in scales.items():
        stem = name.rstrip("0123456789")
        hyphenated = [f"{stem}{mark}{name[len(stem) :]}" for mark in "-_" if stem != name]
        tables.append(survey_table(name, scale, *_patterns([name, *hyphenated]), columns=columns))
    return tables


FORMAT = Format(_tables)
