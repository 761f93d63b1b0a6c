"""Day parts, week parts, conditions, hours and scaling, against hand calculation."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from moodtrace.config.simulation import Simulation
from moodtrace.errors import InputError
from moodtrace.features import SENSORS, load_sensor
from moodtrace.features.periods import INSIDE, day_part
from moodtrace.localtime import DAY, MINUTE, Calendar, Clock
from moodtrace.simulate.study import write_study
from support import HELSINKI, AsLogged, Read, fixes, ms, snakemake, write

NAN = np.nan


def table(rows, *columns, month="2024-05"):
    rows = [(ms(f"{month}-{time}"), *rest) for time, *rest in rows]
    return pd.DataFrame(rows, columns=["timestamp", *columns])


def sessions(*spans, **more):
    rows = [row for start, end in spans for row in ((start, 3), (end, 0))]
    return table(rows, "screen_status", **more)


def calls(*times):
    return table([(time, "outgoing", 60, "a") for time in times], "kind", "seconds", "contact")


def days(folder, files, **time):
    files = {f"P/{name}.csv": rows for name, rows in files.items()}
    return AsLogged(folder, files, {"time": time}).daily.loc["P"]


def expect(found, **columns):
    for name, values in columns.items():
        np.testing.assert_allclose(found[name], values, atol=1e-9, err_msg=name)


def test_a_part_across_midnight_belongs_to_its_first_day_and_needs_both(tmp_path):
    screen = sessions(
        ("06 21:50", "06 22:10"),
        ("06 23:55", "07 00:25"),
        ("07 05:50", "07 06:30"),
        ("07 22:00", "07 22:04"),
        ("08 07:00", "08 07:01"),
    )
    expect(
        days(tmp_path, {"screen": screen}, segments={"night": "22:00-06:00"}),
        screen_unlock_count_night=[2, 1, NAN],
        screen_unlock_minutes_night=[10 + 30 + 10, 4, NAN],
        screen_unlock_mean_minutes_night=[35, 4, NAN],
    )


def test_a_day_part_with_no_rows_is_zero_only_on_a_sensed_day_and_has_no_mean(tmp_path):
    files = {
        "screen": sessions(*((f"{day} 14:00", f"{day} 14:10") for day in ("05", "06", "07", "09"))),
        "calls": calls("06 15:00", "09 07:00"),
    }
    expect(
        days(tmp_path, files, segments={"morning": "6-12"}),
        screen_unlock_count_morning=[0, 0, 0, NAN, 0],
        screen_unlock_minutes_morning=[0, 0, 0, NAN, 0],
        screen_unlock_mean_minutes_morning=[NAN] * 5,
        calls_outgoing_count_morning=[NAN, 0, 0, NAN, 1],
        calls_contact_count_morning=[NAN, 0, 0, NAN, 1],
        calls_talk_mean_seconds_morning=[NAN, NAN, NAN, NAN, 60],
    )


def test_a_call_after_midnight_counts_for_the_quiet_day_before(tmp_path):
    files = {
        "screen": sessions(("06 14:00", "06 14:10")),
        "calls": calls("05 12:00", "07 02:00"),
    }
    found = days(tmp_path, files, segments={"night": "22-6"})
    expect(found, calls_outgoing_count=[1, 0, 1], calls_outgoing_count_night=[0, 1, NAN])


@pytest.mark.parametrize(
    ("eve", "hours"), [("2024-03-30", 7), ("2024-10-26", 9), ("2024-05-06", 8)]
)
def test_a_night_has_the_hours_that_passed(eve, hours):
    evening = np.array([ms(f"{eve} 23:00")])
    calendar = Calendar(Clock(HELSINKI), evening)
    night = day_part(calendar, 22 * 60, 8 * 60)
    assert night.length_in_days()[INSIDE][calendar.day(evening)] * 24 == pytest.approx(hours)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    start=st.integers(0, 1439),
    length=st.integers(1, 1440),
    zone=st.sampled_from([HELSINKI, "Australia/Lord_Howe", "Asia/Kathmandu", "America/Havana"]),
    date=st.sampled_from(["2024-03-09", "2024-03-30", "2024-04-06", "2024-10-26", "2024-11-02"]),
)
def test_an_instant_is_in_a_part_when_the_clock_says_so(start, length, zone, date):
    instants = ms(date, "UTC") + np.arange(0, 2 * DAY, MINUTE)
    shown = pd.to_datetime(instants, unit="ms", utc=True).tz_convert(zone).tz_localize(None)
    since = shown - pd.Timedelta(minutes=start)
    part = day_part(Calendar(Clock(zone), instants), start, length)
    period = part.day(instants)
    np.testing.assert_array_equal(period % 2 == 0, since.hour * 60 + since.minute < length)
    np.testing.assert_array_equal(part.days[period].astype("datetime64[D]"), since.date)


def commute(until_hour=72):
    """At home but for 09:00 to 17:00, with a fix a minute."""
    minute = np.arange(until_hour * 60 + 1)
    away = (minute % 1440 >= 9 * 60) & (minute % 1440 < 17 * 60)
    return fixes(ms("2024-05-06") + minute * MINUTE, 0, 3000 * away)


def test_location_needs_its_share_of_a_part(tmp_path):
    expect(
        days(tmp_path, {"locations": commute(24 + 8)}, segments={"early": "0-6", "am": "6-12"}),
        location_home_minutes=[960, NAN],
        location_home_minutes_early=[360, 360],
        location_home_minutes_am=[180, NAN],
        location_distance_km_early=[0, 0],
        location_place_count_am=[2, NAN],
    )


def test_calls_at_home_are_missing_where_location_is(tmp_path):
    files = {
        "locations": commute(3 * 24 + 2),
        "calls": calls("06 08:00", "06 10:00", "06 11:00", "07 20:00", "09 01:00"),
        "screen": sessions(("10 12:00", "10 12:01")),
    }
    segments = {
        "at_home": "home",
        "away": "away",
        "out_early": {"when": "away", "hours": "6-10:30"},
    }
    expect(
        days(tmp_path, files, segments=segments),
        calls_outgoing_count=[3, 1, 0, 1, 0],
        calls_outgoing_count_at_home=[1, 1, 0, NAN, NAN],
        calls_outgoing_count_away=[2, 0, 0, NAN, NAN],
        calls_outgoing_count_out_early=[1, 0, 0, NAN, NAN],
    )


def test_app_use_in_the_dark_and_light_while_the_screen_is_on(tmp_path):
    minute = np.arange(0, 1440, 10)
    files = {
        "light": pd.DataFrame(
            {"timestamp": ms("2024-05-06") + minute * MINUTE, "lux": 200 * (minute < 22 * 60) + 2}
        ),
        "screen": sessions(
            ("06 07:01", "06 07:02"), ("06 21:45", "06 22:20"), ("07 23:00", "07 23:05")
        ),
        "apps": table([("06 21:45", "a"), ("06 22:05", "b"), ("07 23:00", "a")], "app"),
    }
    expect(
        days(tmp_path, files, segments={"dark": "dark", "lit": "lit", "in_use": "screen_on"}),
        apps_count_dark=[1, NAN],
        apps_minutes_dark=[20, NAN],
        apps_minutes_lit=[15, NAN],
        light_mean_lux_in_use=[(202 + 2 + 2) / 3, NAN],
    )


def test_weekdays_weekends_and_the_day_of_the_week(tmp_path):
    files = {"calls": calls("03 10:00", "03 23:00", "04 01:00", "06 10:00")}
    late = {"days": "weekday", "hours": "22-2", "features": "calls_*_count"}
    segments = {"weekend": "weekend", "late": late}
    expect(
        days(tmp_path, files, segments=segments, day_of_week=True),
        calls_outgoing_count_weekend=[NAN, 1, NAN, NAN],
        calls_first_minute_weekend=[NAN, 60, NAN, NAN],
        calls_outgoing_count_late=[2, NAN, NAN, NAN],
        sensing_friday=[1, 0, NAN, 0],
        sensing_monday=[0, 0, NAN, 1],
        sensing_weekend=[0, 1, NAN, 0],
    )


def test_scaling_uses_the_persons_own_days_so_far(tmp_path):
    rows = pd.DataFrame(
        {
            "participant": list("AAAAABBB"),
            "date": [f"2024-05-0{day}" for day in (1, 2, 3, 4, 5, 1, 2, 3)],
            "x": [2, 4, NAN, 9, 1, 0.1, 0.1, 0.1],
        }
    )
    config = {"time": {"scaling": ["zscore", "minmax"], "scaling_min_days": 2}}
    tables = [{"daily": "own", "files": "own.csv"}]
    expect(
        Read(tmp_path, {"own.csv": rows}, config, format="table", tables=tables).daily,
        own_x_zscore=[NAN, 1 / 2**0.5, NAN, 4 / 13**0.5, -3 / (38 / 3) ** 0.5, NAN, 0, 0],
        own_x_minmax=[NAN, 1, NAN, 1, 0, NAN, 0, 0],
    )


def test_the_parts_of_a_day_add_up_to_it(tmp_path):
    streams = ["screen", "location", "calls", "messages", "apps", "conversation", "network"]
    simulation = Simulation(people=2, days=5, streams=streams, ios_share=0, travel_share=1)
    write_study(simulation, [5], tmp_path / "data")
    parts = {"early": "0-7:20", "mid": "7:20-18", "late": "18-24"}
    config = {"time": {"segments": parts}, "features": {"location": {"min_hours": 0}}}
    daily = Read(tmp_path, config=config).daily
    for name in [
        "screen_unlock_count",
        "screen_unlock_minutes",
        "screen_on_minutes",
        "screen_off_count",
        "location_home_minutes",
        "location_distance_km",
        "calls_incoming_seconds",
        "messages_sent_count",
        "apps_count",
        "apps_minutes",
        "conversation_minutes",
        "network_connected_count",
    ]:
        total = daily[[f"{name}_{part}" for part in parts]].sum(axis=1, skipna=False)
        assert total.count() >= 5 and total.sum() > 0, name
        np.testing.assert_allclose(total.dropna(), daily[name][total.notna()], err_msg=name)


@pytest.mark.parametrize(
    ("time", "message"),
    [
        ({"segments": {"night": "22:00"}}, "write hours as 22:00-06:00, not '22:00'"),
        ({"segments": {"night": "25-6"}}, "write hours as"),
        ({"segments": {"Late Night": "22-6"}}, "use only a-z"),
        ({"segments": {"x": "hom"}}, "Did you mean 'home'"),
        ({"segments": {"x": {"features": "screen"}}}, "give hours, days or when"),
        ({"segments": {"x": "dark"}}, "'dark' needs light, which no file gives"),
        ({"segments": {"x": {"hours": "0-6", "features": "sceen"}}}, "Did you mean 'screen'"),
        ({"segments": {"x": {"hours": "0-6", "features": "screen_regularity"}}}, "whole days"),
        ({"segments": {"sd": "0-6"}}, "Two features would be called 'screen_on_count_sd'"),
        ({"scaled_features": "screen"}, "add `scaling"),
    ],
)
def test_wrong_settings_are_named(tmp_path, time, message):
    with pytest.raises(InputError, match=message):
        days(tmp_path, {"screen": sessions(("06 10:00", "06 10:05"))}, **time)


def test_the_hourly_table_and_the_dictionary_as_a_user_gets_them(tmp_path):
    month = {"month": "2024-03"}
    files = {
        "P/screen.csv": sessions(("30 10:50", "30 11:20"), ("31 02:55", "31 04:05"), **month),
        "P/calls.csv": table([("30 09:00", "outgoing", 30)], "kind", "seconds", **month),
        "P/locations.csv": fixes([ms("2024-03-30 12:00")], 0, 0),
        "participants.csv": "participant\nP\n",
    }
    write(tmp_path / "data", files)
    config = {
        "name": "s",
        "data": {"format": "aware", "path": "data", "timezone": HELSINKI},
        "observed": {"judge": False},
        "time": {"hourly": True, "segments": {"night": "22:00-06:00", "weekend": "weekend"}},
    }
    snakemake(tmp_path, "--until", "features", config=config)
    results = tmp_path / "results/s/features"
    hourly = pd.read_csv(results / "hourly.csv").set_index(["date", "hour"])
    assert list(hourly.loc["2024-03-31"].index) == [0, 1, 2, *range(4, 24)]
    assert hourly["screen_unlock_minutes"].loc[lambda minutes: minutes != 0].to_dict() == {
        ("2024-03-30", 10): 10,
        ("2024-03-30", 11): 20,
        ("2024-03-31", 2): 5,
        ("2024-03-31", 4): 5,
    }
    assert list(hourly["calls_outgoing_count"]) == [0] * 9 + [1] + [0] * 37
    dictionary = pd.read_csv(results / "dictionary.csv", index_col="feature")
    assert list(dictionary.index) == list(pd.read_csv(results / "daily.csv"))[2:]
    assert "22:00-06:00" in dictionary.loc["screen_unlock_count_night", "description"]
    assert dictionary.loc["screen_unlock_count_weekend", "days_a_week"] == 2
    assert all("latitude" not in path.read_text() for path in results.iterdir())


def test_each_of_these_families_has_a_feature():
    families = {each.family for name in SENSORS for each in load_sensor(name).features}
    assert families >= {f"{kind}-{n}" for kind in ("LOC", "PHO") for n in range(1, 9)} | {"SPE-1"}
