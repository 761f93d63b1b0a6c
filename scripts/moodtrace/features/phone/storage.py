"""How full the phone's storage is."""

import pandas as pd

from moodtrace.arrays import ratio
from moodtrace.features.readings import in_family, mean
from moodtrace.features.sensor import Columns, Sensor
from moodtrace.localtime import Calendar
from moodtrace.options import Options

_feature = in_family("PHO-16", needs="nothing")
FEATURES = (
    _feature(
        "storage_used_gb", "GB", "Mean of the billions of bytes in use.", label="Storage used"
    ),
    _feature(
        "storage_used_share",
        "0 to 1",
        "Mean share of the storage that is in use.",
        label="Share of storage used",
    ),
)


def compute(events: pd.DataFrame, calendar: Calendar, settings: Options) -> Columns:
    day, used = calendar.day(events["time"].to_numpy()), events["used_bytes"].to_numpy()
    return {
        "storage_used_gb": mean(calendar, day, used / 1e9),
        "storage_used_share": mean(calendar, day, ratio(used, events["total_bytes"])),
    }


SENSOR = Sensor(FEATURES, compute)
