"""The user's table of places, and the kind of place at a position."""

from itertools import chain
from typing import Annotated, Any, NamedTuple

import numpy as np
import pandas as pd
from pydantic import BeforeValidator, Field

from moodtrace.arrays import Array, Floats, run_starts
from moodtrace.features.side_tables import Kind, read_side_table, words
from moodtrace.features.track import lengths, positions
from moodtrace.readers.mapping import IDENTITY, STREAM_COLUMNS
from moodtrace.readers.numbers import parse_numbers

_COLUMNS = {
    "kind": ["kind", "type", "category"],
    "latitude": ["latitude", *STREAM_COLUMNS["location"]["latitude"]],
    "longitude": ["longitude", *STREAM_COLUMNS["location"]["longitude"]],
    "radius_m": ["radius_m", "radius"],
    "participant": IDENTITY["participant"],
}
_RANGES = {"latitude": (-90, 90), "longitude": (-180, 180), "radius_m": (1, 100_000)}


class Place(NamedTuple):
    kind: Kind
    latitude: Annotated[float, Field(ge=-90, le=90)]
    longitude: Annotated[float, Field(ge=-180, le=180)]
    radius_m: Annotated[float, Field(gt=0)] | None = None
    participant: str = ""
    """Empty for a place that is everyone's."""


def _read(given: Any) -> Any:
    if not isinstance(given, str):
        return given
    cells = read_side_table(given, _COLUMNS, ["kind", "latitude", "longitude"])
    numbers: dict[str, list[float | None]] = {"radius_m": [None] * len(cells)}
    for name in [name for name in _RANGES if name in cells.columns]:
        (low, high), (values, wrong) = _RANGES[name], parse_numbers(cells, name, None)
        wrong = wrong | (values < low) | (values > high) | (np.isnan(values) & (name != "radius_m"))
        if wrong.any():
            raise cells.error(int(wrong.argmax()), name, f"not a number from {low} to {high}.")
        numbers[name] = [None if np.isnan(each) else each for each in values.tolist()]
    columns = [
        words(cells, "kind"),
        *(numbers[name] for name in _RANGES),
        words(cells, "participant"),
    ]
    return sorted(set(zip(*columns, strict=True)), key=str)


Places = Annotated[list[Place], BeforeValidator(_read)]
"""Given as a path and kept as the rows, so that a job's spec holds the table's content."""


def kind_at(position: Floats, places: list[Place], usual_radius: float) -> Array:
    """The kind of the nearest place that has each position within its radius; else empty."""
    from scipy.spatial import KDTree

    kinds = np.full(len(position), "", dtype=object)
    if places and len(position):
        centres = positions(pd.DataFrame(places))
        radii = [each.radius_m or usual_radius for each in places]
        within = KDTree(position).query_ball_point(centres, radii)
        place = np.arange(len(places)).repeat(list(map(len, within)))
        point = np.fromiter(chain.from_iterable(within), np.int64)
        order = np.lexsort((lengths(position[point] - centres[place]), point))
        nearest = order[run_starts(point[order])]
        kinds[point[nearest]] = np.array([each.kind for each in places], object)[place[nearest]]
    return kinds
