"""Shares and dates as the preview says them."""

import numpy as np
import pandas as pd

from moodtrace.undated import date_labels


def share(part: float, whole: float) -> str:
    """Never 0% of something, or 100% of less than all."""
    percent = round(100 * part / whole)
    if 0 < part < whole and percent in (0, 100):
        return "over 99%" if percent else "under 1%"
    return f"{percent}%"


def day(date: pd.Timestamp) -> str:
    return str(date_labels(np.array([date], "datetime64[s]"))[0])
