"""Hourly answers and features drawn directly, for checking forecasts over many studies."""

import numpy as np
import pandas as pd

from moodtrace.localtime import HOUR
from moodtrace.windows.sample import Sample

_FIRST_DAY = np.datetime64("2024-03-04", "s")


def draw_hours(
    people: int,
    days: int,
    features: int,
    seed: int,
    *,
    common: float = 0,
    personal: float = 0,
    staggered_days: int = 1,
) -> Sample:
    """Each person has a level, a drifting mood and habits, and answers in 10 hours of each day.

    The first feature moves mood by `common` SDs, plus `personal` for every second person and
    minus it for the others. The last feature is constant for a person, as a position would be.
    """
    random, tables = np.random.default_rng(seed), []
    names = [f"feature_{number}" for number in range(1, features + 1)]
    for person in range(people):
        day = np.arange(days).repeat(10) + random.integers(staggered_days)
        hour = np.concatenate(
            [np.sort(random.choice(np.arange(8, 24), 10, replace=False)) for _ in range(days)]
        )
        changes = random.normal(size=(len(day), features)) * (np.arange(features) < features - 1)
        drift = pd.Series(random.normal(size=len(day))).ewm(alpha=0.4).mean().to_numpy()
        slope = common + personal * (-1) ** person
        mood = (
            1.5 * random.normal()
            + 1.5 * drift
            + slope * changes[:, 0]
            + random.normal(0, 0.6, len(day))
        )
        date = _FIRST_DAY + day.astype("timedelta64[D]")
        time = (
            date.astype("datetime64[ms]").astype(np.int64)
            + hour * HOUR
            + random.integers(HOUR // 2, size=len(day))
        )
        about = {
            "participant": f"SYN{person:04}",
            "date": date,
            "time": time,
            "hour": hour,
            "outcome": 50 + 10 * mood,
        }
        tables.append(
            pd.DataFrame(about).join(
                pd.DataFrame(changes + random.normal(size=features), columns=names)
            )
        )
    return Sample(pd.concat(tables, ignore_index=True), names)
