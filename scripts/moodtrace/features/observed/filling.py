"""The one rule by which a feature stays, is filled or is emptied, given the time observed."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from moodtrace.arrays import Bools, Floats, ratio
from moodtrace.config.observed import Observed
from moodtrace.features.feature import ByHour, Feature, as_measured
from moodtrace.features.observed.earlier import earlier_sum
from moodtrace.localtime import MINUTE

_HOUR = np.arange(24)
_DAYTIME = (_HOUR >= 9) & (_HOUR < 21)
_USUALLY_AWAKE = (_HOUR >= 7) & (_HOUR < 23)
# Hours that were never observed may be the person's sleep, up to this many.
_LONGEST_SLEEP_HOURS = 10
_SEEN_ASLEEP_HOURS, _ASLEEP_SHARE = 5, 0.03
# Unobserved time with more of the usual activity than this may hide a day's first or last event.
_EDGE_SHARE = 0.02
_NEGLIGIBLE = 1e-6


def waking_weights(activity: Floats | None, minutes: Floats) -> Floats:
    """Days x 24: how much each clock hour counts towards the person's waking day.

    `activity` was seen in these observed `minutes`. Without it, people wake from 07:00 to 23:00.
    """
    ordinary = np.broadcast_to(_USUALLY_AWAKE.astype(float), minutes.shape)
    if activity is None:
        return ordinary
    has_data = minutes.sum(axis=1) > 0
    # The next day's rows show activity, but not yet which of its time was observed.
    amounts = activity + earlier_sum(activity, has_data, activity)
    hours = (minutes + earlier_sum(minutes, has_data, 60.0 * (activity > 0))) / 60
    rate, never = amounts / np.maximum(hours, 0.5), hours < 0.1
    total = rate.sum(axis=1, keepdims=True)
    runs = (_HOUR[:, None] - _HOUR) % 24 < _SEEN_ASLEEP_HOURS
    seen_asleep = ((rate @ runs <= _ASLEEP_SHARE * total) & (never @ runs == 0)).any(axis=1)
    awake = never & _DAYTIME & seen_asleep[:, None]
    unexplained = (never & ~awake).sum(axis=1, keepdims=True)
    beyond_sleep = ratio(np.maximum(unexplained - _LONGEST_SLEEP_HOURS, 0), unexplained, 0)
    typical = ratio((rate**2).sum(axis=1, keepdims=True), total, 0)
    weights = np.where(never, typical * np.where(awake, 1, beyond_sleep), rate)
    return np.where(total > 0, weights, ordinary)


@dataclass(frozen=True)
class Watched:
    """Of some periods, one a day: their minutes in each clock hour, and those observed."""

    length: Floats
    minutes: Floats
    measured: Floats | None
    """The minutes that the sensor's amounts cover, if they hold through time not observed."""
    waking: Floats | None
    """None for a part of the day, in which every minute counts alike."""
    settings: Observed
    each_hour: bool = False
    """The periods are the hours themselves."""

    def _sum(self, cells: Floats) -> Floats:
        return cells.ravel() if self.each_hour else cells.sum(axis=1)

    def _share(self, minutes: Floats, needs: str) -> Floats:
        weights = 1.0 if needs == "whole_day" or self.waking is None else self.waking
        return ratio(self._sum(minutes * weights), self._sum(self.length * weights), 0).round(9)

    @cached_property
    def _shares(self) -> dict[str, Floats]:
        return {needs: self._share(self.minutes, needs) for needs in ("whole_day", "waking_day")}

    def share(self, needs: str) -> Floats:
        return self._shares["whole_day" if needs == "whole_day" else "waking_day"]

    def enough(self, needs: str) -> Bools:
        return self.share(needs) >= self.settings.min_share

    def enough_of(self, start: int, length: int) -> Bools:
        """For the clock's hours from `start`, which may lie on the day before."""
        minutes, total = (
            np.concatenate([np.roll(each, 1, axis=0), each], axis=1)[:, 24 + start :][:, :length]
            for each in (self.minutes, self.length)
        )
        share = ratio(minutes.sum(axis=1), total.sum(axis=1), 0)
        # What is missing of a night cannot be made up for.
        return np.asarray(share >= (1 + self.settings.min_share) / 2)

    def _edge_is_clear(self, minute: Floats, needs: str) -> Bools:
        if self.waking is None:
            return np.ones(len(minute), dtype=bool)
        hour = np.nan_to_num(minute[:, None]) // 60
        beyond = hour > _HOUR if needs == "start_of_day" else hour < _HOUR
        lost = (self.waking * (self.length - self.minutes) * beyond).sum(axis=1)
        return np.asarray(lost <= _EDGE_SHARE * (self.waking * self.length).sum(axis=1))

    def _fill(self, amounts: Floats) -> tuple[Floats, Floats]:
        """The amounts with the unobserved time filled in, and the minutes that they now cover."""
        known = np.where(np.isnan(amounts), 0, self.minutes)
        if self.measured is not None:
            amounts = amounts * np.minimum(ratio(self.minutes, self.measured, 1), 1)
        has_data = known.sum(axis=1) > 0
        earlier = earlier_sum(known, has_data)
        usual = ratio(earlier_sum(np.where(known > 0, amounts, 0), has_data), earlier, 0)
        own = ratio(amounts, known, 0)
        # Half an hour tells more of the rest of that hour than other days do.
        by_own = known >= self.length / 2
        added = np.where(by_own | (earlier >= 30), self.length - self.minutes, 0)
        return amounts + added * np.where(by_own, own, usual), self.minutes + added

    def _filled(self, feature: Feature, values: ByHour) -> Floats:
        needs = "whole_day" if feature.needs == "whole_day" else "waking_day"
        amounts, covered = self._fill(np.asarray(values.amounts, float))
        share = self._share(covered, needs)
        if values.weights is not None:
            result = ratio(self._sum(amounts), self._sum(self._fill(values.weights)[0]))
        else:
            result = self._sum(amounts)
            if needs == "whole_day":
                result = ratio(result, share)
            if feature.unit == "count":
                result = result.round()
        enough = self.share(needs) >= self.settings.min_share_to_fill
        return np.where(enough & (share >= self.settings.min_share), result, np.nan)

    def as_given(self, values: Floats | ByHour) -> Floats:
        if self.each_hour and isinstance(values, ByHour):
            amounts, weights = values
            return amounts.ravel() if weights is None else ratio(amounts, weights).ravel()
        return as_measured(values)

    def judged(self, feature: Feature, values: Floats | ByHour) -> Floats:
        """The values that the observed time bears out."""
        given = self.as_given(values)
        whole = self._sum(self.length - self.minutes) < _NEGLIGIBLE
        if isinstance(values, ByHour) and feature.filled and self.settings.min_share_to_fill < 1:
            return np.where(whole, given, self._filled(feature, values))
        stays = self.enough(feature.needs)
        if feature.needs in ("start_of_day", "end_of_day"):
            stays &= self._edge_is_clear(given, feature.needs)
        return np.where(stays | whole, given, np.nan)


def of_span(feature: Feature, values: Any, observed: Any, span: int) -> Floats:
    """For the span before a prompt. A total is scaled up from most of it, or is missing."""
    given = as_measured(values)
    if observed is None or not isinstance(values, ByHour) or values.weights is not None:
        return given
    share = (observed.sum(axis=1) * MINUTE / span).round(9)
    scaled = ratio(given, np.minimum(share, 1)) if feature.needs == "whole_day" else given
    return np.where(share >= Observed().min_share_to_fill, scaled, np.nan)
