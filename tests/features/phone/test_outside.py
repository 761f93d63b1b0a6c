"""Agreement with RAPIDS' test cases, and plausible values on StudentLife."""

import pandas as pd
import pytest

from moodtrace.features import load_sensor
from moodtrace.readers.notebook import read
from support import AsLogged

NEW_YORK = "America/New_York"
_SPREAD = {"mean": "avg", "median": "median", "sd": "std", "min": "min", "max": "max"}
_WIFI = {"count": "rapids_countscans", "distinct_count": "rapids_uniquedevices"}
# By RAPIDS' sensor: our stream, the devices with expected values, and our feature: theirs.
SAME = {
    "light": (
        "light",
        ["android"],
        {"count": "rapids_count"} | {f"{a}_lux": f"rapids_{b}lux" for a, b in _SPREAD.items()},
    ),
    "accelerometer": (
        "accelerometer",
        ["android", "ios"],
        {f"{a}_magnitude": f"rapids_{b}magnitude" for a, b in _SPREAD.items()},
    ),
    "wifi_visible": ("wifi_visible", ["android"], _WIFI),
    "wifi_connected": ("wifi_connected", ["android", "ios"], _WIFI),
    "bluetooth": (
        "bluetooth",
        ["android"],
        {
            "count": "doryab_countscansall",
            "distinct_count": "doryab_uniquedevicesall",
            "top_count": "doryab_countscansmostfrequentdevicewithinsegmentsall",
        },
    ),
    "battery": ("battery", ["android", "ios"], {"charge_minutes": "rapids_sumdurationcharge"}),
    "activity_recognition": (
        "motion",
        ["android", "ios"],
        {
            "still_minutes": "rapids_durationstationary",
            "active_minutes": "rapids_durationmobile",
            "vehicle_minutes": "rapids_durationvehicle",
        },
    ),
}


def cut_short(path):
    """RAPIDS holds a battery's row for 30 minutes at most, as we do if the phone then goes off."""
    rows = pd.read_csv(path).sort_values("timestamp")
    until_next = -rows.groupby("device_id")["timestamp"].diff(-1)
    last = rows[~(until_next <= 1_800_000)]
    return pd.concat(
        [rows, last.assign(timestamp=last["timestamp"] + 1_800_000, battery_status=-1)]
    )


@pytest.fixture(scope="module")
def rapids(outside_data, tmp_path_factory):
    cases = outside_data("rapids_cases")
    files = {
        path.name: path.read_bytes()
        for sensor in SAME
        for path in cases.glob(f"input/p*_{sensor}_raw.csv")
    }
    # Each device's rows are in g on some days, and RAPIDS converts nothing.
    config = {"features": {"accelerometer": {"unit": "m/s2"}, "motion": {"hold_minutes": 5}}}
    files["phone_battery_raw.csv"] = cut_short(cases / "input/phone_battery_raw.csv")
    ours = AsLogged(tmp_path_factory.mktemp("rapids"), files, config, timezone=NEW_YORK).daily

    def both(device, sensor):
        theirs = pd.read_csv(cases / f"expected/{device}/phone_{sensor}.csv")
        theirs = theirs[theirs["local_segment_label"] == "daily"]
        theirs.index = theirs["local_segment_start_datetime"].str[:10]
        assert len(theirs) >= 6
        return ours.loc[device].loc[theirs.index], theirs.rename(
            columns=lambda name: name.removeprefix(f"phone_{sensor}_")
        )

    return both


@pytest.mark.parametrize(
    ("sensor", "device"), [(sensor, device) for sensor in SAME for device in SAME[sensor][1]]
)
def test_same_definitions_give_rapids_values(rapids, sensor, device):
    ours, theirs = rapids(device, sensor)
    stream, _, names = SAME[sensor]
    for name, their_name in names.items():
        # RAPIDS counts each minute as 59,999 ms.
        tolerance = 2e-5 if name.endswith("minutes") else 1e-6
        expected = pytest.approx(list(theirs[their_name]), rel=tolerance, abs=1e-6, nan_ok=True)
        assert list(ours[f"{stream}_{name}"]) == expected, name


@pytest.mark.parametrize("device", ["android", "ios"])
def test_discharge_differs_only_by_runs_at_one_level(rapids, device):
    """RAPIDS leaves those out. The days listed have none."""
    ours, theirs = rapids(device, "battery")
    more = (ours["battery_discharge_minutes"] - theirs["rapids_sumdurationdischarge"]).round(1)
    days = ["2020-03-08", "2020-03-09", "2020-11-01", "2020-11-02"]
    assert more[days].tolist() == [0, 0, 0, 0] and more.min() == 0


@pytest.mark.parametrize(
    ("stream", "medians"),
    [
        (
            "phone_sleep",
            {
                "minutes": (6 * 60, 10 * 60),
                "longest_minutes": (5.5 * 60, 8.5 * 60),
                # Students go to bed after 23:00, and rise between 07:00 and 11:00.
                "start_minute": (-60, 180),
                "end_minute": (7 * 60, 11 * 60),
            },
        ),
        (
            "motion",
            {
                "still_minutes": (16 * 60, 1440),
                "active_minutes": (20, 180),
                "active_share": (0, 0.2),
            },
        ),
        ("conversation", {"count": (10, 50), "minutes": (2 * 60, 8 * 60)}),
    ],
)
def test_studentlife_is_plausible(outside_data, stream, medians):
    people = read(
        stream, format="studentlife", path=str(outside_data("studentlife")), timezone=NEW_YORK
    )
    days = pd.concat(load_sensor(stream).daily(data.frame, data.clock) for data in people)
    minutes = days.filter(regex="minutes$")
    assert minutes.min(axis=None) >= 0 and minutes.max(axis=None) <= 1440
    for name, (low, high) in medians.items():
        values = days[f"{stream}_{name}"].dropna()
        assert len(values) > 150 and values.nunique() > 50
        assert low < values.median() < high, name
