"""The StudentLife release (Wang et al., UbiComp 2014)."""

from dataclasses import replace
from pathlib import Path

from moodtrace.config.sources import Source
from moodtrace.errors import InputError
from moodtrace.localtime import DAY
from moodtrace.readers.discovery.patterns import Finder
from moodtrace.readers.mapping import Format, Scales, stream_table, survey_table
from moodtrace.readers.rows.requirements import require_columns
from moodtrace.readers.table import IGNORE, Table
from moodtrace.readers.text.cells import Cells, from_records, text_array
from moodtrace.readers.text.files import parse_json, read_plain, read_text
from moodtrace.readers.text.numbers import tidy
from moodtrace.readers.text.times import is_possible, parse_times
from moodtrace.surveys.scales import Scale

_GPS = stream_table("location", "sensing/gps/gps_{participant}.csv")
_SPELLS = {"dark": "dark", "phonelock": "locked", "phonecharge": "charging"}
# The opening words of each item's column.
_ITEMS = [
    "Little",
    "Feeling down",
    "Trouble falling",
    "Feeling tired",
    "Poor",
    "Feeling bad",
    "Trouble concentrating",
    "Moving",
    "Thoughts",
]


def _sensed_span(path: str) -> tuple[float, float] | None:
    cells = read_plain(Path(path), _GPS)
    if not len(cells):
        return None
    require_columns(cells, _GPS)
    times = parse_times(cells, "time", None).wall
    times = times[is_possible(times)]
    return (float(times.min()), float(times.max())) if len(times) else None


def dated_phq9(path: Path, table: Table) -> Cells:
    """The file has no dates: `pre` goes on the first day of GPS, `post` the day after the last."""
    header = read_plain(path, table).header
    items = {
        f"item_{n}": [title for title in header if title.strip().startswith(opening)] or [opening]
        for n, opening in enumerate(_ITEMS, start=1)
    }
    cells = read_plain(path, table.model_copy(update={"columns": table.columns | items}))
    if not {"participant", "wave"} <= set(cells.columns):
        return cells
    spans = {
        name: _sensed_span(gps) for gps, name in Finder().find(str(path.parents[1]), _GPS.files[0])
    }
    times = []
    for name, wave in zip(
        *(cells.text(key).to_pylist() for key in ("participant", "wave")), strict=True
    ):
        span = spans.get(tidy(name))
        times.append(span and int(span[0] if tidy(wave).lower() == "pre" else span[1] + DAY))
    return replace(cells, columns=cells.columns | {"time": text_array(times)})


def spells(path: Path, table: Table) -> Cells:
    """The folder's name says what kind they are."""
    cells = read_plain(path, table)
    kinds = text_array([path.parent.name] * len(cells))
    return replace(cells, columns=cells.columns | {"kind": kinds})


def ema_answers(path: Path, table: Table) -> Cells:
    answers = [
        answer
        for value in parse_json(path, read_text(path, table.encoding))
        for answer in (value if isinstance(value, list) else [value])
    ]
    if not all(isinstance(answer, dict) for answer in answers):
        raise InputError(f"{path}: not a list of answers, each an object with resp_time.")
    return from_records(path, dict(enumerate(answers, start=1)), table)


def _tables(source: Source, scales: Scales) -> list[Table]:
    # Logs are polled, so most rows are empty; people who gave no access lack the columns.
    # Lock spells and running apps are not unlocks or launches, so give no screen or app features.
    return [
        _GPS,
        stream_table(
            "motion",
            "sensing/activity/activity_{participant}.csv",
            columns={"kind": ["activity inference"]},
            values={"0": "still", "1": "walking", "2": "running", "3": "unknown"},
        ),
        stream_table(
            "phone_sleep",
            *(f"sensing/{name}/{name}_{{participant}}.csv" for name in _SPELLS),
            values=_SPELLS,
            loader="moodtrace.readers.formats.studentlife:spells",
        ),
        stream_table(
            "processes",
            "app_usage/running_app_{participant}.csv",
            columns={"process": ["RUNNING_TASKS_baseActivity_mPackage"]},
        ),
        stream_table(
            "conversation",
            "sensing/conversation/conversation_{participant}.csv",
            columns={
                "time": ["start_timestamp"],
                "start": ["start_timestamp"],
                "end": ["end_timestamp"],
            },
        ),
        stream_table(
            "calls",
            "call_log/call_log_{participant}.csv",
            columns={
                "time": ["CALLS_date"],
                "kind": ["CALLS_type"],
                "seconds": ["CALLS_duration"],
                "contact": ["CALLS_number"],
            },
            values={"1": "incoming", "2": "outgoing", "3": "missed", "*": IGNORE},
            unless={"CALLS_date": [""]},
            by_columns=True,
        ),
        stream_table(
            "messages",
            "sms/sms_{participant}.csv",
            columns={
                "time": ["MESSAGES_date"],
                "kind": ["MESSAGES_type"],
                "contact": ["MESSAGES_address"],
            },
            values={"1": "received", "2": "sent", "*": IGNORE},
            unless={"MESSAGES_date": [""]},
            by_columns=True,
        ),
        survey_table(
            "phq9",
            scales["phq9"],
            "survey/PHQ-9.csv",
            columns={"wave": ["type"]},
            loader="moodtrace.readers.formats.studentlife:dated_phq9",
            companions=_GPS.files,
            named=["wave"],
        ),
        survey_table(
            "pam",
            scales["pam"],
            "EMA/response/PAM/PAM_{participant}.json",
            columns={"time": ["resp_time"], "item_1": ["picture_idx"]},
            loader="moodtrace.readers.formats.studentlife:ema_answers",
            momentary=True,
        ),
    ]


# The Photographic Affect Meter: the number of the picture chosen.
_PAM = Scale(items=1, range=(1, 16))
FORMAT = Format(_tables, scales={"pam": _PAM}, start="2013-03-27", timezone="America/New_York")
