"""Stays, the places that they add up to, and the travel between them. All in time order."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from moodtrace.arrays import Bools, Floats, Ints, ratio, run_starts
from moodtrace.features.location.track import ERRORS, Track, arc, lengths, weighted_means
from moodtrace.localtime import MINUTE

NO_PLACE = -1
_PAUSE = 4 * MINUTE
_ONES = np.ones(3)
# Most points lie deep in a stay, and join it this many at a time.
_BLOCK = 8


@dataclass(frozen=True)
class Stays:
    """For each point of a track."""

    first: Bools
    """It starts a run of points that keep together."""
    duration: Ints
    """The length of its run."""
    position: Floats
    """The centre of its stay; outside a stay, its own position."""
    error: Floats
    place: Ints

    @property
    def resting(self) -> Bools:
        """In a stay, or in a pause too short for one."""
        resting: Bools = (self.place != NO_PLACE) | (self.duration >= _PAUSE)
        return resting

    def take(self, points: Ints) -> "Stays":
        return Stays(*(values[points] for values in vars(self).values()))


@dataclass(frozen=True)
class Steps:
    arrival: Ints
    metres: Floats
    duration: Ints
    """Without the rests in it."""


def _blocks(points: Floats) -> Floats:
    """Each block's mean, and the squared distance from it of a centre that all its points join.

    As they join, the centre gets no further from that mean than it was, or than they are.
    """
    blocks = points.reshape(-1, _BLOCK, 4)
    mean = np.einsum("ijk->ik", blocks)[:, :3] / _BLOCK
    spread = lengths((blocks[..., :3] - mean[:, None]).reshape(-1, 3)).reshape(-1, _BLOCK)
    slack = (np.sqrt(np.maximum(blocks[..., 3], 0)) - spread).min(axis=1)
    return np.column_stack([mean, np.where(slack > spread.max(axis=1), slack**2, -1)])


def _runs(track: Track, radius: float) -> Bools:
    """A run goes on while points stay near its centre, and forgives a single stray."""
    joined = np.append(False, track.held[:-1] > 0) & ~run_starts(track.day) & ~track.travels
    # Position and squared reach. A negative reach ends the run, as the padding does.
    points = np.full(((len(joined) // _BLOCK + 2) * _BLOCK, 4), -1.0)
    points[: len(joined), :3] = track.position
    points[: len(joined), 3] = np.where(
        joined, np.maximum(radius, ERRORS * track.accuracy) ** 2, -1
    )
    starts = []
    cx, cy, cz, count = 0.0, 0.0, 0.0, 1.0
    for block, (x, y, z, slack) in enumerate(_blocks(points[:-_BLOCK]).tolist()):
        dx, dy, dz = x - cx, y - cy, z - cz
        if dx * dx + dy * dy + dz * dz <= slack:
            count += _BLOCK
            weight = _BLOCK / count
            cx, cy, cz = cx + dx * weight, cy + dy * weight, cz + dz * weight
            continue
        pairs = pairwise(points[block * _BLOCK : (block + 1) * _BLOCK + 1].tolist())
        for index, ((x, y, z, reach), (nx, ny, nz, next_reach)) in enumerate(pairs, block * _BLOCK):
            dx, dy, dz = x - cx, y - cy, z - cz
            away = dx * dx + dy * dy + dz * dz
            # The centre of a short run is itself uncertain.
            if (away - reach) * count <= reach:
                count += 1
                cx, cy, cz = cx + dx / count, cy + dy / count, cz + dz / count
            elif away > 4 * reach or (nx - cx) ** 2 + (ny - cy) ** 2 + (nz - cz) ** 2 > next_reach:
                starts.append(index)
                cx, cy, cz, count = x, y, z, 1.0
    first = np.zeros(len(points), dtype=bool)
    first[starts] = True
    return first[: len(joined)]


def _grow_places(centres: Floats, reaches: Floats, weights: Ints) -> list[int]:
    """Each stay joins the nearest place within reach, or founds one."""
    places = np.empty_like(centres)
    totals: list[int] = []
    labels = []
    for centre, reach, weight in zip(centres, reaches.tolist(), weights.tolist(), strict=True):
        offsets = centre - places[: len(totals)]
        squares = (offsets * offsets) @ _ONES
        nearest = int(squares.argmin()) if totals else NO_PLACE
        if totals and squares[nearest] <= reach * reach:
            totals[nearest] += weight
            places[nearest] += offsets[nearest] * (weight / totals[nearest])
        else:
            nearest = len(totals)
            places[nearest] = centre
            totals.append(weight)
        labels.append(nearest)
    return labels


def find_stays(track: Track, radius: float, min_stay: float) -> Stays:
    first = _runs(track, radius)
    run = np.cumsum(first) - 1
    last = np.flatnonzero(np.roll(first, -1))
    duration = track.time[last] + track.held[last] * track.rests[last] - track.time[first]
    precision = track.accuracy**-2.0
    centre = weighted_means(track.position, precision * np.maximum(track.held, 1), first)
    error = np.bincount(run, precision) ** -0.5
    is_stay = duration >= min_stay
    place = np.full(len(duration), NO_PLACE)
    reach = np.maximum(radius, (ERRORS + 1) * error)
    place[is_stay] = _grow_places(centre[is_stay], reach[is_stay], duration[is_stay])
    staying = is_stay[run]
    return Stays(
        first,
        duration[run],
        np.where(staying[:, None], centre[run], track.position),
        np.where(staying, error[run], track.accuracy),
        place[run],
    )


def _trimmed(duration: Ints, metres: Floats, leaves: Bools, arrives: Bools) -> Ints:
    """A step out of a stay or into one holds some of the stay, so it gets its neighbour's speed."""
    speed = ratio(metres, duration, 0)
    beside = np.where(leaves, np.roll(speed, -1), np.roll(speed, 1))
    faster = (leaves != arrives) & (beside > speed)
    return np.where(faster, ratio(metres, beside, 0).round().astype(np.int64), duration)


