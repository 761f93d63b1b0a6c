"""AWARE's layouts, and the faults that its data are known for."""

import numpy as np
import pytest

from moodtrace.errors import InputError
from readers.samples import DAY, EVENTS, SCREEN, at, lines, reasons, rows_of, screen, unlocks
from support import AsLogged, Read

NEW_YORK = "America/New_York"
CALLS = "timestamp,call_type,call_duration,trace"
FIXES = "timestamp,double_latitude,double_longitude,accuracy"


def calls(study, participant="P01"):
    names = [
        "incoming_count",
        "outgoing_count",
        "missed_count",
        "incoming_seconds",
        "outgoing_seconds",
    ]
    return study.daily.loc[(participant, DAY), [f"calls_{name}" for name in names]].tolist()


def test_a_folder_a_person(tmp_path):
    files = {
        "participants.csv": "participant\nP01\n",
        "P01/screen.csv": SCREEN,
        "P01/calls.csv": lines(
            CALLS, (at("10:00"), 1, 60, "a"), (at("11:00"), 2, 30, "b"), (at("12:00"), 3, 0, "a")
        ),
        "P01/messages.csv": lines(
            "timestamp,message_type", (at("10:00"), 1), (at("10:01"), 2), (at("10:02"), "2.0")
        ),
        "P01/applications_foreground.csv": lines(
            "timestamp,package_name", (at("09:01"), "a"), (at("09:02"), "b"), (at("09:03"), "a")
        ),
    }
    study = Read(tmp_path, files)
    day = study.daily.loc["P01", DAY]
    assert unlocks(study) == (2, 15)
    assert calls(study) == [1, 1, 1, 60, 30]
    assert (day["messages_received_count"], day["messages_sent_count"]) == (1, 2)
    assert (day["apps_count"], day["apps_distinct_count"]) == (3, 2)


def test_a_dump_with_a_change_of_phone_that_overlaps(tmp_path):
    events = [
        ("old", "09:00", 3),
        ("new", "09:05", 3),
        ("old", "09:10", 0),
        ("new", "09:20", 2),
        ("new", "12:00", 3),
        ("new", "12:01", 2),
        ("other", "09:02", 3),
        ("other", "09:04", 0),
        ("stranger", "09:00", 3),
    ]
    rows = [(n, at(time), device, code) for n, (device, time, code) in enumerate(events)]
    files = {
        "participants.csv": "pid,device_id,platform\nP01,old;new,android;ios\nP02,other,android\n",
        "screen.csv": lines("_id,timestamp,device_id,screen_status", *rows),
    }
    study = Read(tmp_path, files)
    # Minutes on both phones at once count once.
    assert unlocks(study) == (2, 21)
    assert unlocks(study, "P02") == (1, 2)
    assert reasons(study, "screen", "") == {"not a known participant": 1}


def test_niimpy_dialect(tmp_path):
    def seconds(time):
        return at(time) / 1000 + 0.25

    files = {
        "multiuser_AwareCalls.csv": lines(
            "user,device,time,call_type,call_duration",
            ("u1", "d", seconds("10:00"), "incoming", 70),
            ("u1", "d", seconds("11:00"), "outgoing", 20),
        ),
        "AwareScreen_1month.csv": lines(
            "time,screen_status", *((seconds(time), code) for time, code in EVENTS)
        ),
    }
    with pytest.raises(InputError, match="participant: ID"):
        Read(tmp_path, files)
    study = Read(tmp_path, participant="me")
    assert calls(study, "u1") == [1, 1, 0, 70, 20]
    assert unlocks(study, "me") == (2, 15)


@pytest.mark.parametrize("quote", ['\\"', '""'])
def test_rapids_raw_files_with_either_kind_of_quote(tmp_path, quote):
    apps = lines(
        "timestamp,device_id,application_name,is_system_app",
        (at("09:00"), '"d"', f'"The {quote}best{quote}, really"', 0),
        (at("09:01"), '"d"', '"Mail"', 0),
    )
    rows = rows_of(tmp_path, {"phone_applications_foreground_raw.csv": apps}, "apps")
    assert rows["app"].tolist() == ['The "best", really', "Mail"]


