"""REDCap's record export, raw or with labels: a row a record and event, all forms side by side."""

from pathlib import Path

from moodtrace.config.sources import Source
from moodtrace.readers.mapping import WHEN, Format, Scales, survey_table
from moodtrace.readers.table import Table, plain
from moodtrace.readers.text.cells import Cells, match_columns
from moodtrace.readers.text.files import read_header, read_plain
from moodtrace.surveys.scales import Scale


def _own_timestamp(header: list[str], table: Table) -> list[str]:
    """A form's columns lie between its `_timestamp` and its `_complete`."""
    found = match_columns(header, table)
    answer = found.get("item_1") or found.get("total") or [0]
    for title in reversed(header[: answer[0]]):
        if plain(title).endswith("complete"):
            break
        if plain(title).endswith("timestamp"):
            return [title]
    return []


def records(path: Path, table: Table) -> Cells:
    """The id is the first column, under any name."""
    header = read_header(path, table)
    columns = dict(table.columns)
    if "participant" not in table.named:
        columns["participant"] = header[:1]
    if not {"time", "date"} & set(table.named):
        columns["time"] = [*_own_timestamp(header, table), *columns["time"]]
    return read_plain(path, table.model_copy(update={"columns": columns}))


def _survey(name: str, scale: Scale, form: str | None) -> Table:
    stem = form or name
    columns = {
        "time": [f"{stem}_timestamp", *WHEN["time"]],
        "date": [f"{stem}_date", *WHEN["date"]],
        "wave": ["redcap_event_name", "Event Name"],
    }
    loader = "moodtrace.readers.formats.redcap:records"
    return survey_table(name, scale, "*.{table}", columns=columns, loader=loader, by_columns=True)


def _tables(source: Source, scales: Scales) -> list[Table]:
    return [_survey(name, scale, None) for name, scale in scales.items()]


FORMAT = Format(_tables, _survey)
