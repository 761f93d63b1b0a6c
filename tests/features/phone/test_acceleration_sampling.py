"""Rows of zeros and duty cycles change no feature of acceleration."""

import numpy as np
import pandas as pd
import pytest

from moodtrace.features import load_sensor
from moodtrace.features.feature import OBSERVED, as_measured
from moodtrace.localtime import HOUR, Calendar, Clock
from support import HELSINKI, Read, ms

G, RATE = 9.80665, 10
START = ms("2024-03-05 06:00")


@pytest.fixture(scope="module")
def day():
    """Sixteen hours of lying, sitting, walking and running, in spells of 5 to 20 minutes."""
    rng = np.random.default_rng(3)
    kind = rng.permutation(np.arange(200) % 4).repeat(rng.integers(300, 1200, 200) * RATE)
    kind = kind[: 16 * 3600 * RATE]
    seconds = np.arange(len(kind)) / RATE
    wave = np.sin(2 * np.pi * np.array([0, 0, 1.8, 2.7])[kind] * seconds)
    size = G + np.array([0, 0, 3, 7])[kind] * wave + rng.normal(0, 0.03, len(kind))
    angle = np.radians([0, 45, 85, 85])[kind]
    axes = {"x": 0.0, "y": size * np.sin(angle), "z": size * np.cos(angle)}
    return pd.DataFrame({"time": START + (1000 * seconds).round().astype(int), "device": 0, **axes})


def measured(rows):
    sensor = load_sensor("accelerometer")
    calendar = Calendar(Clock(HELSINKI), rows["time"].to_numpy())
    found = dict(sensor.compute(rows, calendar, sensor.settings()))
    at, observed = calendar.day(np.array([START]))[0], found.pop(OBSERVED).sum()
    del found["accelerometer_sensed_minutes"]
    names = [name for name in found if name.startswith("accelerometer_")]
    return {name: as_measured(found[name])[at] for name in names} | {OBSERVED: observed}


@pytest.mark.parametrize(("on", "period"), [(10, 20), (10, 70), (60, 300), (10, 300)])
@pytest.mark.parametrize("phase", [0, 3.3, 55])
def test_a_duty_cycle_changes_no_feature(day, on, period, phase):
    kept = day[((day["time"] - START) / 1000 - phase) % period < on]
    whole = measured(day)
    assert whole["accelerometer_exertion_minutes"] > 120
    # A cycle of 300 seconds looks at the day only 192 times.
    assert measured(kept) == pytest.approx(whole, rel=0.1 if period == 300 else 0.03)


def test_rare_bursts_give_a_mean_but_no_extremes(day):
    bursts = day[(day["time"] - START) % 1_800_000 < 10_000]
    bursts = pd.concat(
        [bursts.assign(time=bursts["time"] + hours * HOUR) for hours in (-16, 0, 16)]
    )
    found = load_sensor("accelerometer").daily(bursts, Clock(HELSINKI)).loc["2024-03-05"]
    assert found["accelerometer_mean_magnitude"] == pytest.approx(G, rel=0.01)
    assert np.isnan([found[f"accelerometer_{name}_magnitude"] for name in ("min", "max")]).all()


def test_a_lost_burst_does_not_break_a_cycle(day):
    minute = (day["time"] - START) // 60_000
    assert measured(day[minute.isin([0, 10, 20, 40, 50, 60])])[OBSERVED] == 61


def test_a_silence_that_is_no_cycle_is_not_filled(day):
    minute = (day["time"] - START) // 60_000
    assert measured(day[minute.isin([0, 10, 40, 200])])[OBSERVED] == 4


@pytest.mark.parametrize("gravity", [G, 1])
def test_rows_of_zeros_are_counted_and_tip_no_unit(tmp_path, gravity):
    z = np.repeat([0, gravity], [400, 200])
    rows = pd.DataFrame({"timestamp": START + 200 * np.arange(600), "x": 0, "y": 0, "z": z})
    read = Read(tmp_path, {"P1/accelerometer.csv": rows})
    found = read.daily[[f"accelerometer_{name}_magnitude" for name in ("min", "mean", "max")]]
    assert found.iloc[0].tolist() == pytest.approx([G] * 3)
    assert read.rows["P1", "accelerometer"].to_dict() == {"all three axes are 0": 400, "kept": 200}
