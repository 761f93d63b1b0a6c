"""Long gaps between fixes: which are stays, which are journeys, and which stay unobserved."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from moodtrace.arrays import Bools, Ints
from moodtrace.features.location.jumps import AIR
from moodtrace.features.location.track import ERRORS, Legs, Track, legs_of, lengths
from moodtrace.localtime import DAY, HOUR, MINUTE, NEVER, QUARTER, SECOND, Calendar
from moodtrace.undated import weekdays

SHORT = 90 * MINUTE
"""Few outings fit into a gap this short."""
WAKES_WITHIN_M = 1000
"""A phone that is silent at rest may be this far on its way before it reports."""
_JOURNEY_M_PER_S = 15
_LONG = 16 * HOUR
# For a silence that no fix is known to close.
_LONGEST_OPEN = 2 * DAY
_HABIT_DAYS = 28
_ELSEWHERE_M = 250
_DAYTIME = (9 * 60, 21 * 60)
_MOST_DAYTIME_HOURS = 6
# Before there are earlier days to go by, one outing is expected in this many hours of daytime.
_HOURS_AN_OUTING = 10
_MOST_RISK = 0.15
_USUALLY = 2 / 3


def _on_the_move(track: Track, legs: Legs) -> Bools:
    # Fixes seconds apart move by less than a place's reach, so a walking pace counts too.
    moving: Bools = (track.held > 0) & (legs.moves | (legs.metres * SECOND > legs.interval))
    return moving


def silent_at_rest(track: Track, legs: Legs, until: Ints) -> Bools:
    """Whether, in the week up to each instant, the phone reported on the move and little else."""
    ended = track.time + legs.interval
    first, end = np.searchsorted(ended, [until - 7 * DAY, until], side="right")

    def total(amounts: Ints | Bools) -> Ints:
        so_far = np.append(0, np.cumsum(amounts))
        week: Ints = so_far[end] - so_far[first]
        return week

    long, moving = legs.interval > SHORT, _on_the_move(track, legs)
    silences = total(long)
    return (
        (total(track.held * ~(moving | long)) < 2 * HOUR * silences)
        & (total(moving) >= silences)
        & (total(long & (legs.metres > WAKES_WITHIN_M)) <= silences / 3)
    )


def _earlier(track: Track, point: int, instants: Ints) -> tuple[Bools, Bools, Bools]:
    """Days back x instants: the log had begun; a fix held; the last fix was away from `point`."""
    then = instants - DAY * np.arange(1, _HABIT_DAYS + 1)[:, None]
    last = np.searchsorted(track.time, then, side="right") - 1
    begun = (last >= 0) & (last < point)
    metres = lengths(track.position[last.ravel()] - track.position[point]).reshape(last.shape)
    away = metres > np.maximum(_ELSEWHERE_M, ERRORS * track.accuracy[last])
    return begun, begun & (then < track.time[last] + track.held[last]), begun & away


def _rarely_left(track: Track, point: int, calendar: Calendar) -> bool:
    """Whether the person rarely went out and came back between these times of earlier days."""
    instants = np.arange(track.time[point], track.time[point + 1], QUARTER)
    minute = calendar.minute_of_day(instants)
    daytime = ((minute >= _DAYTIME[0]) & (minute < _DAYTIME[1])).sum() * QUARTER / HOUR
    if daytime > _MOST_DAYTIME_HOURS:
        return False
    _, seen, away = _earlier(track, point, instants)
    away &= seen
    alike = ~away[:, 0] & ~away[:, -1]
    left = alike & away.any(axis=1)
    days = (left | (alike & (seen.mean(axis=1) >= 0.8))).sum()
    return bool((left.sum() + daytime / _HOURS_AN_OUTING) / (days + 1) <= _MOST_RISK)


def _usually_out(track: Track, point: int, start: int, end: int, calendar: Calendar) -> bool:
    """Whether the person was out for over an hour of this part of the day on most days like it.

    That must hold both for that day of the week and for weekdays, or weekends, as a whole.
    """
    begun, _, away = _earlier(track, point, np.arange(start, end, QUARTER))
    weekday = weekdays(calendar.days[calendar.day(np.array([start]))] - np.arange(_HABIT_DAYS + 1))
    out = away.any(axis=0)
    days = np.ones(_HABIT_DAYS, dtype=bool)
    for alike in ((weekday[1:] >= 5) == (weekday[0] >= 5), weekday[1:] == weekday[0]):
        days = alike if begun[alike].any() else days
        out &= away[days].sum(axis=0) >= _USUALLY * begun[days].sum(axis=0)
    return bool(out.sum() * QUARTER > HOUR)


def _wakes_by_leaving(track: Track, point: int) -> bool:
    soon = np.searchsorted(track.time, track.time[point + 1] + QUARTER, side="right")
    return bool(
        (lengths(track.position[point + 1 : soon] - track.position[point]) > _ELSEWHERE_M).any()
    )


def _usually_sleeps_at(track: Track, point: int, midnight: int) -> bool:
    begun, _, away = _earlier(track, point, np.array([midnight]))
    return bool(begun.any() and (begun & ~away).sum() >= _USUALLY * begun.sum())


def _days_at_rest(
    track: Track, point: int, end: int, closed: bool, calendar: Calendar, longest: float
) -> Iterator[tuple[int, int]]:
    """The parts of a silent phone's long silence, a day at a time, that pass for a stay."""
    start, midnights = int(track.time[point]), calendar.midnights()
    midnights = midnights[(midnights > start) & (midnights <= start + longest + DAY)].tolist()
    for since, midnight in pairwise([start, *midnights]):
        if since >= end:
            return
        until = min(midnight, end)
        # A day may use no row from over 24 hours after its end.
        if end <= midnight + DAY:
            likely = closed
        else:
            likely = until - start <= min(_LONGEST_OPEN, longest) and _usually_sleeps_at(
                track, point, midnights[0]
            )
        ordinary = until - since <= _LONG and (until < end or _wakes_by_leaving(track, point))
        if likely and (ordinary or not _usually_out(track, point, since, until, calendar)):
            yield since, until


