"""The data that the phone sent and received."""

from collections.abc import Iterator

import pandas as pd

from moodtrace.arrays import Bools
from moodtrace.features.readings import in_family
from moodtrace.features.sensor import ByHour, Sensor, Values
from moodtrace.localtime import Calendar
from moodtrace.options import Options

_MEGABYTE = 1e6
_WORDS = {
    "received": ("Data received", "received"),
    "sent": ("Data sent", "sent"),
    "mobile": ("Mobile data", "received and sent over the mobile network"),
    "wifi": ("Wi-Fi data", "received and sent over Wi-Fi"),
}
FEATURES = tuple(
    in_family("PHO-11", filled=True)(
        f"traffic_{name}_mb", "MB", f"Millions of bytes {words}.", label=label
    )
    for name, (label, words) in _WORDS.items()
)


def unusable(events: pd.DataFrame, settings: Options) -> Iterator[tuple[str, Bools]]:
    # AWARE logs differences between counters, which Android resets.
    yield "negative bytes", ((events["received"] < 0) | (events["sent"] < 0)).to_numpy()


def compute(events: pd.DataFrame, calendar: Calendar, settings: Options) -> Values:
    time, both = events["time"].to_numpy(), events["received"] + events["sent"]
    amounts = {name: events[name] for name in ("received", "sent")}
    amounts |= {link: both * (events["kind"] == link) for link in ("mobile", "wifi")}
    return {
        f"traffic_{name}_mb": ByHour(calendar.count(time, amount.to_numpy()) / _MEGABYTE)
        for name, amount in amounts.items()
    }


SENSOR = Sensor(FEATURES, compute, unusable=unusable)
