"""Heart rate and RMSSD from beat intervals and from a camera's pulse signal."""

import numpy as np
import pandas as pd
import pytest

from moodtrace.features import load_sensor
from moodtrace.localtime import DAY, Clock
from support import HELSINKI, Read, ms

NOON = ms("2024-03-05 12:00")


def daily(stream, rows, **settings):
    return load_sensor(stream).daily(rows, Clock(HELSINKI), **settings)


def beats(intervals, start=NOON):
    return pd.DataFrame({"time": start + np.cumsum(intervals), "interval_ms": intervals})


def recording(seed, bpm=70, rmssd=40, noise=0.02, start=NOON):
    """Frames of a pulse with a second wave, breathing and drift; and the true rate and RMSSD."""
    rng = np.random.default_rng(seed)
    at = np.cumsum(rng.normal(60000 / bpm, rmssd / np.sqrt(2), 120)) - 2000
    time = (np.arange(900) * 1000 / 30 + rng.uniform(0, 6, 900)).round()
    since = (time[:, None] - at) * np.sqrt(bpm / 70)
    wave = np.exp(-((since / 110) ** 2)) + 0.4 * np.exp(-(((since - 280) / 130) ** 2))
    red = wave.sum(axis=1) + 0.5 * np.sin(time / 700) + time / 1e4 + rng.normal(0, noise, 900)
    true = np.diff(at[(at > 700) & (at < 29300)])
    frames = pd.DataFrame({"time": start + time.astype(int), "red": 200 + 3 * red})
    return frames, 60000 / true.mean(), np.sqrt((np.diff(true) ** 2).mean())


@pytest.mark.parametrize("stamped_at_start", [False, True])
def test_rate_and_rmssd_by_hand(stamped_at_start):
    rows = beats([800, 900, 700, 800])
    rows["time"] -= rows["interval_ms"] * stamped_at_start
    assert daily("beats", rows, min_beats=3).iloc[0].tolist() == pytest.approx(
        [75, np.sqrt((100**2 + 200**2 + 100**2) / 3)]
    )


def test_too_few_beats_give_nothing():
    assert daily("beats", beats([800] * 9)).isna().all(axis=None)


def test_no_difference_is_taken_across_a_pause_or_a_dropped_beat(tmp_path):
    slow = beats([1000, 1010] * 6 + [2010 - 20] + [950, 960] * 6 + [100] + [1000, 1010] * 6)
    fast = beats([600, 610] * 6, NOON + 600_000)
    read = Read(tmp_path, {"P1/beats.csv": pd.concat([slow, fast])})
    assert read.daily["beats_rmssd_ms"].item() == pytest.approx(10)
    assert read.daily["beats_heart_rate_bpm"].item() == pytest.approx(
        60000 / np.mean([1005, 955, 1005, 605])
    )
    assert read.rows["P1", "beats"].to_dict() == {
        "kept": 48,
        "interval outside 270 to 2000 ms": 1,
        "missed or false beat": 1,
    }


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(("bpm", "rmssd"), [(45, 80), (60, 100), (70, 40), (90, 15), (150, 10)])
def test_a_camera_pulse_gives_the_true_rate_and_rmssd(bpm, rmssd, sign):
    made = [recording(seed, bpm, rmssd, start=NOON + seed * DAY) for seed in range(8)]
    frames, rates, rmssds = zip(*made, strict=True)
    found = daily("pulse", pd.concat(frames).eval(f"red = {sign} * red"))
    np.testing.assert_allclose(found["pulse_heart_rate_bpm"], rates, atol=0.5)
    np.testing.assert_allclose(found["pulse_rmssd_ms"], rmssds, atol=2.5, rtol=0.05)


def test_frames_add_no_variability_to_a_steady_pulse():
    # Beats rounded to frames would give about 23 ms.
    assert daily("pulse", recording(1, bpm=73, rmssd=0, noise=0)[0])["pulse_rmssd_ms"].item() < 2


def test_lost_frames_cost_only_the_beats_in_them():
    frames, rate, rmssd = recording(3)
    found = daily("pulse", frames.drop(range(400, 430))).iloc[0]
    assert found.tolist() == pytest.approx([rate, rmssd], rel=0.1)


