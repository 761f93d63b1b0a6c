"""Daily features joined to outcomes."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from moodtrace.arrays import Ints, ratio
from moodtrace.config.analysis import Cleaning, Window
from moodtrace.localtime import as_days
from moodtrace.windows.flow import Flow

# More than the days from 1970 to 2100 and the longest window together.
_DAYS_A_PERSON = 100_000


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


def pool_windows(
    daily: pd.DataFrame,
    outcomes: pd.DataFrame,
    pooling: Mapping[str, str],
    window: Window,
    flow: Flow,
) -> pd.DataFrame:
    """A row an outcome, or a row a day. `pooling` names the features and how each pools."""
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
    groups = values.assign(**{name: values[name] ** 2 for name in squared}).groupby(owner)
    counts, sums = (
        part.reindex(outcomes.index, fill_value=0) for part in (groups.count(), groups.sum())
    )
    enough = counts.to_numpy() >= window.least_days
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
        pooled = pd.DataFrame(np.where(enough, ratio(sums, counts), np.nan), columns=features)
        pooled[squared] = np.sqrt(pooled[squared])
        rows = pd.concat([outcomes.assign(days=end - start), pooled], axis=1)[covered]
        # Windows may overlap; these days are in no earlier one.
        start, end = start[covered], end[covered]
        new_days = end - np.maximum(start, np.append(0, end[:-1]))
        return rows.assign(new_days=new_days).reset_index(drop=True)
    dates = daily["date"].to_numpy()[row]
    rows = outcomes.iloc[owner].reset_index(drop=True)
    distance = np.abs(as_days(rows["date"].to_numpy()) - as_days(dates))
    rows = pd.concat(
        [rows.assign(date=dates, days=1, new_days=1), values.where(enough[owner])], axis=1
    )
    order = np.lexsort((distance, row))
    nearest = rows.iloc[order[covered[owner][order]]].drop_duplicates(["participant", "date"])
    return nearest.reset_index(drop=True)


def unusable_features(
    rows: pd.DataFrame, features: list[str], max_missing: float
) -> dict[str, str]:
    values = rows[features]
    flat = ~(values.max() - values.min() > 1e-12 * values.abs().max())
    reasons = dict.fromkeys(
        values.columns[values.isna().mean() > max_missing], f"over {max_missing:.0%} missing"
    )
    reasons |= dict.fromkeys(values.columns[flat], "no variance")
    return reasons | dict.fromkeys(values.columns[values.isna().all()], "no values")


def weeks_with_data(
    daily: pd.DataFrame, outcomes: pd.DataFrame, features: list[str]
) -> "pd.Series[int]":
    """By participant, counted from their first day."""
    keys = ["participant", "date"]
    days = pd.concat(
        [daily.loc[daily[features].notna().any(axis=1), keys], outcomes[keys]], ignore_index=True
    )
    week = (days["date"] - days.groupby("participant")["date"].transform("min")).dt.days // 7
    return week.groupby(days["participant"]).nunique()


def clean(
    rows: pd.DataFrame,
    features: list[str],
    settings: Cleaning,
    flow: Flow,
    weeks: "pd.Series[int] | None" = None,
) -> tuple[pd.DataFrame, dict[str, str]]:
    """The rows to analyse, and why each unusable feature is so. Models judge features by fold."""
    unusable = unusable_features(rows, features, settings.max_feature_missing)
    flow.start("rows", rows)
    if weeks is not None:
        step = f"the person has data in under {settings.min_person_weeks} weeks"
        rows = flow.keep(
            "rows", step, rows, rows["participant"].map(weeks) >= settings.min_person_weeks
        )
    count = rows.groupby("participant")["date"].transform("size")
    step = f"the person has under {settings.min_person_rows} rows"
    rows = flow.keep("rows", step, rows, count >= settings.min_person_rows)
    missing = rows[[name for name in features if name not in unusable]].isna().mean(axis=1)
    step = f"over {settings.max_row_missing:.0%} of features missing"
    rows = flow.keep("rows", step, rows, ~(missing > settings.max_row_missing))
    unusable = unusable_features(rows, features, 1) | unusable
    left = len(features)
    flow.add("features", "at the start", 0, left)
    for reason, count in sorted(pd.Series(unusable, dtype="str").value_counts().items()):
        flow.add("features", str(reason), count, left := left - count)
    return rows.reset_index(drop=True), unusable


def select_features(streams: Mapping[str, str], names: list[str]) -> list[str]:
    """The features, given with their streams, that a list of streams and features names."""
    return [feature for feature, stream in streams.items() if feature in names or stream in names]
