"""A day is the participant's local day, and missing is not zero."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from moodtrace.localtime import DAY, HOUR, Calendar, Clock, as_dates
from support import HELSINKI, AsLogged, Read, ms

ZONES = [HELSINKI, "America/New_York", "Asia/Kathmandu", "Australia/Lord_Howe", "America/Santiago"]


def screen(*events):
    return pd.DataFrame(
        [(ms(time), code) for time, code in events], columns=["timestamp", "screen_status"]
    )


def calls(*times):
    return pd.DataFrame(
        {"timestamp": map(ms, times), "call_type": 2, "call_duration": 60, "trace": "a"}
    )


@given(
    st.sampled_from(ZONES), st.lists(st.integers(1_300_000_000_000, 1_800_000_000_000), min_size=1)
)
def test_days_agree_with_pandas(zone, instants):
    expected = (
        pd.to_datetime(instants, unit="ms", utc=True).tz_convert(zone).tz_localize(None).normalize()
    )
    assert list(as_dates(Clock(zone).days(np.array(instants)))) == list(expected)


@pytest.mark.parametrize(
    ("date", "hours"), [("2024-03-31", 23), ("2024-10-27", 25), ("2024-06-01", 24)]
)
def test_a_day_with_a_clock_change(date, hours):
    noon = np.array([ms(f"{date} 12:00")])
    calendar = Calendar(Clock(HELSINKI), noon)
    minutes = calendar.minutes(noon - 36 * HOUR, noon + 36 * HOUR).sum(axis=1)
    assert minutes[calendar.day(noon)] == 60 * hours


@given(st.sampled_from(ZONES), st.sampled_from(ZONES), st.integers(0, 3 * DAY))
def test_travel_loses_no_minute(home, away, after):
    start = np.array([ms("2024-03-29")])
    calendar = Calendar(Clock(home, [(start[0] + after, away)]), np.append(start, start + 3 * DAY))
    assert calendar.minutes(start, start + 3 * DAY).sum() == pytest.approx(3 * 1440)


def test_days_follow_travel(tmp_path):
    # 03:00 in Helsinki is 20:00 of the day before in New York.
    files = {
        "P/screen.csv": screen(("2024-05-02 03:00", 3), ("2024-05-05 03:00", 3)),
        "P/timezone.csv": f"timestamp,timezone\n{ms('2024-05-03')},America/New_York\n",
    }
    counts = Read(tmp_path, files).daily.loc["P", "screen_unlock_count"].dropna()
    assert counts.to_dict() == {"2024-05-02": 1, "2024-05-04": 1}


def test_a_session_over_midnight_counts_once_and_is_split(tmp_path):
    daily = Read(
        tmp_path, {"P/screen.csv": screen(("2024-05-01 23:50", 3), ("2024-05-02 00:25", 0))}
    ).daily
    assert list(daily["screen_unlock_count"]) == [1, 0]
    assert list(daily["screen_unlock_minutes"]) == [10, 25]


def test_calls_are_zero_only_once_the_log_has_begun_and_while_the_phone_senses(tmp_path):
    unlocks = screen(*((f"2024-05-0{day} 12:00", 3) for day in (1, 2, 3, 5)))
    files = {
        "P/screen.csv": unlocks,
        "P/calls.csv": calls("2024-05-02 09:00"),
        "Q/screen.csv": unlocks,
    }
    daily = AsLogged(tmp_path, files).daily
    np.testing.assert_equal(
        daily.loc["P", "calls_outgoing_count"].to_numpy(), [np.nan, 1, 0, np.nan, 0]
    )
    np.testing.assert_equal(daily.loc["P", "screen_unlock_count"].to_numpy(), [1, 1, 1, np.nan, 1])
    np.testing.assert_equal(daily.loc["P", "sensing_hours"].to_numpy(), [1, 2, 1, np.nan, 1])
    assert daily.loc["Q", "calls_outgoing_count"].isna().all()


def test_messages_are_not_zero_after_a_change_to_a_phone_that_logs_none(tmp_path):
    unlocks = screen(*((f"2024-05-0{day} 12:00", 3) for day in (1, 2, 3))).assign(
        device_id=["android", "android", "iphone"]
    )
    texts = f"timestamp,device_id,message_type\n{ms('2024-05-01 09:00')},android,2\n"
    daily = Read(tmp_path, {"P/screen.csv": unlocks, "P/messages.csv": texts}).daily
    np.testing.assert_equal(daily["messages_sent_count"].to_numpy(), [1, 0, np.nan])
