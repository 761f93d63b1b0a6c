"""The sound of a voice, from recordings such as an audio diary."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from moodtrace.arrays import Bools, ratio, run_starts
from moodtrace.features.measures import per_day
from moodtrace.features.phone.acoustics import CEPSTRA, measure
from moodtrace.features.readings import in_family
from moodtrace.features.sensor import Columns, Sensor
from moodtrace.localtime import Calendar
from moodtrace.options import Options
from moodtrace.readers.discovery.buckets import fingerprint

_acoustic, _cue = (in_family(code, needs="nothing") for code in ("SPE-2", "SPE-3"))
_VOICED = _acoustic(
    "voice_voiced_seconds",
    "seconds",
    "Time in 40 ms frames that are periodic and within 30 dB of a recording's loudest. The other "
    "features are over those frames; a day's recordings weigh by this time.",
    label="Voiced time",
)
_AVERAGED = (
    _acoustic(
        "voice_level_db", "dB", "RMS energy, relative to full scale.", label="Loudness of voice"
    ),
    _acoustic(
        "voice_pitch_hz",
        "Hz",
        "Median fundamental frequency, by YIN from 60 to 500 Hz.",
        label="Pitch of voice",
    ),
    _acoustic(
        "voice_harmonicity_db",
        "dB",
        "Mean ratio of harmonic energy to noise.",
        label="Harmonics-to-noise ratio",
    ),
    _acoustic(
        "voice_zero_crossing_rate",
        "per second",
        "Mean rate of zero crossings.",
        label="Zero-crossing rate of voice",
    ),
    _acoustic(
        "voice_centroid_hz",
        "Hz",
        "Mean centroid of the power from 50 Hz to 8 kHz.",
        label="Spectral centroid of voice",
    ),
    *(
        _acoustic(
            f"voice_mfcc_{n}",
            "dB",
            f"Mean mel-frequency cepstral coefficient {n}, of 26 bands.",
            label=f"Voice MFCC {n}",
        )
        for n in range(1, CEPSTRA + 1)
    ),
    _cue(
        "voice_pitch_sd_semitones",
        "semitones",
        "SD of the pitch within a recording.",
        label="SD of pitch",
    ),
    _cue(
        "voice_speaking_rate",
        "per second",
        "Syllables, as voiced peaks of energy that stand out by 2 dB, over the time from the first "
        "sound to the last.",
        label="Speaking rate",
    ),
    _cue(
        "voice_pause_share",
        "0 to 1",
        "Share of that time in silences of 0.25 seconds or more.",
        label="Share of speech in pauses",
    ),
    _cue(
        "voice_effort_db",
        "dB",
        "Vocal effort: energy at 1 to 5 kHz over that at 50 Hz to 1 kHz.",
        label="Vocal effort",
    ),
)


def unusable(events: pd.DataFrame, settings: Options) -> Iterator[tuple[str, Bools]]:
    yield "another recording at the same instant", ~run_starts(events["time"].to_numpy())


def compute(events: pd.DataFrame, calendar: Calendar, settings: Options) -> Columns:
    day = calendar.day(events["time"].to_numpy())
    measured = pd.DataFrame([measure(path, fingerprint(path)) for path in events["recording"]])
    measured = measured.add_prefix("voice_")
    weight = measured[_VOICED.name].to_numpy(float)
    seconds = per_day(calendar, day, weight)
    values = np.nan_to_num(
        measured.reindex(columns=[each.name for each in _AVERAGED]).to_numpy(float)
    )
    return {_VOICED.name: seconds} | {
        feature.name: ratio(per_day(calendar, day, weight * column), seconds)
        for feature, column in zip(_AVERAGED, values.T, strict=True)
    }


SENSOR = Sensor((_VOICED, *_AVERAGED), compute, unusable=unusable)
