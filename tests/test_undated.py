"""Invented dates never pose as real ones."""

from datetime import date, timedelta

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from moodtrace.localtime import as_dates
from moodtrace.undated import (
    DAY_ZERO,
    FIRST_MONDAY,
    NO_DAY,
    dates_from_labels,
    weekdays,
    with_date_labels,
)


@settings(derandomize=True, max_examples=50)
@given(st.dates(date(2001, 1, 1), date(2100, 1, 1)), st.integers(-3650, 3650))
def test_a_weekday_is_right_or_unknown(real, number):
    days = np.array([(real - date(1970, 1, 1)).days, FIRST_MONDAY + number, DAY_ZERO + number])
    assert weekdays(days).tolist() == [real.weekday(), number % 7, -1]
    assert (date(1970, 1, 1) + timedelta(FIRST_MONDAY + number)).weekday() == number % 7


def test_results_show_what_is_known_of_a_day():
    dates = as_dates(np.array([19786, NO_DAY, NO_DAY + 1, DAY_ZERO + 3, FIRST_MONDAY + 9]))
    table = pd.DataFrame({"date": dates, "time": pd.to_datetime(dates, utc=True)})
    shown = with_date_labels(table)
    assert shown["date"].tolist() == ["2024-03-04", "", "", "day 3", "week 2 Wed"]
    assert shown["time"][[0, 3]].tolist() == ["2024-03-04 00:00:00+00:00", "day 3 00:00:00"]
    assert with_date_labels(table[:1]).equals(table[:1])
    for name in table:
        assert (
            dates_from_labels(shown[name][[0, 3, 4]]).tolist() == table["time"][[0, 3, 4]].tolist()
        )
