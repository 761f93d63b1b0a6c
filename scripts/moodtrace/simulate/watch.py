"""What a watch writes of a person's routine, on the wrist and off it."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from moodtrace.arrays import Array, Bools, Floats, Ints, run_starts
from moodtrace.localtime import MINUTE, as_dates
from moodtrace.simulate.outages import befalls, watch_off
from moodtrace.simulate.person import Columns, Person, during, take
from moodtrace.simulate.ring import ring_records
from moodtrace.simulate.routine import STAGES, UP, Routine, routine
from moodtrace.simulate.wrist import samples
from moodtrace.streams.wearable import HEART_ZONES

_KCAL_A_MET_MINUTE = 1.15
_KM_A_STEP = 0.00074
_ZONE_BPM = (100, 130, 155)
_INTENSITY_CADENCE = (1, 90, 125)
_BLIPS, _NOISE, _NOTHING = range(3)


@dataclass(frozen=True)
class _Minutes:
    time: Ints
    worn: Bools
    written: Bools
    steps: Ints
    counts: Ints
    met: Floats
    bpm: Ints

    def rows(self, **columns: Array) -> Columns:
        return take({"timestamp": self.time, **columns}, self.written)


def _resting_bpm(person: Person) -> Floats:
    return 62 + 5 * person.tendency("sleep", "pulse", 1, 0.4)


@lru_cache(1)
def _minutes(person: Person) -> _Minutes:
    """On a table, people's watches take turns: zeros with a few blips, low noise, or no rows."""
    life, random = routine(person), person.random("watch")
    count, up = len(life.time), life.sleep == UP
    stirs = random.random(count) < np.select([up, life.asleep], [0.8, 0.07], 0.6)
    counts = 9 * life.steps + stirs * random.lognormal(np.where(up, 4.3, 3.4), 1).astype(int)
    met = 1 + life.steps / 33 + 0.3 * (up & stirs)
    effort = np.convolve(life.steps, [0.6, 0.3, 0.1])[:count]
    bpm = _resting_bpm(person)[person.day_of(life.time)] + np.where(up, 10, -4)
    bpm += 0.2 * effort + 0.002 * effort**2 + random.normal(0, 3, count)
    worn, on_table = ~during(watch_off(person), life.time), person.number % 3
    bumped = person.random("table").random(count)
    stray = np.where(bumped < 0.012, 15, 0) if on_table == _BLIPS else np.where(bumped < 0.5, 3, 0)
    return _Minutes(
        life.time,
        worn,
        worn | (on_table != _NOTHING),
        np.where(worn, life.steps, np.where((bumped < 0.003) & (on_table == _BLIPS), 6, 0)),
        np.where(worn, counts, stray),
        np.where(worn, met, 1).round(1),
        bpm.round().astype(int),
    )


def steps(person: Person) -> Columns:
    minutes = _minutes(person)
    return minutes.rows(steps=minutes.steps)


def actigraphy(person: Person) -> Columns:
    minutes = _minutes(person)
    return minutes.rows(counts=minutes.counts)


