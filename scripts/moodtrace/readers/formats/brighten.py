"""BRIGHTEN V1 and V2 (Pratap et al. 2022). Columns tell the tables, whose file names vary."""

from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from moodtrace.config.sources import Source
from moodtrace.errors import InputError
from moodtrace.readers.mapping import IDENTITY, Format, Scales, survey_table
from moodtrace.readers.table import Table, plain
from moodtrace.readers.text.cells import Cells, snake_case, text_array
from moodtrace.readers.text.files import read_header, read_plain
from moodtrace.readers.text.numbers import map_distinct
from moodtrace.surveys.scales import SCALES

_FILES = ["*.{table}"]
# `device` is the phone's make here, and `startdate` may follow the baseline questionnaire.
_WHO = {"participant": IDENTITY["participant"]}
_BOOLEANS = {"true": "1", "false": "0"}
# By stream: columns of which any marks a table, and the columns to take.
_DAILY = {
    "ema": (["phq2_1"], ["phq2_*"]),
    "communication": (
        ["call_count", "callCount_incoming"],
        [
            "aggregate_communication",
            "call*",
            "interaction_*",
            "missed_*",
            "sms_*",
            "unreturned_*",
            "text*",
            "unique*",
        ],
    ),
    "mobility": (
        ["mobility", "location_variance"],
        ["mobility*", "distance_*", "location_variance", "came_to_work"],
    ),
    "activity": (["hours_walking"], ["hours_*"]),
    "weather": (["temp_mean"], ["cloud_*", "dew_*", "humidity_*", "temp_*", "precip_*"]),
}


def daily_features(path: Path, table: Table) -> Cells:
    titles = [title.strip() for title in read_header(path, table)]
    taken = [
        title
        for title in titles
        if any(fnmatchcase(title.lower(), each) for each in _DAILY[table.name][1])
    ]
    own = {"features": {snake_case(title): title for title in taken}}
    cells = read_plain(path, table if table.features else table.model_copy(update=own))
    yes_or_no = {
        name: text_array(
            map_distinct(cells.text(name), lambda word: _BOOLEANS.get(word.lower(), word))
        )
        for name in cells.columns
        if name.endswith("came_to_work")
    }
    return replace(cells, columns=cells.columns | yes_or_no)


def demographics(path: Path, table: Table) -> Cells:
    """The people of one study: the second PHQ-2 item is another question in V2 than in V1."""
    cells = read_plain(path, table)
    if "study" not in cells.columns:
        return cells
    study = map_distinct(cells.text("study"), lambda word: plain(word)[-2:])
    if table.values:
        return cells.take(study == table.values["study"])
    if {"v1", "v2"} <= set(study):
        raise InputError(
            f"{path}: the table has both studies, whose columns differ in meaning. Add `study: v1` "
            "or `study: v2` to the source."
        )
    return cells


def _people(source: Source) -> Table:
    return Table(
        kind="participants",
        name="participants",
        files=_FILES,
        columns=_WHO
        | {
            "study": ["study"],
            "mark": ["study_arm", "heard_about_us", "startdate"],
            "exclude": ["exclude"],
            "timezone": ["timezone"],
        },
        ignore=["startdate"],
        values={"study": source.study} if source.study else {},
        loader="moodtrace.readers.formats.brighten:demographics",
        by_columns=True,
    )


def _tables(source: Source, scales: Scales) -> list[Table]:
    daily = [
        Table(
            kind="daily",
            name=name,
            files=_FILES,
            # The PHQ-2 asks about the day before.
            columns=_WHO
            | {"date": ["dt_yesterday" if name == "ema" else "dt_passive"], "mark": marks},
            loader="moodtrace.readers.formats.brighten:daily_features",
            by_columns=True,
        )
        for name, (marks, _) in _DAILY.items()
    ]
    surveys = [
        survey_table(
            name,
            scales[name],
            *_FILES,
            columns=_WHO | {"time": [], "device": [], "date": [date], "mark": [date]} | _items(),
            by_columns=True,
        )
        for name, date in (("phq9", "phq9Date"), ("phq9_baseline", "baselinePHQ9date"))
    ]
    return daily + surveys


def _items() -> dict[str, list[str]]:
    return {f"item_{number}": [f"phq9_{number}"] for number in range(1, 10)}


FORMAT = Format(
    _tables, participants=_FILES[0], people=_people, scales={"phq9_baseline": SCALES["phq9"]}
)
