"""Daily features joined to outcomes."""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from moodtrace.arrays import Array, Ints, ranges
from moodtrace.circle import days_to_line
from moodtrace.config.rows import Pool, Window
from moodtrace.localtime import as_days
from moodtrace.windows.flow import EMPTY, Flow
from moodtrace.windows.order import autocorrelation, successive_difference
from moodtrace.windows.selection import POOL_MARK

NO_FEATURE = "the analysis's features have no value"
# More than the days from 1970 to 2100 and the longest window together.
_DAYS_A_PERSON = 100_000


def window_bounds(daily: pd.DataFrame, outcomes: pd.DataFrame, window: Window) -> tuple[Ints, Ints]:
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
        pool: feature if pool == "mean" or len(pools) == 1 else f"{feature}{POOL_MARK}{pool}"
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
    if pool == "autocorrelation":
        return autocorrelation(values, owner, day)
    if pool == "successive_difference":
        return successive_difference(values, owner, day)
    if pool == "slope":
        days = values.mul(0).add(day, axis=0)
        days -= days.groupby(owner).transform("mean")
        departures = values - values.groupby(owner).transform("mean")
        return (days * departures).groupby(owner).sum() / (days**2).groupby(owner).sum()
    return values.groupby(owner).agg("std" if pool == "sd" else pool)


def _days_to_pool(
    daily: pd.DataFrame, observed: list[str], window: Window, flow: Flow, reasons: Array | None
) -> tuple[pd.DataFrame, "pd.Series[bool]"]:
    """The days that the settings do not skip, in order, and which of them were observed."""
    daily = daily.reset_index(drop=True)
    seen, days = daily[observed].notna().any(axis=1), daily[["participant"]]
    why = pd.Series(NO_FEATURE if reasons is None else reasons, daily.index).mask(seen)
    flow.start("days", days)
    for reason, _ in sorted(why.value_counts().items(), key=lambda each: (-each[1], each[0])):
        days = flow.keep("days", f"{EMPTY}{reason}", days, why[days.index] != reason)
    skips = {
        f"{name} is {limit:g} or more": daily[name] >= limit
        for name, limit in window.skip_days_from.items()
        if name in daily
    } | {
        f"{name} is under {limit:g}": daily[name] < limit
        for name, limit in window.skip_days_under.items()
        if name in daily
    }
    for step, skipped in skips.items():
        days = flow.keep("days", step, days, ~skipped[days.index])
        daily = daily[~skipped[daily.index]]
    daily = daily.sort_values(["participant", "date"])
    return daily, seen[daily.index]


def pool_windows(
    daily: pd.DataFrame,
    outcomes: pd.DataFrame,
    pooling: Mapping[str, str],
    window: Window,
    flow: Flow,
    days_a_week: Ints | int = 7,
    *,
    incidental: Collection[str] = (),
    reasons: Array | None = None,
) -> pd.DataFrame:
    """A row an outcome, or a row a day. `pooling` names the features and how each pools.

    A feature of weekends or weekdays needs its share of the least days. The `incidental` ones are
    pooled, but make no day or window count. `reasons` says why each day would be empty.
    """
    features = list(pooling)
    observed = [name for name in features if name not in incidental]
    daily, seen = _days_to_pool(daily, observed, window, flow, reasons)
    outcomes = outcomes.sort_values(["participant", "date"], ignore_index=True)
    start, end = window_bounds(daily, outcomes, window)
    owner, row = ranges(start, end)
    values = daily[features].take(row).astype(float).reset_index(drop=True)
    squared = [name for name in features if pooling[name] == "pooled_sd"]
    counts = values.groupby(owner).count().reindex(outcomes.index, fill_value=0)
    dates = daily["date"].to_numpy()[row]
    enough = counts.to_numpy() >= np.maximum(window.least_days * days_a_week // 7, 1)
    covered = enough[:, counts.columns.isin(observed)].any(axis=1)
    reason = (
        f"no feature has {window.least_days} days in the window"
        if window.least_days > 1
        else "no data in the window"
    )
    flow.record("answers", reason, outcomes, outcomes[covered])
    used, people = covered[owner] & seen.to_numpy()[row], daily[["participant"]]
    flow.record(
        "days", "in no window that is used", people[seen], people.iloc[np.unique(row[used])]
    )
    if window.rows == "window":
        for name in features:
            if pooling[name] == "circular":
                values[name] += days_to_line(values[name].to_numpy(), owner)
            elif pooling[name] == "last":
                values[name] = values[name].groupby(owner).transform("last")
        pooled = [
            _pooled(values, owner, as_days(dates), pool, squared)
            .reindex(outcomes.index)
            .where(enough)
            .set_axis([pooled_names(name, window)[pool] for name in features], axis=1)
            for pool in dict.fromkeys(window.pool)
        ]
        seen_before = np.append(0, seen.cumsum())
        start, end = seen_before[start], seen_before[end]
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
    nearest = rows.iloc[order[used[order]]].drop_duplicates(["participant", "date"])
    return nearest.reset_index(drop=True)
