"""A simulated person: their habits, clock, gaps in sensing, and depression from day to day."""

import zlib
from dataclasses import dataclass
from datetime import date

import numpy as np

from moodtrace.arrays import Bools, Floats, Ints, merge_spans
from moodtrace.config.simulation import Simulation
from moodtrace.localtime import DAY, HOUR, Clock

# Each with the latitude and longitude of a town in it.
TOWNS = {
    "Europe/Helsinki": (60.2, 24.9),
    "Europe/Berlin": (52.5, 13.4),
    "America/New_York": (40.7, -74.0),
    "Asia/Kolkata": (19.1, 72.9),
    "Australia/Sydney": (-33.9, 151.1),
}
_DAILY_PERSISTENCE = 0.95


@dataclass(frozen=True)
class Person:
    name: str
    simulation: Simulation
    seed: list[int]
    attributes: dict[str, str]
    days: Ints
    """The days with sensing, and then the day of the last questionnaire."""
    depression: Floats
    """In SDs, by day."""
    clock: Clock
    away: Bools
    gaps: tuple[Ints, Ints]

    def random(self, purpose: str) -> np.random.Generator:
        """Its own for each purpose, so that adding a stream changes no other."""
        return np.random.default_rng([*self.seed, zlib.crc32(purpose.encode())])

    def tendency(self, stream: str, behaviour: str, sign: int, daily: float = 0.6) -> Floats:
        """By day, in SDs between people: a habit, the pull of depression, and the day's chance."""
        random = self.random(f"{stream} {behaviour}")
        effect = self.simulation.effects.get(stream, self.simulation.effect)
        return (
            random.normal()
            + sign * effect * self.depression
            + random.normal(0, daily, len(self.days))
        )

    def instants(self, day: Ints, hour: Floats) -> Ints:
        """`day` counts from the person's first."""
        wall = (self.days[0] + day) * DAY + (hour * HOUR).astype(np.int64)
        return self.clock.instants(wall)

    def sensed(self, instants: Ints) -> Bools:
        start, end = self.gaps
        sensing: Bools = instants >= end[np.searchsorted(start, instants, side="right") - 1]
        return sensing

    def waking_events(self, purpose: str, each_day: Floats) -> tuple[Ints, Ints]:
        """Sorted instants, about so many on each day, and the day of each."""
        random = self.random(purpose)
        day = np.repeat(np.arange(len(self.days)), random.poisson(each_day))
        wakes = 7 + 0.9 * self.tendency("screen", "waking", -1)
        instants = self.instants(
            day, np.clip(wakes, 3, 11)[day] + 17 * random.beta(1.3, 1.2, len(day))
        )
        order = np.argsort(instants)
        order = order[self.sensed(instants[order])]
        return instants[order], day[order]


def _depression(random: np.random.Generator, days: int, stable_share: float) -> Floats:
    stable, changing = random.normal(), random.normal(size=days)
    for day in range(1, days):
        changing[day] = (
            _DAILY_PERSISTENCE * changing[day - 1]
            + np.sqrt(1 - _DAILY_PERSISTENCE**2) * changing[day]
        )
    depression: Floats = np.sqrt(stable_share) * stable + np.sqrt(1 - stable_share) * changing
    return depression


def draw_person(
    name: str, simulation: Simulation, seed: list[int], only_zone: str | None = None
) -> Person:
    random = np.random.default_rng(seed)
    zone, visited = (str(each) for each in random.permutation(list(TOWNS))[:2])
    zone = only_zone or zone
    first = (simulation.start - date(1970, 1, 1)).days + int(
        random.integers(simulation.enrolment_days)
    )
    answers = int(random.geometric(simulation.dropout)) if simulation.dropout else simulation.days
    length = min(simulation.days, answers * simulation.survey_every_days)
    away, moves = np.zeros(length + 1, dtype=bool), []
    home_midnights = Clock(zone).instants((first + np.arange(length + 1)) * DAY)
    starts = home_midnights[0] + random.uniform(
        0, length * DAY, random.poisson(simulation.gap_rate * length)
    )
    gaps = [(0, home_midnights[0]), (home_midnights[-1], 2**62)]
    gaps += [(int(start), int(start + random.lognormal(2.3, 0.8) * HOUR)) for start in starts]
    if random.random() < simulation.travel_share and length > 12:
        leaves = int(random.integers(2, length - 8))
        away[leaves : leaves + 5] = True
        for midnight, destination in (
            (home_midnights[leaves], visited),
            (home_midnights[leaves + 5], zone),
        ):
            # The phone is off while the person changes town and clock.
            moves.append((int(midnight), destination))
            gaps.append((midnight - 17 * HOUR, midnight + 17 * HOUR))
    attributes = {
        "timezone": zone,
        "platform": "ios"
        if random.random() < simulation.ios_share and simulation.layout != "carat"
        else "android",
        "age": str(int(18 + 55 * random.beta(1.6, 2.6))),
        "gender": str(random.choice(["female", "male", "other"], p=[0.5, 0.46, 0.04])),
        "site": str(random.choice(["north", "south"])),
        "education": str(random.choice(["school", "vocational", "degree"])),
    }
    depression = _depression(random, length + 1, simulation.stable_share)
    attributes["race"] = str(random.choice(["a", "b", "c"], p=[0.6, 0.25, 0.15]))
    days = first + np.arange(length + 1)
    return Person(
        name,
        simulation,
        seed,
        attributes,
        days,
        depression,
        Clock(zone, moves),
        away,
        merge_spans(*np.array(gaps).T),
    )
