"""What a track and its stays say of each day."""

import numpy as np
import pandas as pd

from moodtrace.arrays import Bools, Floats, Ints, ratio, run_starts
from moodtrace.features.location.declarations import PLACES, Settings
from moodtrace.features.location.places import nearest_place
from moodtrace.features.location.stays import NO_PLACE, Stays, Steps
from moodtrace.features.location.track import (
    Track,
    arc,
    lengths,
    positions,
)
from moodtrace.features.measures import (
    RHYTHM_DAYS,
    daily_rhythm,
    entropy,
    extreme,
    per_day,
    summary,
    totals_by_kind,
    trailing_sum,
)
from moodtrace.features.phone.readings import mean
from moodtrace.features.sensor import PARTICIPANT, Columns
from moodtrace.features.spans import Spans
from moodtrace.localtime import HOUR, MINUTE, Calendar

# Keeps the logarithm of a day at one spot finite, and free of the phone's jitter.
LEAST_VARIANCE_M2 = 100.0
_PAUSE = 4 * MINUTE
_LEAST_NIGHT_MINUTES = 180
# Between sparser fixes, a pause or a short trip goes unseen.
_DENSE = 6 * MINUTE


def position_variance(group: Ints, groups: int, position: Floats, held: Ints) -> Floats:
    time = np.bincount(group, held, groups)
    centre = np.column_stack(
        [ratio(np.bincount(group, held * axis, groups), time, 0) for axis in position.T]
    )
    return ratio(np.bincount(group, held * lengths(position - centre[group]) ** 2, groups), time)


def floored_log(variance: Floats) -> Floats:
    return np.log(np.maximum(variance, LEAST_VARIANCE_M2))


def find_homes(track: Track, stays: Stays, calendar: Calendar, settings: Settings) -> Ints:
    """The place that is home on each day."""
    at_night = (stays.place != NO_PLACE) & (calendar.slot(track.time) % 24 < 6)
    candidates, candidate = np.unique(stays.place[at_night], return_inverse=True)
    nights = np.zeros((len(calendar), len(candidates) + 1))
    np.add.at(nights, (track.day[at_night], candidate + 1), track.held[at_night] / MINUTE)
    recent = trailing_sum(nights, settings.home_days)
    # One late evening out is no home, even if the phone is off on every other night.
    recent[:, 0] = _LEAST_NIGHT_MINUTES - 1e-9
    homes: Ints = np.append(NO_PLACE, candidates)[recent.argmax(axis=1)]
    return homes


def _km_from_home(track: Track, stays: Stays, home: Ints) -> Floats:
    """For each point, along the Earth. Home lies at its first stay, which no later row moves."""
    places, first = np.unique(stays.place, return_index=True)
    centre = stays.position[first[np.searchsorted(places, home).clip(max=len(first) - 1)]]
    km = arc(lengths(stays.position - centre[track.day])) / 1000 * (stays.place != home[track.day])
    return np.where(home[track.day] == NO_PLACE, np.nan, km)


def place_features(track: Track, stays: Stays, calendar: Calendar, home: Ints) -> Columns:
    at = stays.place != NO_PLACE
    day, place, minutes = track.day[at], stays.place[at], track.held[at] / MINUTE
    place_day, place_minutes = totals_by_kind(day, place, minutes)
    count, nats, normalized = entropy(calendar, place_day, place_minutes)
    moved = run_starts(place) & ~run_starts(day)
    home_minutes = per_day(calendar, day, minutes * (place == home[day]))
    longest_first = np.lexsort((-place_minutes, place_day))
    rank = np.arange(len(place_day)) - np.searchsorted(place_day, place_day)
    return {
        **{
            f"location_{name}_place_minutes": per_day(
                calendar, place_day, place_minutes[longest_first] * (rank == at)
            )
            for at, name in enumerate(("second", "third"), start=1)
        },
        "location_place_count": count,
        "location_entropy": nats,
        "location_normalized_entropy": normalized,
        "location_home_minutes": np.where(home == NO_PLACE, np.nan, home_minutes),
        "location_max_home_distance_km": extreme(
            calendar, track.day, _km_from_home(track, stays, home), np.fmax
        ),
        "location_transition_count": per_day(calendar, day, moved),
        **{
            f"location_stay_{name}_minutes": values
            for name, values in summary(calendar, place_day, place_minutes).items()
        },
    }


def _resting(stays: Stays) -> Bools:
    resting: Bools = (stays.place != NO_PLACE) | (stays.duration >= _PAUSE)
    return resting


