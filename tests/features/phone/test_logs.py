"""The phone's logs, from raw files to values worked out by hand."""

import numpy as np
import pandas as pd
import pytest

from moodtrace.features import load_sensor
from moodtrace.localtime import HOUR, Clock
from readers.samples import DAY, at, lines, reasons
from support import HELSINKI, AsLogged

NEXT = "2024-03-05"


def timed(header, *rows):
    return lines(
        header, *((at(time) if isinstance(time, str) else time, *rest) for time, *rest in rows)
    )


def values(study, stream, day=DAY, participant="P01"):
    row = study.daily.loc[participant, day].filter(regex=f"^{stream}_")
    return row.rename(lambda name: name.removeprefix(f"{stream}_")).to_dict()


def all_written(folder):
    """The text of every file that the jobs wrote."""
    made = [path for path in folder.glob("tmp*/**/*") if path.is_file()]
    tables = [path for path in made if path.read_bytes().startswith(b"PAR1")]
    texts = [path.read_text("latin-1") for path in made if path not in tables]
    return "".join(texts + [pd.read_parquet(path).to_csv() for path in tables])


def battery(folder, *rows, platform="", header="timestamp,battery_status,battery_level"):
    files = {
        "P01/battery.csv": timed(header, *rows),
        "participants.csv": lines("participant,platform", ("P01", platform)),
    }
    return values(AsLogged(folder, files), "battery")


BATTERY_TIMES = ["08:00", "08:20", "09:20", "09:30", "09:40", "09:50", "10:00"]
BATTERY_LEVELS = [99, 98, 96, 96, 100, 100, 99]
BATTERY = {
    "missed_intervals": 1 + 3,
    # Each level holds until the next row, and the last for half an hour.
    "mean_percent": (99 * 20 + 98 * 60 + 96 * 20 + 100 * 20 + 99 * 30) / 150,
    "min_percent": 96,
    "drain_percent": 4,
    "drain_rate": 4 / (100 / 60),
    "discharge_minutes": 20 + 60 + 10 + 10 + 30,
    "charge_minutes": 20,
    "plug_count": 1,
}


@pytest.mark.parametrize(
    ("platform", "codes"),
    [
        ("android", "3332533"),
        ("", "3332533"),
        ("ios", "1112311"),
        ("", "1112311"),
        ("ios", "4442544"),
        ("", "1112544"),
    ],
)
def test_battery_codes_of_android_and_of_both_ios_clients(tmp_path, platform, codes):
    rows = zip(BATTERY_TIMES, codes, BATTERY_LEVELS, strict=True)
    assert battery(tmp_path, *rows, platform=platform) == pytest.approx(BATTERY)


@pytest.mark.parametrize(("full", "scale"), [(1, ""), (200, 200)])
def test_battery_levels_on_other_scales(tmp_path, full, scale):
    levels = [level * full / 100 for level in BATTERY_LEVELS]
    rows = zip(BATTERY_TIMES, "3332533", levels, [scale] * 7, strict=True)
    header = "timestamp,battery_status,battery_level,battery_scale"
    assert battery(tmp_path, *rows, header=header) == pytest.approx(BATTERY)


def test_a_level_that_rises_while_discharging_is_no_charge_and_no_negative_drain(tmp_path):
    day = battery(tmp_path, ("08:00", 3, 50), ("08:10", 3, 48), ("08:20", 3, 70), ("08:30", 3, 69))
    assert (day["drain_percent"], day["drain_rate"]) == pytest.approx((3, 9))
    assert (day["charge_minutes"], day["plug_count"], day["discharge_minutes"]) == (0, 0, 60)


def test_the_last_percent_of_a_battery_is_not_a_full_one(tmp_path):
    day = battery(tmp_path, ("08:00", 3, 2), ("08:10", 3, 1), ("08:15", -1, 1))
    assert (day["mean_percent"], day["discharge_minutes"]) == pytest.approx((25 / 15, 15))


