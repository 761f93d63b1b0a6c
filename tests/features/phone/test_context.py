"""Light, weather and momentary answers."""

import json

import pytest

from readers.samples import DAY, at, lines, reasons
from support import AsLogged


def test_light_is_summed_up_by_reading_and_by_time(tmp_path):
    rows = [("09:00", 0), ("09:10", 4), ("09:20", 200), ("09:25", 2000), ("12:00", 1)]
    light = lines(
        "timestamp,double_light_lux", *((at(t), lux) for t, lux in rows), (at("13:00"), -1)
    )
    study = AsLogged(tmp_path, {"P01/light.csv": light})
    day = study.daily.loc["P01", DAY]
    assert day.filter(like="light_").to_dict() == pytest.approx(
        {
            "light_count": 5,
            "light_mean_lux": 441,
            "light_median_lux": 4,
            "light_sd_lux": ((441**2 + 437**2 + 241**2 + 1559**2 + 440**2) / 4) ** 0.5,
            "light_min_lux": 0,
            "light_max_lux": 2000,
            "light_dark_minutes": 50,
            "light_medium_minutes": 5,
            "light_bright_minutes": 30,
            "light_dark_count": 2,
        }
    )
    assert reasons(study, "light") == {"kept": 5, "negative illuminance": 1}


def test_weather_of_several_people_in_one_file(tmp_path):
    weather = lines(
        "participant,timestamp,temperature,humidity,precipitation",
        ("P01", at("09:00"), -2, 80, 0.5),
        ("P01", at("15:00"), 4, "", 1),
        ("P02", at("15:00"), 10, 50, ""),
    )
    daily = AsLogged(tmp_path, {"weather.csv": weather}).daily.xs(DAY, level="date")
    assert daily["weather_mean_temperature_celsius"].tolist() == [1, 10]
    assert daily["weather_mean_humidity_percent"].tolist() == [80, 50]
    assert daily["weather_precipitation_mm"].fillna(-1).tolist() == [1.5, -1]
    assert "sensing_hours" not in daily


def test_every_pam_answer_keeps_its_time(tmp_path):
    given = [("20:30", 16), ("08:15", 3), ("08:45", 7), ("08:15", 3)]
    answers = [{"picture_idx": n, "resp_time": at(t) // 1000} for t, n in given]
    files = {"EMA/response/PAM/PAM_u00.json": json.dumps(answers)}
    pam = AsLogged(tmp_path, files, format="studentlife").surveys["pam"]
    assert pam[["time", "hour", "score:total"]].to_numpy().tolist() == [
        [at("08:15"), 8, 3],
        [at("08:45"), 8, 7],
        [at("20:30"), 20, 16],
    ]


def test_weather_that_names_nobody_holds_for_everyone(tmp_path):
    files = {
        "participants.csv": lines(
            "participant,timezone,exclude", "P01,,", "P02,Asia/Tokyo,", "P03,,yes"
        ),
        "weather.csv": lines("timestamp,temperature", (at("09:00"), 2), (at("21:00"), 6)),
    }
    assert AsLogged(tmp_path, files).daily["weather_mean_temperature_celsius"].to_dict() == {
        ("P01", DAY): 4,
        ("P02", DAY): 2,
        ("P02", "2024-03-05"): 6,
    }


def test_openweather_in_either_unit(tmp_path):
    reports = lines(
        "timestamp,temperature,unit,humidity,pressure,wind_speed,cloudiness,rain",
        (at("09:00"), 20, "metric", 40, 1000, 2, 0, 3),
        (at("10:00"), 50, "imperial", 60, 1010, 10, 50, 3),
    )
    day = AsLogged(tmp_path, {"P01/plugin_openweather.csv": reports}).daily.loc["P01", DAY]
    assert day.dropna().to_dict() == pytest.approx(
        {
            "weather_mean_temperature_celsius": 15,
            "weather_mean_humidity_percent": 50,
            "weather_mean_cloudiness_percent": 25,
            "weather_mean_pressure_hpa": 1005,
            "weather_mean_wind_mps": (2 + 4.4704) / 2,
        }
    )
