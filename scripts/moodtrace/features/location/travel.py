"""The travel inside gaps: how long it took, how far it wound, and when it began."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from moodtrace.arrays import Bools, Floats, Ints, ranges, ratio
from moodtrace.features.location.jumps import AIR
from moodtrace.features.location.silences import SHORT, WAKES_WITHIN_M
from moodtrace.features.location.track import GUESSED, IMPUTED, Legs, Track, arc, lengths
from moodtrace.localtime import MINUTE, SECOND

# Fixes up to this far apart are one burst, whose last or first few legs show the motion at a gap.
_BURST = 75 * SECOND
_LEGS = 4
# Within a longer leg, a start or a stop goes unseen, and the trip would seem too slow.
_TIMING = 45 * SECOND
_CYCLES, _LONGEST_CYCLE = 8, 30 * MINUTE
_SLOWEST_M_PER_S, _WALK_M_PER_S = 0.4, 1.0
# A trip of which nothing was seen is taken to be one through a town.
_SETTING_OUT, _TOWN_M_PER_S = 3 * MINUTE, 8.0
# The detour for each unit of 1 - cos(angle between the heading and the straight line): what is
# expected when one end of a gap shows a heading, and the most that the speeds at both may claim.
_DETOUR, _MOST_DETOUR = 1.1, 6.0
_LEAST_PACE = 0.8
_LONGEST_PAUSE = 8 * MINUTE
_SPACING = 30 * SECOND


class _Motion(NamedTuple):
    """What the burst at one end of each gap shows. It may show neither motion nor rest."""

    moving: Bools
    still: Bools
    speed: Floats
    """Metres a second; 0 unless moving."""
    astray: Floats
    """The share of the way in the burst that does not lead along the gap's straight line."""


