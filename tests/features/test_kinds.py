"""Features by the user's tables of places and apps, and the other measures of use, by hand."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics.pairwise import haversine_distances

from moodtrace.config.load import load_study
from moodtrace.errors import InputError
from moodtrace.features import load_sensor
from moodtrace.features.location.places import Place, nearest_place
from moodtrace.features.location.track import EARTH_RADIUS_M, on_earth
from moodtrace.localtime import HOUR, MINUTE, Clock
from moodtrace.steps.features.sensor import MeasureSensor
from moodtrace.steps.study.plan import Plan
from support import HELSINKI, METRES_A_DEGREE, AsLogged, Read, fixes, ms, write

NAN = np.nan
START = ms("2024-05-06")


def table(rows, *columns):
    rows = [(ms(f"2024-05-{time}"), *rest) for time, *rest in rows]
    return pd.DataFrame(rows, columns=["time", *columns])


def expect(found, tolerance=1e-9, **columns):
    for name, values in columns.items():
        np.testing.assert_allclose(found[name], values, atol=tolerance, err_msg=name)


def day_out():
    """Home, 8 hours 6 km north, an hour 3 km north, home; 300 m a minute on the way."""
    minute = np.arange(1441)
    north = np.interp(minute, [480, 500, 980, 990, 1050, 1060], [0, 6000, 6000, 3000, 3000, 0])
    return fixes(START + minute * MINUTE, 0, north)


def places(*rows):
    rows = [(kind, 60 + north / METRES_A_DEGREE, 25, *rest) for kind, north, *rest in rows]
    return pd.DataFrame(rows, columns=["Kind", "Latitude", "Longitude", "radius_m", "participant"])


def test_time_on_the_move_at_lesser_places_and_the_reach_from_home():
    rows = day_out().assign(speed=lambda rows: np.where(rows.index < 720, 1.0, -1), provider="gps")
    rows.loc[:359, ["provider", "accuracy"]] = "network", 30
    day = load_sensor("location").daily(rows, Clock(HELSINKI)).iloc[0]
    expect(
        day,
        3,
        location_moving_minutes=40,
        location_second_place_minutes=480,
        location_third_place_minutes=60,
    )
    expect(
        day,
        0.001,
        location_max_home_distance_km=6,
        location_accuracy_m=15,
        location_gps_share=0.75,
        location_reported_speed_kmh=3.6,
    )
    assert "location_latitude" not in day


def test_time_at_the_nearest_place_that_reaches_the_person(tmp_path):
    known = places(
        ("Campus", 6400, 1000, "NA"),
        ("Coffee shop", 6150, None, ""),
        ("bar", 3060, None, ""),
        ("gym", 3020, None, "A"),
        ("shop", 1500, None, ""),
    )
    files = {"A/locations.csv": day_out(), "B/locations.csv": day_out(), "places.csv": known}
    expect(
        Read(tmp_path, files).daily.dropna(subset="location_entropy"),
        1,
        location_at_campus_minutes=[480, 480],
        location_at_coffee_shop_minutes=[0, 0],
        location_at_gym_minutes=[60, 0],
        location_at_bar_minutes=[0, 60],
        location_at_shop_minutes=[0, 0],
    )


@settings(max_examples=20, deadline=None, derandomize=True)
@given(seed=st.integers(0, 999), north=st.floats(-85, 85), east=st.floats(-179, 179))
def test_the_nearest_place_is_that_of_a_full_search(seed, north, east):
    random = np.random.default_rng(seed)
    points, centres = (random.normal([north, east], 0.003, (n, 2)) for n in (100, 15))
    points, radius = points.repeat(2, axis=0), random.uniform(30, 300, 15)
    metres = EARTH_RADIUS_M * haversine_distances(np.radians(points), np.radians(centres))
    reached = np.where(metres <= radius, metres, np.inf)
    known = [Place("x", *centre, reach) for centre, reach in zip(centres, radius, strict=True)]
    np.testing.assert_array_equal(
        nearest_place(on_earth(*points.T), known, 100),
        np.where((metres <= radius).any(axis=1), reached.argmin(axis=1), -1),
    )


def test_a_change_to_the_table_changes_the_spec_and_its_form_does_not(tmp_path):
    def spec(text):
        write(tmp_path, {"mine.csv": text})
        config = {"features": {"location": {"places": str(tmp_path / "mine.csv")}}}
        Read(
            tmp_path, {} if (tmp_path / "data").exists() else {"A/location.csv": day_out()}, config
        )
        jobs = Plan(load_study([tmp_path / "study.yaml"])).jobs
        return [jobs.content(each) for each in jobs.of(MeasureSensor)]

    first = spec("kind,latitude,longitude\ngym,60.5,25\nbar,61,25\n")
    assert spec("\ufeffKind;Lat;Lon\r\nbar;61;25\r\ngym;60,5;25\r\n;;\r\n") == first
    assert spec("kind,latitude,longitude\ngym,60.6,25\nbar,61,25\n") != first


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("kind,latitude\ngym,60\n", "there is no column 'longitude'"),
        ("kind,latitude,longitude\n", "has no rows"),
        ('kind,lat,lon,radius\ngym,60,25,"1,500"\n', "row 2, column 'radius'.*Write 1500"),
        ("kind,latitude,longitude\ngym,60,25\n,61,25\n", "row 3, column 'kind': the cell is empty"),
        ("kind,latitude,longitude\ngym,160.12345,25\n", "row 2, column 'latitude': not a number"),
        ("kind,latitude,longitude\ngym,60,25\nbar,NA,25\n", "row 3, column 'latitude'"),
        ("kind,latitude,longitude,participant\ngym,60,25,A1\n", "no participant 'A1'"),
    ],
)
def test_a_wrong_table_of_places_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        Read(tmp_path, {"A/locations.csv": day_out(), "places.csv": text})


def test_an_app_is_in_use_until_the_next_or_until_the_screen_goes_off(tmp_path):
    apps = [
        ("06 09:59:59.5", "chat"),
        ("06 10:04:59.5", "launcher"),
        ("06 10:06", "maps"),
        ("06 12:00", "alarm"),
        ("06 23:50", "chat"),
        ("07 09:00", "maps"),
        ("08 09:00", "chat"),
    ]
    screen = [
        ("06 10:00", 1),
        ("06 10:00:05", 3),
        ("06 10:16", 0),
        ("06 23:50", 3),
        ("07 00:20", 0),
    ]
    files = {
        "P/apps.csv": table(apps, "app"),
        "P/screen.csv": table(screen, "screen_status"),
        "app_categories.csv": "package_name,genre\nchat,Social\nmaps,travel\nother,games\n",
    }
    expect(
        AsLogged(tmp_path, files, {"features": {"apps": {"ignore": "launcher"}}}).daily,
        apps_minutes=[5 + 10 + 10, 20, NAN],
        apps_use_mean_minutes=[15, NAN, NAN],
        apps_use_sd_minutes=[175**0.5, NAN, NAN],
        apps_use_min_minutes=[5, NAN, NAN],
        apps_use_max_minutes=[30, NAN, NAN],
        apps_in_social_minutes=[15, 20, NAN],
        apps_in_social_count=[2, 0, 1],
        apps_in_travel_count=[1, 1, 0],
        apps_in_games_count=[0, 0, 0],
        screen_on_minutes=[26, 20, 0],
        screen_last_unlock_minute=[23 * 60 + 50, NAN, NAN],
    )


def test_the_lengths_times_and_top_contact_of_calls():
    rows = [
        ("06 08:00", "incoming", 10, "a"),
        ("06 10:00", "outgoing", 20, "a"),
        ("06 12:00", "outgoing", 90, "b"),
        ("07 09:00", "missed", 0, "b"),
        ("08 09:00", "outgoing", 0, "b"),
        ("09 09:00", "outgoing", 5, ""),
    ]
    expect(
        load_sensor("calls").daily(table(rows, "kind", "seconds", "contact"), Clock(HELSINKI)),
        calls_talk_mean_seconds=[40, NAN, NAN, 5],
        calls_talk_median_seconds=[20, NAN, NAN, 5],
        calls_talk_sd_seconds=[1900**0.5, NAN, NAN, NAN],
        calls_talk_min_seconds=[10, NAN, NAN, 5],
        calls_talk_max_seconds=[90, NAN, NAN, 5],
        calls_top_contact_count=[2, 0, 1, NAN],
        calls_first_minute=[480, 540, 540, 540],
        calls_last_minute=[720, 540, 540, 540],
        calls_mean_minute=[600, 540, 540, 540],
        calls_sd_minute=[120, NAN, NAN, NAN],
    )


def test_the_times_and_top_contact_of_messages():
    rows = [("06 01:00", "sent", "a"), ("06 02:00", "received", "b"), ("06 06:00", "sent", "b")]
    expect(
        load_sensor("messages").daily(table(rows, "kind", "contact"), Clock(HELSINKI)),
        messages_top_contact_count=[2],
        messages_first_minute=[60],
        messages_last_minute=[360],
        messages_mean_minute=[180],
        messages_sd_minute=[25200**0.5],
    )


def test_the_lengths_of_conversations():
    start = START + HOUR * np.array([1, 3, 5])
    rows = pd.DataFrame(
        {"time": start, "start": start, "end": start + MINUTE * np.array([4, 10, 400])}
    )
    expect(
        load_sensor("conversation").daily(rows, Clock(HELSINKI)),
        conversation_mean_minutes=[7],
        conversation_sd_minutes=[18**0.5],
        conversation_min_minutes=[4],
        conversation_max_minutes=[10],
    )
