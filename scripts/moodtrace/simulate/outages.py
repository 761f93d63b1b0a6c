"""When a person's devices went wrong. None of it draws on the chances of their behaviour."""

from functools import lru_cache

import numpy as np

from moodtrace.arrays import Array, Bools, Floats, Ints, merge_spans
from moodtrace.config.simulation import Spoil
from moodtrace.localtime import DAY, HOUR, NEVER
from moodtrace.simulate.person import Person, Spans

_MEDIAN_HOURS = 8


def _chance(person: Person, kind: str) -> Floats:
    """By day."""
    spoil = person.simulation.spoil
    usual: float = getattr(spoil, kind)
    raised: Floats = usual * np.exp(spoil.with_depression * person.depression)
    return raised / (raised + 1 - usual)


def befalls(person: Person, kind: str) -> Bools:
    """The days with this kind of spoiling."""
    return person.random(f"spoil {kind}").random(len(person.days)) < _chance(person, kind)


def suffers(person: Person, kind: str, stream: str = "") -> bool:
    """For spoiling that lasts."""
    return person.is_among(f"spoil {kind} {stream}", float(_chance(person, kind).mean()))


def _at_any_hour(person: Person, purpose: str) -> Spans:
    """A span from each day: mostly hours, sometimes days."""
    random, count = person.random(purpose), len(person.days)
    start = person.daily(random.uniform(0, 24, count))
    return start, start + (_MEDIAN_HOURS * HOUR * random.lognormal(0, 1, count)).astype(np.int64)


def _overnight(person: Person) -> Spans:
    """From a little after each day's bedtime until the person wakes."""
    start = person.daily(person.wakes + person.hours_awake + 0.3)
    end = np.append(person.daily(person.wakes - 0.02)[1:], start[-1])
    return start, np.maximum(start, end)


def nights_off(person: Person) -> Spans:
    start, end = _overnight(person)
    off = befalls(person, "nights_off")
    return start[off], end[off]


def app_dead(person: Person) -> Spans:
    start, end = _at_any_hour(person, "dead app")
    dies = befalls(person, "dead_app")
    return merge_spans(start[dies], end[dies])


@lru_cache(1)
def phone_off(person: Person) -> Spans:
    return merge_spans(*np.hstack([nights_off(person), app_dead(person)]))


@lru_cache(1)
def watch_off(person: Person) -> Spans:
    """One time in three it is taken off for the night."""
    for_the_night = person.random("charging").random(len(person.days)) < 1 / 3
    by_day = _at_any_hour(person, "not worn")
    start, end = np.where(for_the_night, _overnight(person), by_day)
    off = befalls(person, "not_worn")
    return merge_spans(start[off], end[off])


def last_logged(person: Person, stream: str) -> int:
    """The instant at which one log stops for good, as when its permission is withdrawn."""
    if not suffers(person, "dead_streams", stream):
        return NEVER
    first, last = person.midnights[[0, -1]]
    return int(first + (last - first) * person.random(f"dead {stream}").uniform(0.25, 0.75))


def time_within(spans: Spans, start: Ints, end: Ints) -> Ints:
    """The milliseconds from each start to its end that lie in the spans."""
    shared = np.minimum(end[:, None], spans[1]) - np.maximum(start[:, None], spans[0])
    total: Ints = shared.clip(min=0).sum(axis=1)
    return total


def true_losses(person: Person, logs: list[str]) -> dict[str, Array]:
    """By day, the hours that spoiling took from each device, and the logs that had stopped."""
    if person.simulation.spoil == Spoil():
        return {}
    start, end = person.midnights, np.append(person.midnights[1:], person.midnights[-1] + DAY)
    stops = {stream: last_logged(person, stream) for stream in logs}
    return {
        "phone_lost_hours": time_within(phone_off(person), start, end) / HOUR,
        "watch_lost_hours": time_within(watch_off(person), start, end) / HOUR,
        "dead_streams": np.array(
            [" ".join(name for name in logs if stops[name] < night) for night in end]
        ),
    }
