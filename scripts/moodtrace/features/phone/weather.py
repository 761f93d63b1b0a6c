"""The weather where the participant is."""

from collections.abc import Iterator

import pandas as pd

from moodtrace.arrays import Bools
from moodtrace.features.phone.readings import mean, total
from moodtrace.features.sensor import Columns, Feature, Sensor
from moodtrace.localtime import Calendar
from moodtrace.options import Options

_SOURCE = "Doryab et al. 2014"
# Each averaged column's feature, unit and possible values.
_AVERAGED = {
    "temperature": ("weather_mean_temperature_celsius", "degrees Celsius", -90, 60),
    "humidity": ("weather_mean_humidity_percent", "percent", 0, 100),
    "cloudiness": ("weather_mean_cloudiness_percent", "percent", 0, 100),
    "pressure": ("weather_mean_pressure_hpa", "hPa", 300, 1100),
    "wind": ("weather_mean_wind_mps", "m/s", 0, 120),
}
FEATURES = (
    *(
        Feature(name, unit, f"Mean {column} of the reports.", _SOURCE, family="CON-3")
        for column, (name, unit, _, _) in _AVERAGED.items()
    ),
    Feature(
        "weather_precipitation_mm",
        "mm",
        "Sum of the reports' precipitation, each being what fell since the report before.",
        _SOURCE,
        family="CON-3",
    ),
)


def unusable(events: pd.DataFrame, settings: Options) -> Iterator[tuple[str, Bools]]:
    for column, (_, unit, low, high) in _AVERAGED.items():
        values = events[column].to_numpy()
        yield f"{column} outside {low} to {high} {unit}", (values < low) | (values > high)
    yield "negative precipitation", events["precipitation"].to_numpy() < 0


def compute(events: pd.DataFrame, calendar: Calendar, settings: Options) -> Columns:
    day = calendar.day(events["time"].to_numpy())
    return {
        name: mean(calendar, day, events[column].to_numpy())
        for column, (name, *_) in _AVERAGED.items()
    } | {"weather_precipitation_mm": total(calendar, day, events["precipitation"].to_numpy())}


SENSOR = Sensor(FEATURES, compute, unusable=unusable)
