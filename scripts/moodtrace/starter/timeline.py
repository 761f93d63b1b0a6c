"""When a sample's rows happened, and how far apart."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from moodtrace.arrays import Floats
from moodtrace.errors import InputError
from moodtrace.localtime import DAY, HOUR, MINUTE
from moodtrace.readers.mapping import WHEN
from moodtrace.readers.table import plain
from moodtrace.readers.text.times import Times, is_possible, parse_clock_times, parse_times
from moodtrace.starter.document import Settings, guess, question
from moodtrace.starter.sample import Sample
from moodtrace.starter.vocabulary import COUNTERS, NOT_WHEN, TIME, is_a
from moodtrace.undated import MOST_DAYS

_YEAR_FIRST = "year_first"
_ORDERS = ("day_first", "month_first", _YEAR_FIRST)
_SHORT_YEAR = r"\d\d[-/. ]\w+[-/. ]\d\d(?!\d)"
_MOSTLY = 0.9
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")


@dataclass(frozen=True)
class Timeline:
    columns: dict[str, str]
    """Our name: the file's."""
    wall: Floats
    """Each row's milliseconds on the clock that wrote it."""
    settings: Settings = field(default_factory=dict)
    is_zoneless: bool = False
    """It has times of day on real dates, and does not say on which clock."""
    is_adrift: bool = False
    """It counts minutes, and does not say from what time of day."""

    @property
    def has_clock(self) -> bool:
        return not self.columns.keys() <= {"date", "day_number", "weekday"}

    def spacing(self, people: "pd.Series[str]") -> float:
        """The usual milliseconds from one of a person's times to the next; NaN with only one."""
        rows = pd.DataFrame({"who": people, "when": self.wall}).dropna().drop_duplicates()
        return float(rows.sort_values("when").groupby("who")["when"].diff().median())

    def rows_a_day(self, people: "pd.Series[str]") -> float:
        rows = pd.DataFrame({"who": people, "day": self.wall // DAY}).dropna()
        return float(rows.value_counts().median())


def _in_either_order(sample: Sample, title: str) -> dict[str, Times]:
    """The orders of day and month under which the column can be read."""
    found = {}
    has_short_years = sample.filled(title)[:20].str.match(_SHORT_YEAR).any()
    for order in _ORDERS if has_short_years else _ORDERS[:2]:
        with suppress(InputError):
            times = parse_times(sample.cells(title), title, order)
            if is_possible(times.wall).sum() >= max(1, _MOSTLY * len(sample.filled(title))):
                found[order] = times
    fewest = min((each.unreadable.sum() for each in found.values()), default=0)
    return {order: each for order, each in found.items() if each.unreadable.sum() == fewest}


def _with_the_year_placed(orders: dict[str, Times]) -> dict[str, Times]:
    """Read the wrong way round, dates such as 24-Mar-04 lie years apart."""
    first, others = (
        orders.get(_YEAR_FIRST),
        {key: orders[key] for key in orders if key != _YEAR_FIRST},
    )
    if not first or not others:
        return orders
    if any(np.array_equal(first.wall, each.wall, equal_nan=True) for each in others.values()):
        return others
    own, *theirs = (
        np.nanmax(each.wall) - np.nanmin(each.wall) for each in (first, *others.values())
    )
    return others if own > min(theirs) else {_YEAR_FIRST: first} if own < min(theirs) else orders


def _dated(sample: Sample, title: str, people: "pd.Series[str]") -> Timeline | None:
    name, head = plain(title), sample.filled(title)[:20]
    looks_like_one = head.str.contains(r"\d[-/. ]\w+[-/., ]+\d").any()
    if NOT_WHEN.search(name) or not (looks_like_one or TIME.search(name)):
        return None
    if not (orders := _with_the_year_placed(_in_either_order(sample, title))):
        return None
    order = next(iter(orders))
    settings: Settings = {}
    is_serial = not looks_like_one and not orders[order].is_unix.any()
    if is_serial and "date" not in name and name not in (*WHEN["time"], *WHEN["date"]):
        return None
    walls = [each.wall for each in orders.values()]
    if order == _YEAR_FIRST:
        settings["date_order"] = guess(order, "that way the dates lie closest together")
    elif len(orders) == 1:
        settings["date_order"] = order
    elif _YEAR_FIRST in orders:
        asked = f"Is a date such as {head.iloc[0].split()[0]} {' or '.join(orders)}?"
        settings["date_order"] = question(asked, order)
    elif not np.array_equal(walls[0], walls[1], equal_nan=True):
        # Days in a row, read the wrong way round, lie months apart.
        gaps = [Timeline({}, wall // DAY).spacing(people) for wall in walls]
        order = _ORDERS[int(gaps[1] < gaps[0])]
        if min(gaps) == 1 < max(gaps):
            settings["date_order"] = guess(order, "that way the days follow one another")
        elif not head.str.match(r"\d\d?\.").all():
            asked = f"Is a date such as {head.iloc[0][:10]} day_first or month_first?"
            settings["date_order"] = question(asked, order)
        else:
            order = "day_first"
    times = orders[order]
    has_clock = bool((np.isfinite(times.wall) & ~times.at_midnight).any())
    is_zoneless = has_clock and bool((np.isnan(times.offset) & np.isfinite(times.wall)).any())
    return Timeline({"time" if has_clock else "date": title}, times.wall, settings, is_zoneless)


def _clock(sample: Sample) -> tuple[str, Floats] | None:
    for title in sample.titles:
        head = sample.filled(title)[:20]
        is_clock = len(head) and head.str.fullmatch(r"(?i)\d\d?:\d\d(:[\d.]+)? ?([ap]m)?").all()
        if is_clock and re.fullmatch(
            r"(line|local|epoch)?time(stamp|ofday)?|clock(time)?|hour", plain(title)
        ):
            return title, parse_clock_times(sample.cells(title), title)[0]
    return None


def _first(sample: Sample, name: str) -> str | None:
    return next((title for title in sample.titles if is_a(COUNTERS[name], title)), None)


def has_split_dates(sample: Sample) -> bool:
    """Then `day` is the day of the month, and counts nothing."""
    titles = {plain(title): title for title in sample.titles}
    is_day = "day" in titles and sample.is_number(titles["day"])
    return is_day and "month" in titles and bool(np.nanmax(sample.numbers(titles["day"])) <= 31)


def _minutes_alone(sample: Sample) -> Timeline | None:
    title = _first(sample, "minute")
    if not (title and sample.is_number(title) and np.nanmax(sample.numbers(title)) > DAY / MINUTE):
        return None
    return replace(_with_hours(Timeline({}, np.zeros(len(sample.text))), sample), is_adrift=True)


def _counted_days(sample: Sample) -> Timeline | None:
    for name in ("day_number", "weekday"):
        if not (title := _first(sample, name)):
            continue
        named = sample.text[title].str[:3].str.lower().map({d: n for n, d in enumerate(_WEEKDAYS)})
        if named.notna().mean() > _MOSTLY:
            return Timeline({"weekday": title}, named.to_numpy(float) * DAY)
        if name == "day_number" and has_split_dates(sample):
            return None
        if sample.is_number(title) and np.nanmax(sample.numbers(title)) < MOST_DAYS:
            settings = {}
            if name == "weekday":
                settings["weekday_1"] = (
                    guess("sunday", "as in NHANES")
                    if plain(title) == "paxday"
                    else question(
                        f"Which day has the {title} 1: sunday, monday or tuesday?", "monday"
                    )
                )
            return Timeline({name: title}, sample.numbers(title) * DAY, settings)
    return None


def _with_hours(days: Timeline, sample: Sample) -> Timeline:
    columns, wall = dict(days.columns), days.wall
    if clock := _clock(sample):
        return Timeline(
            columns | {"time": clock[0]}, wall + clock[1], days.settings, "date" in columns
        )
    for name, length in (("hour", HOUR), ("minute", MINUTE)) if "date" not in columns else ():
        if (title := _first(sample, name)) and sample.is_number(title):
            from_one = name == "minute" and np.nanmin(sample.numbers(title)) == 1
            columns["minute_number" if from_one and "hour" not in columns else name] = title
            wall = wall + sample.numbers(title) * length
    return Timeline(columns, wall, days.settings)


def date_titles(sample: Sample, people: "pd.Series[str]") -> list[str]:
    return [title for title in sample.titles if _dated(sample, title, people)]


def find_timeline(sample: Sample, people: "pd.Series[str]", titles: list[str]) -> Timeline | None:
    """Among the `titles`: the finest times or, of those alike, the first with a usual name."""
    found = [each for title in titles if (each := _dated(sample, title, people))]
    if not found:
        days = _counted_days(sample)
        return _with_hours(days, sample) if days else _minutes_alone(sample)
    usual = (*WHEN["date"], *WHEN["time"], "enddate")
    found.sort(key=lambda each: plain(*each.columns.values()) not in usual)
    moments = [
        len(pd.DataFrame({"who": people, "when": each.wall}).dropna().drop_duplicates())
        for each in found
    ]
    best = next(
        each for each, count in zip(found, moments, strict=True) if count * 1.5 > max(moments)
    )
    return _with_hours(best, sample) if "date" in best.columns else best
