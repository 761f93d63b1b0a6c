"""The weather where the participant is."""

import pandas as pd

from moodtrace.features.phone.readings import in_family, mean, total
from moodtrace.features.sensor import Columns, Sensor
from moodtrace.localtime import Calendar
from moodtrace.options import Options

# Each averaged column's feature and unit.
_AVERAGED = {
    "temperature": ("weather_mean_temperature_celsius", "degrees Celsius"),
    "humidity": ("weather_mean_humidity_percent", "percent"),
    "cloudiness": ("weather_mean_cloudiness_percent", "percent"),
    "pressure": ("weather_mean_pressure_hpa", "hPa"),
    "wind": ("weather_mean_wind_mps", "m/s"),
}
_feature = in_family("CON-3")
FEATURES = (
    *(
        _feature(name, unit, f"Mean {column} of the reports.")
        for column, (name, unit) in _AVERAGED.items()
    ),
    _feature(
        "weather_precipitation_mm",
        "mm",
        "Sum of the reports' precipitation, each being what fell since the report before.",
    ),
)


def compute(events: pd.DataFrame, calendar: Calendar, settings: Options) -> Columns:
    day = calendar.day(events["time"].to_numpy())
    return {
        name: mean(calendar, day, events[column].to_numpy())
        for column, (name, _) in _AVERAGED.items()
    } | {"weather_precipitation_mm": total(calendar, day, events["precipitation"].to_numpy())}


SENSOR = Sensor(FEATURES, compute)
