"""A simulated person: their habits, clock, gaps in sensing, and depression from day to day."""

import zlib
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np

from moodtrace.arrays import Array, Bools, Floats, Ints, merge_spans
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
_HOURS_AWAKE = 17
_NIGHT_SHIFT_HOURS = 8.5
_GOLDEN_SECTION = 0.6180339887

Columns = dict[str, Array]
Spans = tuple[Ints, Ints]
"""The starts and ends of spans of time, in order and apart."""


def during(spans: Spans, time: Ints) -> Bools:
    start, end = spans
    return np.searchsorted(start, time, side="right") > np.searchsorted(end, time, side="right")


def take(rows: Columns, which: Array) -> Columns:
    return {name: values[which] for name, values in rows.items()}


def lingering(noise: Floats, persistence: float) -> Floats:
    """The noise with each value correlated with the one before, and its SD unchanged."""
    values, fresh = noise.copy(), np.sqrt(1 - persistence**2)
    for at in range(1, len(values) if persistence else 0):
        values[at] = persistence * values[at - 1] + fresh * values[at]
    return values


@dataclass(frozen=True, eq=False)
class Person:
    name: str
    simulation: Simulation
    seed: list[int]
    """The study's, and then the person's number."""
    attributes: dict[str, str]
    days: Ints
    """The days with sensing, and then the day of the last questionnaire."""
    depression: Floats
    """In SDs, by day."""
    clock: Clock
    away: Bools
    gaps: Spans

    def random(self, purpose: str) -> np.random.Generator:
        """Its own for each purpose, so that adding a stream changes no other."""
        return np.random.default_rng([*self.seed, zlib.crc32(purpose.encode())])

    def is_among(self, purpose: str, share: float) -> bool:
        """People take turns, so that even a small study has about this share."""
        start = np.random.default_rng([*self.seed[:-1], zlib.crc32(purpose.encode())]).random()
        return (start + self.number * _GOLDEN_SECTION) % 1 < share

    @property
    def number(self) -> int:
        return self.seed[-1]

    @cached_property
    def shift(self) -> Floats:
        """By day, the hours by which night work delays it: for good, or every second week."""
        day = np.arange(len(self.days))
        nights = (day > 0) & self.is_among("night work", self.simulation.shift_share)
        if self.random("rota").random() < 0.5:
            nights &= day // 7 % 2 == 0
        return np.where(nights, _NIGHT_SHIFT_HOURS, 0.0)

    @cached_property
    def wakes(self) -> Floats:
        """By day, the hour."""
        usual: Floats = np.clip(7 + 0.9 * self.tendency("screen", "waking", -1), 3, 11)
        return usual + self.shift

    @cached_property
    def hours_awake(self) -> Floats:
        """By day. The day before a run of nights is long, and the one that ends it is short."""
        return _HOURS_AWAKE + np.diff(self.shift, append=self.shift[-1])

    @cached_property
    def midnights(self) -> Ints:
        return self.daily(np.zeros(len(self.days)))

    def daily(self, hour: Floats) -> Ints:
        """The instant of each day's hour."""
        return self.instants(np.arange(len(self.days)), hour)

    def day_of(self, instants: Ints) -> Ints:
        return np.searchsorted(self.midnights[1:], instants, side="right")

    def tendency(self, stream: str, behaviour: str, sign: int, daily: float = 0.6) -> Floats:
        """By day, in SDs between people: a habit, the pull of depression, and the day's chance."""
        random = self.random(f"{stream} {behaviour}")
        effect = self.simulation.effects.get(stream, self.simulation.effect)
        return (
            random.normal()
            + sign * effect * self.depression
            + lingering(random.normal(0, daily, len(self.days)), self.simulation.persistence)
        )

    def instants(self, day: Ints, hour: Floats) -> Ints:
        """`day` counts from the person's first."""
        wall = (self.days[0] + day) * DAY + (hour * HOUR).astype(np.int64)
        return self.clock.instants(wall)

    def sensed(self, instants: Ints) -> Bools:
        return ~during(self.gaps, instants)

    def waking_events(self, purpose: str, each_day: Floats) -> tuple[Ints, Ints]:
        """Sorted instants, about so many on each day, and the day of each."""
        random = self.random(purpose)
        count = random.poisson(each_day * (self.hours_awake / _HOURS_AWAKE))
        day = np.repeat(np.arange(len(self.days)), count)
        instants = self.instants(
            day, self.wakes[day] + self.hours_awake[day] * random.beta(1.3, 1.2, len(day))
        )
        order = np.argsort(instants)
        order = order[self.sensed(instants[order])]
        return instants[order], day[order]


def _depression(random: np.random.Generator, days: int, stable_share: float) -> Floats:
    stable, changing = random.normal(), lingering(random.normal(size=days), _DAILY_PERSISTENCE)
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
