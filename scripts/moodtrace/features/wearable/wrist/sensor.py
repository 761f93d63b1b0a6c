"""Activity, its rhythm and sleep, from the wrist's acceleration."""

from dataclasses import replace
from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import AfterValidator, Field

from moodtrace.arrays import Array, Bools, Floats, Ints
from moodtrace.features.measures import extreme, per_day
from moodtrace.features.reducing import ReducingSensor, as_epochs, runs
from moodtrace.features.sensor import ACTIVITY, ByHour, Emptied, Feature, Value, Values
from moodtrace.features.wearable.actigraph_wear import (
    ActigraphSettings,
    lookback,
    wear_of_minutes,
)
from moodtrace.features.wearable.binned import UNSOUND, binned
from moodtrace.features.wearable.bouts import bout_columns, bout_features
from moodtrace.features.wearable.minutes import Minutes
from moodtrace.features.wearable.rhythm import RhythmSettings, rhythm_columns, rhythm_features
from moodtrace.features.wearable.scored_sleep.angle import IN_WORDS, score_angles
from moodtrace.features.wearable.scored_sleep.measures import (
    sleep_columns,
    sleep_features,
    with_rule,
)
from moodtrace.features.wearable.wear import (
    WornSettings,
    only_on,
    where_worn,
    worn_enough,
    worn_feature,
)
from moodtrace.features.wearable.wrist.calibration import MOST_ERROR_G
from moodtrace.features.wearable.wrist.epochs import (
    EPOCH,
    MG,
    RawSettings,
    reduce,
    unusable,
)
from moodtrace.features.wearable.wrist.idle import with_idle_epochs
from moodtrace.localtime import MINUTE, NEVER, Calendar
from moodtrace.readers.devices.recording import STILL_MG

NOT_CALIBRATED = "the sensor could not be calibrated to gravity"
FEATURES = (
    Feature(
        "wrist_mean_enmo",
        "mg",
        "Mean over the day's minutes of ENMO: the size of the acceleration less 1 g, or 0 if that "
        "is negative.",
        needs="whole_day",
        filled=True,
        label="Mean acceleration, ENMO",
    ),
    worn_feature("wrist"),
    Feature(
        "wrist_calibration_error",
        "mg",
        "Mean distance from 1 g of the day's postures at rest, after calibration.",
        coverage=True,
        whole_days=True,
        label="Calibration error",
    ),
    *bout_features(
        "wrist_inactive", "inactive", "under the first of `cut_points`, sleep included", "whole_day"
    ),
    *(
        Feature(
            f"wrist_{name}_minutes",
            "minutes",
            f"Minutes {which}.",
            filled=True,
            label=f"{name.title()} activity",
        )
        for name, which in (
            ("light", "from the first of `cut_points` up to the second"),
            ("moderate", "from the second of `cut_points` up to the third"),
            ("vigorous", "at or above the third of `cut_points`"),
        )
    ),
    *bout_features("wrist_mvpa", "MVPA", "of moderate or vigorous activity, by `cut_points`"),
    *(
        replace(each, unit=each.unit.replace("mg a minute", "mg"))
        for each in rhythm_features("wrist", "mg")
    ),
    *(with_rule(each, IN_WORDS) for each in sleep_features("wrist")),
)


def _rising(limits: list[float]) -> list[float]:
    if len(limits) != 3 or not 1 <= limits[0] < limits[1] < limits[2]:
        raise ValueError("give three rising numbers in mg, such as [40, 100, 400]")
    return limits


class Settings(RhythmSettings, WornSettings, RawSettings):
    cut_points: Annotated[list[float], AfterValidator(_rising)] = Field(
        [40, 100, 400],
        description="The ENMO of a minute, in mg, from which activity is light, moderate and "
        "vigorous.",
    )
    max_still_minutes: int = Field(
        90,
        gt=0,
        description="This long without movement is time not worn; 4 hours for those who lie very "
        "still.",
    )

    @property
    def in_words(self) -> str:
        """For the dictionary and the methods text."""
        how = "calibrated to gravity (van Hees et al. 2014)" if self.calibrate else "not calibrated"
        light, moderate, vigorous = self.cut_points
        return (
            f"The wrist's acceleration was {how}. A minute was of light, moderate or vigorous "
            f"activity from a mean ENMO of {light:g}, {moderate:g} or {vigorous:g} mg."
        )

    @property
    def wear(self) -> ActigraphSettings:
        return ActigraphSettings(min_hours=self.min_hours, max_still_minutes=self.max_still_minutes)


