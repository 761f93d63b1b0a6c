"""REDCap's record export, raw or with labels: a row a record and event, all forms side by side."""

import re
from pathlib import Path

from moodtrace.config.sources import Source
from moodtrace.readers.cells import Cells
from moodtrace.readers.files import read_header, read_plain
from moodtrace.readers.mapping import WHEN, Format, Scales, survey_table
from moodtrace.readers.table import Table, plain
from moodtrace.surveys.scales import Scale


def records(path: Path, table: Table) -> Cells:
    """The id is the first column, under any name."""
    header = read_header(path, table)
    columns = dict(table.columns)
    if "participant" not in table.named:
        columns["participant"] = header[:1]
    stamps = [title for title in header if re.fullmatch(".+timestamp", plain(title))]
    if len(stamps) == 1 and not {"time", "date"} & set(table.named):
        columns["time"] = [*columns["time"], *stamps]
    return read_plain(path, table.model_copy(update={"columns": columns}))


def _survey(name: str, scale: Scale, form: str | None) -> Table:
    stem = form or name
    columns = {
        "time": [f"{stem}_timestamp", "Survey Timestamp", *WHEN["time"]],
        "date": [f"{stem}_date", *WHEN["date"]],
        "wave": ["redcap_event_name", "Event Name"],
    }
    loader = "moodtrace.readers.formats.redcap:records"
    return survey_table(name, scale, "*.{table}", columns=columns, loader=loader, by_columns=True)


def _tables(source: Source, scales: Scales) -> list[Table]:
    return [_survey(name, scale, None) for name, scale in scales.items()]


FORMAT = Format(_tables, _survey)
