"""The measures of one recording of a voice."""

from functools import cache
from typing import Any

import numpy as np

from moodtrace.arrays import Bools, Floats, ratio
from moodtrace.readers.formats.audio import read_sound

RATE = 16_000
CEPSTRA = 12
_FRAME, _HOP = 640, 160
_FRAMES_A_SECOND = RATE / _HOP
_FRAMES_AT_ONCE = 6000
_LOWEST_HZ, _HIGHEST_HZ = 60, 500
# A frame is sound if it is within 30 dB of the recording's loud frames, and over -70 dB.
_BELOW_LOUDEST_DB, _SILENCE_DB = 30, -70
_LEAST_PERIODICITY = 0.6
_SYLLABLE_DIP_DB = 2
_SHORTEST_SYLLABLE_S, _SHORTEST_PAUSE_S = 0.1, 0.25


def _decibels(power: Floats) -> Floats:
    decibels: Floats = 10 * np.log10(np.maximum(power, 1e-12))
    return decibels


def _periodicity(frames: Floats, pitch: Floats) -> Floats:
    """Each frame's correlation with itself one period later."""
    half, rows = _FRAME // 2, np.arange(len(frames))[:, None]
    shift, fraction = np.divmod(np.minimum(RATE / pitch, half - 1)[:, None], 1)
    at = np.arange(half) + shift.astype(int)
    now, later = (
        frames[:, :half],
        frames[rows, at] * (1 - fraction) + frames[rows, at + 1] * fraction,
    )
    return ratio((now * later).sum(1), np.sqrt((now**2).sum(1) * (later**2).sum(1)), otherwise=0)


def _by_frame(sound: Floats) -> dict[str, Floats]:
    import librosa

    framing: dict[str, Any] = {"hop_length": _HOP, "center": False}
    frames = librosa.util.frame(sound, frame_length=_FRAME, hop_length=_HOP, axis=0)
    frames = frames - frames.mean(axis=1, keepdims=True)
    power = np.abs(librosa.stft(sound, n_fft=_FRAME, **framing)) ** 2
    hertz = librosa.fft_frequencies(sr=RATE, n_fft=_FRAME)
    pitch = librosa.yin(
        sound, fmin=_LOWEST_HZ, fmax=_HIGHEST_HZ, sr=RATE, frame_length=_FRAME, **framing
    )
    bands = librosa.feature.melspectrogram(S=power, sr=RATE, n_mels=26)
    cepstra = librosa.feature.mfcc(S=_decibels(bands), n_mfcc=CEPSTRA + 1)
    low, high = (
        power[(hertz >= a) & (hertz < b)].sum(axis=0) for a, b in ((50, 1000), (1000, 5000))
    )
    return {
        "power": (frames**2).mean(axis=1),
        "pitch": pitch,
        "periodicity": _periodicity(frames, pitch),
        "crossings": np.diff(np.signbit(frames), axis=1).mean(axis=1) * RATE,
        "centroid": ratio(hertz[2:] @ power[2:], power[2:].sum(axis=0)),
        "effort": _decibels(high) - _decibels(low),
        **{f"mfcc_{n}": cepstra[n] for n in range(1, CEPSTRA + 1)},
    }


def _timing(level: Floats, is_sound: Bools, voiced: Bools) -> dict[str, float]:
    """Syllables are the voiced peaks of the level."""
    from scipy.signal import find_peaks

    peaks, _ = find_peaks(
        np.pad(level, 1, constant_values=level.min()),
        prominence=_SYLLABLE_DIP_DB,
        distance=_SHORTEST_SYLLABLE_S * _FRAMES_A_SECOND,
    )
    sounding = np.flatnonzero(is_sound)
    span, silences = sounding[-1] - sounding[0] + 1, np.diff(sounding) - 1
    return {
        "speaking_rate": voiced[peaks - 1].sum() * _FRAMES_A_SECOND / span,
        "pause_share": silences[silences >= _SHORTEST_PAUSE_S * _FRAMES_A_SECOND].sum() / span,
    }


@cache
def measure(path: str, version: tuple[int, ...]) -> dict[str, float]:
    """By feature, without its stream's name. `version` tells a changed file from the cached."""
    sound = read_sound(path, RATE)
    sound = np.pad(sound, (0, max(0, _FRAME - len(sound))))
    step = _FRAMES_AT_ONCE * _HOP
    parts = [
        _by_frame(sound[start : start + step + _FRAME - _HOP])
        for start in range(0, len(sound) - _FRAME + 1, step)
    ]
    frames = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    level = _decibels(frames["power"])
    is_sound = level > max(float(np.quantile(level, 0.99)) - _BELOW_LOUDEST_DB, _SILENCE_DB)
    voiced = is_sound & (frames["periodicity"] >= _LEAST_PERIODICITY)
    if voiced.sum() < 2:
        return {"voiced_seconds": 0}
    of_voice = {name: values[voiced] for name, values in frames.items()}
    periodicity = np.minimum(of_voice["periodicity"], 1 - 1e-6)
    return {
        "voiced_seconds": voiced.sum() / _FRAMES_A_SECOND,
        "level_db": float(_decibels(of_voice["power"].mean())),
        "pitch_hz": float(np.median(of_voice["pitch"])),
        "pitch_sd_semitones": 12 * np.log2(of_voice["pitch"]).std(ddof=1),
        "harmonicity_db": _decibels(periodicity / (1 - periodicity)).mean(),
        "zero_crossing_rate": of_voice["crossings"].mean(),
        "centroid_hz": of_voice["centroid"].mean(),
        "effort_db": of_voice["effort"].mean(),
        **{name: values.mean() for name, values in of_voice.items() if name.startswith("mfcc")},
        **_timing(level, is_sound, voiced),
    }
