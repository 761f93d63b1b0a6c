"""Picking each day's night from a device's list of sleeps."""

from dataclasses import replace

import pandas as pd

from moodtrace.arrays import Array, Bools
from moodtrace.readers.cells import Cells
from moodtrace.readers.numbers import parse_numbers
from moodtrace.readers.table import Table


def longest_sleeps(cells: Cells, table: Table, day: Array, nap: Bools) -> Cells:
    """The cells, with naps and all but a person's longest sleep of a day marked to be dropped."""
    seconds = pd.Series(parse_numbers(cells, "total_seconds", table.decimal)[0]).mask(nap)
    owner = cells.columns.get("participant", cells.text("device")).to_numpy(False)
    shorter = (seconds < seconds.groupby([owner, day]).transform("max")).to_numpy()
    return replace(cells, broken=cells.broken | {"not the night's main sleep": nap | shorter})
