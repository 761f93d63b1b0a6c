"""One year of GLOBEM (Xu et al., NeurIPS 2022): ready-made daily features and dated labels."""

from pathlib import Path

from moodtrace.config.sources import Source
from moodtrace.readers.mapping import Format, Scales, daily_table, survey_table
from moodtrace.readers.table import Table
from moodtrace.readers.text.cells import Cells, snake_case
from moodtrace.readers.text.files import read_header, read_plain
from moodtrace.surveys.scales import Scale

_FILES = {
    "bluetooth": "bluetooth",
    "calls": "call",
    "location": "location",
    "screen": "screen",
    "sleep": "sleep",
    "steps": "steps",
    "wifi": "wifi",
}
_LABEL = Scale(items=1, range=(0, 1), answers={"false": 0, "true": 1})
SCALES = {"dep_weekly": _LABEL, "dep_endterm": _LABEL, "bdi2": Scale(items=21, range=(0, 3))}


def whole_day_features(path: Path, table: Table) -> Cells:
    """`_norm` and `_dis` columns are scaled over a person's whole study, so they look ahead."""
    if table.features:
        return read_plain(path, table)
    features = {}
    for title in read_header(path, table):
        _, _, name = title.strip().removesuffix(":allday").partition(":")
        if title.strip().endswith(":allday") and not name.endswith(("_norm", "_dis")):
            # phone_locations_doryab_totaldistance: the device and sensor are the stream's name.
            features[snake_case(name.split("_", 2)[-1])] = title
    return read_plain(path, table.model_copy(update={"features": features}))


def _tables(source: Source, scales: Scales) -> list[Table]:
    loader = "moodtrace.readers.formats.globem:whole_day_features"
    tables = [
        daily_table(name, f"FeatureData/{file}.csv", loader=loader) for name, file in _FILES.items()
    ]
    for name in ("dep_weekly", "dep_endterm"):
        tables.append(
            survey_table(name, scales[name], f"SurveyData/{name}.csv", columns={"item_1": ["dep"]})
        )
    return [*tables, survey_table("bdi2", scales["bdi2"], "SurveyData/dep_endterm.csv")]


FORMAT = Format(_tables, participants="ParticipantsInfoData/platform.csv", scales=SCALES)