def _scheduled(legs: Legs, in_burst: Bools) -> Bools:
    """The gaps of a duty cycle: those before them were alike, and there are bursts in between."""
    scheduled = np.zeros(len(in_burst), dtype=bool)
    gaps = np.flatnonzero(~in_burst)
    if len(gaps) > _CYCLES:
        earlier = np.sort(sliding_window_view(legs.interval[gaps[:-1]], _CYCLES))
        usual, gaps = earlier[:, _CYCLES // 2 - 1], gaps[_CYCLES:]
        # Phones keep to their schedule only roughly, and skip bursts.
        alike = (earlier >= usual[:, None] / 2) & (earlier <= usual[:, None] * 2)
        regular = (alike.mean(axis=1) >= 0.75) & (usual <= _LONGEST_CYCLE)
        beside_burst = in_burst[gaps - 1] | in_burst.take(gaps + 1, mode="clip")
        scheduled[gaps] = regular & beside_burst & (legs.interval[gaps] <= 3 * usual)
    return scheduled


def _motion(track: Track, legs: Legs, in_burst: Bools, gaps: Ints, side: int) -> _Motion:
    """Before each gap if `side` is -1, and after it if 1."""
    near = (gaps[:, None] + side * np.arange(1, _LEGS + 1)) % len(in_burst)
    used = np.logical_and.accumulate(in_burst[near], axis=1)
    noise = track.accuracy[near] ** 2 + track.accuracy.take(near + 1, mode="clip") ** 2
    way = np.sqrt(np.maximum(legs.metres[near] ** 2 - noise, 0)) * used
    end = gaps + (side > 0)

    def over(used: Bools) -> tuple[Floats, Floats, Floats]:
        other = end + side * used.sum(axis=1)
        return (
            side * (track.position[other] - track.position[end]),
            side * (track.time[other] - track.time[end]) / SECOND,
            1.5 * np.hypot(track.accuracy[other], track.accuracy[end]),
        )

    shift, seconds, error = over(used)
    # Jitter adds up along the way, but not from one end to the other.
    clear = np.maximum(lengths(shift), way.sum(axis=1) / 3)
    moving = (clear > np.maximum(error, _SLOWEST_M_PER_S * seconds)) & (seconds >= 10)
    still = ~moving & (error < _WALK_M_PER_S * seconds)
    # A trip may begin or end within the burst.
    speed = ratio(legs.metres[near] * used, legs.interval[near], 0)
    under_way = speed > speed.max(axis=1, keepdims=True) / 3
    used &= np.logical_or.accumulate(under_way[:, ::-1], axis=1)[:, ::-1]
    shift, seconds, _ = over(used)
    metres = np.maximum(lengths(shift), (way * used).sum(axis=1)) * moving
    line = (track.position[gaps + 1] - track.position[gaps]) / legs.metres[gaps, None]
    astray = 1 - ratio(np.einsum("ij,ij->i", shift, line), metres, 1)
    # Corners and stops within so short a burst make its mean too slow, as its best leg is too fast.
    pace = (ratio(metres, seconds, 0) + SECOND * speed.max(axis=1) * moving) / 2
    return _Motion(moving, still, pace, astray)


def _trips(
    straight: Floats, interval: Ints, scheduled: Bools, before: _Motion, after: _Motion
) -> tuple[Floats, Ints, Ints]:
    """The metres and duration of the trip in each gap, and the wait before it."""
    seen = before.moving.astype(int) + after.moving
    speed = ratio(before.speed + after.speed, seen, 0)
    astray = ratio(before.astray + after.astray, seen, 0) * scheduled
    most = straight * (1 + astray * np.where(seen == 2, _MOST_DETOUR, _DETOUR))
    metres = np.clip(speed * interval / SECOND, straight, np.maximum(most, straight))
    # A burst that is too slow to cover the straight line caught only a trip's start or end.
    paced = speed * interval >= _LEAST_PACE * straight * SECOND
    duration = np.where(
        paced, ratio(metres, speed, 0) * SECOND, _SETTING_OUT + metres / _TOWN_M_PER_S * SECOND
    )
    # A phone that falls silent on arriving, and wakes a little after leaving.
    woke = ~scheduled & (straight <= WAKES_WITHIN_M) & ~(before.moving & after.still)
    woke |= (interval > SHORT) & (straight <= WAKES_WITHIN_M)
    # Between two bursts on the move there is room for a pause, but no evidence of a stay.
    shortest = np.where((seen == 2) & ~woke, interval - _LONGEST_PAUSE * scheduled, 1)
    duration = np.clip(duration, np.maximum(shortest, 1), interval).astype(np.int64)
    share_before = np.select([woke | after.moving, before.moving], [1, 0], 0.5)
    return metres, duration, ((interval - duration) * share_before).astype(np.int64)


def impute_travel(track: Track, legs: Legs, max_gap: float, radius: float) -> Track:
    """With points along the straight line through each gap in which the person moved."""
    in_burst = (legs.interval <= _BURST) & (legs.interval > 0)
    scheduled = _scheduled(legs, in_burst) if in_burst.any() else in_burst
    timed = scheduled & np.roll(legs.interval <= _TIMING, 1)
    track = replace(track, basis=np.where(timed, IMPUTED, track.basis))
    has_burst = np.roll(in_burst, 1) | np.roll(in_burst, -1)
    possible = legs.metres * SECOND <= AIR * legs.interval
    gaps = np.flatnonzero(
        legs.moves & (track.held > _BURST) & possible & (has_burst | (legs.interval > max_gap))
    )
    if not len(gaps):
        return track
    before, after = (_motion(track, legs, in_burst, gaps, side) for side in (-1, 1))
    interval, straight = legs.interval[gaps], legs.metres[gaps]
    metres, duration, wait = _trips(arc(straight), interval, scheduled[gaps], before, after)
    told = before.moving | after.moving | (before.still & after.still) | (interval > max_gap)
    steps = -(-duration // _SPACING)
    # The fixes themselves are the ends of a trip that has no wait there.
    gap, step = ranges((wait == 0).astype(int), steps + (wait + duration < interval))
    gap, step = gap[told[gap]], step[told[gap]]
    point, along = gaps[gap], step / steps[gap]
    time = track.time[point] + wait[gap] + (along * duration[gap]).astype(np.int64)
    shift = along[:, None] * (track.position[point + 1] - track.position[point])
    detour = np.zeros(len(track.time))
    detour[gaps + 1] = (metres - straight) * told
    rests, basis = track.rests.copy(), track.basis.copy()
    rests[gaps] = told & (wait > 0)
    basis[gaps[~told & (basis[gaps] == IMPUTED)]] = GUESSED
    track = replace(track, detour=np.cumsum(detour), rests=rests, basis=basis)
    track, _ = track.with_copies(point, time)
    new = point + 1 + np.arange(len(point))
    track.position[new] += shift
    track.detour[new] += along * (metres - straight)[gap]
    # As with dense fixes, the way within a place's reach belongs to the stay there.
    track.travels[new] = np.minimum(along, 1 - along) * metres[gap] > radius
    track.rests[new] = along == 1
    track.speed[new] = np.where(
        np.isnan(track.speed[new]), np.nan, (metres / duration)[gap] * SECOND
    )
    return track
