"""The user's table of places, and the kind of place at a position."""

from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import BeforeValidator, Field

from moodtrace.arrays import Bools, Floats, Ints, ranges, run_starts
from moodtrace.errors import InputError
from moodtrace.features.location.track import lengths, on_earth
from moodtrace.features.side_tables import Kind, read_side_table, words
from moodtrace.readers.mapping import IDENTITY, STREAM_COLUMNS
from moodtrace.readers.text.cells import Cells
from moodtrace.readers.text.numbers import is_blank, parse_numbers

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


def _numbers(cells: Cells, name: str) -> tuple[Floats, Bools]:
    try:
        return parse_numbers(cells, name, None)
    except InputError as error:
        # This table has no source on which to set the decimal mark.
        place_and_cause = str(error).partition(" Add ")[0]
        raise InputError(f"{place_and_cause} Write 1500 or 60.1700, with no other mark.") from None


def _read(given: Any) -> Any:
    if not isinstance(given, str):
        return given
    cells = read_side_table(given, _COLUMNS, ["kind", "latitude", "longitude"])
    numbers: dict[str, list[float | None]] = {"radius_m": [None] * len(cells)}
    for name in [name for name in _RANGES if name in cells.columns]:
        (low, high), (values, wrong) = _RANGES[name], _numbers(cells, name)
        wrong = wrong | (values < low) | (values > high) | (np.isnan(values) & (name != "radius_m"))
        if wrong.any():
            raise cells.error(int(wrong.argmax()), name, f"not a number from {low} to {high}.")
        numbers[name] = [None if np.isnan(each) else each for each in values.tolist()]
    owners = ["" if is_blank(name) else name for name in words(cells, "participant")]
    columns = [
        words(cells, "kind"),
        *(numbers[name] for name in _RANGES),
        owners,
    ]
    return sorted(set(zip(*columns, strict=True)), key=str)


Places = Annotated[list[Place], BeforeValidator(_read)]
"""Given as a path and kept as the rows, so that a job's spec holds the table's content."""


def nearest_place(position: Floats, places: list[Place], usual_radius: float) -> Ints:
    """The nearest place that has each position within its radius; else -1."""
    centre = on_earth(*np.array([(each.latitude, each.longitude) for each in places]).T)
    radius = np.array([each.radius_m or usual_radius for each in places])
    moved = run_starts(*position.T)
    points = position[moved]
    # Only the points in a place's band of latitude need their distance from it.
    northward = np.argsort(points[:, 2])
    first, end = (
        np.searchsorted(points[northward, 2], centre[:, 2] + r) for r in (-radius, radius)
    )
    place, in_band = ranges(first, end)
    point = northward[in_band]
    distance = lengths(points[point] - centre[place])
    order = np.lexsort((distance, point))
    order = order[(distance <= radius[place])[order]]
    best = order[run_starts(point[order])]
    nearest = np.full(len(points), -1)
    nearest[point[best]] = place[best]
    of_position: Ints = nearest[np.cumsum(moved) - 1]
    return of_position