def motion_features(track: Track, stays: Stays, steps: Steps, calendar: Calendar) -> Columns:
    staying, resting = stays.place != NO_PLACE, _resting(stays)
    day = calendar.day(steps.arrival)
    dense = per_day(calendar, track.day, (track.held - _DENSE) * (track.held > 0)) <= 0
    rest = per_day(calendar, track.day, track.held * resting) * dense
    moving = per_day(calendar, track.day, track.held * ~resting)
    km, hours = steps.metres / 1000, steps.duration / HOUR
    distance, travel_hours = (per_day(calendar, day, amount) for amount in (km, hours))
    speed = ratio(distance, travel_hours)
    squares = per_day(calendar, day, hours * (km / hours - speed[day]) ** 2)
    return {
        "location_distance_km": distance,
        "location_speed_mean_kmh": speed,
        "location_speed_sd_kmh": np.sqrt(ratio(squares, travel_hours)),
        "location_outlier_time_share": ratio(
            per_day(calendar, track.day, track.held * (resting & ~staying)), rest
        ),
        "location_moving_to_static_ratio": ratio(moving, rest),
        "location_moving_minutes": np.where(dense, moving / MINUTE, np.nan),
    }


def rhythm_features(
    track: Track, stays: Stays, calendar: Calendar, sensed_enough: Bools
) -> Columns:
    """From where the person was at each quarter of an hour."""
    point = np.searchsorted(track.time, calendar.quarters, side="right") - 1
    known = (point >= 0) & (calendar.quarters < track.time[point] + track.held[point])
    point = point[known]
    cell = track.day[point], calendar.minute_of_day(calendar.quarters[known]) // 15
    sampled, place = (
        np.zeros((len(calendar), 96), dtype=bool),
        np.full((len(calendar), 96), NO_PLACE),
    )
    position = np.zeros((len(calendar), 96, 3))
    sampled[cell], place[cell], position[cell] = True, stays.place[point], stays.position[point]
    sampled &= sensed_enough[:, None]
    same, compared = np.zeros((2, len(calendar)))
    for lag in range(1, min(RHYTHM_DAYS + 1, len(calendar))):
        both = sampled[lag:] & sampled[:-lag]
        compared[lag:] += both.sum(axis=1)
        same[lag:] += (both & (place[lag:] == place[:-lag]) & (place[lag:] != NO_PLACE)).sum(axis=1)
    return {
        "location_routine_index": ratio(same, compared),
        "location_circadian_movement": floored_log(daily_rhythm(position, sampled, min_days=3)[0]),
    }


def fix_features(fixes: pd.DataFrame, calendar: Calendar) -> Columns:
    """What the phone said of its own fixes."""
    day, columns = calendar.day(fixes["time"].to_numpy()), {}
    if "accuracy" in fixes:
        metres = fixes["accuracy"].to_numpy(float)
        columns["location_accuracy_m"] = mean(calendar, day[metres > 0], metres[metres > 0])
    if "speed" in fixes:
        kmh = fixes["speed"].to_numpy(float) * 3.6
        columns["location_reported_speed_kmh"] = mean(calendar, day[kmh >= 0], kmh[kmh >= 0])
    if "provider" in fixes:
        which, names = pd.factorize(fixes["provider"].to_numpy(object))
        is_gps = np.array([*(name.lower() == "gps" if name else np.nan for name in names), np.nan])
        columns["location_gps_share"] = mean(calendar, day, is_gps[which])
    return columns


def _kinds_at(position: Floats, fixes: pd.DataFrame, settings: Settings) -> dict[str, Bools]:
    owners = ("", fixes.attrs.get(PARTICIPANT))
    # Of a person for whom the table has no place at all, nothing is known.
    if not (own := [each for each in settings.places if each.participant in owners]):
        return {}
    nearest = nearest_place(position, own, settings.place_radius_m)
    kind_of = np.array([*(each.kind for each in own), ""])
    return {kind: (kind_of == kind)[nearest] for kind in PLACES.kinds(settings)}


def kind_minutes(
    fixes: pd.DataFrame, track: Track, stays: Stays, calendar: Calendar, settings: Settings
) -> Columns:
    minutes = track.held / MINUTE * (_resting(stays) | (track.held > _DENSE))
    kinds = _kinds_at(stays.position + positions(fixes.iloc[:1]), fixes, settings)
    return {
        f"location_at_{kind}_minutes": per_day(calendar, track.day, minutes * there)
        for kind, there in kinds.items()
    }


def last_fix_features(fixes: pd.DataFrame, spans: Spans, settings: Settings) -> Columns:
    last = np.zeros(len(spans), dtype=np.int64)
    np.maximum.at(last, spans.day(fixes["time"].to_numpy()), np.arange(len(fixes)))
    fixes = fixes.take(last)
    kinds = _kinds_at(positions(fixes), fixes, settings)
    return {f"location_{axis}": fixes[axis].to_numpy() for axis in ("latitude", "longitude")} | {
        f"location_at_{kind}_now": there.astype(float) for kind, there in kinds.items()
    }
