"""Sleep, estimated from the spells in which the phone lay unused, in the dark or charging."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from pydantic import Field

from moodtrace.arrays import Bools, Floats, Ints, merge_spans
from moodtrace.features.measures import extreme, per_day
from moodtrace.features.phone.light import DARK_LUX, holds_until
from moodtrace.features.readings import held_until, in_family, spell_starts
from moodtrace.features.sensor import Columns, Sensor
from moodtrace.localtime import HOUR, MINUTE, QUARTER, Calendar, covered
from moodtrace.options import Options
from moodtrace.streams.phone import CHARGING, FULL, SPELL_KINDS

_SHORTEST = HOUR
# A longer spell is a phone that was left behind, or a gap in sensing.
_LONGEST = 16 * HOUR
_NEARLY_ALL = 0.95
_DAY_MINUTES = 24 * 60
_WORDS = {"dark": "in the dark", "locked": "unused", "charging": "plugged in"}
_feature = in_family("SLEEP", needs="night", relies_on="screen", whole_days=True)
FEATURES = (
    _feature(
        "phone_sleep_minutes",
        "minutes",
        "The largest of the times for which the phone was in the dark, unused or plugged in, in "
        "the night that ends on the day (22:00 to 10:00 by default). It follows how much the "
        "phone is used in the evening and morning as well as sleep.",
        label="Night-time with the phone at rest",
    ),
    *(
        _feature(
            f"phone_sleep_{kind}_minutes",
            "minutes",
            f"The night's time in spells of 1 to 16 hours with the phone {words}.",
            label=f"Night-time with the phone {words}",
        )
        for kind, words in _WORDS.items()
    ),
    _feature(
        "phone_sleep_longest_minutes",
        "minutes",
        "The whole length of the longest unused spell whose middle lies in the night.",
        label="Longest night-time pause in phone use",
    ),
    _feature(
        "phone_sleep_start_minute",
        "minute of day",
        "Start of the night's longest unused spell. It is negative before midnight.",
        pooling="circular",
        label="Start of the night's pause in phone use",
    ),
    _feature(
        "phone_sleep_end_minute",
        "minute of day",
        "End of the night's longest unused spell.",
        pooling="circular",
        label="End of the night's pause in phone use",
    ),
)
Spells = tuple[Ints, Ints]


class Settings(Options):
    """`features.phone_sleep`"""

    from_hour: int = Field(22, ge=15, le=24, description="The hour at which the night starts.")
    to_hour: int = Field(10, ge=1, le=13, description="The hour at which it ends.")
    dark_lux: float = Field(DARK_LUX, gt=0, description="Less light than this is dark.")


def unusable(events: pd.DataFrame, settings: Settings) -> Iterator[tuple[str, Bools]]:
    if "start" in events:
        length = (events["time"] - events["start"]).to_numpy()
        yield "spell not of 1 to 16 hours", (length < _SHORTEST) | (length > _LONGEST)


def _unused_spells(screen: pd.DataFrame) -> Spells:
    """From the screen going dark to the next unlock; a notification's glow is no use."""
    time, state = screen["time"].to_numpy(), screen["state"]
    unlock = state == "unlocked"
    logs_unlocks = unlock.groupby(screen["device"]).cummax()
    in_use = (unlock | (state == "on") & ~logs_unlocks).to_numpy()
    telling = in_use | state.isin(("off", "locked", "shutdown")).to_numpy()
    return _spells(time[telling], held_until(time[telling], _LONGEST + 1), ~in_use[telling])


def _spells(time: Ints, until: Ints, in_state: Bools) -> Spells:
    first = spell_starts(time, until, in_state)
    start, end = time[first & in_state], until[np.roll(first, -1) & in_state]
    plausible = (end - start >= _SHORTEST) & (end - start <= _LONGEST)
    return start[plausible], end[plausible]


