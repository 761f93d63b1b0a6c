"""Each person's stream with their clock, and the streams that are read beside it."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd

from moodtrace.arrays import run_starts
from moodtrace.errors import InputError, raise_all
from moodtrace.localtime import Clock
from moodtrace.readers.discovery.people import Person
from moodtrace.readers.file_sets import FileSet
from moodtrace.readers.frames import Earlier, to_frame
from moodtrace.readers.rows.tally import (
    DATE,
    WALL_TIME,
    Rows,
    Tally,
)

Reduce = Callable[[Iterator[pd.DataFrame], Clock], pd.DataFrame]
"""Sums up a person's stream, which it is given in pieces of whole hours, in order of time."""


@dataclass(frozen=True)
class PersonData:
    participant: str
    clock: Clock
    frame: pd.DataFrame
    rows: int
    """The rows of the files that the frame stands for."""
    others: dict[str, pd.DataFrame]
    """The streams that a sensor reads beside its own, where the person has them."""


def _clock(participant: str, person: Person, zones: Rows | None, needed: bool) -> Clock:
    moves: list[tuple[int, str]] = []
    if zones:
        zones.sort_and_drop_copies(["time", "zone"])
        zones.take(run_starts(zones["zone"]))
        for time, form, zone in zip(zones["time"], zones["form"], zones["zone"], strict=True):
            is_local = form in (WALL_TIME, DATE)
            instant = Clock(zone).instants(np.array([time]))[0] if is_local else time
            moves.append((int(instant), zone))
    first = person.timezone or (moves[0][1] if moves else None)
    if first is None and needed:
        raise InputError(no_zone_message([participant]))
    return Clock(first or "UTC", sorted(moves))


def no_zone_message(participants: list[str]) -> str:
    who = ", ".join(f"'{name}'" for name in participants[:3]) or "the participants"
    more = f" and {len(participants) - 3} more" if len(participants) > 3 else ""
    return (
        f"There is no time zone for {who}{more}. Add `timezone: Europe/Helsinki` (or the study's "
        "own) to the source, or a timezone column to the participant table."
    )


def _reduced(
    files: FileSet, participant: str, clock: Clock, reduce: Reduce, so_far: Earlier
) -> pd.DataFrame | None:
    pieces = files.pieces(participant, clock, whole=False)
    framed = (to_frame(files, rows, clock, so_far) for rows in pieces)
    frames = (frame for frame in framed if frame is not None)
    if (first := next(frames, None)) is None:
        return None
    try:
        frame = reduce(chain([first], frames), clock)
    except InputError as error:
        raise InputError(f"{files.tables[0].name} of '{participant}': {error}") from None
    frame.attrs["devices"] = so_far.devices
    return frame


def _person_data(
    files: FileSet, others: dict[str, FileSet], participant: str, reduce: Reduce | None
) -> PersonData | None:
    table, person, so_far = files.tables[0], files.roster.person(participant), Earlier()
    rows, zones = None, others["timezone"].rows_of(participant) if "timezone" in others else None
    if (table.kind, table.name) == ("stream", "timezone") and (rows := files.rows_of(participant)):
        zones = Rows(participant, deepcopy(rows.columns), Tally(), rows.devices)
    needs_zone = participant in files.timed
    clock = Clock("UTC") if table.undated else _clock(participant, person, zones, needs_zone)
    if reduce:
        frame = _reduced(files, participant, clock, reduce, so_far)
    else:
        rows = rows or files.rows_of(participant, clock)
        frame = to_frame(files, rows, clock, so_far) if rows else None
    if frame is None:
        return None
    beside = {name: other for name, other in others.items() if name != "timezone"}
    frames = {
        name: to_frame(other, more, clock)
        for name, other in beside.items()
        if (more := other.rows_of(participant, clock))
    }
    present = {name: each for name, each in frames.items() if each is not None}
    return PersonData(participant, clock, frame, so_far.rows, present)


def read_people_data(
    files: FileSet, others: dict[str, FileSet], reduce: Reduce | None = None
) -> Iterator[PersonData]:
    """Each person's data; with `reduce`, never all in memory. `others` may include "timezone"."""
    for participant in files.participants():
        if files.open(participant) and (data := _person_data(files, others, participant, reduce)):
            yield data
            del data
    raise_all([problem for each in (files, *others.values()) for problem in each.problems])
