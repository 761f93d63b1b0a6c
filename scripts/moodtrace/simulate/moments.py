"""A person's hours: prompts to rate their mood, and the light, weather and pulse around them."""

from dataclasses import dataclass

import numpy as np

from moodtrace.arrays import Bools, Floats, Ints
from moodtrace.localtime import HOUR, MINUTE, SECOND
from moodtrace.simulate.outages import befalls
from moodtrace.simulate.person import Columns, Person, lingering

_WAKING_HOURS = range(8, 24)
_HOURLY_PERSISTENCE = 0.7
_POINTS_AN_SD = 10
_RECORDING = 30 * SECOND
_FRAMES_A_SECOND = 30
_ECTOPIC_SHARE = 0.02


@dataclass(frozen=True)
class Hours:
    end: Ints
    day: Ints
    of_day: Ints
    awake: Bools
    answered: Ints
    """The positions of those that end with an answer."""


def _hours(person: Person) -> Hours:
    day, of_day = np.divmod(np.arange(1, 24 * (len(person.days) - 1)), 24)
    first = person.instants(day[:1], of_day[:1].astype(float))
    end = first + HOUR * np.arange(len(day))
    random = person.random("compliance")
    delay = person.shift[np.maximum(day - (of_day < _WAKING_HOURS.start), 0)].astype(int)
    awake = np.isin((of_day - delay) % 24, _WAKING_HOURS)
    answers = awake & (random.random(len(end)) < random.beta(8, 6))
    return Hours(end, day, of_day, awake, np.flatnonzero(answers & person.sensed(end)))


def _state(person: Person, name: str, hours: Hours, persistence: float = 0.3) -> Floats:
    """By hour, in SDs."""
    return lingering(person.random(f"hourly {name}").normal(size=len(hours.end)), persistence)


def ratings(person: Person) -> Columns:
    """Mood follows depression, drifts by itself, and answers to the hour's light and arousal."""
    hours, simulation = _hours(person), person.simulation
    mood = 1.2 * person.depression[hours.day] + _state(person, "mood", hours, _HOURLY_PERSISTENCE)
    for stream, state, usual in (("light", "brightness", -1), ("beats", "arousal", 1)):
        own, share = person.random(f"slope {state}").normal(), simulation.personal_share
        slope = np.sqrt(1 - share) * usual + np.sqrt(share) * own
        mood += (
            simulation.effects.get(stream, simulation.effect) * slope * _state(person, state, hours)
        )
    noise = person.random("ratings").normal(0, 0.6, (2, len(hours.answered)))
    sad, lonely = np.clip(45 + _POINTS_AN_SD * (mood[hours.answered] + noise), 0, 100).round()
    return {"timestamp": hours.end[hours.answered], "sad": sad, "lonely": lonely}


def light(person: Person) -> Columns:
    hours, random = _hours(person), person.random("light")
    level = np.where(hours.awake, 5, 0) + random.normal(0, 0.3)
    time = hours.end[:, None] - 15 * MINUTE * np.arange(4)[::-1]
    lux = random.lognormal((level + _state(person, "brightness", hours))[:, None], 0.3, time.shape)
    sensed = person.sensed(time.ravel())
    return {"timestamp": time.ravel()[sensed], "double_light_lux": lux.ravel().round(1)[sensed]}


def weather(person: Person) -> Columns:
    hours = _hours(person)
    warmth, wetness, wind = (
        _state(person, name, hours, 0.95) for name in ("warmth", "wetness", "wind")
    )
    return {
        "timestamp": hours.end,
        "temperature": (10 + 4 * warmth - 4 * np.cos((hours.of_day - 3) * np.pi / 12)).round(1),
        "humidity": np.clip(65 + 15 * wetness, 10, 100).round(),
        "precipitation": np.maximum(wetness - 1, 0).round(1),
        "cloudiness": np.clip(55 + 35 * wetness, 0, 100).round(),
        "pressure": (1013 - 5 * wetness - 5 * wind).round(),
        "wind": (3.5 * np.exp(0.5 * wind)).round(1),
    }


def _beat_times(person: Person) -> Floats:
    """Recordings x beats, in ms from each recording's start; some lie past its end."""
    hours, random = _hours(person), person.random("beats")
    arousal = _state(person, "arousal", hours)[hours.answered, None]
    rate = np.clip(random.normal(74, 4) + 7 * arousal, 45, 140)
    variability = random.lognormal(3.2, 0.2) * np.exp(-0.2 * arousal)
    times: Floats = random.normal(MINUTE / rate, variability, (len(rate), 80)).cumsum(axis=1)
    # An ectopic beat comes early, and the next one on time.
    ectopic = person.random("ectopic").random(times.shape) < _ECTOPIC_SHARE
    ectopic &= befalls(person, "outliers")[hours.day[hours.answered], None]
    early = person.random("prematurity").uniform(0.2, 0.4, times.shape) * MINUTE / rate
    return np.where(ectopic, times - early, times)


def _recording_starts(person: Person) -> Ints:
    hours = _hours(person)
    return hours.end[hours.answered, None] - _RECORDING - 5 * SECOND


def beats(person: Person) -> Columns:
    times = _beat_times(person).round().astype(np.int64)
    recorded = times < _RECORDING
    return {
        "timestamp": (_recording_starts(person) + times)[recorded],
        "interval_ms": np.diff(times, prepend=0)[recorded],
    }


def pulse(person: Person) -> Columns:
    """The redness of a finger on the camera."""
    frames = np.arange(0, _RECORDING, SECOND / _FRAMES_A_SECOND).astype(np.int64)
    since = frames[None, :, None] - _beat_times(person)[:, None, :]
    red = 180 + 4 * np.exp(-0.5 * (since / 110) ** 2).sum(axis=2) + 2 * np.sin(frames / 3000)
    red += person.random("camera").normal(0, 0.1, red.shape)
    return {"timestamp": (_recording_starts(person) + frames).ravel(), "red": red.ravel().round(2)}
