"""Voice recordings: a WAV file each, timed by its name."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from moodtrace.arrays import Floats
from moodtrace.errors import InputError
from moodtrace.readers.table import Table
from moodtrace.readers.text.cells import Cells, from_records
from moodtrace.readers.text.opening import opening

MOST_MINUTES = 60
_UNIX = re.compile(r"(?<!\d)(\d{10}|\d{13})(?!\d)")
_WRITTEN = re.compile(
    r"(\d{4})-?(\d\d)-?(\d\d)[ T_-](\d\d)[_:.-]?(\d\d)[_:.-]?(\d\d)"
    r"(?:(Z)|([+-]\d\d)[_:]?([0134][05])\b)?"
)


@contextmanager
def _opening_sound(path: Path) -> Iterator[None]:
    if not find_spec("librosa"):
        raise InputError(
            "Voice recordings need the extra `voice`. In moodtrace's folder, run "
            'pip install ".[voice]"'
        )
    with opening(path):
        yield


def recording(path: Path, table: Table) -> Cells:
    """One row that says when the recording was made and where it is."""
    with _opening_sound(path):
        import soundfile

        seconds = soundfile.info(path).duration
    if seconds > 60 * MOST_MINUTES:
        raise InputError(f"{path}: over the limit of {MOST_MINUTES} minutes. Split it.")
    if written := _WRITTEN.search(path.stem):
        time = "{}-{}-{}T{}:{}:{}{}{}{}".format(*written.groups(""))
    elif unix := _UNIX.search(path.stem):
        time = unix[0]
    else:
        raise InputError(
            f"{path}: the name does not hold the time, as 1709535600000.wav and "
            "2024-03-04T09_00_00Z.wav do."
        )
    return from_records(path, {1: {"timestamp": time, "recording": path}}, table)


def read_sound(path: str, rate: int) -> Floats:
    """The mean of the channels, at `rate` samples a second."""
    with _opening_sound(Path(path)):
        import librosa
        import soundfile

        sound, own_rate = soundfile.read(path, dtype="float32", always_2d=True)
    if not np.isfinite(sound).all():
        raise InputError(f"{path}: cannot be read: some samples are not numbers.")
    resampled: Floats = librosa.resample(sound.mean(axis=1), orig_sr=own_rate, target_sr=rate)
    return resampled
