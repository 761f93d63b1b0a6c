"""The rest-activity rhythm of the days up to each day, by the participant's clock."""

from typing import Self

import numpy as np
from pydantic import Field, model_validator

from moodtrace.arrays import Array, Bools, Floats, ratio
from moodtrace.circle import MINUTES_A_DAY
from moodtrace.features.measures import trailing_sum
from moodtrace.features.sensor import Columns, Feature
from moodtrace.features.wearable.minutes import Minutes
from moodtrace.localtime import Calendar
from moodtrace.options import Options

_BIN_MINUTES = 10
_BINS = MINUTES_A_DAY // _BIN_MINUTES
_LEAST_MINUTES_AN_HOUR = 30
# Below this share of the level, a difference is rounding error.
_FLAT = 1e-9


class RhythmSettings(Options):
    rhythm_days: int = Field(
        7,
        ge=2,
        le=366,
        description="The number of days, ending with each day, over which a rhythm is computed.",
    )
    rhythm_min_days: int = Field(
        4,
        ge=1,
        description="The number of those days on which each hour of the clock must be worn. For "
        "sleep regularity, it is the number of pairs of consecutive nights.",
    )

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        if self.rhythm_min_days > self.rhythm_days:
            raise ValueError("rhythm_min_days is more than rhythm_days")
        return self


def on_scale(minute: Array, from_hour: int) -> Floats:
    """Minutes after midnight on a 24-hour scale that starts where few people's times lie."""
    scaled: Floats = (minute - 60.0 * from_hour) % MINUTES_A_DAY + 60 * from_hour
    return scaled


def rhythm_features(stream: str, unit: str) -> list[Feature]:
    rate, clock = f"{unit} a minute", "minutes after midnight"
    return [
        Feature(
            f"{stream}_{name}",
            of_unit,
            description,
            pooling="circular" if of_unit == clock else "mean",
            whole_days=True,
            label=label,
        )
        for name, label, of_unit, description in (
            (
                "interdaily_stability",
                "Interdaily stability",
                "0 to 1",
                "Share of the variance of hourly means that the hour of the day explains, over "
                "the last `rhythm_days` days.",
            ),
            (
                "intradaily_variability",
                "Intradaily variability",
                "ratio",
                "Mean squared change from one hour to the next, divided by the variance. Higher "
                "is more fragmented, and pure noise gives about 2.",
            ),
            (
                "m10",
                "Most active 10 hours",
                rate,
                "Mean of the most active 10 hours of the average day, over the last "
                "`rhythm_days` days.",
            ),
            (
                "m10_onset_minute",
                "Start of most active 10 hours",
                clock,
                "Start of the most active 10 hours, from 0 to 1440.",
            ),
            (
                "l5",
                "Least active 5 hours",
                rate,
                "Mean of the least active 5 hours of the average day.",
            ),
            (
                "l5_onset_minute",
                "Start of least active 5 hours",
                clock,
                "Start of the least active 5 hours, from -720 to 720.",
            ),
            ("relative_amplitude", "Relative amplitude", "0 to 1", "(M10 - L5) / (M10 + L5)."),
            (
                "mesor",
                "Cosinor mesor",
                rate,
                "Mean level of a 24-hour cosine that is fitted to the last `rhythm_days` days by "
                "least squares.",
            ),
            (
                "amplitude",
                "Cosinor amplitude",
                rate,
                "Height of the fitted 24-hour cosine above its mean level.",
            ),
            (
                "acrophase_minute",
                "Cosinor acrophase",
                clock,
                "Time of the fitted 24-hour cosine's peak, from 180 to 1620.",
            ),
        )
    ]


_MEASURES = [each.name.removeprefix("_") for each in rhythm_features("", "")]


def _stability_and_variability(hourly: Floats, days: int, as_for: int) -> tuple[Floats, Floats]:
    """From days x 24 means, NaN where the hour was not worn. Stability is `as_for` so many days.

    Every hour of the clock weighs the same, however often it was worn: a device that is often
    off at night would otherwise flatten the rhythm.
    """
    counts = trailing_sum(~np.isnan(hourly), days)
    means = ratio(trailing_sum(np.nan_to_num(hourly), days), counts)
    squares = trailing_sum(np.nan_to_num(hourly) ** 2, days)
    noise = ratio(squares - counts * means**2, counts - 1, 0)
    # The fewer the days, the more of their noise passes for rhythm.
    rhythm = means.var(axis=1) - 23 / 24 * ratio(noise, counts).mean(axis=1)

    def variances(of_days: Floats | int) -> tuple[Floats, Floats]:
        """Between the hours and in all, had that many days been worn throughout."""
        each = ratio(noise.mean(axis=1), of_days * np.ones(len(hourly)))
        total = rhythm + (of_days - 1 / 24) * each
        return rhythm + 23 / 24 * each, np.where(total > _FLAT * (means**2).mean(axis=1), total, 0)

    change = np.diff(hourly.ravel(), prepend=np.nan).reshape(hourly.shape) ** 2

    def within_window(values: Array) -> Floats:
        # The change into the window's first hour comes from outside it.
        return np.hstack([trailing_sum(values[:, :1], days - 1), trailing_sum(values[:, 1:], days)])

    pairs, worn_days = within_window(~np.isnan(change)), counts.max(axis=1)
    weights = (worn_days[:, None] - (np.arange(24) == 0)) * (pairs > 0)
    by_hour = ratio(within_window(np.nan_to_num(change)), pairs, 0)
    mean_change = ratio((weights * by_hour).sum(axis=1), weights.sum(axis=1))
    return ratio(*variances(as_for)).clip(0, 1), ratio(mean_change, variances(worn_days)[1])