@pytest.mark.parametrize(
    ("stream", "file", "column"),
    [
        ("bluetooth", "bluetooth", "bt_address"),
        ("wifi_visible", "wifi", "bssid"),
        ("wifi_connected", "sensor_wifi", "bssid"),
    ],
)
def test_scans_are_counted_and_stay_private(tmp_path, stream, file, column):
    rows = [
        ("09:00", "AA:7F", "Secretnet"),
        ("09:00", "BB:7F", "Secretnet"),
        ("10:00", "aa:7f", ""),
        ("11:00", "02:00:00:00:00:00", ""),
        ("12:00", "", "Secretnet"),
        ("13:00", "CC:7F", "Secretnet", "Secretnet"),
        (at("09:00", NEXT), "BB:7F", ""),
        (at("09:00", NEXT), "DD:7F", ""),
    ]
    study = AsLogged(tmp_path, {f"P01/{file}.csv": timed(f"timestamp,{column},ssid", *rows)})
    counts = ["count", "distinct_count", "top_count", "new_count"]
    assert values(study, stream) == dict(zip(counts, [3, 2, 2, 2], strict=True))
    assert values(study, stream, NEXT) == dict(zip(counts, [2, 2, 1, 1], strict=True))
    assert reasons(study, stream)["address withheld"] == 1
    written = all_written(tmp_path).lower()
    assert "no address" in written and "secretnet" not in written and ":7f" not in written


def test_keyboard_keeps_no_text(tmp_path):
    keys = [
        (0, "chat", "", "[s]"),
        (200, "chat", "s", "[sé]"),
        (600, "chat", "sé", "[s]"),
        (1800, "chat", "s", '"[secret, word]"'),
        (2000, "mail", "NULL", "[a]"),
        (7000, "mail", "a", "[ab]"),
        (8000, "mail", "secret", "[secret", " with a comma]"),
    ]
    rows = [(at("09:00") + after, *rest) for after, *rest in keys]
    keyboard = timed("timestamp,package_name,before_text,current_text", *rows)
    study = AsLogged(tmp_path, {"P01/keyboard.csv": keyboard})
    assert values(study, "keyboard") == pytest.approx(
        {
            "key_count": 6,
            "session_count": 3,
            "session_mean_seconds": 0.6,
            "delay_mean_ms": 600,
            "delay_median_ms": 400,
            "backspace_count": 1,
            "completion_count": 1,
        }
    )
    written = all_written(tmp_path)
    assert "more cells" in written and "secret" not in written


def test_typed_text_does_not_become_a_participant(tmp_path):
    keys = [(f"09:00:{second:02}", "phone", "a", "[ab]") for second in range(20)]
    dump = timed("timestamp,device_id,before_text,current_text", *keys) + "my,secret,at 5,ok]\n"
    study = AsLogged(tmp_path, {"keyboard.csv": dump})
    assert study.rows.to_dict() == {
        ("", "keyboard", "unreadable time"): 1,
        ("phone", "keyboard", "kept"): 20,
    }


def test_keys_logged_without_text(tmp_path):
    keyboard = timed("timestamp,change", ("09:00:00", 1), ("09:00:01", -1), ("09:00:02", -1))
    assert (
        values(AsLogged(tmp_path, {"P01/keyboard.csv": keyboard}), "keyboard")["backspace_count"]
        == 2
    )


def test_calendar(tmp_path):
    events = timed(
        "start,end,event",
        ("09:00", at("10:00"), "a"),
        ("09:00", at("10:00"), "b"),
        ("23:30", at("00:15", NEXT), "c"),
        ("00:00", at("00:00", NEXT), "holiday"),
        ("15:00", at("14:00"), "d"),
    )
    light = timed("timestamp,lux", (at("09:00", NEXT), 1), (at("09:00", "2024-03-07"), 1))
    study = AsLogged(tmp_path, {"P01/calendar.csv": events, "P01/light.csv": light})
    assert values(study, "calendar") == {"event_count": 4, "event_minutes": 165}
    assert study.daily["calendar_event_count"].fillna(-1).tolist() == [4, 0, -1, 0]


