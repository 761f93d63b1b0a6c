"""A person's itinerary between their own places, and the fixes that a phone would take of it."""

from dataclasses import dataclass

import numpy as np

from moodtrace.arrays import Array, Floats, Ints
from moodtrace.localtime import SECOND
from moodtrace.simulate.person import TOWNS, Person

_METRES_A_DEGREE = 111_195.0
_METRES_AN_HOUR = 22_000
_PLACES = 9
HOME, WORK = 0, 1
# Android's accuracy is the radius that holds 68% of fixes.
_ACCURACY_IN_SDS = 1.51


@dataclass(frozen=True)
class Itinerary:
    time: Ints
    position: Floats
    """Metres east and north of home at each turning point; between them, a straight line."""
    places: Floats
    truth: dict[str, Floats]
    """By day, what the location features should find."""


def plan_itinerary(person: Person) -> Itinerary:
    random = person.random("itinerary")
    # One place in each direction keeps them apart.
    bearing = 2 * np.pi * random.permutation(_PLACES) / _PLACES
    reach = 900 + random.lognormal(7.4, 0.6) * random.lognormal(0, 0.5, _PLACES)
    places = np.minimum(reach, 9000)[:, None] * np.column_stack([np.cos(bearing), np.sin(bearing)])
    places[HOME] = 0
    outgoing = person.tendency("location", "going out", -1)
    works = ((person.days + 3) % 7 < 5) & (outgoing + random.normal(size=len(outgoing)) > -1.2)
    errands = np.minimum(random.poisson(1.2 * np.exp(0.45 * outgoing)), 3)
    points, truth = [], []
    for day in range(len(person.days)):
        stops = [WORK] * int(works[day]) + list(
            random.choice(np.arange(2, _PLACES), errands[day], replace=False)
        )
        hour = leaves = random.uniform(7, 9) if works[day] else random.uniform(9, 13)
        here, metres = HOME, 0.0
        points.append((day, 3.5, HOME))
        for stop in [*stops, HOME] if stops else []:
            leg = float(np.linalg.norm(places[stop] - places[here]))
            points += [(day, hour, here), (day, hour := hour + leg / _METRES_AN_HOUR, stop)]
            hour += (
                0
                if stop == HOME
                else random.uniform(4, 7.5)
                if stop == WORK
                else random.uniform(0.8, 1.4)
            )
            here, metres = stop, metres + leg
        truth.append((metres / 1000, len(stops) + 1, 60 * (24 - (hour - leaves))))
    day_of, hour_of, place_of = (np.array(column) for column in zip(*points, strict=True))
    names = ("location_distance_km", "location_place_count", "location_home_minutes")
    time = np.maximum.accumulate(person.instants(day_of, hour_of))
    return Itinerary(
        time, places[place_of], places, dict(zip(names, np.array(truth).T, strict=True))
    )


def take_fixes(person: Person, itinerary: Itinerary) -> dict[str, Array]:
    random, simulation = person.random("fixes"), person.simulation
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
    leg = np.searchsorted(itinerary.time, time).clip(1, len(itinerary.time) - 1) - 1
    speeds = np.linalg.norm(np.diff(itinerary.position, axis=0), axis=1) / np.maximum(
        np.diff(itinerary.time) / SECOND, 1
    )
    latitude, longitude = _degrees(
        person, east, north, np.searchsorted(person.clock.moved_at, time, side="right")
    )
    return {
        "timestamp": time,
        "double_latitude": latitude,
        "double_longitude": longitude,
        "double_speed": speeds[leg].round(1),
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