def test_travel_follows_the_zone_table(tmp_path):
    # 22:00 in New York on the 5th is the 6th in Helsinki.
    abroad = at("22:00", "2024-03-05", NEW_YORK)
    files = {
        "participants.csv": "participant,device_id,start\nP01,d,2024-03-05\n",
        "timezone.csv": lines(
            "device_id,tzcode,timestamp",
            "d,Europe/Helsinki,0",
            ("d", "America/New_York (GMT-5) offset -18000", at("12:00")),
        ),
        "P01/screen.csv": screen((abroad, 3), (abroad + 60_000, 0)),
    }
    study = Read(tmp_path, files, timezone=None)
    assert unlocks(study, day="2024-03-05") == (1, 1)
    assert reasons(study, "timezone") == {"kept": 2}


@pytest.mark.parametrize(("zone", "day"), [(None, "2024-03-03"), ("Europe/Helsinki", DAY)])
def test_rows_before_the_first_known_zone(tmp_path, zone, day):
    files = {
        "P01/timezone.csv": lines("timestamp,timezone", (at("12:00", "2024-03-09"), NEW_YORK)),
        "P01/screen.csv": screen(("01:00", 3), ("01:02", 0)),
    }
    assert unlocks(Read(tmp_path, files, timezone=zone), day=day) == (1, 2)


def test_there_is_no_default_zone(tmp_path):
    files = {"P01/screen.csv": SCREEN, "P01/timezone.csv": "timestamp,timezone\n"}
    with pytest.raises(InputError, match="no time zone for 'P01'"):
        Read(tmp_path, files, timezone=None)


def test_rows_uploaded_twice_and_unsorted(tmp_path):
    rows = [(n, at(time), code) for n, (time, code) in enumerate(EVENTS[::-1] + EVENTS)]
    study = Read(tmp_path, {"P01/screen.csv": lines("_id,timestamp,screen_status", *rows)})
    assert unlocks(study) == (2, 15)
    assert reasons(study, "screen") == {"duplicate": 4, "kept": 4}


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        ([("09:00", 1), ("09:00", 3), ("09:10", 0)], (1, 10)),
        ([("09:00", 3), ("09:00", 1), ("09:10", 0)], (1, 10)),
        ([("09:00", 3), ("10:00", 3), ("10:05", 0)], (2, 5)),
        ([("09:00", 3), ("19:00", 0)], (1, np.nan)),
    ],
    ids=["one instant", "one instant, reversed", "two unlocks", "closed ten hours later"],
)
def test_faulty_sessions(tmp_path, events, expected):
    assert unlocks(Read(tmp_path, {"P01/screen.csv": screen(*events)})) == pytest.approx(
        expected, nan_ok=True
    )


def test_a_session_ends_when_the_phone_shuts_down(tmp_path):
    files = {
        "P01/screen.csv": screen(("09:00", 3), ("12:00", 0)),
        "P01/battery.csv": lines("timestamp,battery_status", (at("09:04"), -1), (at("11:59"), -3)),
    }
    assert unlocks(AsLogged(tmp_path, files)) == (1, 4)


def ios_call(hour, *states):
    return [
        (at(f"{hour}:00") + 1000 * n, code, seconds, f"call{hour}")
        for n, (code, seconds) in enumerate(states)
    ]


IOS_CALLS = [
    *ios_call(14, (1, 0), (2, 5), (4, 100)),
    *ios_call(15, (3, 0), (2, 8), (4, 40)),
    *ios_call(16, (3, 0), (4, 20)),
    *ios_call(17, (1, 0), (4, 15)),
]


@pytest.mark.parametrize("platform", ["ios", "", "android"])
def test_ios_call_states(tmp_path, platform):
    files = {
        "participants.csv": f"participant,platform\nP01,{platform}\n",
        "P01/calls.csv": lines(CALLS, *IOS_CALLS),
    }
    study = Read(tmp_path, files)
    # The unanswered call at 16:00 is outgoing, and ringing is not talk.
    assert calls(study) == [1, 2, 1, 100, 40]
    assert reasons(study, "calls") == {"kept": 10}