def test_traffic(tmp_path):
    rows = [
        ("09:00", 1, 2e6, 5e5),
        ("09:00", 2, 1e7, 1e6),
        ("10:00", 2, 3e6, 0),
        ("11:00", 1, -9, 0),
    ]
    header = "timestamp,network_type,double_received_bytes,double_sent_bytes"
    study = AsLogged(tmp_path, {"P01/network_traffic.csv": timed(header, *rows)})
    assert values(study, "traffic") == {
        "received_mb": 15,
        "sent_mb": 1.5,
        "mobile_mb": 2.5,
        "wifi_mb": 14,
    }


def test_processes(tmp_path):
    polls = {"09:00": "ab", "09:20": "ba", "09:40": "ac", "10:00": "acd", "15:00": "e"}
    rows = [(time, name) for time, names in polls.items() for name in names]
    study = AsLogged(tmp_path, {"P01/processes.csv": timed("timestamp,process", *rows)})
    assert values(study, "processes") == {
        "mean_count": 2,
        "distinct_count": 5,
        "change_count": 2,
        "change_interval_minutes": 30,
    }


def test_notifications(tmp_path):
    log = timed(
        "timestamp,app,seen,clicked,dismissed",
        ("09:00", "chat", at("09:01"), at("09:01:10"), ""),
        ("10:00", "mail", at("10:03"), "", at("10:03:30")),
        ("11:00", "mail", "", "", ""),
        ("12:00", "news", at("19:00"), at("19:01"), ""),
    )
    arrivals = timed("timestamp,package_name", ("09:00", "chat"))
    files = {"P01/notifications.csv": log, "P02/applications_notifications.csv": arrivals}
    study = AsLogged(tmp_path, files)
    assert values(study, "notifications") == {
        "count": 4,
        "clicked_count": 1,
        "clicked_share": 0.25,
        "seen_seconds": 120,
        "decision_seconds": 20,
        "response_seconds": 140,
    }
    assert pd.Series(values(study, "notifications", DAY, "P02")).dropna().to_dict() == {"count": 1}


def test_a_click_after_a_prompt_is_not_known_at_the_prompt():
    sensor, none = load_sensor("notifications"), np.nan
    log = pd.DataFrame(
        {"time": [at("09:00"), at("09:10")], "clicked": [at("09:01"), at("09:40")]}
    ).assign(device=0, seen=none, dismissed=none)
    before = sensor.before(log, Clock(HELSINKI), sensor.settings(), np.array([at("09:30")]), HOUR)
    assert before["notifications_clicked_share"].tolist() == [0.5]


def test_headphones(tmp_path):
    rows = [
        ("08:00", 1),
        ("08:30", 0),
        ("23:50", 1),
        (at("00:20", NEXT), 0),
        (at("09:00", "2024-03-06"), 1),
        (at("18:00", "2024-03-06"), 0),
    ]
    study = AsLogged(tmp_path, {"P01/headphones.csv": timed("timestamp,state", *rows)})
    assert values(study, "headphones") == {"connect_count": 2, "minutes": 40}
    assert values(study, "headphones", NEXT) == {"connect_count": 0, "minutes": 20}
    assert np.isnan(values(study, "headphones", "2024-03-06")["minutes"])


def test_storage(tmp_path):
    rows = [("08:00", 16e9, 64e9), ("20:00", 32e9, 64e9), ("21:00", 30e9, "")]
    study = AsLogged(
        tmp_path, {"P01/storage.csv": timed("timestamp,used_bytes,total_bytes", *rows)}
    )
    assert values(study, "storage") == {"used_gb": 26, "used_share": 0.375}
