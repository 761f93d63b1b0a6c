"""How much of each day was sensed, and the join of all streams that depends on it."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from moodtrace.errors import InputError
from moodtrace.features.sensor import HOURS_SEEN, Feature
from moodtrace.streams import STREAMS

KEYS = ["participant", "date"]
FEATURES = (
    Feature("sensing_hours", "hours", "Clock hours in which the phone logged a row of any sensor."),
)
# A longer silence is a stray timestamp or another study period, not a run of missing days.
_LONGEST_GAP_SHOWN_DAYS = 366


def _all_days(keys: pd.DataFrame) -> pd.MultiIndex:
    """Every date from each person's first to their last."""
    keys = keys.drop_duplicates().sort_values(KEYS)
    until_next = keys.groupby("participant")["date"].diff().shift(-1).dt.days
    days = keys.reset_index(drop=True).loc[
        np.arange(len(keys)).repeat(
            until_next.where(until_next <= _LONGEST_GAP_SHOWN_DAYS, 1).astype(int)
        )
    ]
    later = pd.to_timedelta(days.groupby(level=0).cumcount(), "D").dt.as_unit("s")
    return pd.MultiIndex.from_arrays([days["participant"], days["date"] + later], names=KEYS)


def join_streams(
    parts: Sequence[tuple[str, pd.DataFrame]], declared: Mapping[str, Feature]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The daily features of all streams, and each stream's coverage of each day."""
    if not parts:
        none = pd.DataFrame(
            {"participant": pd.Series(dtype="str"), "date": pd.Series(dtype="datetime64[s]")}
        )
        return none, none.assign(stream="", hours=0.0, has_features=False)
    index = _all_days(pd.concat([part[KEYS] for _, part in parts]))
    columns: dict[str, pd.Series] = {}
    coverage = []
    phone_hours = np.zeros(len(index), dtype=np.int64)
    quiet = {}
    for stream, part in parts:
        days = part.set_index(KEYS)
        hours = days.pop(HOURS_SEEN) if HOURS_SEEN in days else None
        hours = None if hours is None or STREAMS[stream].dated else hours
        seen = {
            "stream": stream,
            "hours": np.nan if hours is None else np.bitwise_count(hours).astype(float),
        }
        coverage.append(days.notna().any(axis=1).to_frame("has_features").assign(**seen))
        if hours is not None and STREAMS[stream].from_phone:
            phone_hours |= hours.reindex(index, fill_value=0).to_numpy()
        has_no_rows = ~index.isin(days.index)
        for name, values in days.reindex(index).items():
            if name in columns:
                raise InputError(
                    f"Two tables give the feature '{name}'. Rename one under `features`."
                )
            columns[str(name)] = values
            if declared[str(name)].zero_when_quiet:
                quiet[str(name)] = has_no_rows
    for name, has_no_rows in quiet.items():
        begun = columns[name].notna().groupby(level="participant").cummax()
        columns[name] = columns[name].mask(has_no_rows & begun & (phone_hours > 0), 0)
    if phone_hours.any():
        hours_sensed = pd.Series(np.bitwise_count(phone_hours).astype(float), index)
        columns["sensing_hours"] = hours_sensed.where(phone_hours > 0)
    daily = pd.DataFrame(
        {name: columns[name] for name in declared if name in columns}, index
    ).reset_index()
    by_stream = pd.concat(coverage).reset_index()[[*KEYS, "stream", "hours", "has_features"]]
    return daily, by_stream.sort_values([*KEYS, "stream"], ignore_index=True)
