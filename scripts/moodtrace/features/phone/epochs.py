"""Raw acceleration summed up in epochs of ten seconds, a slice of whole hours at a time."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pandas as pd

from moodtrace.arrays import Array, Bools, Floats, Ints, ranges, ratio, run_starts
from moodtrace.localtime import HOUR, SECOND

GRAVITY = 9.80665
EPOCH = 10 * SECOND
SLICE_ROWS = 1 << 19
_STEP = 100
"""Milliseconds between the points of a spectrum's signal: 10 Hz holds the beat of any gait."""
_POINTS = EPOCH // _STEP
_LONGEST_GAP = SECOND // 2
_LOWEST_HZ = 0.3
# The SD of the magnitude, in m/s2, below which a spectrum shows only the sensor's noise.
_LEAST_MOVEMENT = 0.3


def _hour_slices(time: Ints) -> Iterator[slice]:
    cuts = np.unique(np.searchsorted(time, time[::SLICE_ROWS] // HOUR * HOUR))
    return (slice(start, end) for start, end in pairwise([*cuts, len(time)]))


def runs(*keys: Array) -> tuple[Ints, Ints]:
    """Where each run of equal keys starts, and its length."""
    starts = np.flatnonzero(run_starts(*keys))
    return starts, np.diff(starts, append=len(keys[0]))


def _is_in_g(time: Ints, device: Ints, magnitude: Floats) -> Bools:
    """Gravity alone reads 1 in g and 9.8 in m/s2. Each phone's hour is judged by itself."""
    starts, sizes = runs(time // HOUR, device)
    low = np.add.reduceat(magnitude < np.sqrt(GRAVITY), starts, dtype=np.int64)
    return np.repeat(2 * low > sizes, sizes)


def _unbroken_epochs(time: Ints) -> Ints:
    """Their starts. They follow the bursts of a duty cycle, which need not keep to the clock."""
    first = run_starts(time // HOUR)
    first[1:] |= np.diff(time) > _LONGEST_GAP
    begin = time[first] // _STEP * _STEP
    count = (time[np.roll(first, -1)] + _LONGEST_GAP - begin) // EPOCH
    burst, number = ranges(np.zeros_like(count), count)
    return begin[burst] + EPOCH * number


def _spectra(time: Ints, magnitude: Floats) -> dict[str, Array]:
    """The centroid and strongest frequency of each unbroken epoch that shows movement."""
    begin = _unbroken_epochs(time)
    first_row, last_row = np.searchsorted(time, begin), np.searchsorted(time, begin + EPOCH) - 1
    # Averaging within each step keeps faster shaking from folding into the band.
    steps, sizes = runs(time // _STEP)
    at = np.add.reduceat(time % _STEP, steps) / sizes + time[steps] // _STEP * _STEP
    level = np.add.reduceat(magnitude, steps) / sizes
    first, last = (at[np.searchsorted(steps, rows, "right") - 1] for rows in (first_row, last_row))
    grid = begin[:, None] + np.arange(_STEP / 2, EPOCH, _STEP)
    signal = np.interp(grid.clip(first[:, None], last[:, None]), at, level)
    moving = signal.std(axis=1) >= _LEAST_MOVEMENT
    signal = signal[moving] - signal[moving].mean(axis=1, keepdims=True)
    hertz = np.arange(_POINTS // 2 + 1) * SECOND / EPOCH
    power = np.abs(np.fft.rfft(signal * np.hanning(_POINTS))) ** 2 * (hertz >= _LOWEST_HZ)
    return {
        "moving_time": time[first_row[moving]],
        "centroid": ratio((power * hertz).sum(axis=1), power.sum(axis=1)),
        "strongest": hertz[power.argmax(axis=1)],
    }


def summarise(events: pd.DataFrame, unit: str) -> tuple[Floats, dict[str, Array]]:
    """Each row's magnitude in m/s2, the sums of each epoch with rows, and the spectra."""
    magnitudes, parts = np.empty(len(events), np.float32), []
    columns = {name: events[name].to_numpy() for name in ("time", "device", "x", "y", "z")}
    for rows in _hour_slices(columns["time"]):
        time = columns["time"][rows]
        axes = np.array([columns[axis][rows] for axis in "xyz"], dtype=float)
        magnitude = np.sqrt((axes**2).sum(axis=0))
        in_g = _is_in_g(time, columns["device"][rows], magnitude) if unit == "auto" else unit == "g"
        scale = np.where(in_g, GRAVITY, 1)
        magnitudes[rows] = magnitude = magnitude * scale
        starts, sizes = runs(time // EPOCH)
        parts.append(
            {
                "time": time[starts],
                "rows": sizes,
                "sums": np.add.reduceat(axes * scale, starts, axis=1),
                "magnitudes": np.add.reduceat(magnitude, starts),
                "squares": np.add.reduceat(magnitude**2, starts),
                **_spectra(time, magnitude),
            }
        )
    return magnitudes, {
        name: np.concatenate([part[name] for part in parts], axis=-1) for name in parts[0]
    }
