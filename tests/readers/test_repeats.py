"""Local times that a clock showed twice."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from moodtrace.localtime import HOUR, MINUTE
from readers.samples import lines, rows_of
from support import HELSINKI, ms

LANDING = ms("2024-05-07 15:00", "UTC")
WEST = ["Europe/Paris", "Asia/Kolkata", "America/St_Johns", "America/New_York", "Pacific/Honolulu"]


def stamps(instants, zone):
    """What the clock showed, in Helsinki and then in the zone."""
    moments = pd.to_datetime(instants, unit="ms", utc=True)
    home, away = (moments.tz_convert(each).tz_localize(None) for each in (HELSINKI, zone))
    return np.where(instants < LANDING, home.astype("str"), away.astype("str"))


def read(folder, stream, header, rows, zone):
    zones = lines("timestamp,timezone", (0, HELSINKI), (LANDING, zone))
    files = {f"P01/{stream}.csv": lines(header, *rows), "P01/timezone.csv": zones}
    return rows_of(folder, files, stream, times_in="local")


@settings(derandomize=True, max_examples=20, deadline=None)
@given(
    zone=st.sampled_from(WEST),
    order=st.sampled_from(["time", "reversed", "stamp", "shuffled"]),
    copies=st.integers(1, 2),
    most_steps=st.sampled_from([1, 100]),
)
def test_every_epoch_of_a_flight_is_kept(tmp_path_factory, zone, order, copies, most_steps):
    random = np.random.default_rng(1)
    instants = LANDING + np.arange(-30 * HOUR, 30 * HOUR, 10 * MINUTE)
    steps = random.integers(most_steps, size=len(instants))
    rows = list(zip(stamps(instants, zone), steps, strict=True)) * copies
    rows = {
        "time": rows,
        "reversed": rows[::-1],
        "stamp": sorted(rows),
        "shuffled": [rows[at] for at in random.permutation(len(rows))],
    }[order]
    found = read(tmp_path_factory.mktemp("study"), "steps", "timestamp,steps", rows, zone)
    assert (found["time"].tolist(), found["steps"].sum()) == (instants.tolist(), steps.sum())
    if order in ("time", "reversed"):
        assert found["steps"].tolist() == steps.tolist()


def test_events_in_order_of_time_get_their_own_instants(tmp_path):
    instants = LANDING + MINUTE * np.array([-600, -300, -290, -20, -10, 130, 140, 500])
    rows = zip(stamps(instants, WEST[3]), [0, 3] * 4, strict=True)
    found = read(tmp_path, "screen", "timestamp,screen_status", rows, WEST[3])
    assert found["time"].tolist() == instants.tolist()


def test_a_copied_row_is_no_second_pass(tmp_path):
    instants = LANDING + MINUTE * np.array([-600, -300, -300, -20, 500])
    rows = [(stamp, 3) for stamp in stamps(instants, WEST[3])]
    found = read(tmp_path, "screen", "timestamp,screen_status", rows, WEST[3])
    assert found["time"].tolist() == np.unique(instants).tolist()


@pytest.mark.parametrize("times_in", ["local", "America/Denver"])
def test_the_end_of_summer_time(tmp_path, times_in):
    moments = pd.date_range("2024-11-03", periods=50, freq="5min", tz="America/Denver", unit="ms")
    rows = sorted((moment, 60) for moment in moments.tz_localize(None))
    files = {"P01/heart_rate.csv": lines("timestamp,bpm", *rows)}
    zone = "America/Denver" if times_in == "local" else HELSINKI
    found = rows_of(tmp_path, files, "heart_rate", times_in=times_in, timezone=zone)
    assert found["time"].tolist() == moments.asi8.tolist()
