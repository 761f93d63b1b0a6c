"""How much of each day was sensed, and the join of all streams that depends on it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from moodtrace.arrays import Array, Bools, Floats, Ints
from moodtrace.config.time import WEEK_PARTS, Segment, Time
from moodtrace.errors import InputError
from moodtrace.features.segments import HOUR_OF_DAY, HOURLY, SEGMENT
from moodtrace.features.sensor import HOURS_SEEN, LAST_ROW, PHONE, Feature
from moodtrace.features.variants import Declared, scaled
from moodtrace.localtime import HOUR
from moodtrace.streams import STREAMS

KEYS = ["participant", "date"]
_NO_DAYS = pd.DataFrame(
    {"participant": pd.Series(dtype="str"), "date": pd.Series(dtype="datetime64[s]")}
)
_DAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WEEK = {name: (day,) for day, name in enumerate(_DAY_NAMES)} | {"weekend": WEEK_PARTS["weekend"]}
HOURS = Feature(
    "sensing_hours",
    "hours",
    "Clock hours in which the phone logged a row of any sensor.",
    whole_days=True,
)
FEATURES = (
    HOURS,
    *(
        Feature(
            f"sensing_{name}",
            "0 or 1",
            f"The day is a {' or '.join(_DAY_NAMES[day].title() for day in days)}; missing if it "
            "has no data. Needs `time.day_of_week`.",
            whole_days=True,
            family="CON-4",
        )
        for name, days in _WEEK.items()
    ),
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


def _coverage(stream: str, days: pd.DataFrame) -> pd.DataFrame:
    by_hour = HOURS_SEEN in days and not STREAMS[stream].dated
    hours = np.bitwise_count(days[HOURS_SEEN]).astype(float) if by_hour else np.nan
    has_features = days[days.columns.difference([HOURS_SEEN, PHONE])].notna().any(axis=1)
    return pd.DataFrame({"stream": stream, "hours": hours, "has_features": has_features})


class JoinedStreams:
    """The tables that a cohort's reading jobs wrote, on one index of people and days."""

    def __init__(self, parts: Sequence[tuple[str, pd.DataFrame]]) -> None:
        self._own_days: list[tuple[str, pd.DataFrame]] = []
        self._segments: dict[tuple[str, str], pd.DataFrame] = {}
        for stream, part in parts:
            if SEGMENT in part:
                groups = part.set_index(KEYS).groupby(SEGMENT)
                self._segments |= {(stream, str(name)): rows for name, rows in groups}
                days = self._segments.pop((stream, ""))
                self._own_days.append(
                    (stream, days[days.columns.difference([SEGMENT, HOUR_OF_DAY])])
                )
            else:
                self._own_days.append((stream, part.set_index(KEYS)))
        keys = [days.index.to_frame(index=False) for _, days in self._own_days]
        self.index = _all_days(pd.concat(keys)) if keys else pd.MultiIndex.from_frame(_NO_DAYS)
        self._days: dict[str, pd.DataFrame] = {}
        """By feature, the table that has it."""
        self._on_phone = []
        for stream, days in self._own_days:
            every_day = days.reindex(self.index)
            if HOURS_SEEN in days and STREAMS[stream].from_phone:
                self._on_phone.append(every_day)
            for name in days.columns.difference([HOURS_SEEN, PHONE]):
                if name in self._days:
                    raise InputError(
                        f"Two tables give the feature '{name}'. Rename one under `features`."
                    )
                self._days[name] = every_day
        self._quiet_days: dict[str, Bools] = {}

    def _latest(self, values: pd.Series) -> Ints:
        """For each day, the person's last row so far that has a value; else -1."""
        person = np.asarray(self.index.codes[0])
        row = np.maximum.accumulate(np.where(values.notna(), np.arange(len(values)), -1))
        return np.where(person[row] == person, row, -1)

    def _quiet(self, name: str, feature: Feature) -> Bools:
        """The days that are 0 for want of rows."""
        if not feature.zero_when_quiet:
            return np.zeros(len(self.index), dtype=bool)
        if name not in self._quiet_days:
            log = self._days[name]
            begun = self._latest(log[name]) >= 0
            logger = log[PHONE].to_numpy(object)[self._latest(log[PHONE])]
            sensing = np.zeros(len(self.index), dtype=bool)
            for days in self._on_phone:
                same = _vouches(days[PHONE].to_numpy(object), logger, feature)
                sensing |= days[HOURS_SEEN].notna().to_numpy() & same
            self._quiet_days[name] = log[HOURS_SEEN].isna().to_numpy() & begun & sensing
        return self._quiet_days[name]

    def _sensing(self, time: Time) -> dict[str, Floats]:
        seen = np.zeros(len(self.index), dtype=np.int64)
        for days in self._on_phone:
            seen |= days[HOURS_SEEN].fillna(0).to_numpy(np.int64)
        columns = {}
        if seen.any():
            columns[HOURS.name] = np.where(seen > 0, np.bitwise_count(seen).astype(float), np.nan)
        if time.day_of_week:
            # A day with no data must stay empty, or a window would count it as observed.
            observed = np.any([self.index.isin(days.index) for _, days in self._own_days], axis=0)
            for name, weekdays in _WEEK.items():
                columns[f"sensing_{name}"] = np.where(observed, self._falls_on(weekdays), np.nan)
        return columns

    def _falls_on(self, weekdays: tuple[int, ...]) -> Bools:
        return np.isin(pd.DatetimeIndex(self.index.get_level_values("date")).day_of_week, weekdays)

    def _in_segment(self, entry: Declared, segment: Segment, whole: Floats) -> Floats | None:
        values = whole
        if segment.splits_days:
            if (rows := self._segments.get((entry.stream, entry.segment))) is None:
                return None
            values, seen = rows[[entry.base, HOURS_SEEN]].reindex(self.index).to_numpy(float).T
            # With a condition, a day that has no row is one on which the condition is unknown.
            unsensed = seen == 0 if segment.when else np.isnan(seen)
            values = np.where(unsensed & self._quiet(entry.base, entry.feature), 0, values)
        if segment.days:
            values = np.where(self._falls_on(WEEK_PARTS[segment.days]), values, np.nan)
        return values

    def daily(self, declared: Sequence[Declared], time: Time) -> pd.DataFrame:
        """The declared features that the data give. Each comes after its `base`."""
        columns: dict[str, Floats] = {}
        sensing = self._sensing(time)
        for entry in declared:
            name, values = entry.feature.name, None
            if not entry.base and name in self._days:
                values = np.where(self._quiet(name, entry.feature), 0, self._days[name][name])
            elif not entry.base:
                values = sensing.get(name)
            elif entry.base in columns and entry.scaling:
                base = pd.Series(columns[entry.base], self.index)
                values = scaled(base, entry.scaling, time.scaling_min_days)
            elif entry.base in columns:
                values = self._in_segment(entry, time.segments[entry.segment], columns[entry.base])
            if values is not None:
                columns[name] = values
        return pd.DataFrame(columns, self.index).reset_index()

    def hourly(self, declared: Sequence[Declared]) -> pd.DataFrame:
        """The hours of the days on which a stream was sensed."""
        tables = {
            stream: rows.astype({HOUR_OF_DAY: int}).set_index(HOUR_OF_DAY, append=True)
            for (stream, segment), rows in self._segments.items()
            if segment == HOURLY
        }
        if not tables:
            return _NO_DAYS.assign(**{HOUR_OF_DAY: 0})
        index = pd.concat([rows[[]] for rows in tables.values()]).index.unique().sort_values()
        tables = {stream: rows.reindex(index) for stream, rows in tables.items()}
        day = self.index.get_indexer(index.droplevel(HOUR_OF_DAY))
        columns = {
            each.name: tables[stream][each.name].mask(self._quiet(each.name, each)[day], 0)
            for stream, each, *_ in declared
            if not each.whole_days and each.name in tables.get(stream, ())
        }
        return pd.DataFrame(columns, index).reset_index()

    def coverage(self) -> pd.DataFrame:
        """Each stream's coverage of each day."""
        if not self._own_days:
            return _NO_DAYS.assign(stream="", hours=0.0, has_features=False)
        coverage = pd.concat(_coverage(*each) for each in self._own_days).reset_index()
        return coverage.sort_values([*KEYS, "stream"], ignore_index=True)
