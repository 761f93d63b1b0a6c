"""Voice features of synthesised sounds whose pitch, noise and rhythm are known."""

import io

import numpy as np
import pytest
from scipy.fft import dct
from scipy.io import wavfile

from moodtrace.errors import InputError
from moodtrace.readers.formats import audio
from readers.samples import DAY, at, reasons
from support import Read

RATE = 16_000
SECONDS = np.arange(2 * RATE) / RATE


def wav(sound, rate=RATE):
    file = io.BytesIO()
    wavfile.write(file, rate, np.round(sound * 32767).astype(np.int16))
    return file.getvalue()


def tone(hertz, amplitude=0.5, seconds=SECONDS):
    return amplitude * np.sin(2 * np.pi * hertz * seconds)


def test_a_plain_message_without_the_extra(tmp_path, monkeypatch):
    monkeypatch.setattr(audio, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r'need the extra `voice`.*pip install "\.\[voice\]"'):
        Read(tmp_path, {f"P01/voice/{at('09:00')}.wav": wav(tone(200))})


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    pytest.importorskip("librosa")
    noise = np.random.default_rng(1).normal(size=len(SECONDS))
    syllables = tone(150) * np.sin(np.pi * 4 * SECONDS) ** 2
    stereo = tone(120, seconds=np.arange(88_200) / 44_100)
    sounds = {
        "tone": wav(tone(200)),
        "stereo": wav(np.column_stack([stereo, stereo]), 44_100),
        # The tone's power is 0.125, a hundred times the noise's.
        "noisy": wav(tone(200) + noise * np.sqrt(0.00125)),
        "bright": wav(tone(200) + tone(2000, 0.05)),
        "octave": wav(np.append(tone(110), tone(220))),
        "speech": wav(np.concatenate([syllables, np.zeros(RATE), syllables])),
        "hiss": wav(noise / 10),
        "silence": wav(np.zeros(100)),
    }
    files = {f"{name}/voice/{at('09:00')}.wav": sound for name, sound in sounds.items()}
    files |= {
        "diary/voice/2024-03-03 22_30_00+00_00.wav": wav(tone(100)),
        "diary/voice/copy of 2024-03-03T22-30-00Z.wav": wav(tone(100)),
        "diary/voice/2024-03-04T23_30_00+02_00.WAV": wav(np.tile(tone(200), 3)),
    }
    return Read(tmp_path_factory.mktemp("voice"), files)


@pytest.mark.parametrize(
    ("sound", "feature", "expected", "within"),
    [
        ("tone", "voiced_seconds", 2, 0.04),
        ("tone", "pitch_hz", 200, 1),
        ("tone", "pitch_sd_semitones", 0, 0.05),
        ("tone", "level_db", 10 * np.log10(0.125), 0.05),
        ("stereo", "zero_crossing_rate", 240, 5),
        ("tone", "centroid_hz", 200, 1),
        ("tone", "pause_share", 0, 0),
        ("stereo", "pitch_hz", 120, 1),
        ("noisy", "harmonicity_db", 20, 1),
        ("noisy", "pitch_hz", 200, 2),
        ("bright", "effort_db", -20, 0.1),
        ("bright", "centroid_hz", (200 + 2000 / 100) / 1.01, 1),
        ("octave", "pitch_sd_semitones", 6, 0.1),
        ("speech", "speaking_rate", 16 / 5, 0.1),
        ("speech", "pause_share", 1 / 5, 0.02),
        ("hiss", "voiced_seconds", 0, 0),
        ("silence", "voiced_seconds", 0, 0),
        ("diary", "pitch_hz", (2 * 100 + 6 * 200) / 8, 1),
    ],
)
def test_known_sounds(study, sound, feature, expected, within):
    assert study.daily.loc[sound, DAY][f"voice_{feature}"] == pytest.approx(expected, abs=within)


def test_cepstra_are_the_cosine_transform_of_the_mel_bands(study):
    """A tone in white noise: each band holds the noise's power, and two share the tone's."""
    # Slaney's scale is linear up to 1 kHz, at 15 mels, and 27 mels make a factor of 6.4 above.
    mels = np.linspace(0, 15 + 27 * np.log(8) / np.log(6.4), 28)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * 6.4 ** ((mels - 15) / 27))
    density = np.full(26, 0.00125 / 8000)
    for band in range(26):
        height = 2 / (edges[band + 2] - edges[band])
        # A Hann window spreads a tone over three bins, 25 Hz apart.
        weights = np.interp([175, 200, 225], edges[band : band + 3], [0, height, 0])
        density[band] += 0.125 * weights @ [1 / 6, 2 / 3, 1 / 6]
    expected = dct(10 * np.log10(density), norm="ortho")[1:13]
    found = study.daily.loc["noisy", DAY].filter(like="mfcc")
    assert found.tolist() == pytest.approx(expected, abs=1.5)


def test_no_voice_is_missing_and_a_copy_counts_once(study):
    assert study.daily.loc["hiss", DAY].dropna().index.tolist() == ["voice_voiced_seconds"]
    assert reasons(study, "voice", "diary") == {
        "kept": 2,
        "another recording at the same instant": 1,
    }


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("diary.wav", wav(tone(200)), "the name does not hold the time"),
        ("1709535600000.wav", b"not sound", "cannot be read"),
        ("2024-03-04 09_00_00.wav", wav(tone(200)), "the time has no zone"),
    ],
    ids=["untimed", "damaged", "zoneless"],
)
def test_bad_recordings_are_named(tmp_path, name, content, message):
    pytest.importorskip("librosa")
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        Read(tmp_path, {f"P01/voice/{name}": content})