def _stays(
    track: Track, legs: Legs, calendar: Calendar, longest: float
) -> Iterator[tuple[int, int, int]]:
    """(point, from when, until when) for the time in gaps that was spent at the last fix."""
    midnights, points = calendar.midnights(), np.flatnonzero(track.held == 0)
    starts, ends = track.time[points], np.append(track.time[points[:-1] + 1], NEVER)
    closed = (ends - starts <= longest) & (legs.metres[points] <= WAKES_WITHIN_M)
    silent = silent_at_rest(
        track, legs, midnights[np.searchsorted(midnights, starts, "right")] + DAY
    )
    for gap, point in enumerate(points.tolist()):
        start, end = int(starts[gap]), int(ends[gap])
        if end - start > _LONG:
            if silent[gap]:
                for part in _days_at_rest(track, point, end, closed[gap], calendar, longest):
                    yield point, *part
        elif closed[gap] and (
            silent[gap] or (not legs.moves[point] and _rarely_left(track, point, calendar))
        ):
            yield point, start, end


def bridge_silences(
    track: Track, legs: Legs, calendar: Calendar, longest: float, radius: float
) -> tuple[Track, Legs]:
    """The track, with its points holding through the gaps that can be accounted for."""
    if not longest:
        return track, legs
    gaps = np.flatnonzero((track.held < legs.interval) & (legs.interval <= min(longest, DAY)))
    metres, seconds = legs.metres[gaps], legs.interval[gaps] / SECOND
    # What the way from one end to the other leaves of the gap must be short.
    gaps = gaps[(metres <= AIR * seconds) & (seconds - metres / _JOURNEY_M_PER_S <= SHORT / SECOND)]
    held = track.held.copy()
    held[gaps] = legs.interval[gaps]
    track = replace(track, held=held)
    if not (stays := list(_stays(track, legs, calendar, longest))):
        return track, legs
    point, since, until = np.array(stays).T
    holds = held > 0
    instants, first = np.unique(np.append(since, until), return_index=True)
    is_new = track.time.take(np.searchsorted(track.time, instants), mode="clip") != instants
    if is_new.any():
        track, was = track.with_copies(np.tile(point, 2)[first[is_new]], instants[is_new])
        track = replace(track, rests=track.rests | np.append(was[1:] == was[:-1], False))
        legs, holds = legs_of(track.time, track.position, track.accuracy, radius), holds[was]
    holds[np.searchsorted(track.time, since)] = True
    return replace(track, held=legs.interval * holds), legs
