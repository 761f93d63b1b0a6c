"""The states on which another stream's features can be conditioned, by their stream's name."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from moodtrace.features import load_sensor
from moodtrace.features.location.sensor import home_spells
from moodtrace.features.periods import Spells
from moodtrace.features.phone.light import Settings as LightSettings
from moodtrace.features.phone.light import holds_until
from moodtrace.features.phone.screen import lit_spells
from moodtrace.localtime import Calendar, Clock


def _dark_spells(events: pd.DataFrame, calendar: Calendar, settings: LightSettings) -> Spells:
    time = events["time"].to_numpy()
    return Spells(time, holds_until(time), events["lux"].to_numpy() < settings.dark_lux)


_SPELLS: dict[str, Callable[..., Spells]] = {
    "location": home_spells,
    "light": _dark_spells,
    "screen": lit_spells,
}


def spells(stream: str, events: pd.DataFrame, clock: Clock, given: dict[str, Any]) -> Spells | None:
    """None if the stream has no usable row."""
    sensor = load_sensor(stream)
    settings = sensor.settings.model_validate(given)
    if not len(usable := sensor.screen_rows(events, settings)[0]):
        return None
    return _SPELLS[stream](usable, Calendar(clock, usable["time"].to_numpy()), settings)
