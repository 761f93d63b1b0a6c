"""Battery rows on one scale: levels in percent, and Android's status codes."""

import numpy as np
import pandas as pd

from moodtrace.arrays import Bools, Ints
from moodtrace.readers.rows.tally import Rows
from moodtrace.streams.phone import DISCHARGING, FULL

# AWARE's first iOS client wrote Apple's own codes.
_IOS_UNPLUGGED, _IOS_FULL = 1, 3
_LOWEST_FULL_PERCENT = 95


def _latest_evidence(yes: Bools, no: Bools, device: Ints, at_first: Bools | bool) -> Bools:
    """What each phone's latest telling row showed, so that later rows change nothing."""
    shown = pd.Series(np.where(yes | no, yes, np.nan)).groupby(device).ffill().to_numpy()
    return np.where(np.isnan(shown), at_first, shown == 1)


def resolve_battery(rows: Rows, platforms: list[str]) -> None:
    device, status, scale = rows["device"], rows["status"], rows["scale"]
    # iOS gives a negative level when it knows none.
    level = np.where(rows["level"] < 0, np.nan, rows["level"])
    is_fraction = _latest_evidence((level > 0) & (level < 1), level > 1, device, at_first=True)
    level = level * (100 / np.where(scale > 0, scale, np.where(is_fraction, 1, 100)))
    platform = np.array(platforms)[device]
    apples_codes = (platform != "android") & _latest_evidence(
        status == _IOS_UNPLUGGED,
        (status < 0)
        | (status > _IOS_FULL)
        | (status == _IOS_FULL) & (level < _LOWEST_FULL_PERCENT),
        device,
        at_first=platform == "ios",
    )
    rows.columns["level"] = level
    rows.columns["status"] = np.select(
        [apples_codes & (status == _IOS_UNPLUGGED), apples_codes & (status == _IOS_FULL)],
        [DISCHARGING, FULL],
        status,
    )
    rows.drop("level over 100%", level > 100.5)
