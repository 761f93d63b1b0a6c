"""The fixes that cannot be used."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from moodtrace.arrays import Bools, Floats, Ints, run_starts
from moodtrace.features.location.declarations import Settings
from moodtrace.features.location.jumps import impossible_fixes
from moodtrace.features.location.track import accuracies, positions
from moodtrace.localtime import MINUTE

# To hide where people are, Beiwe adds up to 180 degrees either way and does not wrap the sum.
_LONGITUDE_LIMIT = 360


def _superseded(time: Ints, device: Ints, accuracy: Floats, max_gap: float) -> tuple[Bools, Bools]:
    """Fixes of an old phone while a newer one reports, and all but the best fix of an instant."""
    old = np.zeros(len(time), dtype=bool)
    for newer in np.flatnonzero(np.bincount(device))[1:]:
        latest = np.maximum.accumulate(np.where(device == newer, time, 0))
        old |= (device < newer) & (time - latest <= max_gap)
    repeated = ~run_starts(time)
    if repeated.any():
        repeated[np.lexsort((accuracy, old, time))] = repeated.copy()
    return old, repeated


def faults(fixes: pd.DataFrame, settings: Settings) -> dict[str, Bools]:
    """Those that a fix shows by itself."""
    north, east = fixes["latitude"].to_numpy(), fixes["longitude"].to_numpy()
    stated = fixes["accuracy"].to_numpy(float) if "accuracy" in fixes else np.zeros(len(fixes))
    return {
        "position out of range": ~((np.abs(north) <= 90) & (np.abs(east) <= _LONGITUDE_LIMIT)),
        "position is (0, 0)": (north == 0) & (east == 0),
        "marked invalid by a negative accuracy": stated < 0,
        "too inaccurate": stated > settings.max_accuracy_m,
    }


def unusable(fixes: pd.DataFrame, settings: Settings) -> Iterator[tuple[str, Bools]]:
    faulty = faults(fixes, settings)
    yield from faulty.items()
    usable = ~np.any(list(faulty.values()), axis=0)
    time, max_gap = fixes["time"].to_numpy(), settings.max_gap_minutes * MINUTE
    old, repeated, jump = np.zeros((3, len(fixes)), dtype=bool)
    device = fixes["device"].to_numpy()
    old[usable], repeated[usable] = _superseded(
        time[usable], device[usable], accuracies(fixes)[usable], max_gap
    )
    usable &= ~old & ~repeated
    jump[usable] = impossible_fixes(time[usable], positions(fixes)[usable], max_gap)
    yield "a newer phone was reporting", old
    yield "another fix at the same instant", repeated
    yield "impossible jump", jump