def _minutes(epochs: dict[str, Array]) -> tuple[Minutes, Minutes]:
    """The mean ENMO; and the movement beyond a sensor's noise, which serves as counts do."""
    starts, sizes = runs(epochs["time"] // MINUTE)
    time, exact = epochs["time"][starts] // MINUTE * MINUTE, np.ones(len(starts), dtype=bool)
    # By time and not by rows, since a device may sample faster while it moves.
    enmo = np.add.reduceat(epochs["enmo"], starts, dtype=float) / sizes
    moved = np.add.reduceat(np.maximum(epochs["movement"] - STILL_MG, 0), starts, dtype=float)
    return Minutes(time, enmo, exact), Minutes(
        time, np.ceil(moved * (MINUTE / EPOCH / sizes)), exact
    )


def _uncalibrated(epochs: dict[str, Array], calendar: Calendar, settings: Settings) -> Bools:
    """A forecast may use neither a calibration nor a check that needs the rest of its day."""
    doubtful = epochs["by_own_day"] & settings.calibrate
    if calendar.horizon(epochs["time"][:1])[0] == NEVER:
        error, judged = epochs["error"], settings.calibrate and settings.min_hours > 0
        doubtful = np.where(np.isnan(error), doubtful, error >= MG * MOST_ERROR_G) & judged
    return per_day(calendar, calendar.day(epochs["time"][doubtful])) > 0


def _by_intensity(
    time: Ints, enmo: Floats, calendar: Calendar, settings: Settings
) -> dict[str, Floats | ByHour]:
    level = np.digitize(enmo, settings.cut_points)
    return {
        **bout_columns("inactive", time[level == 0], calendar),
        **{
            f"{name}_minutes": ByHour(calendar.count(time[level == code]))
            for code, name in enumerate(("light", "moderate", "vigorous"), start=1)
        },
        **bout_columns("mvpa", time[level >= 2], calendar),
    }


def compute(
    events: pd.DataFrame,
    calendar: Calendar,
    settings: Settings,
    sleep_diary: pd.DataFrame | None = None,
) -> Values:
    epochs = with_idle_epochs(as_epochs(events, reduce, calendar, settings), calendar)
    minutes, movement = _minutes(epochs)
    wear = wear_of_minutes(movement, calendar, settings.wear)
    time, enmo, _ = worn = minutes.take(wear.worn)
    enough, sound = (
        worn_enough(time, calendar, settings),
        ~_uncalibrated(epochs, calendar, settings),
    )
    columns: dict[str, Floats | ByHour] = {
        "mean_enmo": ByHour(calendar.count(time, enmo), calendar.count(time)),
        **_by_intensity(time, enmo, calendar, settings),
    }
    if calendar.whole_days:
        usable = enough & sound & wear.overnight
        rhythm = rhythm_columns(worn, usable, calendar, settings)
        columns |= {name: only_on(usable, values) for name, values in rhythm.items()}
    columns = {name: only_on(sound, values) for name, values in columns.items()}
    values: dict[str, Value] = {
        ACTIVITY: calendar.count(time, movement.value[wear.worn]),
        **binned(worn, calendar),
        UNSOUND: (~sound).astype(float),
        NOT_CALIBRATED: Emptied(enough & ~sound),
        **where_worn("wrist", columns, time, calendar, settings),
    }
    if calendar.whole_days:
        day = calendar.day(epochs["time"])
        values["wrist_calibration_error"] = extreme(calendar, day, epochs["error"], np.fmax)
        scored = score_angles(epochs["time"] // EPOCH * EPOCH, epochs["angle"], EPOCH, calendar)
        values |= sleep_columns("wrist", scored, wear, sleep_diary, calendar, settings)
    return values


class _Wrist(ReducingSensor):
    def declared(self, settings: Any) -> tuple[Feature, ...]:
        enmo, *others = self.features
        return replace(enmo, description=f"{enmo.description} {settings.in_words}"), *others


SENSOR = _Wrist(
    FEATURES,
    compute,
    Settings,
    unusable,
    also_reads=("sleep_diary",),
    lookback=lambda settings: lookback(settings.wear),
    reduce=reduce,
)
