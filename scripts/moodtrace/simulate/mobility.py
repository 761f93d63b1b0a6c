"""A person's itinerary between their own places, and the fixes that a phone would take of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache, partial

import numpy as np

from moodtrace.arrays import Array, Floats, Ints
from moodtrace.localtime import DAY, MINUTE, SECOND
from moodtrace.simulate.person import TOWNS, Person, lingering
from moodtrace.undated import weekdays

_METRES_A_DEGREE = 111_195.0
_METRES_AN_HOUR = 22_000
_PLACES = 9
_METRES_A_STREET = 300
_SHARE_WITH_A_WAIT = 0.25
ON_THE_WAY, HOME, WORK = -1, 0, 1
# Android's accuracy is the radius that holds 68% of fixes.
_ACCURACY_IN_SDS = 1.51
_Stop = tuple[int, float]
"""A place, and the hours spent there."""


@dataclass(frozen=True)
class Itinerary:
    time: Ints
    position: Floats
    """Metres east and north of home at each turning point; between them, a straight line."""
    place: Ints
    """Where the person is from each turning point to the next."""
    places: Floats

    def leg(self, time: Ints) -> Ints:
        return np.searchsorted(self.time[1:-1], time)

    @property
    def metres(self) -> Floats:
        """By leg."""
        metres: Floats = np.hypot(*np.diff(self.position, axis=0).T)
        return metres


def _route(person: Person, places: Floats, ends: tuple[int, int]) -> tuple[Floats, Floats]:
    """The turning points of the way between two places, and the hours taken to reach each."""
    winding, (start, end) = person.simulation.winding, places[list(ends)]
    random, way = person.random(f"route {ends}"), end - start
    count = max(int(np.hypot(*way) / _METRES_A_STREET), 3) if winding else 1
    veer = lingering(random.normal(size=count), 0.5)
    veer -= veer.mean()
    scales = np.append(0, np.geomspace(0.01, 100, 100))
    scale = np.interp(1 + winding, np.hypot(1, scales[:, None] * veer).mean(axis=1), scales)
    streets = (way + scale * veer[:, None] * [-way[1], way[0]]) / count
    hours = np.hypot(*streets.T) / _METRES_AN_HOUR * random.lognormal(0, winding, count)
    if winding and random.random() < _SHARE_WITH_A_WAIT:
        streets = np.insert(streets, count // 2, 0, axis=0)
        hours = np.insert(hours, count // 2, random.uniform(3, 8) / 60)
    points = start + np.vstack([[0, 0], streets.cumsum(axis=0)])
    return points, np.append(0, hours.cumsum())


def _outings(person: Person, random: np.random.Generator) -> Iterator[tuple[float, list[_Stop]]]:
    """By day, the hour of leaving home and the stops."""
    outgoing = person.tendency("location", "going out", -1)
    works = (weekdays(person.days) < 5) & (outgoing + random.normal(size=len(outgoing)) > -1.2)
    errands = np.minimum(random.poisson(1.2 * np.exp(0.45 * outgoing)), 3)
    for day, (wakes, awake) in enumerate(zip(person.wakes, person.hours_awake, strict=True)):
        shops = random.choice(np.arange(2, _PLACES), errands[day], replace=False)
        leaves = random.uniform(7, 9) if works[day] else random.uniform(9, 13)
        stops = [(WORK, random.uniform(4, 7.5))] if works[day] else []
        stops += [(int(shop), random.uniform(0.8, 1.4)) for shop in shops]
        leaves = max(leaves + person.shift[day], wakes + 0.25)
        if person.shift[day] and works[day]:
            leaves, stops = 21.5, [(WORK, 8.0)]
        bedtime = wakes + awake if person.shift[day] else 22
        ends = leaves + np.cumsum([hours + 0.25 for _, hours in stops])
        yield leaves, stops[: np.searchsorted(ends, bedtime)]


@lru_cache(1)
def plan_itinerary(person: Person) -> Itinerary:
    random = person.random("itinerary")
    # One place in each direction keeps them apart.
    bearing = 2 * np.pi * random.permutation(_PLACES) / _PLACES
    reach = 900 + random.lognormal(7.4, 0.6) * random.lognormal(0, 0.5, _PLACES)
    places = np.minimum(reach, 9000)[:, None] * np.column_stack([np.cos(bearing), np.sin(bearing)])
    places[HOME] = 0
    route = cache(partial(_route, person, places))
    hours, points, place = [np.array([3.5])], [places[[HOME]]], [HOME]
    for day, (leaves, stops) in enumerate(_outings(person, random)):
        here, hour = HOME, 24 * day + leaves
        for stop, stay in [*stops, (HOME, 0)] if stops else []:
            way, taken = route((here, stop))
            hours.append(hour + taken)
            points.append(way)
            place += [ON_THE_WAY] * (len(way) - 1) + [stop]
            here, hour = stop, hour + taken[-1] + stay
    hour_of = np.concatenate([*hours, [24 * len(person.days) + 12]])
    time = np.maximum.accumulate(person.instants(np.zeros(len(hour_of), int), hour_of))
    return Itinerary(time, np.vstack([*points, places[HOME]]), np.array([*place, HOME]), places)


def true_mobility(person: Person, itinerary: Itinerary) -> dict[str, Floats]:
    """By day, what the location features should find."""
    edges = np.append(person.midnights, person.midnights[-1] + DAY)

    def by_day(by_leg: Floats) -> Floats:
        so_far: Floats = np.interp(edges, itinerary.time, np.append(0, by_leg.cumsum()))
        return np.diff(so_far)

    minutes, place = np.diff(itinerary.time) / MINUTE, itinerary.place[:-1]
    visited = [by_day(minutes * (place == each)) > 0 for each in range(WORK, _PLACES)]
    return {
        "location_distance_km": by_day(itinerary.metres) / 1000,
        "location_place_count": 1.0 + np.sum(visited, axis=0),
        "location_home_minutes": np.diff(edges) / MINUTE - by_day(minutes * (place != HOME)),
    }


def take_fixes(person: Person) -> dict[str, Array]:
    random, simulation = person.random("fixes"), person.simulation
    itinerary = plan_itinerary(person)
    step = simulation.location_seconds * SECOND
    time = np.arange(itinerary.time[0] - 4 * 3600 * SECOND, person.gaps[0][-1], step)
    time = (time + random.uniform(0, 0.05 * step, len(time))).astype(np.int64)
    time = time[person.sensed(time)]
    accuracy = (simulation.location_accuracy_m * random.lognormal(0, 0.3, len(time))).round(1)
    east, north = (
        np.interp(time, itinerary.time, axis)
        + random.normal(size=len(time)) * accuracy / _ACCURACY_IN_SDS
        for axis in itinerary.position.T
    )
    speeds = itinerary.metres / np.maximum(np.diff(itinerary.time) / SECOND, 1)
    latitude, longitude = _degrees(
        person, east, north, np.searchsorted(person.clock.moved_at, time, side="right")
    )
    return {
        "timestamp": time,
        "double_latitude": latitude,
        "double_longitude": longitude,
        "double_speed": speeds[itinerary.leg(time)].round(1),
        "provider": np.where(accuracy > 1.3 * simulation.location_accuracy_m, "network", "gps"),
        "accuracy": np.maximum(accuracy, 1),
    }


def _degrees(person: Person, east: Floats, north: Floats, leg: Ints | int) -> tuple[Floats, Floats]:
    """`leg` counts the person's moves between towns."""
    towns = np.array([TOWNS.get(zone, (45.0, 10.0)) for zone in person.clock.zones])
    latitude, longitude = (towns + person.random("town").uniform(-0.05, 0.05, 2))[leg].T
    return (
        (latitude + north / _METRES_A_DEGREE).round(7),
        (longitude + east / _METRES_A_DEGREE / np.cos(np.radians(latitude))).round(7),
    )


def named_places(person: Person, itinerary: Itinerary) -> dict[str, Array]:
    """The person's rows of the study's table of places, which leaves home out."""
    east, north = itinerary.places[WORK:].T
    latitude, longitude = _degrees(person, east, north, 0)
    kinds = np.append("campus", np.resize(["gym", "bar", "shop"], len(east) - 1))
    return {"kind": kinds, "latitude": latitude, "longitude": longitude}
