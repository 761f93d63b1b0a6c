"""Mobility, from location fixes."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from pydantic import Field

from moodtrace.arrays import Bools, Floats, Ints, ratio, run_starts
from moodtrace.features.measures import (
    ASARE_2022,
    RHYTHM_DAYS,
    daily_rhythm,
    entropy,
    extreme,
    per_day,
    summary,
    summary_features,
    totals_by_kind,
    trailing_sum,
)
from moodtrace.features.periods import Spells
from moodtrace.features.phone.readings import mean
from moodtrace.features.places import Places, nearest_place
from moodtrace.features.sensor import PARTICIPANT, Columns, Feature, Sensor, SideTable
from moodtrace.features.side_tables import Kind
from moodtrace.features.spans import Spans
from moodtrace.features.stays import NO_PLACE, Stays, Steps, find_stays, find_steps
from moodtrace.features.track import (
    Track,
    accuracies,
    arc,
    build_track,
    lengths,
    positions,
    split_track,
)
from moodtrace.localtime import HOUR, MINUTE, SECOND, Calendar, Clock
from moodtrace.options import OneOrMore, Options

# Keeps the logarithm of a day at one spot finite, and free of the phone's jitter.
LEAST_VARIANCE_M2 = 100.0
_PAUSE = 4 * MINUTE
_JUMP_M_PER_S = 80
_LEAST_NIGHT_MINUTES = 180
# Between sparser fixes, a pause or a short trip goes unseen.
_DENSE = 6 * MINUTE
_SAEB = "Saeb et al. 2016"
_JACOBSON = "Jacobson and Chung 2020"

FEATURES = (
    Feature(
        "location_distance_km",
        "km",
        "Distance travelled, without jitter or gaps.",
        _SAEB,
        family="LOC-1",
    ),
    Feature(
        "location_log_variance",
        "ln m²",
        "Natural log of the time-weighted variance of position, taken as at least 100 m².",
        _SAEB,
        family="LOC-6",
    ),
    Feature(
        "location_variance_km2",
        "km²",
        "Time-weighted variance of position.",
        ASARE_2022,
        family="LOC-6",
    ),
    Feature(
        "location_radius_of_gyration_km",
        "km",
        "Root mean square distance from the day's centre.",
        ASARE_2022,
        family="LOC-7",
    ),
    Feature("location_place_count", "count", "Places with a stay.", _SAEB, family="LOC-3"),
    Feature(
        "location_entropy",
        "nats",
        "Entropy of the shares of time at places.",
        _SAEB,
        family="LOC-2",
    ),
    Feature(
        "location_normalized_entropy",
        "0 to 1",
        "location_entropy over ln of the places; 0 for one.",
        _SAEB,
        family="LOC-2",
    ),
    Feature(
        "location_home_minutes",
        "minutes",
        "Time at the place of most recent nights.",
        _SAEB,
        family="LOC-2",
    ),
    Feature(
        "location_transition_count",
        "count",
        "Changes from one place to another.",
        ASARE_2022,
        family="LOC-3",
    ),
    *summary_features("location_stay", "the time at each of the day's places", "LOC-2"),
    *(
        Feature(
            f"location_{rank}_place_minutes",
            "minutes",
            f"Time at the place with the {rank} most time that day.",
            "Farhan et al. 2016",
            family="LOC-2",
        )
        for rank in ("second", "third")
    ),
    Feature(
        "location_max_home_distance_km",
        "km",
        "Greatest distance from home.",
        family="LOC-7",
    ),
    Feature("location_moving_minutes", "minutes", "Time outside stays and pauses.", family="LOC-4"),
    Feature(
        "location_outlier_time_share",
        "0 to 1",
        "Share of the time at rest that is in pauses of 4 minutes or more, too short for a stay.",
        ASARE_2022,
        family="LOC-2",
    ),
    Feature(
        "location_moving_to_static_ratio",
        "ratio",
        "Time on the move over time at rest.",
        ASARE_2022,
        family="LOC-4",
    ),
    Feature(
        "location_speed_mean_kmh",
        "km/h",
        "Time-weighted mean speed while moving.",
        ASARE_2022,
        family="LOC-8",
    ),
    Feature(
        "location_speed_sd_kmh",
        "km/h",
        "Time-weighted SD of speed while moving.",
        ASARE_2022,
        "pooled_sd",
        family="LOC-8",
    ),
    Feature(
        "location_circadian_movement",
        "ln m²",
        "Natural log of the variance of position that a 24-hour sinusoid explains over the last "
        "seven days, of which it needs three.",
        _SAEB,
        whole_days=True,
        family="LOC-5",
    ),
    Feature(
        "location_routine_index",
        "0 to 1",
        "Share of the day spent at the same place as at the same time on the seven days before.",
        "our definition",
        whole_days=True,
        family="LOC-5",
    ),
    Feature("location_accuracy_m", "m", "Mean stated accuracy of the fixes kept.", _JACOBSON),
    Feature(
        "location_reported_speed_kmh",
        "km/h",
        "Mean of the speeds that the phone reported with its fixes, at rest too.",
        _JACOBSON,
        family="LOC-8",
    ),
    Feature(
        "location_gps_share",
        "0 to 1",
        "Share of the fixes with a named provider that came from GPS.",
        _JACOBSON,
    ),
    *(
        Feature(
            f"location_{axis}",
            "degrees",
            "Of the last fix before a prompt. Models may use it; no result holds it.",
            _JACOBSON,
            private=True,
        )
        for axis in ("latitude", "longitude")
    ),
)


def _kind_features(kind: str) -> tuple[Feature, ...]:
    return (
        Feature(
            f"location_at_{kind}_minutes",
            "minutes",
            f"Time at the table's places of the kind '{kind}', without passing through.",
            family="LOC-2",
        ),
        Feature(
            f"location_at_{kind}_now",
            "0 or 1",
            f"The last fix before a prompt is at a place of the kind '{kind}'.",
            _JACOBSON,
            prompts_only=True,
        ),
    )


PLACES = SideTable("places", "places.csv", _kind_features)


class Settings(Options):
    min_hours: float = Field(12, ge=0, le=24, description="A day with less sensed time is missing.")
    max_gap_minutes: float = Field(
        30, gt=0, description="Fixes further apart add no time or distance."
    )
    max_accuracy_m: float = Field(200, gt=0, description="Less accurate fixes are dropped.")
    place_radius_m: float = Field(100, gt=0, description="The reach of a stay and of a place.")
    min_stay_minutes: float = Field(10, gt=0, description="The least time that makes a stay.")
    home_days: int = Field(
        28, ge=1, description="Home has the most time from 00:00 to 06:00 over these last days."
    )
    places: Places = Field(
        [],
        description="The path of a table with the columns kind, latitude, longitude and, if you "
        "like, radius_m (else place_radius_m) and participant (else everyone's). Default: "
        "places.csv at the top of an `aware` folder.",
    )
    kinds: OneOrMore[Kind] = Field(
        [], description="The kinds of place that get features; default: all in the table."
    )


def _superseded(time: Ints, device: Ints, accuracy: Floats, max_gap: float) -> tuple[Bools, Bools]:
    """Fixes of an old phone while a newer one reports, and all but the best fix of an instant."""
    old = np.zeros(len(time), dtype=bool)
    for newer in np.unique(device)[1:]:
        latest = np.maximum.accumulate(np.where(device == newer, time, 0))
        old |= (device < newer) & (time - latest <= max_gap)
    repeated = ~run_starts(time)
    if repeated.any():
        repeated[np.lexsort((accuracy, old, time))] = repeated.copy()
    return old, repeated


def _jumps(time: Ints, position: Floats, max_gap: float) -> Bools:
    """Lone fixes far from both neighbours, which lie together, at a speed of nothing on land."""
    step, interval = lengths(np.diff(position, axis=0)), np.diff(time)
    fast = (step > np.maximum(500, _JUMP_M_PER_S * interval / SECOND)) & (interval <= max_gap)
    jump = np.zeros(len(time), dtype=bool)
    jump[1:-1] = fast[:-1] & fast[1:] & (lengths(position[2:] - position[:-2]) < step[1:] / 2)
    return jump


def unusable(fixes: pd.DataFrame, settings: Settings) -> Iterator[tuple[str, Bools]]:
    north, east = fixes["latitude"].to_numpy(), fixes["longitude"].to_numpy()
    stated = fixes["accuracy"].to_numpy(float) if "accuracy" in fixes else np.zeros(len(fixes))
    faults = {
        "position out of range": ~((np.abs(north) <= 90) & (np.abs(east) <= 180)),
        "position is (0, 0)": (north == 0) & (east == 0),
        "marked invalid by a negative accuracy": stated < 0,
        "too inaccurate": stated > settings.max_accuracy_m,
    }
    yield from faults.items()
    usable = ~np.any(list(faults.values()), axis=0)
    time, max_gap = fixes["time"].to_numpy(), settings.max_gap_minutes * MINUTE
    old, repeated, jump = np.zeros((3, len(fixes)), dtype=bool)
    device = fixes["device"].to_numpy()
    old[usable], repeated[usable] = _superseded(
        time[usable], device[usable], accuracies(fixes)[usable], max_gap
    )
    usable &= ~old & ~repeated
    jump[usable] = _jumps(time[usable], positions(fixes)[usable], max_gap)
    yield "a newer phone was reporting", old
    yield "another fix at the same instant", repeated
    yield "impossible jump", jump


def _variance(group: Ints, groups: int, position: Floats, held: Ints) -> Floats:
    time = np.bincount(group, held, groups)
    centre = np.column_stack(
        [ratio(np.bincount(group, held * axis, groups), time, 0) for axis in position.T]
    )
    return ratio(np.bincount(group, held * lengths(position - centre[group]) ** 2, groups), time)


def _log_variance(variance: Floats) -> Floats:
    return np.log(np.maximum(variance, LEAST_VARIANCE_M2))


def _homes(track: Track, stays: Stays, calendar: Calendar, settings: Settings) -> Ints:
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


def _place_features(track: Track, stays: Stays, calendar: Calendar, home: Ints) -> Columns:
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


def _motion_features(track: Track, stays: Stays, steps: Steps, calendar: Calendar) -> Columns:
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


def _rhythm_features(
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
        "location_circadian_movement": _log_variance(
            daily_rhythm(position, sampled, min_days=3)[0]
        ),
    }


def _fix_features(fixes: pd.DataFrame, calendar: Calendar) -> Columns:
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


def _kind_minutes(
    fixes: pd.DataFrame, track: Track, stays: Stays, calendar: Calendar, settings: Settings
) -> Columns:
    minutes = track.held / MINUTE * (_resting(stays) | (track.held > _DENSE))
    kinds = _kinds_at(stays.position + positions(fixes.iloc[:1]), fixes, settings)
    return {
        f"location_at_{kind}_minutes": per_day(calendar, track.day, minutes * there)
        for kind, there in kinds.items()
    }


def _last_fix_features(fixes: pd.DataFrame, spans: Spans, settings: Settings) -> Columns:
    last = np.zeros(len(spans), dtype=np.int64)
    np.maximum.at(last, spans.day(fixes["time"].to_numpy()), np.arange(len(fixes)))
    fixes = fixes.take(last)
    kinds = _kinds_at(positions(fixes), fixes, settings)
    return {f"location_{axis}": fixes[axis].to_numpy() for axis in ("latitude", "longitude")} | {
        f"location_at_{kind}_now": there.astype(float) for kind, there in kinds.items()
    }


def _follow(fixes: pd.DataFrame, calendar: Calendar, settings: Settings) -> tuple[Track, Stays]:
    track = build_track(fixes, calendar, settings.max_gap_minutes * MINUTE)
    return track, find_stays(track, settings.place_radius_m, settings.min_stay_minutes * MINUTE)


def home_spells(fixes: pd.DataFrame, calendar: Calendar, settings: Settings) -> Spells:
    track, stays = _follow(fixes, calendar, settings)
    home = _homes(track, stays, calendar, settings)[track.day]
    known = (home != NO_PLACE) & (track.held > 0)
    return Spells(track.time[known], (track.time + track.held)[known], (stays.place == home)[known])


def compute(fixes: pd.DataFrame, calendar: Calendar, settings: Settings) -> Columns:
    # Stays are found in whole days, so that the parts of a day add up to it.
    track, stays = _follow(fixes, calendar.whole, settings)
    steps, home = find_steps(track, stays), _homes(track, stays, calendar.whole, settings)
    if not calendar.whole_days:
        track, points = split_track(track, calendar)
        stays, home = stays.take(points), home[calendar.days - calendar.whole.days[0]]
    least = np.maximum(np.round(settings.min_hours * HOUR * calendar.length_in_days()), 1)
    sensed_enough = per_day(calendar, track.day, track.held) >= least
    variance = _variance(track.day, len(calendar), stays.position, track.held)
    columns = {
        "location_log_variance": _log_variance(variance),
        "location_variance_km2": variance / 1e6,
        "location_radius_of_gyration_km": np.sqrt(variance) / 1000,
        **_place_features(track, stays, calendar, home),
        **_motion_features(track, stays, steps, calendar),
        **(_kind_minutes(fixes, track, stays, calendar, settings) if settings.places else {}),
        **(_rhythm_features(track, stays, calendar, sensed_enough) if calendar.whole_days else {}),
        **(of_fixes := _fix_features(fixes, calendar)),
    }
    columns = {name: np.where(sensed_enough, values, np.nan) for name, values in columns.items()}
    if isinstance(calendar, Spans):
        # One fix is enough for these; and a span holds too few nights to tell where home is.
        columns |= of_fixes | _last_fix_features(fixes, calendar, settings)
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
        _log_variance(_variance(np.zeros_like(track.day), 1, stays.position, track.held))[0]
    )