def _extreme_hours(profile: Floats, hours: int, sign: int, from_hour: int) -> tuple[Floats, Floats]:
    """The greatest (1) or least (-1) mean of that many hours, and their earliest start."""
    onsets = 60 * from_hour + _BIN_MINUTES * np.arange(_BINS)
    inside = (_BIN_MINUTES * np.arange(_BINS)[:, None] - onsets) % MINUTES_A_DAY < 60 * hours
    means = ratio(np.nan_to_num(profile) @ inside, np.isfinite(profile) @ inside.astype(float), 0)
    best, slack = (sign * means).max(axis=1), _FLAT * means.max(axis=1)
    first = np.argmax(sign * means >= (best - slack)[:, None], axis=1)
    return np.abs(best), np.where(np.ptp(means, axis=1) > slack, onsets[first], np.nan)


def _cosinor(profile: Floats) -> Columns:
    angle = 2 * np.pi * (np.arange(_BINS) + 0.5) / _BINS
    waves = np.column_stack([np.ones(_BINS), np.cos(angle), np.sin(angle)])
    gram = np.einsum("db,bi,bj->dij", np.isfinite(profile), waves, waves)
    moments = np.nan_to_num(profile) @ waves
    mesor, cosine, sine = np.linalg.solve(gram, moments[..., None])[..., 0].T
    amplitude = np.hypot(cosine, sine)
    peak = on_scale(np.arctan2(sine, cosine) / (2 * np.pi) * MINUTES_A_DAY, from_hour=3)
    return {
        "mesor": mesor,
        "amplitude": amplitude,
        "acrophase_minute": np.where(amplitude > _FLAT * mesor, peak, np.nan),
    }


def rhythm_columns(
    worn: Minutes,
    usable: Bools,
    calendar: Calendar,
    settings: RhythmSettings,
    *,
    so_far: bool = False,
) -> Columns:
    """From the worn minutes of the `usable` days: the last `rhythm_days`, or all `so_far`."""
    if not calendar.whole_days:
        return {}
    if usable.sum() < settings.rhythm_min_days:
        return dict.fromkeys(_MEASURES, np.full(len(calendar), np.nan))
    days = len(calendar) if so_far else settings.rhythm_days
    worn = worn.take(usable[calendar.day(worn.time)])
    cell = _BINS * calendar.day(worn.time) + calendar.minute_of_day(worn.time) // _BIN_MINUTES
    sums, minutes = (
        np.bincount(cell, weights, _BINS * len(calendar)).reshape(len(calendar), 24, -1)
        for weights in (worn.value, None)
    )
    hour_worn = minutes.sum(axis=2) >= _LEAST_MINUTES_AN_HOUR
    enough = trailing_sum(hour_worn, days).min(axis=1) >= settings.rhythm_min_days
    hourly = ratio(sums.sum(axis=2), minutes.sum(axis=2) * hour_worn)
    stability, variability = _stability_and_variability(hourly, days, settings.rhythm_days)
    totals, weights = (
        trailing_sum(each, days)[enough].reshape(-1, _BINS) for each in (sums, minutes)
    )
    profile = ratio(totals, weights)
    most, most_onset = _extreme_hours(profile, 10, 1, from_hour=0)
    least, least_onset = _extreme_hours(profile, 5, -1, from_hour=-12)
    found = {
        "interdaily_stability": stability[enough],
        "intradaily_variability": variability[enough],
        "m10": most,
        "m10_onset_minute": most_onset,
        "l5": least,
        "l5_onset_minute": least_onset,
        "relative_amplitude": ratio(most - least, most + least),
        **_cosinor(profile),
    }
    columns: Columns = {name: np.full(len(calendar), np.nan) for name in found}
    for name, values in found.items():
        columns[name][enough] = values
    return columns
