"""The Bluetooth devices and Wi-Fi access points that the phone saw or joined."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from moodtrace.arrays import Bools, Ints
from moodtrace.features.measures import extreme, per_day, totals_by_kind
from moodtrace.features.readings import in_family
from moodtrace.features.sensor import ByHour, Sensor, Values
from moodtrace.localtime import Calendar
from moodtrace.options import Options

# What Android and iOS give to an app that may not know the address.
_WITHHELD = ("02:00:00:00:00:00", "00:00:00:00:00:00", "null", "(null)", "na", "\\n")
_MEANINGS = {
    "count": ("Sightings of {}s", "Number of sightings of {one}."),
    "distinct_count": ("Different {}s", "Different {many}, by address."),
    "top_count": (
        "Sightings of the top {}",
        "Number of sightings of the address that was seen most often that day.",
    ),
    "new_count": (
        "New {}s",
        "Different {many} that appear in the participant's data for the first time.",
    ),
}
# New devices are met while awake, and those at home are sighted all night.
_NEEDS: dict[str, dict[str, Any]] = {
    "count": {"needs": "whole_day", "filled": True},
    "distinct_count": {},
    "top_count": {"needs": "whole_day"},
    "new_count": {},
}


def _addresses(events: pd.DataFrame) -> tuple[Ints, pd.Index]:
    """A number for each row's address, and the addresses. Exports differ in their case."""
    written, spellings = pd.factorize(events["address"])
    same, addresses = pd.factorize(spellings.str.lower())
    return same[written], addresses


def unusable(events: pd.DataFrame, settings: Options) -> Iterator[tuple[str, Bools]]:
    address, addresses = _addresses(events)
    yield "address withheld", addresses.isin(_WITHHELD)[address]


def _compute(stream: str, events: pd.DataFrame, calendar: Calendar, settings: Options) -> Values:
    day, address = calendar.day(events["time"].to_numpy()), _addresses(events)[0]
    day_of_pair, sightings = totals_by_kind(day, address)
    return {
        f"{stream}_count": ByHour(calendar.count(events["time"].to_numpy())),
        f"{stream}_distinct_count": per_day(calendar, day_of_pair),
        f"{stream}_top_count": extreme(calendar, day_of_pair, sightings, np.fmax),
        f"{stream}_new_count": per_day(calendar, day[np.unique(address, return_index=True)[1]]),
    }


def _sensor(stream: str, thing: str, one: str, many: str) -> Sensor:
    features = tuple(
        in_family("CON-2", whole_days=name == "new_count", **_NEEDS[name])(
            f"{stream}_{name}",
            "count",
            meaning.format(one=one, many=many),
            label=label.format(thing),
        )
        for name, (label, meaning) in _MEANINGS.items()
    )
    return Sensor(features, partial(_compute, stream), unusable=unusable)


BLUETOOTH = _sensor("bluetooth", "Bluetooth device", "a device in a scan", "devices")
WIFI_VISIBLE = _sensor(
    "wifi_visible", "nearby Wi-Fi point", "an access point in a scan", "access points"
)
WIFI_CONNECTED = _sensor(
    "wifi_connected", "joined Wi-Fi point", "the access point in use", "access points joined"
)