def wrist(person: Person) -> Columns:
    minutes = _minutes(person)
    rows = samples(person, minutes.counts, minutes.worn)
    return take(rows, minutes.written.repeat(len(rows["timestamp"]) // len(minutes.time)))


def energy(person: Person) -> Columns:
    minutes = _minutes(person)
    return minutes.rows(
        kcal=(_KCAL_A_MET_MINUTE * minutes.met).round(2),
        met=minutes.met,
        intensity=np.digitize(minutes.steps, _INTENSITY_CADENCE),
    )


def heart_rate(person: Person) -> Columns:
    minutes = _minutes(person)
    zone = np.array(HEART_ZONES)[np.digitize(minutes.bpm, _ZONE_BPM)]
    return take({"timestamp": minutes.time, "bpm": minutes.bpm, "zone": zone}, minutes.worn)


def _by_day(person: Person, by_minute: Array) -> Floats:
    day = person.day_of(_minutes(person).time)
    return np.bincount(day, by_minute, len(person.days)).astype(float)


def _on_days_worn(person: Person, columns: Columns) -> Columns:
    dates = as_dates(person.days).astype("datetime64[D]").astype(str)
    return take({"date": dates, **columns}, _by_day(person, _minutes(person).worn) > 0)


def activity(person: Person) -> Columns:
    """Like a real one, a day's summary holds only the steps taken with the watch on."""
    minutes = _minutes(person)
    total, met = _by_day(person, minutes.steps), _by_day(person, minutes.met)
    level = np.digitize(minutes.steps, _INTENSITY_CADENCE)
    columns = {
        "steps": total,
        "met": (met / 1440).round(3),
        "distance_km": (_KM_A_STEP * total).round(2),
        "kcal": (_KCAL_A_MET_MINUTE * met).round(),
        **{
            f"{name}_minutes": _by_day(person, level == code)
            for code, name in enumerate(("light", "moderate", "vigorous"), start=1)
        },
        "non_wear_seconds": 60 * _by_day(person, ~minutes.worn),
    }
    return _on_days_worn(person, columns)


def heart_summary(person: Person) -> Columns:
    minutes = _minutes(person)
    zone = np.where(minutes.worn, np.digitize(minutes.bpm, _ZONE_BPM), 0)
    kcal = {
        f"{name}_kcal": _by_day(person, _KCAL_A_MET_MINUTE * minutes.met * (zone == code)).round()
        for code, name in enumerate(HEART_ZONES)
    }
    return _on_days_worn(person, {"resting_bpm": _resting_bpm(person).round(), **kcal})


def sleep(person: Person) -> Columns:
    nights, _ = ring_records(person, one_a_day=True)
    names = {
        "date": "day",
        "total_seconds": "total_sleep_duration",
        "in_bed_seconds": "time_in_bed",
        "rem_seconds": "rem_sleep_duration",
        "latency_seconds": "latency",
        "efficiency": "efficiency",
        "hrv": "average_hrv",
    }
    return {name: nights[theirs].to_numpy() for name, theirs in names.items()}


def _records(person: Person) -> tuple[Ints, Bools]:
    """Each minute's record of sleep, or UP, and whether the watch calls it the main one.

    A sleep is recorded if the watch was on throughout. A split night breaks where it was broken.
    """
    life, count = routine(person), len(person.days)
    missed = life.sleep[~_minutes(person).worn | np.isin(life.time, life.time[[0, -1]])]
    record = np.where(np.isin(life.sleep, missed), UP, life.sleep)
    main = record < count
    for night in np.flatnonzero(befalls(person, "split_records")):
        minutes = np.flatnonzero(record == night)
        late = minutes[len(minutes) * 3 // 5 : -60]
        if len(awake := late[life.stage[late] == 0]):
            record[minutes[minutes > awake[0]]] = 2 * count + night
            main[minutes[minutes > awake[0]]] = False
    return record, main


def _runs(record: Ints, *keys: Array) -> tuple[Ints, Ints]:
    """The first minute and the one after the last of each run within a record."""
    first = np.flatnonzero(run_starts(record, *keys))
    end, recorded = np.append(first[1:], len(record)), record[first] != UP
    return first[recorded], end[recorded]


def _in_bed(life: Routine, first: Ints, end: Ints) -> Columns:
    asleep = np.append(0, np.cumsum(life.asleep))
    return {
        "start": life.time[first],
        "end": life.time[0] + MINUTE * end,
        "asleep_minutes": asleep[end] - asleep[first],
    }


def sleep_log(person: Person) -> Columns:
    life, (record, main) = routine(person), _records(person)
    first, end = _runs(record)
    # The piece after a break starts once the person sleeps again.
    sleeping = np.append(np.flatnonzero(life.asleep), len(record) - 1)
    resumes = record[first] >= 2 * len(person.days)
    first = np.where(resumes, sleeping[np.searchsorted(sleeping, first)], first)
    # A sync in the night leaves a record of the sleep so far.
    synced = befalls(person, "repeats")[person.day_of(life.time[first])] & main[first]
    first, end = np.append(first, first[synced]), np.append(end, (first + end)[synced] // 2)
    return _in_bed(life, first, end) | {"main": main[first]}


def sleep_diary(person: Person) -> Columns:
    """It is kept on six nights of seven, with or without the watch."""
    life = routine(person)
    first, end = _runs(np.where(life.sleep < len(person.days), life.sleep, UP))
    is_kept = (first > 0) & (end < len(life.time)) & (life.sleep[first] % 7 > 0)
    return take(_in_bed(life, first, end), is_kept)


def sleep_stages(person: Person) -> Columns:
    life, (record, main) = routine(person), _records(person)
    first, end = _runs(record, life.stage)
    return {
        "timestamp": life.time[first],
        "stage": np.array(STAGES)[life.stage[first]],
        "seconds": 60 * (end - first),
        "main": main[first],
    }


WATCH = {
    "steps": steps,
    "actigraphy": actigraphy,
    "wrist": wrist,
    "energy": energy,
    "heart_rate": heart_rate,
    "activity": activity,
    "heart_summary": heart_summary,
    "sleep": sleep,
    "sleep_log": sleep_log,
    "sleep_diary": sleep_diary,
    "sleep_stages": sleep_stages,
}
