"""How much of each day was sensed, and the join of all streams that depends on it."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from moodtrace.errors import InputError
from moodtrace.features.sensor import HOURS_SEEN, PHONE, Feature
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


def _zero_when_quiet(
    log: pd.DataFrame, feature: Feature, on_phone: list[pd.DataFrame]
) -> pd.Series:
    values = log[feature.name]
    begun = values.notna().groupby(level="participant").cummax()
    logger = log[PHONE].groupby(level="participant").ffill()
    sensing = pd.Series(False, log.index)
    for days in on_phone:
        same = (days[PHONE] == logger) | (days[PHONE] == "") | (logger == "")
        sensing |= days[HOURS_SEEN].notna() & (same | (not feature.same_phone))
    return values.mask(log[HOURS_SEEN].isna() & begun & sensing, 0)


def _coverage(stream: str, days: pd.DataFrame) -> pd.DataFrame:
    by_hour = HOURS_SEEN in days and not STREAMS[stream].dated
    hours = np.bitwise_count(days[HOURS_SEEN]).astype(float) if by_hour else np.nan
    has_features = days[days.columns.difference([HOURS_SEEN, PHONE])].notna().any(axis=1)
    return pd.DataFrame({"stream": stream, "hours": hours, "has_features": has_features})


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
    streams = [(stream, part.set_index(KEYS)) for stream, part in parts]
    on_phone = [
        days.reindex(index)
        for stream, days in streams
        if HOURS_SEEN in days and STREAMS[stream].from_phone
    ]
    hours = np.zeros(len(index), dtype=np.int64)
    for days in on_phone:
        hours |= days[HOURS_SEEN].fillna(0).to_numpy(np.int64)
    columns: dict[str, pd.Series] = {}
    for _, days in streams:
        every_day = days.reindex(index)
        for name in days.columns.difference([HOURS_SEEN, PHONE]):
            if name in columns:
                raise InputError(
                    f"Two tables give the feature '{name}'. Rename one under `features`."
                )
            columns[name] = every_day[name]
            if declared[name].zero_when_quiet:
                columns[name] = _zero_when_quiet(every_day, declared[name], on_phone)
    if hours.any():
        columns["sensing_hours"] = pd.Series(np.bitwise_count(hours).astype(float), index).where(
            hours > 0
        )
    daily = pd.DataFrame({name: columns[name] for name in declared if name in columns}, index)
    coverage = pd.concat(_coverage(stream, days) for stream, days in streams).reset_index()
    return daily.reset_index(), coverage.sort_values([*KEYS, "stream"], ignore_index=True)
