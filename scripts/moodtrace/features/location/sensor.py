"""The location sensor: fixes to a track, stays and features."""

import numpy as np
import pandas as pd

from moodtrace.features.location.cleaning import unusable
from moodtrace.features.location.declarations import FEATURES, PLACES, Settings
from moodtrace.features.location.measures import (
    find_homes,
    fix_features,
    floored_log,
    kind_minutes,
    last_fix_features,
    motion_features,
    place_features,
    position_variance,
    rhythm_features,
)
from moodtrace.features.location.stays import (
    NO_PLACE,
    Stays,
    find_stays,
    find_steps,
)
from moodtrace.features.location.track import (
    Track,
    build_track,
    split_track,
)
from moodtrace.features.measures import (
    per_day,
)
from moodtrace.features.periods import Spells
from moodtrace.features.sensor import (
    Columns,
    Sensor,
)
from moodtrace.features.spans import Spans
from moodtrace.localtime import HOUR, MINUTE, Calendar, Clock


def _follow(fixes: pd.DataFrame, calendar: Calendar, settings: Settings) -> tuple[Track, Stays]:
    track = build_track(fixes, calendar, settings.max_gap_minutes * MINUTE)
    return track, find_stays(track, settings.place_radius_m, settings.min_stay_minutes * MINUTE)


def home_spells(fixes: pd.DataFrame, calendar: Calendar, settings: Settings) -> Spells:
    track, stays = _follow(fixes, calendar, settings)
    home = find_homes(track, stays, calendar, settings)[track.day]
    known = (home != NO_PLACE) & (track.held > 0)
    return Spells(track.time[known], (track.time + track.held)[known], (stays.place == home)[known])


def compute(fixes: pd.DataFrame, calendar: Calendar, settings: Settings) -> Columns:
    # Stays are found in whole days, so that the parts of a day add up to it.
    track, stays = _follow(fixes, calendar.whole, settings)
    steps, home = find_steps(track, stays), find_homes(track, stays, calendar.whole, settings)
    if not calendar.whole_days:
        track, points = split_track(track, calendar)
        stays, home = stays.take(points), home[calendar.days - calendar.whole.days[0]]
    least = np.maximum(np.round(settings.min_hours * HOUR * calendar.length_in_days()), 1)
    sensed_enough = per_day(calendar, track.day, track.held) >= least
    variance = position_variance(track.day, len(calendar), stays.position, track.held)
    columns = {
        "location_log_variance": floored_log(variance),
        "location_variance_km2": variance / 1e6,
        "location_radius_of_gyration_km": np.sqrt(variance) / 1000,
        **place_features(track, stays, calendar, home),
        **motion_features(track, stays, steps, calendar),
        **(kind_minutes(fixes, track, stays, calendar, settings) if settings.places else {}),
        **(rhythm_features(track, stays, calendar, sensed_enough) if calendar.whole_days else {}),
        **(of_fixes := fix_features(fixes, calendar)),
    }
    columns = {name: np.where(sensed_enough, values, np.nan) for name, values in columns.items()}
    if isinstance(calendar, Spans):
        # One fix is enough for these; and a span holds too few nights to tell where home is.
        columns |= of_fixes | last_fix_features(fixes, calendar, settings)
        del columns["location_home_minutes"], columns["location_max_home_distance_km"]
    return columns


SENSOR = Sensor(
    FEATURES,
    compute,
    Settings,
    unusable,
    side_table=PLACES,
    lookback=lambda settings: (settings.max_gap_minutes + settings.min_stay_minutes) * MINUTE,
)


def overall_log_variance(fixes: pd.DataFrame, clock: Clock) -> float:
    """`location_log_variance` of all the fixes at once, which is not the mean of its days."""
    fixes = SENSOR.screen_rows(fixes, Settings())[0]
    track, stays = _follow(fixes, Calendar(clock, fixes["time"].to_numpy()), Settings())
    return float(
        floored_log(position_variance(np.zeros_like(track.day), 1, stays.position, track.held))[0]
    )