@pytest.mark.parametrize("devices", [True, False])
def test_a_change_of_platform(tmp_path, devices):
    android = [(at("08:00"), 1, 50, "a"), (at("09:00"), 3, 0, "a"), (at("10:00"), 2, 7, "b")]
    rows = [(*row, "old" * devices) for row in android]
    rows += [(*row, "new" * devices) for row in IOS_CALLS]
    study = Read(tmp_path, {"P01/calls.csv": lines(f"{CALLS},device_id", *rows)})
    assert calls(study) == [2, 3, 2, 150, 47]


def test_impossible_and_simultaneous_fixes(tmp_path):
    home = [(at("00:00") + 600_000 * n, 60, 25, 10) for n in range(144)]
    faults = [
        (at("03:01"), 0, 0, 10),
        (at("04:01"), 95, 25, 10),
        (at("05:01"), 60, 900, 10),
        (at("06:00"), 60.001, 25, 90),
    ]
    study = Read(tmp_path, {"P01/locations.csv": lines(FIXES, *home, *faults)})
    counted = reasons(study, "location")
    assert study.daily.loc[("P01", DAY), "location_distance_km"] == 0
    assert (counted["position is (0, 0)"], counted["position out of range"]) == (1, 2)
    assert (counted["kept"], sum(counted.values())) == (144, 148)


def test_empty_files_a_cut_line_and_a_lacking_sensor(tmp_path):
    files = {
        "P01/screen.csv": SCREEN + str(at("21:00"))[:8],
        "P01/calls.csv": lines(CALLS, (at("10:00"), 1, 60, "a")),
        "P02/screen.csv": SCREEN,
        "P03/screen.csv": "",
        "P04/screen.csv": screen(),
        "P04/locations.csv": lines(f"{FIXES},provider"),
        "P04/phq9.csv": "\n\n",
    }
    study = Read(tmp_path, files)
    assert unlocks(study) == unlocks(study, "P02") == (2, 15)
    assert reasons(study, "screen") == {"kept": 4, "row cut short": 1}
    assert study.daily["calls_incoming_count"].isna().to_dict() == {
        ("P01", DAY): False,
        ("P02", DAY): True,
    }


def test_rows_add_up_to_the_rows_read(tmp_path):
    good = [(at("09:00") + 60_000 * n, 3 * (n % 2)) for n in range(40)]
    bad = [good[0], ("soon", 3), ("", 3), (5, 3), (at("13:00"), 9), (at("13:01"), ""), "1,2,3"]
    files = {"P01/screen.csv": screen(*good, (at("09:00", "2024-03-05"), 3)) + lines("", *bad)}
    assert reasons(Read(tmp_path, files, end=DAY), "screen") == {
        "kept": 40,
        "after the end date": 1,
        "duplicate": 1,
        "unreadable time": 1,
        "no time": 1,
        "impossible time": 1,
        "unknown state": 1,
        "no state": 1,
        "row has more cells than the header": 1,
    }


def test_mood_from_a_plain_table_and_from_esm(tmp_path):
    question = '"{""esm_title"":""Rate your valence""}"'
    files = {
        "P01/mood.csv": lines(
            "timestamp,valence,arousal", (at("09:00"), -1, 2), (at("15:00"), 4, "")
        ),
        "P02/esms.csv": lines(
            "timestamp,esm_json,esm_status,double_esm_user_answer_timestamp,esm_user_answer,esm_trigger",
            (at("23:50", "2024-03-03"), question, 2, at("00:10"), -1, ""),
            (at("15:00"), "{}", 2, at("15:01"), 4, "daily_valence"),
            (at("15:00"), "{}", 2, at("15:01"), 2, "daily_arousal"),
            (at("18:00"), question, 3, 0, 0, ""),
            (at("19:00"), "{}", 2, at("19:01"), "At home", "place"),
        ),
    }
    study = Read(tmp_path, files)
    assert study.daily[["mood_valence", "mood_arousal"]].to_numpy().tolist() == [[1.5, 2]] * 2
    assert reasons(study, "mood", "P02") == {
        "kept": 3,
        "question not answered": 1,
        "not a mood question": 1,
    }
