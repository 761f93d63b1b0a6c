"""Days that have no date.

Windows and joins work on dates, so such days get invented ones. These lie after 2100, where no
real date may, and the span that one lies in says what is known of it.
"""

import numpy as np
import pandas as pd

from moodtrace.arrays import Array, Bools, Ints
from moodtrace.localtime import as_days

MOST_DAYS = 3650
"""Day numbers may lie this far to either side of 0."""
NO_DAY, DAY_ZERO, FIRST_MONDAY = map(
    int, as_days(np.array(["2101-01-01", "2150-01-01", "2200-01-06"], "datetime64[D]"))
)
"""For a row that sums up a person; for numbered days; and for days whose weekday is known."""
UNKNOWN_WEEKDAY = -1
_NAMES = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")


def is_invented(days: Array) -> Bools:
    return days >= NO_DAY


def weekdays(days: Array) -> Ints:
    """From 0 for Monday to 6, or `UNKNOWN_WEEKDAY`."""
    unknown = is_invented(days) & (days < FIRST_MONDAY - 2 * MOST_DAYS)
    return np.where(unknown, UNKNOWN_WEEKDAY, (days.astype(np.int64) - FIRST_MONDAY) % 7)


def _name(day: int) -> str:
    if day < NO_DAY:
        return str(np.datetime64(day, "D"))
    if day < DAY_ZERO - 2 * MOST_DAYS:
        return ""
    if day < FIRST_MONDAY - 2 * MOST_DAYS:
        return f"day {day - DAY_ZERO}"
    week, weekday = divmod(day - FIRST_MONDAY, 7)
    return f"week {week + 1} {_NAMES[weekday]}"


def date_labels(dates: Array) -> Array:
    """As text: a real date, "day 3", "week 1 Wed", or nothing."""
    days, which = np.unique(as_days(dates), return_inverse=True)
    names = np.array([_name(day) for day in days.tolist()], dtype=object)
    return np.where(np.isnat(dates), "", names[which])


def with_date_labels(table: pd.DataFrame) -> pd.DataFrame:
    """A result without invented dates, in any of its columns of dates or instants."""
    for name in table.select_dtypes(["datetime", "datetimetz"]):
        moments = table[name].dt.tz_localize(None)
        if (invented := is_invented(as_days(moments.to_numpy()))).any():
            text = pd.Series(date_labels(moments.to_numpy()), table.index, "str")
            if table[name].dt.tz:
                clock = text + moments.dt.strftime(" %H:%M:%S")
                text = clock.where(invented, table[name].astype("str"))
            table = table.assign(**{name: text})
    return table


def dates_from_labels(text: pd.Series) -> pd.Series:
    """The dates or instants of a column that was read back from a result."""
    parts = text.astype("str").str.extract(r"^(?:day (-?\d+)|week (-?\d+) (\w{3}))( .+)?$")
    weekday = parts[2].map({name: at for at, name in enumerate(_NAMES)})
    days = (DAY_ZERO + parts[0].astype(float)).fillna(
        FIRST_MONDAY + 7 * (parts[1].astype(float) - 1) + weekday.astype(float)
    )
    iso = pd.to_datetime(days, unit="D").dt.strftime("%Y-%m-%d") + parts[3].fillna("")
    return pd.to_datetime(iso.fillna(text), format="ISO8601", utc=True)
