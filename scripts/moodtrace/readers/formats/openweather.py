"""AWARE's weather plugin, whose rows say which units they are in."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from moodtrace.readers.table import Table
from moodtrace.readers.text.cells import Cells, text_array
from moodtrace.readers.text.files import read_plain
from moodtrace.readers.text.numbers import is_among, parse_numbers

COLUMNS = {"wind": ["wind_speed"], "unit": ["unit"]}
# What to subtract and then multiply by: from Fahrenheit, and from miles an hour.
_TO_METRIC = {"temperature": (32, 5 / 9), "wind": (0, 0.44704)}


def metric_reports(path: Path, table: Table) -> Cells:
    cells = read_plain(path, table)
    imperial, columns = is_among(cells.text("unit"), ["imperial"]), dict(cells.columns)
    for name, (zero, factor) in _TO_METRIC.items():
        if name in columns and imperial.any():
            numbers = (parse_numbers(cells, name, table.decimal)[0] - zero) * factor
            mark = "," if table.decimal == "comma" or cells.separator == ";" else "."
            converted = [f"{number:.6f}".replace(".", mark) for number in numbers]
            written = cells.text(name).to_numpy(False)
            columns[name] = text_array(np.where(imperial & ~np.isnan(numbers), converted, written))
    return replace(cells, columns=columns)
