"""Home is where the person lives, by day or by night, and follows a move."""

import numpy as np
import pytest

from journeys import AT_HOME, COMMUTE, by_day, hours, journey

NEW = -8000


def living_at(north, day):
    return [(hour, north if place == 0 else place) for hour, place in day]


def stay(north):
    return [(0, north), (24, north)]


def home_hours(days):
    return list((by_day(journey(days, 600), len(days))["home_minutes"] / 60).round())


def shifts(on_duty, start, end):
    """Work from `start` on each of those days to `end` on the next, with half an hour's travel."""
    return [
        ([(0, 5000), (end, 5000), (end + 0.5, 0)] if was_on else AT_HOME)
        + ([(start - 0.5, 0), (start, 5000)] if is_on else [])
        for was_on, is_on in zip(np.roll(on_duty, 1), on_duty, strict=True)
    ]


@pytest.mark.parametrize(
    ("week", "start", "end", "settled"),
    [
        ([1, 1, 1, 1, 1, 0, 0], 22, 6, 0),
        ([1, 1, 1, 1, 0, 0, 1], 22, 6, 0),
        ([1] * 7, 22, 6, 0),
        ([1, 1, 1, 1, 0, 0, 0], 19, 7, 0),
        ([1, 1, 1, 0, 0, 0, 1], 19, 7, 5),
    ],
)
def test_a_night_workers_home_is_not_the_workplace(week, start, end, settled):
    on_duty = np.tile(week, 3)
    true = 24 - (24.5 - start) * on_duty - (end + 0.5) * np.roll(on_duty, 1)
    assert home_hours(shifts(on_duty, start, end))[settled:] == pytest.approx(true[settled:], abs=1)


def test_long_days_at_work_do_not_make_it_home():
    assert home_hours([[(8, 0), (8.2, 1000), (21.9, 1000), (22, 0)]] * 10) == [10] * 10


@pytest.mark.parametrize("before", [3, 12, 35])
def test_home_follows_a_move_by_its_third_day_and_not_before_it(before):
    workday = [(8, 0), (8.5, 5000), (17.5, 5000), (18, 0)]
    moving = [(12, 0), (13, NEW)]
    cleaning = [(10, NEW), (10.5, 0), (14.5, 0), (15, NEW)]
    settled = [living_at(NEW, workday)]
    found = home_hours([workday] * before + [moving] + settled * 4 + [cleaning] + settled * 25)
    assert found[: before + 1] == [14] * before + [12]
    assert found[before + 3 :] == [14, 14, 19] + [14] * 25


def test_a_night_workers_home_follows_a_move():
    weeks = shifts(np.tile([1, 1, 1, 1, 1, 0, 0], 4), 22, 6)
    moved = weeks[:15] + [living_at(NEW, day) for day in weeks[15:]]
    assert home_hours(moved)[17:] == home_hours(weeks)[17:]


@pytest.mark.parametrize("whole_days_away", [0, 1, 2])
def test_a_night_or_a_long_weekend_away_moves_nothing(whole_days_away):
    trip = [[(18, 0), (19, NEW)], *[stay(NEW)] * whole_days_away, [(19, NEW), (20, 0)]]
    found = home_hours([AT_HOME] * 4 + trip + [AT_HOME] * 2)
    assert found == [24] * 4 + [18] + [0] * whole_days_away + [4, 24, 24]


def test_home_is_back_on_the_evening_that_a_holiday_ends():
    trip = [[(18, 0), (19, NEW)], *[stay(NEW)] * 7, [(21, NEW), (22, 0)]]
    assert home_hours([AT_HOME] * 14 + trip + [AT_HOME])[-2:] == [2, 24]


def test_a_tour_with_a_new_bed_each_night_has_no_home():
    tour = [[(12, NEW * day), (13, NEW * (day + 1))] for day in range(6)]
    assert home_hours([AT_HOME] * 5 + tour)[6:] == [0] * 5


def test_daytime_alone_does_not_tell_where_home_is():
    rows = journey([COMMUTE] * 5)
    rows = rows[(hours(rows) % 24).between(9, 18)]
    assert by_day(rows, 5, min_hours=1, judge=False)["home_minutes"].isna().all()
