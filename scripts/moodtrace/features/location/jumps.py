"""Fixes that put the phone where it cannot have been."""

from typing import NamedTuple

import numpy as np

from moodtrace.arrays import Bools, Floats, Ints
from moodtrace.features.location.track import Track, lengths
from moodtrace.localtime import DAY, HOUR, MINUTE, SECOND

# In metres a second, along a straight line.
_ROAD, _LAND, AIR = 25, 80, 340
_TAKE_OFF_AND_LANDING_S = 15 * 60
_LEAST_JUMP_M = 500
_FAR_M = 50_000
"""A nearer jump may be real travel, for which the phone kept repeating an old position."""
_SPIKE, _NEAR_BURST, _FAR_BURST = 10 * MINUTE, HOUR, 12 * HOUR
_PASSES, _MOST_BREAKS = 8, 200


class _Breaks(NamedTuple):
    """The steps at which a burst of wrong fixes may start or end."""

    after: Ints
    """The fix from which the step leads."""
    metres: Floats
    sudden: Bools
    """It is very fast, with no like step beside it. The other breaks are gaps."""
    impossible: Bools

    def only(self, chosen: Bools) -> "_Breaks":
        return _Breaks._make(values[chosen] for values in self)


def _breaks(time: Ints, position: Floats, max_gap: float) -> _Breaks:
    step, interval = np.diff(position, axis=0), np.diff(time)
    metres = lengths(step)
    speed = metres * SECOND / interval
    sudden = (speed > _ROAD) & (metres > _LEAST_JUMP_M)
    at = np.flatnonzero(sudden)
    for beside in (at - 1, at + 1):
        exists = (beside >= 0) & (beside < len(step))
        own, other = at[exists], beside[exists]
        onward = np.einsum("ij,ij->i", step[own], step[other]) > metres[own] * metres[other] / 2
        alike = (speed[other] > speed[own] / 3) & (np.maximum(speed[own], speed[other]) <= AIR)
        sudden[own[onward & alike]] = False
    at = np.flatnonzero(sudden | (interval > max_gap))
    flown = interval[at] / SECOND >= _TAKE_OFF_AND_LANDING_S + metres[at] / AIR
    return _Breaks(at, metres[at], sudden[at], sudden[at] & (speed[at] > _LAND) & ~flown)


def _longest_burst(metres: Floats) -> Ints:
    return np.where(metres > _FAR_M, _FAR_BURST, _NEAR_BURST)


def _excursions(time: Ints, position: Floats, breaks: _Breaks) -> list[tuple[int, int, int]]:
    """(duration, first fix, last fix) of each run of fixes that jumps away and comes back."""
    after, metres, sudden, impossible = breaks.only(breaks.metres > _LEAST_JUMP_M)
    ends = np.searchsorted(time[after + 1], time[after + 1] + DAY)
    found = []
    for out, fix in enumerate(after.tolist()):
        back = slice(out + 1, min(ends[out], out + _MOST_BREAKS))
        last, jump = after[back], np.minimum(metres[out], metres[back])
        duration = time[last] - time[fix + 1]
        direct = lengths(position[last + 1] - position[fix])
        on_the_way = direct * SECOND <= _LAND / 2 * (time[last + 1] - time[fix])
        returns = (direct < jump / 2) | (impossible[out] & impossible[back] & on_the_way)
        longest = np.where(sudden[out] & sudden[back], _SPIKE, -1)
        longest = np.where(impossible[out] | impossible[back], _longest_burst(jump), longest)
        if (fits := returns & (duration <= longest)).any():
            found.append((int(duration[fits.argmax()]), fix + 1, int(last[fits.argmax()])))
    return found


def _loose_ends(time: Ints, breaks: _Breaks, max_gap: float) -> list[tuple[int, int, int]]:
    """The same of short runs between an impossible step and a gap, or an end of the data."""
    is_edge = breaks.impossible | (time[breaks.after + 1] - time[breaks.after] > max_gap)
    after, metres, _, impossible = breaks.only(is_edge)
    first, last = np.append(0, after + 1), np.append(after, len(time) - 1)
    duration = time[last] - time[first]
    step = np.flatnonzero(impossible)
    shorter = step + (duration[step + 1] < duration[step])
    wrong = (duration[step] != duration[step + 1]) & (
        duration[shorter] <= _longest_burst(metres[step])
    )
    return [(duration[run], first[run], last[run]) for run in shorter[wrong]]


def impossible_fixes(time: Ints, position: Floats, max_gap: float) -> Bools:
    """Short bursts go first, so that the true fixes between two of them are not taken for one."""
    wrong = np.zeros(len(time), dtype=bool)
    kept = np.arange(len(time))
    for _ in range(_PASSES):
        breaks = _breaks(time, position, max_gap)
        if not breaks.sudden.any():
            break
        dropped = np.zeros(len(time), dtype=bool)
        bursts = _excursions(time, position, breaks) + _loose_ends(time, breaks, max_gap)
        for _duration, first, last in sorted(bursts):
            if not dropped[max(first - 1, 0) : last + 2].any():
                dropped[first : last + 1] = True
        if not bursts:
            break
        wrong[kept[dropped]] = True
        kept, time, position = kept[~dropped], time[~dropped], position[~dropped]
    return wrong


def teleports(track: Track) -> Ints:
    """When far, impossible steps ended that were no burst. Either side may be the wrong one."""
    metres = lengths(np.diff(track.position, axis=0))
    at = np.flatnonzero(metres > _FAR_M) + 1
    instants: Ints = track.time[at]
    return instants[metres[at - 1] * SECOND > AIR * (instants - track.time[at - 1])]
