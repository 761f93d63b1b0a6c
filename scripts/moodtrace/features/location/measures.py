"""What a track and its stays say of each day."""

import numpy as np
import pandas as pd

from moodtrace.arrays import Bools, Floats, Ints, ratio, run_starts
from moodtrace.features.location.declarations import PLACES, Settings
from moodtrace.features.location.jumps import AIR
from moodtrace.features.location.places import nearest_place
from moodtrace.features.location.stays import NO_PLACE, Stays, Steps
from moodtrace.features.location.track import (
    DENSE,
    IMPUTED,
    MEASURED,
    Track,
    arc,
    lengths,
    positions,
    reported_speeds,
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
from moodtrace.features.readings import mean
from moodtrace.features.sensor import PARTICIPANT, Columns, OverDays, Values
from moodtrace.features.spans import Spans
from moodtrace.localtime import HOUR, MINUTE, SECOND, Calendar

# Keeps the logarithm of a day at one spot finite, and free of the phone's jitter.
LEAST_VARIANCE_M2 = 100.0


def position_variance(group: Ints, groups: int, position: Floats, held: Ints) -> Floats:
    time = np.bincount(group, held, groups)
    centre = np.column_stack(
        [ratio(np.bincount(group, held * axis, groups), time, 0) for axis in position.T]
    )
    return ratio(np.bincount(group, held * lengths(position - centre[group]) ** 2, groups), time)


def floored_log(variance: Floats) -> Floats:
    return np.log(np.maximum(variance, LEAST_VARIANCE_M2))


def _furthest_from_home(track: Track, stays: Stays, calendar: Calendar, home: Ints) -> Floats:
    """In km along the Earth. Home lies at its first stay, which no later row moves."""
    points = np.flatnonzero(stays.first | (stays.place == NO_PLACE) | run_starts(track.day))
    day, place, position = track.day[points], stays.place[points], stays.position[points]
    places, first = np.unique(place, return_index=True)
    centre = position[first[np.searchsorted(places, home).clip(max=len(first) - 1)]]
    km = arc(lengths(position - centre[day])) / 1000 * (place != home[day])
    return np.where(home == NO_PLACE, np.nan, extreme(calendar, day, km, np.fmax))


def minutes_held(track: Track, calendar: Calendar, chosen: Bools) -> Floats:
    """Days x 24: the minutes for which the chosen points hold."""
    chosen = chosen & (track.held > 0)
    edges = np.flatnonzero(np.diff(chosen, prepend=False, append=False))
    return calendar.minutes(track.time[edges[::2]], track.time[edges[1::2]])


def home_minutes(track: Track, stays: Stays, calendar: Calendar, home: Ints) -> Floats:
    """Days x 24."""
    minutes = minutes_held(track, calendar, stays.place == home[track.day])
    return np.where(home[:, None] == NO_PLACE, np.nan, minutes)


def place_features(track: Track, stays: Stays, calendar: Calendar, home: Ints) -> Columns:
    visit = np.flatnonzero(run_starts(stays.place, track.day))
    at = stays.place[visit] != NO_PLACE
    day, place = track.day[visit[at]], stays.place[visit[at]]
    minutes = np.add.reduceat(track.held, visit)[at] / MINUTE
    place_day, place_minutes = totals_by_kind(day, place, minutes)
    count, nats, normalized = entropy(calendar, place_day, place_minutes)
    moved = run_starts(place) & ~run_starts(day)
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
        "location_max_home_distance_km": _furthest_from_home(track, stays, calendar, home),
        "location_transition_count": per_day(calendar, day, moved),
        **{
            f"location_stay_{name}_minutes": values
            for name, values in summary(calendar, place_day, place_minutes).items()
        },
    }


def travel_basis(
    track: Track, stays: Stays, calendar: Calendar, max_gap: float, memory: int
) -> Ints:
    """For each point, how most of its day's travel was timed.

    A day without travel goes by the last `memory` days or, failing those, by its fixes at rest,
    so that quiet days are missing no less often than the others.
    """
    cell, held = 3 * track.day + track.basis, track.held * (track.held <= max_gap)
    travel, all_time = (
        np.bincount(cell, time, 3 * len(calendar)).reshape(-1, 3)
        for time in (held * ~stays.resting, held)
    )
    for fallback in (trailing_sum(travel, memory), all_time):
        travel = np.where(travel.any(axis=1, keepdims=True), travel, fallback)
    basis: Ints = (2 * travel.cumsum(axis=1) >= travel.sum(axis=1, keepdims=True)).argmax(axis=1)
    in_bursts = 4 * all_time[:, IMPUTED] > all_time.sum(axis=1)
    basis[in_bursts & (basis == MEASURED)] = IMPUTED
    return basis[track.day]


