"""Why an analysis's days are empty, and how much of each person's windows was observed."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from moodtrace.arrays import Array
from moodtrace.config.rows import Window
from moodtrace.features.observed.judged import LOG_NOT_BEGUN, NO_ROWS
from moodtrace.windows.flow import LARGE_LOSS
from moodtrace.windows.pooling import NO_FEATURE, window_bounds

DAYS_WITH_FEATURES = "share of days with features"
HOURS_WITH_FEATURES = "share of hours with features"
OBSERVED_HOURS = "observed hours a day"
_NO_STREAM = "no data of the analysis's streams"
_KEYS = ["participant", "date"]


def reasons_by_day(days: pd.DataFrame, coverage: pd.DataFrame) -> Array:
    """For each day, the reason of the stream that came nearest to having features."""
    ranked = coverage.assign(
        reason=coverage["reason"].replace("", NO_FEATURE),
        absent=coverage["reason"].isin([NO_ROWS, LOG_NOT_BEGUN]),
    ).sort_values(["absent", "has_features", "hours"], ascending=[True, False, False])
    nearest = ranked.drop_duplicates(_KEYS)[[*_KEYS, "reason"]]
    return np.asarray(days[_KEYS].merge(nearest, "left", _KEYS)["reason"].fillna(_NO_STREAM))


def stream_losses(coverage: pd.DataFrame) -> Iterator[str]:
    """The flow misses a stream's empty days while another stream has features."""
    for stream, days in coverage[coverage["hours"] > 0].groupby("stream"):
        reasons = days.loc[~days["has_features"], "reason"]
        if len(reasons) > LARGE_LOSS * len(days):
            yield (
                f"Of the {len(days):,} days with rows of {stream}, {len(reasons):,} "
                f"({len(reasons) / len(days):.0%}) have none of its features. The commonest "
                f"reason: {reasons.mode()[0]}."
            )


def _days_due(days: pd.DataFrame, outcomes: pd.DataFrame, window: Window, listed: Array) -> Array:
    """Days before a person's first data are not due; those between their last and an answer are."""
    if window.span in ("after", "study"):
        return listed
    first = days.groupby("participant")["date"].min().reindex(outcomes["participant"])
    since: Array = (outcomes["date"] - first.to_numpy()).dt.days.fillna(-1).to_numpy()
    return np.clip(since + 1, 0, 1) if window.span == "same_day" else np.clip(since, 0, window.days)


def coverage_of_windows(
    days: pd.DataFrame, coverage: pd.DataFrame, outcomes: pd.DataFrame, window: Window
) -> pd.DataFrame:
    """By participant, a column a stream and measure, over the windows of all their outcomes.

    Windows that are too empty to be analysed count too, as leaving them out would hide the loss.
    """
    days = days[_KEYS].sort_values(_KEYS)
    start, end = window_bounds(days, outcomes, window)
    person = outcomes["participant"].to_numpy()
    due = pd.Series(_days_due(days, outcomes, window, end - start)).groupby(person).sum()
    columns = {}
    for stream, own in coverage.groupby("stream"):
        found = days.merge(own, "left", _KEYS)
        measures = {DAYS_WITH_FEATURES: found["has_features"].eq(True)}
        if own["observed_hours"].notna().any():
            measures[OBSERVED_HOURS] = found["observed_hours"].fillna(0)
        for measure, values in measures.items():
            so_far = np.append(0, values.cumsum())
            total = pd.Series(so_far[end] - so_far[start]).groupby(person).sum()
            # Running sums leave rounding errors, which must not rank people who are alike.
            columns[stream, measure] = total.round(4) / due.where(due > 0)
    return pd.DataFrame(columns).dropna()


def coverage_of_moments(rows: pd.DataFrame, streams: dict[str, str]) -> pd.DataFrame:
    """The same for the hours up to a person's answers. `streams` is by feature."""
    by_stream = rows[list(streams)].notna().T.groupby(streams).any().T
    shares = by_stream.groupby(rows["participant"]).mean()
    return pd.DataFrame({(stream, HOURS_WITH_FEATURES): shares[stream] for stream in shares})
