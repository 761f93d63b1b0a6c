"""Leaving out the people, rows and features that have too little to give."""

import pandas as pd

from moodtrace.config.rows import Cleaning
from moodtrace.windows.flow import Flow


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
    if settings.min_person_iqr:
        outcomes = rows.groupby("participant")["outcome"]
        spread = outcomes.transform("quantile", 0.75) - outcomes.transform("quantile", 0.25)
        step = (
            f"the person's outcomes have an interquartile range under {settings.min_person_iqr:g}"
        )
        rows = flow.keep("rows", step, rows, spread.round(9) >= settings.min_person_iqr)
    missing = rows[[name for name in features if name not in unusable]].isna().mean(axis=1)
    step = f"over {settings.max_row_missing:.0%} of features missing"
    rows = flow.keep("rows", step, rows, ~(missing > settings.max_row_missing))
    unusable = unusable_features(rows, features, 1) | unusable
    left = len(features)
    flow.add("features", "at the start", 0, left)
    for reason, count in sorted(pd.Series(unusable, dtype="str").value_counts().items()):
        flow.add("features", str(reason), count, left := left - count)
    return rows.reset_index(drop=True), unusable
