"""Qualtrics' response export, with its two or three header rows."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from moodtrace.config.sources import Source
from moodtrace.errors import InputError
from moodtrace.localtime import checked_zone
from moodtrace.readers.mapping import IDENTITY, Format, Scales, survey_table
from moodtrace.readers.table import Table, plain_value
from moodtrace.readers.text.cells import Cells
from moodtrace.readers.text.files import read_plain
from moodtrace.readers.text.numbers import distinct, is_among
from moodtrace.surveys.scales import Scale

_NOT_RESPONSES = {"1", "2", "8", "surveypreview", "surveytest", "spam"}


def _refuse_unclear_codes(cells: Cells, table: Table) -> None:
    """Qualtrics counts choices from 1 unless told otherwise, which would add 9 to a PHQ-9."""
    assert table.scale is not None
    items = [cells.text(name) for name in cells.columns if name.startswith("item_")]
    codes = {plain_value(word) for text in items for word in distinct(text)[0]}
    lowest = f"{table.scale.range[0]:g}"
    settled = table.first_code is not None or table.values or lowest == "1" or lowest in codes
    if not settled and any(code.isdecimal() for code in codes):
        raise InputError(
            f"{cells.path}: no answer is {lowest}, so the choices may be numbered from 1. "
            f"Add `first_code: 1` or `first_code: {lowest}` to the survey under `tables`."
        )


def responses(path: Path, table: Table) -> Cells:
    cells = read_plain(path, table)
    if "time" not in cells.columns:
        return cells
    # The rows of question texts and of import ids are those with no date yet.
    top = cells.text("time")[:2].to_pylist()
    headers = sum("ImportId" in cell or bool(re.fullmatch(r"\D+", cell)) for cell in top)
    if zone := re.search(r'"timeZone": ?"([^"]+)"', "".join(top)):
        name = "UTC" if zone[1] == "Z" else zone[1].replace("\\/", "/")
        try:
            cells = replace(cells, times_in=checked_zone(name))
        except ValueError as error:
            raise cells.error(headers - 1, "time", str(error)) from None
    cells = cells.take(np.arange(len(cells)) >= headers)
    trial = is_among(cells.text("status"), _NOT_RESPONSES)
    cells = replace(cells, broken=cells.broken | {"preview, test or spam": trial})
    _refuse_unclear_codes(cells.take(~trial), table)
    return cells


def _survey(name: str, scale: Scale, form: str | None) -> Table:
    columns = {
        "participant": [
            *IDENTITY["participant"],
            "ExternalReference",
            "ExternalDataReference",
            "V4",
        ],
        # RecordedDate is days late for a response that was left open.
        "time": ["EndDate", "RecordedDate", "StartDate", "V9"],
        "status": ["Status", "V7"],
    }
    loader = "moodtrace.readers.formats.qualtrics:responses"
    return survey_table(name, scale, "*.{table}", columns=columns, loader=loader, by_columns=True)


def _tables(source: Source, scales: Scales) -> list[Table]:
    return [_survey(name, scale, None) for name, scale in scales.items()]


FORMAT = Format(_tables, _survey)
