"""What faulty devices make of the rows that sound ones would have written."""

from collections.abc import Callable

import numpy as np

from moodtrace.arrays import Bools, Ints, ranges, run_starts
from moodtrace.config.simulation import Spoil
from moodtrace.localtime import MINUTE, SECOND
from moodtrace.simulate.outages import (
    app_dead,
    befalls,
    last_logged,
    nights_off,
    phone_off,
    suffers,
)
from moodtrace.simulate.person import Columns, Person, during, take
from moodtrace.simulate.surroundings import BURST_EVERY_MINUTES

# By stream, the minutes on and the minutes in a cycle.
_DUTY_CYCLES = {
    "location": (2, 12),
    "accelerometer": (BURST_EVERY_MINUTES, 3 * BURST_EVERY_MINUTES),
    "light": (15, 30),
    "heart_rate": (1, 10),
}
_SHUTDOWN, _BOOT = -1, -3
_Fault = Callable[[Person, Columns, Bools], Columns]
"""It is given the rows that lie on the days that it befalls."""


def _joined(*parts: Columns) -> Columns:
    rows = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    return take(rows, np.argsort(rows["timestamp"], kind="stable"))


def _bursts(person: Person, hit: Bools, chance: float, longest: int) -> tuple[Ints, Ints]:
    """Runs of rows: the number of each row's run, and the row."""
    random = person.random("bursts")
    first = np.flatnonzero(hit & (random.random(len(hit)) < chance))
    return ranges(first, np.minimum(first + random.integers(1, longest + 1, len(first)), len(hit)))


def _teleported(person: Person, rows: Columns, hit: Bools) -> Columns:
    """About twice a day, a few fixes put the phone at a mast or router 50 to 800 km away."""
    burst, row = _bursts(person, hit, 2 * person.simulation.location_seconds / 86_400, 3)
    latitude = rows["double_latitude"].copy()
    latitude[row] -= person.random("masts").uniform(0.45, 7.2, len(row))[burst]
    return rows | {"double_latitude": latitude.round(7)}


def _zeroed(chance: float, longest: int, *names: str) -> _Fault:
    def fault(person: Person, rows: Columns, hit: Bools) -> Columns:
        zero = np.isin(np.arange(len(hit)), _bursts(person, hit, chance, longest)[1])
        return rows | {name: np.where(zero, 0, rows[name]) for name in names}

    return fault


def _in_half_minutes(name: str) -> _Fault:
    def fault(person: Person, rows: Columns, hit: Bools) -> Columns:
        late = np.where(hit, person.random("halves").binomial(rows[name], 0.5), 0)
        second = {"timestamp": rows["timestamp"] + MINUTE // 2, name: late}
        return _joined(rows | {name: rows[name] - late}, take(second, hit))

    return fault


def _by_the_packet(person: Person, rows: Columns, hit: Bools) -> Columns:
    """A strap sends once a second the beats since its last message."""
    time = rows["timestamp"]
    return rows | {"timestamp": np.where(hit, time + -time % SECOND, time)}


def _counted_twice(person: Person, rows: Columns, hit: Bools) -> Columns:
    """A phone in the pocket counts the same walks, in minutes that start 20 seconds later."""
    if not hit.any() or (np.diff(rows["timestamp"]) < MINUTE).any():
        return rows
    rows = rows | {"seconds": np.full(len(hit), 60), "device_id": np.full(len(hit), "watch")}
    phone = {"timestamp": rows["timestamp"] + 20 * SECOND, "device_id": np.full(len(hit), "phone")}
    return _joined(rows, take(rows | phone, hit & (rows["steps"] > 30)))


_FAULTS: dict[str, dict[str, _Fault]] = {
    "location": {"outliers": _teleported},
    "accelerometer": {"outliers": _zeroed(0.0003, 300, "x", "y", "z")},
    "heart_rate": {"outliers": _zeroed(0.005, 10, "bpm")},
    "beats": {"split_records": _by_the_packet},
    "actigraphy": {"split_records": _in_half_minutes("counts")},
    "steps": {"split_records": _in_half_minutes("steps"), "repeats": _counted_twice},
}


def _news(stream: str, rows: Columns) -> Bools:
    """The rows that a sensor writes if it is silent at rest; also its first after a gap."""
    time = rows["timestamp"]
    restarts = np.diff(time, prepend=0) > 30 * MINUTE
    if stream == "location":
        moving = rows["double_speed"] > 0
        return restarts | moving | np.roll(moving, 1) | np.roll(moving, 2)
    if stream == "motion":
        return restarts | run_starts(rows["activity_name"])
    return rows["steps"] > 0 if stream == "steps" else np.ones(len(time), dtype=bool)


def _sampled(person: Person, stream: str, rows: Columns) -> Columns:
    if suffers(person, "on_change"):
        rows = take(rows, _news(stream, rows))
    if stream in _DUTY_CYCLES and suffers(person, "duty_cycle"):
        on, cycle = _DUTY_CYCLES[stream]
        phase = person.random("duty cycle").integers(cycle)
        rows = take(rows, (rows["timestamp"] // MINUTE + phase) % cycle < on)
    return rows


def as_stored(person: Person, stream: str, rows: Columns) -> Columns:
    """The rows as a device samples, garbles and uploads them."""
    if person.simulation.spoil == Spoil() or "timestamp" not in rows:
        return rows

    def on_days_with(kind: str) -> Bools:
        return befalls(person, kind)[person.day_of(rows["timestamp"])]

    rows = _sampled(person, stream, rows)
    for kind, fault in _FAULTS.get(stream, {}).items():
        rows = fault(person, rows, on_days_with(kind))
    # An upload that was cut off is sent again.
    again = on_days_with("repeats")
    return take(rows, np.append(np.arange(len(again)), np.flatnonzero(again)))


def _restarts(person: Person, rows: Columns) -> Columns:
    """The battery's rows for switching off and on, which every second phone writes."""
    time = np.column_stack(nights_off(person)).ravel()
    latest = take(rows, np.maximum(np.searchsorted(rows["timestamp"], time) - 1, 0))
    events = latest | {
        "timestamp": time,
        "battery_status": np.resize([_SHUTDOWN, _BOOT], len(time)),
    }
    return take(events, person.sensed(time) & ~during(app_dead(person), time))


def as_logged(person: Person, stream: str, rows: Columns) -> Columns:
    """`as_stored`, of what a phone logs while it is on and its app and this log are alive."""
    logged = take(rows, ~during(phone_off(person), rows["timestamp"]))
    if stream == "battery" and person.number % 2 == 0 and len(rows["timestamp"]):
        logged = _joined(logged, _restarts(person, rows))
    return as_stored(
        person, stream, take(logged, logged["timestamp"] < last_logged(person, stream))
    )