def motion_features(
    track: Track, stays: Stays, steps: Steps, basis: Ints, calendar: Calendar
) -> Columns:
    def held(chosen: Bools) -> Floats:
        return per_day(calendar, track.day, track.held * chosen)

    resting, day = stays.resting, calendar.day(steps.arrival)
    rest, moving = held(resting), held(~resting)
    # Bursts of fixes show how long travel took, but not its pauses and changes of speed.
    detailed, timed = (2 * held(basis <= most) >= rest + moving for most in (MEASURED, IMPUTED))
    possible = steps.metres * SECOND <= AIR * steps.duration
    km, hours = steps.metres * possible / 1000, steps.duration * possible / HOUR
    travel_hours = per_day(calendar, day, hours)
    speed = ratio(per_day(calendar, day, km), travel_hours)
    squares = per_day(calendar, day, hours * (ratio(km, hours, 0) - speed[day]) ** 2)
    reported = ~np.isnan(track.speed)
    kmh = 3.6 * np.where(reported & ~track.rests, track.speed, 0)
    pauses = held(resting & (stays.place == NO_PLACE))
    return {
        "location_distance_km": per_day(calendar, day, steps.metres / 1000),
        "location_speed_mean_kmh": np.where(timed, speed, np.nan),
        "location_moving_to_static_ratio": np.where(timed, ratio(moving, rest), np.nan),
        "location_moving_minutes": np.where(timed, moving / MINUTE, np.nan),
        "location_speed_sd_kmh": np.where(detailed, np.sqrt(ratio(squares, travel_hours)), np.nan),
        "location_outlier_time_share": np.where(detailed, ratio(pauses, rest), np.nan),
        "location_reported_speed_kmh": ratio(
            per_day(calendar, track.day, track.held * kmh), held(reported)
        ),
    }


def _routine(place: Floats, usable: Bools) -> Floats:
    place = np.where(usable[:, None], place, np.nan)
    sampled, (same, compared) = ~np.isnan(place), np.zeros((2, len(place)))
    for lag in range(1, min(RHYTHM_DAYS + 1, len(place))):
        compared[lag:] += (sampled[lag:] & sampled[:-lag]).sum(axis=1)
        same[lag:] += ((place[lag:] == place[:-lag]) & (place[lag:] != NO_PLACE)).sum(axis=1)
    return ratio(same, compared)


def _circadian_movement(position: Floats, usable: Bools) -> Floats:
    sampled = ~np.isnan(position[..., 0]) & usable[:, None]
    return floored_log(daily_rhythm(position, sampled, min_days=3)[0])


def rhythm_features(track: Track, stays: Stays, calendar: Calendar, usable: Bools) -> Values:
    """From where the person was at each quarter of an hour."""
    point = np.searchsorted(track.time, calendar.quarters, side="right") - 1
    known = (point >= 0) & (calendar.quarters < track.time[point] + track.held[point])
    point = point[known]
    cell = track.day[point], calendar.minute_of_day(calendar.quarters[known]) // 15
    place, position = np.full((len(calendar), 96), np.nan), np.full((len(calendar), 96, 3), np.nan)
    place[cell], position[cell] = stays.place[point], stays.position[point]
    return {
        "location_routine_index": OverDays(place, _routine, usable, usable),
        "location_circadian_movement": OverDays(position, _circadian_movement, usable, usable),
    }


def fix_features(fixes: pd.DataFrame, calendar: Calendar) -> Columns:
    """What the phone said of its own fixes."""
    day, columns = calendar.day(fixes["time"].to_numpy()), {}
    if "accuracy" in fixes:
        metres = fixes["accuracy"].to_numpy(float)
        columns["location_accuracy_m"] = mean(calendar, day[metres > 0], metres[metres > 0])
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
    minutes = track.held / MINUTE * (stays.resting | (track.held > DENSE))
    kinds = _kinds_at(stays.position + positions(fixes.iloc[:1]), fixes, settings)
    return {
        f"location_at_{kind}_minutes": per_day(calendar, track.day, minutes * there)
        for kind, there in kinds.items()
    }


def prompt_features(fixes: pd.DataFrame, spans: Spans, settings: Settings) -> Columns:
    """Those for which one fix in the span is enough."""
    span, kmh = spans.day(fixes["time"].to_numpy()), 3.6 * reported_speeds(fixes)
    last = np.zeros(len(spans), dtype=np.int64)
    np.maximum.at(last, span, np.arange(len(fixes)))
    fixes = fixes.take(last)
    kinds, east = _kinds_at(positions(fixes), fixes, settings), fixes["longitude"].to_numpy()
    return {
        "location_reported_speed_kmh": mean(spans, span[kmh >= 0], kmh[kmh >= 0]),
        "location_latitude": fixes["latitude"].to_numpy(),
        "location_longitude": east - 360 * np.round(east / 360),
        **{f"location_at_{kind}_now": there.astype(float) for kind, there in kinds.items()},
    }
