"""Daily features joined to outcomes."""

from collections.abc import Mapping
from fnmatch import fnmatchcase

import numpy as np
import pandas as pd

from moodtrace.arrays import Ints
from moodtrace.circle import days_to_line
from moodtrace.config.rows import Pool, Window
from moodtrace.localtime import as_days
from moodtrace.windows.flow import Flow

# More than the days from 1970 to 2100 and the longest window together.
_DAYS_A_PERSON = 100_000
_POOL_MARK = "_window_"


def _bounds(daily: pd.DataFrame, outcomes: pd.DataFrame, window: Window) -> tuple[Ints, Ints]:
    """For each outcome, its first row of `daily` and the row after its last."""
    people = pd.Index(sorted({*daily["participant"], *outcomes["participant"]}))
    days = people.get_indexer(daily["participant"]) * _DAYS_A_PERSON + as_days(
        daily["date"].to_numpy()
    )
    person = people.get_indexer(outcomes["participant"]) * _DAYS_A_PERSON
    day = person + as_days(outcomes["date"].to_numpy())
    start, end = {
        "before": (day - window.days, day),
        "after": (day + 1, day + 1 + window.days),
        "same_day": (day, day + 1),
        "study": (person, person + _DAYS_A_PERSON),
    }[window.span]
    return np.searchsorted(days, start), np.searchsorted(days, end)


def pooled_names(feature: str, window: Window) -> dict[Pool, str]:
    pools: list[Pool] = ["mean"] if window.rows == "day" else list(dict.fromkeys(window.pool))
    return {
        pool: feature if pool == "mean" or len(pools) == 1 else f"{feature}{_POOL_MARK}{pool}"
        for pool in pools
    }


def clock_columns(pooling: Mapping[str, str], window: Window) -> list[str]:
    """The pooled columns that are times of day, as an SD or a slope of them is not."""
    return [
        name
        for feature, how in pooling.items()
        for pool, name in pooled_names(feature, window).items()
        if how == "circular" and pool in ("mean", "median")
    ]


def _pooled(
    values: pd.DataFrame, owner: Ints, day: Ints, pool: Pool, squared: list[str]
) -> pd.DataFrame:
    """By owner. The mean of the `squared` features, which are SDs, is taken over variances."""
    if pool == "mean":
        means = values.assign(**{name: values[name] ** 2 for name in squared}).groupby(owner).mean()
        return means.assign(**{name: np.sqrt(means[name]) for name in squared})
    if pool == "slope":
        days = values.mul(0).add(day, axis=0)
        days -= days.groupby(owner).transform("mean")
        departures = values - values.groupby(owner).transform("mean")
        return (days * departures).groupby(owner).sum() / (days**2).groupby(owner).sum()
    return values.groupby(owner).agg("std" if pool == "sd" else pool)


def pool_windows(
    daily: pd.DataFrame,
    outcomes: pd.DataFrame,
    pooling: Mapping[str, str],
    window: Window,
    flow: Flow,
    days_a_week: Ints | int = 7,
) -> pd.DataFrame:
    """A row an outcome, or a row a day. `pooling` names the features and how each pools.

    A feature of weekends or weekdays needs its share of the least days.
    """
    features = list(pooling)
    daily = daily[daily[features].notna().any(axis=1)].sort_values(["participant", "date"])
    flow.start("days", daily)
    for name, limit in window.skip_days_from.items():
        if name in daily:
            daily = flow.keep(
                "days", f"{name} is {limit:g} or more", daily, ~(daily[name] >= limit)
            )
    for name, limit in window.skip_days_under.items():
        if name in daily:
            daily = flow.keep("days", f"{name} is under {limit:g}", daily, ~(daily[name] < limit))
    outcomes = outcomes.sort_values(["participant", "date"], ignore_index=True)
    start, end = _bounds(daily, outcomes, window)
    owner = np.repeat(np.arange(len(outcomes)), end - start)
    row = np.arange(len(owner)) - np.repeat(np.cumsum(end - start) - end, end - start)
    values = pd.DataFrame(daily[features].to_numpy(float)[row], columns=features)
    squared = [name for name in features if pooling[name] == "pooled_sd"]
    counts = values.groupby(owner).count().reindex(outcomes.index, fill_value=0)
    dates = daily["date"].to_numpy()[row]
    enough = counts.to_numpy() >= np.maximum(window.least_days * days_a_week // 7, 1)
    covered = enough.any(axis=1)
    reason = (
        f"no feature has {window.least_days} days in the window"
        if window.least_days > 1
        else "no data in the window"
    )
    flow.record("answers", reason, outcomes, outcomes[covered])
    flow.record(
        "days", "in no window that is used", daily, daily.iloc[np.unique(row[covered[owner]])]
    )
    if window.rows == "window":
        for name in features:
            if pooling[name] == "circular":
                values[name] += days_to_line(values[name].to_numpy(), owner)
        pooled = [
            _pooled(values, owner, as_days(dates), pool, squared)
            .reindex(outcomes.index)
            .where(enough)
            .set_axis([pooled_names(name, window)[pool] for name in features], axis=1)
            for pool in dict.fromkeys(window.pool)
        ]
        rows = pd.concat([outcomes.assign(days=end - start), *pooled], axis=1)[covered]
        # Windows may overlap; these days are in no earlier one.
        start, end = start[covered], end[covered]
        new_days = end - np.maximum(start, np.append(0, end[:-1]))
        return rows.assign(new_days=new_days).reset_index(drop=True)
    rows = outcomes.iloc[owner].reset_index(drop=True)
    distance = np.abs(as_days(rows["date"].to_numpy()) - as_days(dates))
    rows = pd.concat(
        [rows.assign(date=dates, days=1, new_days=1), values.where(enough[owner])], axis=1
    )
    order = np.lexsort((distance, row))
    nearest = rows.iloc[order[covered[owner][order]]].drop_duplicates(["participant", "date"])
    return nearest.reset_index(drop=True)


def select_features(streams: Mapping[str, str], names: list[str]) -> list[str]:
    """The features, given with their streams, that some streams, features or patterns name."""
    patterns = [name for name in names if "*" in name]
    return [
        feature
        for feature, stream in streams.items()
        if {feature, stream, feature.rpartition(_POOL_MARK)[0]} & set(names)
        or any(fnmatchcase(feature, each) for each in patterns)
    ]
