"""The rules that hold for every sensor: local days, missing days, no look-ahead, no order."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from features.phone.logs import raw_tables
from moodtrace.features import SENSORS, load_sensor
from moodtrace.localtime import DAY, HOUR, MINUTE
from support import Read, ms

# The clocks change on the third day.
STARTS = {"2024-03-29": 23, "2024-10-25": 25}
DAYS = 6
# The others have tests of their own, most in test_invariance.py.
ELSEWHERE = "screen calls messages apps conversation network mood voice"
STREAMS = [
    name
    for name, module in SENSORS.items()
    if ".phone." in module and name not in ELSEWHERE.split()
]
FEATURES = {each.name: each for name in STREAMS for each in load_sensor(name).features}


def daily(folder, **people):
    files = {
        f"{person}/{name}.csv": rows
        for person, tables in people.items()
        for name, rows in tables.items()
    }
    return Read(folder, files).daily[list(FEATURES)]


def each(tables, edit):
    return {name: edit(rows) for name, rows in tables.items()}


def as_known_at(rows, cut):
    """Without later rows, and without reactions that had not happened yet."""
    rows = rows[rows["timestamp"] < cut].copy()
    for name in {"seen", "clicked", "dismissed"} & set(rows):
        rows[name] = rows[name].where(rows[name] < cut)
    return rows


@settings(max_examples=2, phases=[Phase.generate])
@given(seed=st.integers(0, 999), first=st.sampled_from(list(STARTS)))
def test_order_copies_later_rows_and_gaps(tmp_path_factory, seed, first):
    tables = raw_tables(seed, ms(first), DAYS)
    dates = [str(date.date()) for date in pd.date_range(first, periods=DAYS)]
    gap = ms(dates[3]), ms(dates[4]) - 1
    found = daily(
        tmp_path_factory.mktemp("rules"),
        whole=tables,
        shuffled=each(
            tables, lambda rows: pd.concat([rows, rows[::3]]).sample(frac=1, random_state=seed)
        ),
        gap=each(tables, lambda rows: rows[~rows["timestamp"].between(*gap)]),
        **{
            f"until{n}": each(tables, lambda rows, n=n: as_known_at(rows, ms(dates[n]) + DAY))
            for n in (2, 3, 5)
        },
    )
    whole = found.loc["whole"]
    assert whole.notna().any().mean() > 0.7
    assert not np.isinf(whole.to_numpy()).any()
    pd.testing.assert_frame_equal(found.loc["shuffled"], whole, check_exact=True)
    for n in (2, 3, 5):
        pd.testing.assert_frame_equal(found.loc[f"until{n}"].loc[dates[:n]], whole.loc[dates[:n]])
    assert found.loc["gap", dates[3]].drop("light_count").isna().all()


@pytest.mark.parametrize(("first", "hours"), STARTS.items())
def test_days_are_local_and_nothing_runs_through_a_gap(tmp_path, first, hours):
    """A row every five minutes until about the fourth noon, and one more 8 hours later."""
    time = np.arange(ms(first), ms(first) + 3 * DAY + 12 * HOUR, 5 * MINUTE)
    time = np.append(time, time[-1] + 8 * HOUR)
    tables = each(
        raw_tables(1, ms(first), 1),
        lambda rows: rows.iloc[[0] * len(time)].assign(timestamp=time),
    )
    tables["motion"]["kind"], tables["light"]["lux"] = "still", 0
    tables["battery"][["battery_status", "battery_level"]] = 3, 50
    tables["traffic"][["received", "sent"]] = 1e6, 0
    tables["calendar"]["end"] = time + MINUTE
    tables["weather"]["precipitation"], tables["headphones"]["state"] = 1, 1
    tables["notifications"] = tables["notifications"][["timestamp", "app"]]
    found = daily(tmp_path, P01=tables).loc["P01"]
    for name in ("motion_still", "light_dark", "battery_discharge"):
        assert found[f"{name}_minutes"].fillna(-1).tolist() == [1440, 1440, 60 * hours, -1]
    counts = (
        "light_count bluetooth_count wifi_visible_count wifi_connected_count keyboard_key_count "
        "calendar_event_count notifications_count headphones_connect_count traffic_received_mb "
        "weather_precipitation_mm"
    )
    for name in counts.split():
        assert found[name].tolist()[:3] == [288, 288, 12 * hours], name
