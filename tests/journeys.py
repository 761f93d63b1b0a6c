"""Location fixes from a list of where a person is when, for the tests of location."""

import numpy as np

from moodtrace.features import load_sensor
from moodtrace.localtime import HOUR, Clock
from support import HELSINKI, fixes, ms

MONDAY = ms("2024-05-06")
# Hour and metres north: 10 km, and 870 minutes at home.
COMMUTE = [(8, 0), (8.5, 5000), (17, 5000), (17.5, 0)]
AT_HOME = [(12, 0)]


def journey(days, seconds=300, jitter=0.0, seed=0):
    """Each day is a list of (hour, metres north), with straight travel between them."""
    turns = np.array([(24 * day + at, north) for day, own in enumerate(days) for at, north in own])
    hour = np.arange(24 * 3600 * len(days) // seconds + 1) * seconds / 3600
    east, north = np.random.default_rng(seed).normal(0, jitter, (2, len(hour)))
    north += np.interp(hour, *turns.T)
    return fixes(MONDAY + np.round(hour * HOUR), east, north, latitude=10.0)


def hours(rows):
    return (rows["time"] - MONDAY) / HOUR


def without(rows, *gaps):
    """Each gap is (from, to), in hours since the first midnight."""
    for start, end in gaps:
        rows = rows[~hours(rows).between(start, end, "neither")]
    return rows


def on_the_move(rows):
    """What a phone that is silent at rest keeps of fixes without jitter."""
    moved = rows["latitude"].diff().abs() > 0
    return rows[moved | moved.shift(-1, fill_value=False)]


def by_day(rows, count, **settings):
    """The features of the first days, by the day's number."""
    days = load_sensor("location").daily(rows, Clock(HELSINKI), **settings)
    days.index = (days.index - np.datetime64("2024-05-06")).days
    return days.reindex(range(count)).rename(columns=lambda name: name.removeprefix("location_"))


def observed_hours(rows, count, **settings):
    """The hours that the sensor itself accounts for on each day."""
    sensor = load_sensor("location")
    rows, chosen = rows.assign(device=0), sensor.settings(**settings)
    measured = sensor.measure(rows, sensor.screen_rows(rows, chosen)[0], Clock(HELSINKI), chosen)
    first = np.searchsorted(measured.days, np.datetime64("2024-05-06").astype(int))
    return list((measured.values["observed"].sum(axis=1) / 60)[first : first + count].round(2))
