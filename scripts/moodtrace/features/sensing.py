"""How much of each day was sensed, and the join of all streams that depends on it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from moodtrace.arrays import Array, Ints
from moodtrace.errors import InputError
from moodtrace.features.sensor import HOURS_SEEN, LAST_ROW, PHONE, Feature
from moodtrace.localtime import HOUR
from moodtrace.streams import STREAMS

KEYS = ["participant", "date"]
FEATURES = (
    Feature("sensing_hours", "hours", "Clock hours in which the phone logged a row of any sensor."),
)
# A longer silence is a stray timestamp or another study period, not a run of missing days.
_LONGEST_GAP_SHOWN_DAYS = 366
# A phone that logged a row this shortly before a prompt is taken to be sensing.
_LATELY = 2 * HOUR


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


def _vouches(phone: Any, logger: Any, feature: Feature) -> Any:
    """Whether this phone's sensing shows that the log which `logger` kept was quiet."""
    return (phone == logger) | (phone == "") | (logger == "") | (not feature.same_phone)


def join_before(
    parts: Mapping[str, Mapping[str, Array]],
    declared: Mapping[str, Feature],
    instants: Ints,
    span: int,
) -> pd.DataFrame:
    """A row an instant, from what `Sensor.before` gave for each of one person's streams."""
    on_phone = [part for stream, part in parts.items() if STREAMS[stream].from_phone]
    columns = {}
    for part in parts.values():
        quiet = part[LAST_ROW] <= instants - span
        for name in part.keys() & declared.keys():
            sensing = np.zeros(len(instants), dtype=bool)
            for other in on_phone if declared[name].zero_when_quiet else []:
                lately = other[LAST_ROW] > instants - max(span, _LATELY)
                sensing |= lately & _vouches(other[PHONE], part[PHONE], declared[name])
            columns[name] = np.where(quiet & sensing, 0, part[name])
    return pd.DataFrame(
        {name: columns[name] for name in declared if name in columns}, range(len(instants))
    )


def _zero_when_quiet(
    log: pd.DataFrame, feature: Feature, on_phone: list[pd.DataFrame]
) -> pd.Series:
    values = log[feature.name]
    begun = values.notna().groupby(level="participant").cummax()
    logger = log[PHONE].groupby(level="participant").ffill()
    sensing = pd.Series(False, log.index)
    for days in on_phone:
        sensing |= days[HOURS_SEEN].notna() & _vouches(days[PHONE], logger, feature)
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