def test_recordings_without_a_pulse_are_counted_and_change_no_other(tmp_path):
    good, rng = recording(0)[0], np.random.default_rng(0)
    noise = rng.normal(size=(60, 900))
    signals = [*noise[:30], *noise[30:].cumsum(axis=1), np.full(900, 255)]
    bad = [good.assign(time=good["time"] + 33_000 * n, red=red) for n, red in enumerate(signals, 1)]
    short = good[:100].assign(time=good["time"] - 60_000)
    read = Read(tmp_path, {"P1/pulse.csv": pd.concat([good, short, *bad]), "P2/pulse.csv": good})
    assert read.rows["P1", "pulse"].to_dict() == {
        "kept": 900,
        "no clear pulse": 61 * 900,
        "recording under 10 seconds": 100,
    }
    assert read.daily.notna().all(axis=None)
    pd.testing.assert_frame_equal(read.daily.loc["P1"], read.daily.loc["P2"])


def breathing(mean, swing, beats_a_breath, seed=7, count=3000):
    rng = np.random.default_rng(seed)
    phase = np.cumsum(2 * np.pi / beats_a_breath * rng.normal(1, 0.15, count))
    return (mean + swing * np.sin(phase) + rng.normal(0, swing / 5, count)).round()


def rmssd_of(intervals):
    return np.sqrt((np.diff(intervals) ** 2).mean())


def found_rmssd(rows):
    rows = rows.astype({"time": int}).sort_values(["time", "interval_ms"]).drop_duplicates()
    return daily("beats", rows)["beats_rmssd_ms"].item()


RHYTHMS = {
    "walking": breathing(620, 10, 6),
    "at rest": breathing(900, 40, 4.5),
    "one beat a second": breathing(1000, 25, 4),
    "young and asleep": breathing(1150, 190, 4),
}


@pytest.mark.parametrize("rhythm", RHYTHMS)
@pytest.mark.parametrize(
    ("every", "early", "in_a_row", "pause"),
    [(50, 0, 1, 0), (50, 0.25, 1, 1), (50, 0.17, 1, 1), (15, 0.4, 1, 1), (40, 0.3, 2, 0)],
)
def test_early_beats_leave_the_rmssd_of_the_normal_ones(rhythm, every, early, in_a_row, pause):
    intervals = RHYTHMS[rhythm].copy()
    at = np.arange(20, len(intervals) - 20, every)
    intervals[at + in_a_row] *= 1 + early * pause
    intervals[at[:, None] + np.arange(in_a_row)] *= 1 - early
    assert found_rmssd(beats(intervals)) == pytest.approx(rmssd_of(RHYTHMS[rhythm]), rel=0.05)


@pytest.mark.parametrize("rhythm", RHYTHMS)
@pytest.mark.parametrize("stamps", ["whole seconds", "in twos", "on arrival", "some lost"])
def test_stamps_that_are_not_the_beats_own_give_the_same_rmssd(rhythm, stamps):
    rows, rng = beats(RHYTHMS[rhythm]), np.random.default_rng(2)
    if stamps == "in twos":
        rows["time"] = rows["time"].to_numpy()[1::2].repeat(2)
    elif stamps == "on arrival":
        rows["time"] += rng.uniform(0, 300, len(rows))
    else:
        rows["time"] -= rows["time"] % 1000
    if stamps == "some lost":
        rows = rows[rng.random(len(rows)) > 0.03]
    assert found_rmssd(rows) == pytest.approx(rmssd_of(RHYTHMS[rhythm]), rel=0.07)


def test_long_packets_need_the_beats_numbers(tmp_path):
    intervals = RHYTHMS["at rest"]
    rows = beats(intervals.astype(int)).eval("time = time // 5000 * 5000 + 5000")
    numbered = rows.assign(beat_number=rows.groupby("time").cumcount()).sample(
        frac=1, random_state=0
    )
    found = Read(tmp_path, {"P1/beats.csv": rows, "P2/beats.csv": numbered}).daily
    np.testing.assert_allclose(found["beats_rmssd_ms"], [np.nan, rmssd_of(intervals)], rtol=0.01)
    np.testing.assert_allclose(found["beats_heart_rate_bpm"], 60000 / intervals.mean(), rtol=0.01)


def test_continuous_wear_without_its_night_gives_no_value():
    day, night = [800, 820] * 35_500, [1000, 1100] * 13_700
    rows = [
        beats(night, ms("2024-03-05")),
        *(beats(day, ms(f"2024-03-0{n} 08:00")) for n in (5, 6)),
    ]
    found = daily("beats", pd.concat(rows))["beats_rmssd_ms"]
    whole_day = np.sqrt(np.average([20**2, 100**2], weights=[len(day), len(night)]))
    np.testing.assert_allclose(found, [whole_day, np.nan], rtol=1e-3)
