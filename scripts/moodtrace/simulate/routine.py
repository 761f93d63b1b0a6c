"""What a person does in each minute: their sleep, their whereabouts and their steps."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from moodtrace.arrays import Bools, Floats, Ints, ranges
from moodtrace.localtime import MINUTE
from moodtrace.simulate.mobility import HOME, ON_THE_WAY, plan_itinerary
from moodtrace.simulate.person import Person

STAGES = ("awake", "light", "deep", "rem")
UP = -1
WALKING_CADENCE, RUNNING_CADENCE = 60, 135
_CYCLE_MINUTES = 90
_WAKING_MINUTES = 4


@dataclass(frozen=True)
class Routine:
    """A value for each minute of the study."""

    time: Ints
    place: Ints
    sleep: Ints
    """The number of the sleep, or UP. A night has that of the day that it ends on; naps follow."""
    stage: Ints
    """The position in STAGES, or UP."""
    steps: Ints

    @property
    def asleep(self) -> Bools:
        return self.stage > 0


def night_seconds(person: Person) -> tuple[Ints, Ints, Ints]:
    """By the day that it ends on: the time asleep, falling asleep, and awake in all."""
    total = np.round(np.clip(850 + 70 * person.tendency("sleep", "length", 1, 1.2), 300, 1400))
    latency = np.round(20 * np.exp(0.4 * person.tendency("sleep", "latency", 1, 1.2)))
    awake = latency + np.round(90 * np.exp(0.3 * person.tendency("sleep", "waking", 1, 1)))
    return 30 * total.astype(int), 30 * latency.astype(int), 30 * awake.astype(int)


def liveliness(person: Person) -> Floats:
    return person.tendency("activity", "steps", -1, 1)


def usual_steps(person: Person) -> Floats:
    """By day."""
    steps: Floats = 8500 * np.exp(0.33 * liveliness(person))
    return steps


def _sleeps(person: Person, time: Ints, place: Ints) -> tuple[Ints, Ints]:
    """Each minute's sleep and stage. Deep sleep comes early in the night, and REM sleep late."""
    random, count = person.random("sleeps"), len(person.days)
    total, latency, awake = (seconds // 60 for seconds in night_seconds(person))
    rises = (person.daily(person.wakes) - time[0]) // MINUTE
    nap = rises + random.integers(300, 420, count)
    napping = (random.random(count) < 0.2) & (place.take(nap, mode="clip") == HOME)
    first = np.append(rises - total - awake, nap)
    end = np.append(rises, nap + napping * random.integers(25, 80, count))
    which, minute = ranges(first.clip(0, len(time)), end.clip(0, len(time)))
    day, since = which % count, minute - first[which]
    cycle, phase = np.divmod(since - latency[day], _CYCLE_MINUTES)
    deep = np.abs(phase - 35) < (20 - 5 * cycle) * random.lognormal(0, 0.2, count)[day]
    rem = _CYCLE_MINUTES - phase < (10 + 5 * cycle) * random.lognormal(0, 0.2, count)[day]
    wakes = random.random(len(time))[minute // _WAKING_MINUTES] < ((awake - latency) / total)[day]
    sleep, stage = np.full((2, len(time)), UP)
    sleep[minute], stage[minute] = which, np.select([wakes | (cycle < 0), deep, rem], [0, 2, 3], 1)
    # Nobody sleeps on the way home.
    return np.where(place == HOME, sleep, UP), np.where(place == HOME, stage, UP)


def _steps(person: Person, time: Ints, on_foot: Bools, awake_in_bed: Bools) -> Ints:
    """Pottering that comes and goes, walks, and now and then a run or a trip in the night."""
    random, count = person.random("steps"), len(time)
    usual = usual_steps(person)[person.day_of(time)]
    busy = random.gamma(1.2, 1 / 1.2, count)[np.arange(count) // 30]
    steps = np.where(random.random(count) < busy * usual / 40_000, random.geometric(0.06, count), 0)
    for chance, minutes, cadence in ((usual / 550_000, 3, 95), (usual / 5e7, 20, 160)):
        first = np.flatnonzero(random.random(count) < chance * busy)
        lengths = 1 + random.lognormal(np.log(minutes), 0.6, len(first)).astype(int)
        _, minute = ranges(first, np.minimum(first + lengths, count))
        steps[minute] = random.normal(cadence, 10, len(minute))
    at_night = awake_in_bed & (random.random(count) < 0.01)
    return np.select([on_foot, at_night], [steps, 20], 0)


@lru_cache(1)
def routine(person: Person) -> Routine:
    time = np.arange(person.midnights[0], person.midnights[-1], MINUTE)
    itinerary = plan_itinerary(person)
    place = itinerary.place[itinerary.leg(time)]
    sleep, stage = _sleeps(person, time, place)
    steps = _steps(person, time, (sleep == UP) & (place != ON_THE_WAY), stage == 0)
    return Routine(time, place, sleep, stage, steps)
