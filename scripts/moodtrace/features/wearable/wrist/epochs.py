"""Raw acceleration from the wrist, summed up in epochs of five seconds."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from pydantic import Field

from moodtrace.arrays import Array, Bools, Floats, Ints
from moodtrace.errors import InputError
from moodtrace.features.phone.epochs import GRAVITY
from moodtrace.features.reducing import DayOf, runs, stacked, without_reading
from moodtrace.features.wearable.wrist.calibration import Calibration, Correction, postures_in
from moodtrace.localtime import SECOND
from moodtrace.options import Options
from moodtrace.readers.devices.recording import STILL_MG

EPOCH = 5 * SECOND
MG = 1000
_FALLING_G, _LEAST_G, _MOST_G = 0.25, 0.6, 2.5
_FLAT_MG, _EPOCHS_TO_DIE = 0.1, 12
IMPOSSIBLE = "no arm moves like that: a stuck sensor, or another unit"


class RawSettings(Options):
    unit: Literal["g", "m/s2"] = Field("g", description="The unit of a plain table's x, y and z.")
    calibrate: bool = Field(
        True, description="`false` takes the samples as they are, without calibration to gravity."
    )


class _Part(NamedTuple):
    """Whole epochs of one day and one device."""

    day: int
    device: int
    time: Ints
    """Of each epoch's last row."""
    starts: Ints
    rows: Ints
    axes: list[Floats]

    def mean(self, values: Floats) -> Floats:
        return np.asarray(np.add.reduceat(values, self.starts) / self.rows)

    def enmo(self, correction: Correction) -> Floats:
        """The Euclidean norm less one, and 0 where that is negative."""
        total, scaled = np.zeros((2, len(self.axes[0])), np.float32)
        for axis, gain, offset in zip(self.axes, *correction, strict=True):
            np.multiply(axis, np.float32(gain), out=scaled)
            scaled += np.float32(offset)
            total += np.square(scaled, out=scaled)
        np.sqrt(total, out=total)
        total -= 1
        return self.mean(np.maximum(total, 0, out=total))


def _parts(pieces: Iterable[pd.DataFrame], day_of: DayOf, unit: str) -> Iterator[_Part]:
    for piece in pieces:
        time, axes = piece["time"].to_numpy(), [piece[axis].to_numpy(np.float32) for axis in "xyz"]
        axes = axes if unit == "g" else [axis / np.float32(GRAVITY) for axis in axes]
        starts, rows = runs(time // EPOCH)
        last = starts + rows - 1
        day, device = day_of(time[last]), piece["device"].to_numpy()[last]
        for first, count in zip(*runs(day, device), strict=True):
            own = slice(first, first + count)
            samples = [axis[starts[first] : last[own][-1] + 1] for axis in axes]
            stamps, begins = time[last[own]], starts[own] - starts[first]
            yield _Part(int(day[first]), int(device[first]), stamps, begins, rows[own], samples)


def _movement(means: Floats, squares: Floats) -> dict[str, Array]:
    """`movement` is an axis's greatest SD in the epoch, or half its change since the one before.

    That counts over a gap too, since a device that sleeps or pauses misses the turn itself.
    """
    change = MG * np.abs(np.diff(means, axis=0, prepend=means[:1]))
    by_axis = np.maximum(MG * np.sqrt(np.maximum(squares - means**2, 0)), change / 2)
    moves = by_axis >= STILL_MG
    return {
        "movement": by_axis.max(axis=1),
        "has_flat_axis": (~moves & (change < _FLAT_MG)).any(axis=1),
        "two_axes_move": moves.sum(axis=1) == 2,
    }


def _with_dead_axis(has_flat_axis: Bools, two_axes_move: Bools) -> Bools:
    """From when an axis has kept its value through much movement, until it changes again."""
    so_far = np.cumsum(two_axes_move)
    return np.asarray(so_far - np.maximum.accumulate(so_far * ~has_flat_axis) >= _EPOCHS_TO_DIE)


def _day(parts: Iterable[_Part], calibration: Calibration, calibrate: bool) -> dict[str, Array]:
    """Earlier days calibrate a day. Where they cannot, its samples wait for its own end."""
    used = calibration.correction if calibrate else Correction()
    is_from_own_day = used is None
    waiting, enmo, found = [], [], []
    for part in parts:
        means, squares = (
            np.column_stack([part.mean(axis * axis if squared else axis) for axis in part.axes])
            for squared in (False, True)
        )
        found.append((part.time, np.full(len(part.time), part.device), part.rows, means, squares))
        if used:
            enmo.append(part.enmo(used))
        else:
            waiting.append(part)
    time, device, rows, means, squares = map(np.concatenate, zip(*found, strict=True))
    moving, size = _movement(means, squares), np.sqrt(squares.sum(axis=1))
    movement = moving.pop("movement")
    postures = postures_in(means[(movement < STILL_MG) & (size > _LEAST_G) & (size < _MOST_G)])
    calibration.learn(postures)
    used = used or calibration.correction or Correction()
    enmo += [part.enmo(used) for part in waiting]
    x, y, z = (means * used.gain + used.offset).T
    small = {
        "enmo": MG * np.concatenate(enmo),
        "angle": np.degrees(np.arctan2(z, np.hypot(x, y))),
        "movement": movement,
        "size": size,
        "steady_size": np.linalg.norm(means, axis=1),
        "error": np.full(len(time), MG * used.error(postures)),
    }
    return {
        "time": time,
        "device": device,
        "rows": rows,
        **{name: values.astype(np.float32) for name, values in small.items()},
        **moving,
        "by_own_day": np.full(len(time), is_from_own_day),
    }


def _refuse_other_unit(size: float, unit: str) -> None:
    if _LEAST_G < size < _MOST_G:
        return
    advice = "The rows must include gravity, and be in g or in m/s2."
    for other, factor in (("m/s2", GRAVITY), ("g", 1 / GRAVITY)):
        if other != unit and abs(size / factor - 1) < 0.2:
            advice = f"Set `features: {{wrist: {{unit: {other}}}}}`."
    raise InputError(f"read in {unit}, the acceleration is usually {size:.2g} g, not 1. {advice}")


def reduce(pieces: Iterable[pd.DataFrame], day_of: DayOf, settings: RawSettings) -> pd.DataFrame:
    calibrations: dict[int, Calibration] = defaultdict(Calibration)
    days = []
    parts = _parts(pieces, day_of, settings.unit)
    for (day, device), own in groupby(parts, lambda part: (part.day, part.device)):
        calibrations[device].begin(day)
        days.append(_day(own, calibrations[device], settings.calibrate))
    epochs = stacked(days)
    size, steady_size = epochs.pop("size"), epochs.pop("steady_size")
    _refuse_other_unit(size.median(), settings.unit)
    dead = _with_dead_axis(
        epochs.pop("has_flat_axis").to_numpy(), epochs.pop("two_axes_move").to_numpy()
    )
    return epochs.assign(possible=(steady_size < _MOST_G) & (size > _FALLING_G) & ~dead)


def unusable(events: pd.DataFrame, settings: RawSettings) -> Iterator[tuple[str, Bools]]:
    yield from without_reading(events, settings)
    if "possible" in events:
        yield IMPOSSIBLE, ~events["possible"].to_numpy()
