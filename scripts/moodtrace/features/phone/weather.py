"""The weather where the participant is."""

import numpy as np
import pandas as pd

from moodtrace.arrays import merge_spans
from moodtrace.features.holding import read_until
from moodtrace.features.measures import per_day
from moodtrace.features.readings import in_family, mean
from moodtrace.features.sensor import OBSERVED, Sensor, Values
from moodtrace.localtime import DAY, HOUR, Calendar
from moodtrace.options import Options

# Each averaged column's feature and unit.
_AVERAGED = {
    "temperature": ("weather_mean_temperature_celsius", "degrees Celsius"),
    "humidity": ("weather_mean_humidity_percent", "percent"),
    "cloudiness": ("weather_mean_cloudiness_percent", "percent"),
    "pressure": ("weather_mean_pressure_hpa", "hPa"),
    "wind": ("weather_mean_wind_mps", "m/s"),
}
_feature = in_family("CON-3", needs="whole_day", spot=True)
FEATURES = (
    *(
        _feature(name, unit, f"Mean {column} of the reports.", label=f"Outdoor {column}")
        for column, (name, unit) in _AVERAGED.items()
    ),
    _feature(
        "weather_precipitation_mm",
        "mm",
        "Sum of the reports' precipitation, each being what fell since the report before.",
        label="Precipitation",
    ),
)


def compute(events: pd.DataFrame, calendar: Calendar, settings: Options) -> Values:
    time, rain = events["time"].to_numpy(), events["precipitation"].to_numpy()
    day, measured = calendar.day(time), ~np.isnan(rain)
    fell = per_day(calendar, day[measured], rain[measured])
    # A report stands for the time on both sides of it: a day's only report is the day's weather.
    reach = (read_until(time, 3 * HOUR, DAY) - time) // 2
    return {
        **{
            name: mean(calendar, day, events[column].to_numpy())
            for column, (name, _) in _AVERAGED.items()
        },
        "weather_precipitation_mm": np.where(per_day(calendar, day[measured]) > 0, fell, np.nan),
        OBSERVED: calendar.minutes(*merge_spans(time - reach, time + 2 * reach)),
    }


SENSOR = Sensor(FEATURES, compute)