def find_steps(track: Track, stays: Stays) -> Steps:
    """Moves too long to be error. A stay is one point; a gap that is still open adds none."""
    arrive = np.flatnonzero(stays.first | (stays.place == NO_PLACE))
    leave = np.append(arrive[1:], len(track.time)) - 1
    after_gap = np.append(True, track.held[leave[:-1]] == 0)
    points = zip(
        stays.position[arrive].tolist(),
        stays.error[arrive].tolist(),
        stays.place[arrive].tolist(),
        after_gap.tolist(),
        strict=True,
    )
    steps = []
    anchor, anchor_error, anchor_place, left = [0.0] * 3, 0.0, NO_PLACE, 0
    for index, (position, error, place, is_new) in enumerate(points):
        chord = math.dist(position, anchor)
        same_place = place == anchor_place != NO_PLACE
        if not is_new and not same_place and chord > ERRORS * math.hypot(error, anchor_error):
            steps.append((left, index, chord))
        elif not is_new and place == NO_PLACE:
            continue
        anchor, anchor_error, anchor_place, left = position, error, place, index
    source, target, chords = np.array(steps).reshape(-1, 3).T
    source, target = leave[source.astype(int)], arrive[target.astype(int)]
    metres = arc(chords) + track.detour[target] - track.detour[source]
    at_rest = track.rests | (stays.resting & ~np.roll(stays.first, -1))
    on_the_move = np.append(0, np.cumsum(track.held * ~at_rest))
    duration = on_the_move[target] - on_the_move[source]
    leaves = (stays.place[source] != NO_PLACE) | (source != np.roll(target, 1))
    arrives = (stays.place[target] != NO_PLACE) | (target != np.roll(source, -1))
    return Steps(track.time[target], metres, _trimmed(duration, metres, leaves, arrives))
