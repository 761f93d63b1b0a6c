"""Where home is on each day, from that day and earlier ones."""

import numpy as np

from moodtrace.arrays import Bools, Floats, Ints
from moodtrace.features.location.stays import NO_PLACE, Stays
from moodtrace.features.location.track import Track
from moodtrace.features.measures import trailing_sum
from moodtrace.localtime import HOUR, Calendar

# For the hours from 00:00 to 06:00: enough to outweigh 14 hours a day at work, and too little
# to outweigh a night worker's time at home.
_NIGHT_WEIGHT = 1.9
_LEAST_HOURS, _LEAST_NIGHT_HOURS = 12, 3
_TRIAL_DAYS, _CLEAR_LEAD = 7, 1.25
_DAYS_TO_MOVE = 3
_LEAST_GAIN_HOURS = 4


def _hours_at_places(
    track: Track, stays: Stays, calendar: Calendar
) -> tuple[Floats, Floats, Floats]:
    """Days x places: the hours in all, those from 00:00 to 06:00, and those from 23:00."""
    first = np.flatnonzero(stays.first)
    at = stays.place[first] != NO_PLACE
    hours = np.add.reduceat(track.held, first)[at] / HOUR
    first = first[at]
    start = calendar.minute_of_day(track.time[first]) / 60
    shape = len(calendar), stays.place.max() + 1
    cell = track.day[first] * shape[1] + stays.place[first]

    def table(amounts: Floats) -> Floats:
        return np.bincount(cell, amounts, shape[0] * shape[1]).reshape(shape).astype(float)

    return table(hours), table((6 - start).clip(0, hours)), table((start + hours - 23).clip(0, 1))


def _new_home(score: Floats, lived: Bools, days: list[int], memory: int) -> int:
    """The place that gained most on these days, if the person lived there on each of them."""
    earlier = score[max(days[0] - memory, 0) : days[0]]
    usual = earlier.sum(axis=0) / max(earlier.any(axis=1).sum(), 1)
    gain = (score[days].mean(axis=0) - usual) * lived[days].all(axis=0)
    return int(gain.argmax()) if gain.max() >= _LEAST_GAIN_HOURS else NO_PLACE


def find_homes(track: Track, stays: Stays, calendar: Calendar, memory: int) -> Ints:
    """Home is the place with the most time, until the person has lived elsewhere for three days.

    A former home that was home for longer is home again on the day that they come back to it.
    """
    homes = np.full(len(calendar), NO_PLACE)
    if (stays.place == NO_PLACE).all():
        return homes
    hours, night, late = _hours_at_places(track, stays, calendar)
    score = hours + (_NIGHT_WEIGHT - 1) * night
    seen, night_seen = hours.sum(axis=1), night.sum(axis=1)
    lived = (hours > seen[:, None] / 4) | (late >= 0.5)
    telling = (seen >= _LEAST_HOURS) & (night_seen >= _LEAST_NIGHT_HOURS)
    # By day alone, a workplace would pass for home.
    known = trailing_sum(night_seen, memory) >= _LEAST_NIGHT_HOURS
    recent = trailing_sum(score, memory)
    leaders = recent.argmax(axis=1).tolist()
    as_home = np.zeros_like(score)
    home = NO_PLACE
    absent: list[int] = []
    days = np.flatnonzero(known).tolist()
    for day in days:
        leader = leaders[day]
        if home == NO_PLACE:
            home = leader
        elif leader != home or not lived[day, home]:
            tenure = as_home[max(day - memory + 1, 0) : day].sum(axis=0)
            former = int((tenure * lived[day]).argmax())
            lead = 1 if day < days[0] + _TRIAL_DAYS else _CLEAR_LEAD
            if (
                recent[day, leader] > lead * (tenure.sum() + score[day, home])
                and lived[day, leader]
            ):
                # The first days misled, or the person has moved little by little.
                as_home[:day] = 0
                as_home[:day, leader], home = score[:day, leader], leader
            elif tenure[former] > tenure[home] and lived[day, former]:
                home = former
        if lived[day, home]:
            absent = []
        elif telling[day]:
            absent = [*absent, day][-_DAYS_TO_MOVE:]
            if len(absent) == _DAYS_TO_MOVE and (
                (new := _new_home(score, lived, absent, memory)) != NO_PLACE
            ):
                home, absent = new, []
        homes[day], as_home[day, home] = home, score[day, home]
    return homes
