"""The time for which a device slept because nothing moved it, as ActiGraph's can."""

import numpy as np

from moodtrace.arrays import Array, ranges
from moodtrace.features.wearable.wrist.epochs import EPOCH
from moodtrace.localtime import HOUR, Calendar
from moodtrace.readers.devices.recording import STILL_MG

# ActiGraph's idle sleep begins after 10 seconds within this much.
_IDLE_MG = 40
_LONGEST_IDLE = 12 * HOUR
_LEAST_GAPS, _NEARLY_ALL = 10, 0.9


def with_idle_epochs(epochs: dict[str, Array], calendar: Calendar) -> dict[str, Array]:
    """Such a gap is rest in the last posture. Left out, it would make a day look active.

    Gaps are taken for idle sleep only if, up to that day, nearly all began at rest and most ended
    with movement. Those of a schedule or of lost data begin and end at any time.
    """
    time, movement, device = (epochs[name] for name in ("time", "movement", "device"))
    number = time // EPOCH
    step = np.diff(number)
    last = np.flatnonzero((step > 1) & (step <= _LONGEST_IDLE // EPOCH) & (np.diff(device) == 0))
    at_rest = movement[last] < _IDLE_MG
    stirs = np.maximum(movement[last + 1], movement.take(last + 2, mode="clip")) >= STILL_MG
    day = calendar.whole.day(time[last])
    # Nothing after a forecast's prompt bears on it, and nor does another prompt's span.
    _, span = np.unique(calendar.horizon(time[last]), return_inverse=True)
    first, end = np.searchsorted(span, span), np.searchsorted(day, day, "right")

    def so_far(values: Array) -> Array:
        sums = np.append(0, np.cumsum(values))
        return np.asarray(sums[end] - sums[first])

    gaps, woken = end - first, so_far(stirs) - so_far(movement[last] >= STILL_MG)
    idles = (gaps >= _LEAST_GAPS) & (so_far(at_rest) >= _NEARLY_ALL * gaps) & (2 * woken >= gaps)
    if not len(last := last[idles & at_rest]):
        return epochs
    gap, added = ranges(number[last] + 1, number[last + 1])
    source = last[gap]
    own: dict[str, Array | int] = {"time": (added + 1) * EPOCH - 1, "movement": 0, "rows": 0}
    return {
        name: np.insert(values, source + 1, own.get(name, values[source]))
        for name, values in epochs.items()
    }