class _Nights:
    def __init__(self, calendar: Calendar, settings: Settings) -> None:
        self.calendar, self.settings = calendar, settings
        self._quarters, self._of_quarter = self.containing(calendar.quarters)

    def containing(self, instants: Ints) -> tuple[Ints, Ints]:
        """The instants that lie in a night, and the day on which that night ends."""
        quarters = self.calendar.quarters
        instants = instants[(instants >= quarters[0]) & (instants <= quarters[-1])]
        night = self.of(instants)
        return instants[night >= 0], night[night >= 0]

    def of(self, instants: Ints) -> Ints:
        """-1 in the daytime."""
        hour = self.calendar.minute_of_day(instants) // 60
        evening = hour >= self.settings.from_hour
        day = self.calendar.day(instants) + evening
        at_night = evening | (hour < self.settings.to_hour)
        return np.where(at_night & (day < len(self.calendar)), day, -1)

    def minutes(self, start: Ints, end: Ints) -> Floats:
        inside = covered(start, end, self._quarters + QUARTER) - covered(start, end, self._quarters)
        return per_day(self.calendar, self._of_quarter, inside) / MINUTE

    def within(self, start: Ints, end: Ints) -> Bools:
        """Whether the spans hold nearly all of each night."""
        length = per_day(self.calendar, self._of_quarter) * QUARTER / MINUTE
        return np.asarray(self.minutes(start, end) >= np.maximum(_NEARLY_ALL * length, 1))


def _longest(nights: _Nights, start: Ints, end: Ints) -> Columns:
    calendar, night = nights.calendar, nights.of((start + end) // 2)
    start, end, night = (values[night >= 0] for values in (start, end, night))
    longest = extreme(calendar, night, end - start, np.fmax)
    best = end - start == longest[night]
    columns: Columns = {"phone_sleep_longest_minutes": longest / MINUTE}
    for name, edge in (("start", start[best]), ("end", end[best])):
        minute = calendar.minute_of_day(edge) + _DAY_MINUTES * (calendar.day(edge) - night[best])
        columns[f"phone_sleep_{name}_minute"] = extreme(calendar, night[best], minute, np.fmin)
    return columns


def compute(
    events: pd.DataFrame,
    calendar: Calendar,
    settings: Settings,
    light: pd.DataFrame | None = None,
    battery: pd.DataFrame | None = None,
) -> Columns:
    """`events` are logged spells, each at the time of its end, or else the screen's events."""
    nights, none = _Nights(calendar, settings), np.array([], np.int64)
    spells: dict[str, Spells] = dict.fromkeys(SPELL_KINDS, (none, none))
    sensed = dict.fromkeys(SPELL_KINDS, np.zeros(len(calendar), dtype=bool))
    if "start" in events:
        for kind in SPELL_KINDS:
            own = events[events["kind"] == kind]
            spells[kind] = merge_spans(own["start"].to_numpy(np.int64), own["time"].to_numpy())
            sensed[kind] = np.logical_or.accumulate(nights.minutes(*spells[kind]) > 0)
    else:
        spells["locked"] = _unused_spells(events)
        sensed["locked"] = nights.minutes(*spells["locked"]) > 0
        if light is not None:
            time, dark = light["time"].to_numpy(), light["lux"].to_numpy() < settings.dark_lux
            until = holds_until(time)
            spells["dark"], sensed["dark"] = _spells(time, until, dark), nights.within(time, until)
        if battery is not None:
            known = battery[battery["status"].between(CHARGING, FULL)]
            time, plugged = known["time"].to_numpy(), known["status"].isin((CHARGING, FULL))
            # A full battery logs nothing until it is unplugged.
            until = held_until(time, _LONGEST + 1)
            spells["charging"] = _spells(time, until, plugged.to_numpy())
            ends = np.where(until - time > _LONGEST, time, until)
            sensed["charging"] = nights.within(time, ends)
    minutes = {kind: nights.minutes(*spells[kind]) for kind in _WORDS}
    greatest = np.max(list(minutes.values()), axis=0)
    columns = {
        f"phone_sleep_{kind}_minutes": np.where(sensed[kind], values, np.nan)
        for kind, values in minutes.items()
    }
    columns |= {"phone_sleep_minutes": greatest} | _longest(nights, *spells["locked"])
    # A night with no spell, or only the edge of one, was more likely unsensed than sleepless.
    has_spell = greatest >= _SHORTEST / MINUTE
    return {name: np.where(has_spell, values, np.nan) for name, values in columns.items()}


SENSOR = Sensor(
    FEATURES,
    compute,
    Settings,
    unusable,
    also_reads=("light", "battery"),
    night=lambda settings: (settings.from_hour - 24, 24 - settings.from_hour + settings.to_hour),
)
