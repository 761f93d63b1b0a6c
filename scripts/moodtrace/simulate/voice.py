"""An audio diary of hummed syllables, which depression makes slower and flatter."""

import wave
from pathlib import Path

import numpy as np

from moodtrace.simulate.person import Columns, Person

_RATE = 16_000
_SECONDS = np.arange(2 * _RATE) / _RATE
_HARMONICS = np.arange(1, 9)[:, None]


def diary(person: Person) -> Columns:
    """An entry on about every second day."""
    time, day = person.waking_events("voice", np.full(len(person.days), 0.5))
    usual = 200 if person.attributes["gender"] == "female" else 120
    return {
        "timestamp": time,
        "pitch": usual * np.exp(0.08 * person.tendency("voice", "pitch", -1))[day],
        "melody": 0.1 * np.exp(0.3 * person.tendency("voice", "melody", -1))[day],
        "syllables": 4 * np.exp(0.1 * person.tendency("voice", "rate", -1))[day],
        "pause": 0.4 * np.exp(0.2 * person.tendency("voice", "pause", 1))[day],
    }


def write_recordings(entries: Columns, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for time, pitch, melody, syllables, pause in zip(*entries.values(), strict=True):
        phase = 2 * np.pi * np.cumsum(pitch * np.exp(melody * np.sin(5 * _SECONDS))) / _RATE
        sound = (np.sin(_HARMONICS * phase) / _HARMONICS).sum(axis=0)
        sound *= np.sin(np.pi * syllables * _SECONDS) ** 2 * (np.abs(_SECONDS - 1) > pause / 2)
        sound += np.random.default_rng(time).normal(0, 0.003, len(sound))
        with wave.open(str(folder / f"{time}.wav"), "wb") as file:
            file.setparams((1, 2, _RATE, 0, "NONE", ""))
            file.writeframes((8000 * sound).astype("<i2").tobytes())
