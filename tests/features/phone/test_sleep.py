"""Sleep from logged spells and from AWARE's events, against hand calculation."""

import pytest

from readers.samples import DAY, at, lines, reasons, screen
from support import AsLogged

EVE = "2024-03-03"
NIGHT = [
    (at("20:00", EVE), 3),
    (at("20:05", EVE), 0),
    (at("22:30", EVE), 3),
    (at("23:30", EVE), 0),
    # A notification lights the screen.
    ("03:00", 1),
    ("03:01", 0),
    ("07:00", 3),
    ("07:10", 0),
    ("07:40", 3),
]


def sleep(study, day=DAY, participant="P01"):
    row = study.daily.loc[participant, day].filter(like="phone_sleep_").dropna()
    return row.rename(lambda name: name.removeprefix("phone_sleep_")).to_dict()


UNUSED = {
    "locked_minutes": 30 + 450,
    "longest_minutes": 450,
    "start_minute": -30,
    "end_minute": 420,
}


def test_sleep_from_the_screen_alone(tmp_path):
    study = AsLogged(tmp_path, {"P01/screen.csv": screen(*NIGHT)})
    assert sleep(study) == {"minutes": 480, **UNUSED}
    assert sleep(study, EVE) == {}


def test_light_and_battery_join_in(tmp_path):
    dark = [(at("00:00") + 600_000 * n, 0) for n in range(36)]
    lit = [(at("21:00", EVE) + 600_000 * n, 80) for n in [*range(18), *range(54, 80)]]
    charge = [
        (at("21:00", EVE), 3, 45),
        (at("23:00", EVE), 2, 40),
        (at("01:00"), 5, 100),
        (at("08:00"), 3, 100),
    ]
    charge.append((at("10:30"), 3, 99))
    files = {
        "P01/screen.csv": screen(*NIGHT),
        "P01/light.csv": lines("timestamp,lux", *dark, *lit),
        "P01/battery.csv": lines("timestamp,battery_status,battery_level", *charge),
    }
    expected = {"minutes": 540, "dark_minutes": 360, "charging_minutes": 540, **UNUSED}
    assert sleep(AsLogged(tmp_path, files)) == expected
    shorter = AsLogged(
        tmp_path, config={"features": {"phone_sleep": {"from_hour": 24, "to_hour": 7}}}
    )
    assert sleep(shorter)["minutes"] == 420


def test_a_phone_that_logs_no_unlocks(tmp_path):
    files = {"P01/screen.csv": screen((at("23:00", EVE), 0), ("06:00", 1), ("06:05", 0))}
    assert sleep(AsLogged(tmp_path, files))["minutes"] == 420


def test_a_gap_in_sensing_is_not_sleep(tmp_path):
    files = {"P01/screen.csv": screen((at("14:00", EVE), 0), ("09:00", 3), ("09:05", 0))}
    assert sleep(AsLogged(tmp_path, files)) == {}


@pytest.mark.parametrize(
    ("eve", "day", "hours"), [("2024-03-30", "2024-03-31", 7), ("2024-10-26", "2024-10-27", 9)]
)
def test_a_night_of_changing_clocks(tmp_path, eve, day, hours):
    files = {"P01/screen.csv": screen((at("23:00", eve), 0), (at("07:00", day), 3))}
    found = sleep(AsLogged(tmp_path, files), day)
    assert (found["minutes"], found["start_minute"], found["end_minute"]) == (60 * hours, -60, 420)


def test_studentlifes_spells(tmp_path):
    spells = {
        "dark": [(at("21:00", EVE), at("05:00")), (at("12:00"), at("12:00", "2024-03-05"))],
        "phonelock": [(at("01:00"), at("03:00")), (at("04:00"), at("11:00"))],
        "phonecharge": [(at("02:00"), at("06:00"))],
    }
    files = {
        f"sensing/{kind}/{kind}_u00.csv": lines(
            "start,end", *((a // 1000, b // 1000) for a, b in own)
        )
        for kind, own in spells.items()
    }
    study = AsLogged(tmp_path, files, format="studentlife")
    assert sleep(study, participant="u00") == {
        "minutes": 480,
        "dark_minutes": 420,
        "locked_minutes": 480,
        "charging_minutes": 240,
        "longest_minutes": 420,
        "start_minute": 240,
        "end_minute": 660,
    }
    assert reasons(study, "phone_sleep", "u00") == {"kept": 4, "spell not of 1 to 16 hours": 1}
