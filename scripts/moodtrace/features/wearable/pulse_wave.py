"""Finding the beats in one recording of a finger's colour."""

from functools import cache

import numpy as np

from moodtrace.arrays import Floats, Ints, ratio
from moodtrace.features.wearable.beat_quality import LONGEST_MS, SHORTEST_MS
from moodtrace.localtime import SECOND

_STEP_MS = 10
_BAND_HZ = (0.5, 6)
# The filter has not settled this near to either end.
_EDGE_MS = 700
_LONGEST_FRAME_MS = 110
_LEAST_LIKENESS = 0.8
_LEAST_MEDIAN_LIKENESS = 0.92


@cache
def _band_pass() -> Floats:
    from scipy.signal import butter

    sections: Floats = butter(2, _BAND_HZ, "bandpass", fs=SECOND / _STEP_MS, output="sos")
    return sections


def _wave(elapsed: Ints, red: Floats) -> Floats:
    """The signal on an even grid, without drift and noise, and with its sharp side up."""
    from scipy.signal import sosfiltfilt

    even = np.interp(np.arange(0, elapsed[-1], _STEP_MS), elapsed, red - red[0])
    wave: Floats = sosfiltfilt(_band_pass(), even, padlen=2 * SECOND // _STEP_MS)
    # Blood absorbs light, so a camera's raw values dip at a beat; some apps turn them over.
    return -wave if (wave * wave * wave).mean() < -0.2 * wave.std() ** 3 else wave


def _period(wave: Floats) -> int:
    """The usual steps between beats: the first lag at which the wave clearly repeats."""
    from scipy.signal import find_peaks

    power = np.abs(np.fft.rfft(wave, 1 << (2 * len(wave)).bit_length())) ** 2
    likeness = np.fft.irfft(power)[: LONGEST_MS // _STEP_MS + 2]
    lags = find_peaks(likeness, height=0)[0]
    lags = lags[lags >= SHORTEST_MS // _STEP_MS]
    return int(lags[np.argmax(likeness[lags] >= 0.7 * likeness[lags].max())]) if len(lags) else 0


def _likeness(wave: Floats, peaks: Ints, period: int) -> Floats:
    """Each beat's correlation with the recording's median beat."""
    shapes = wave.take(peaks[:, None] + np.arange(-period // 2, period // 2), mode="clip")
    shapes -= shapes.mean(axis=1, keepdims=True)
    usual = np.median(shapes, axis=0)
    usual -= usual.mean()
    return ratio(shapes @ usual, np.linalg.norm(shapes, axis=1) * np.linalg.norm(usual), 0)


def find_intervals(time: Ints, red: Floats) -> tuple[Floats, Floats]:
    """The instant that ends each interval between two clear beats, and its length in ms."""
    from scipy.signal import find_peaks

    none = np.empty(0), np.empty(0)
    elapsed = time - time[0]
    wave = _wave(elapsed, red)
    if not (period := _period(wave)):
        return none
    peaks = find_peaks(wave, height=0, distance=0.6 * period)[0]
    peaks = peaks[np.minimum(peaks, len(wave) - peaks) * _STEP_MS >= _EDGE_MS]
    if len(peaks) < 2:
        return none
    likeness = _likeness(wave, peaks, period)
    if np.median(likeness) < _LEAST_MEDIAN_LIKENESS:
        return none
    # The top of a parabola: beats rounded to frames would add their own variability.
    before, top, after = wave[peaks - 1], wave[peaks], wave[peaks + 1]
    beats = _STEP_MS * (peaks + ratio(after - before, 2 * (2 * top - before - after), 0))
    frame = np.searchsorted(elapsed, beats)
    clear = (likeness >= _LEAST_LIKENESS) & (np.diff(elapsed)[frame - 1] <= _LONGEST_FRAME_MS)
    both = clear[1:] & clear[:-1]
    return time[0] + beats[1:][both], np.diff(beats)[both]
