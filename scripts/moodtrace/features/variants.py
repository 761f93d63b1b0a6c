"""The features that the `time` settings derive from others: their names, meanings and scaling."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import NamedTuple

import numpy as np
import pandas as pd

from moodtrace.arrays import Floats, ratio
from moodtrace.circle import on_line_so_far
from moodtrace.config.time import WEEK_PARTS, Segment, Time
from moodtrace.errors import InputError
from moodtrace.features.sensor import Feature

SENSING = "sensing"
_SCALED = {
    "zscore": ("SD", "less the mean of the person's days so far, over their SD"),
    "minmax": ("0 to 1", "from the least to the greatest of the person's days so far"),
}


class Declared(NamedTuple):
    stream: str
    feature: Feature
    base: str = ""
    """The feature that it is derived from, by a segment or a scaling."""
    segment: str = ""
    scaling: str = ""
    circular: bool = False
    """What is scaled is a time of day."""

    def is_among(self, names: Sequence[str]) -> bool:
        """Whether a stream, a feature or a pattern with * names it; with no names, all do."""
        named = any(fnmatchcase(self.feature.name, name) for name in names)
        return named or self.stream in names or not names


def _fits(entry: Declared, segment: Segment) -> bool:
    if segment.splits_days and entry.feature.whole_days:
        return False
    # Time at home while at home is worth having only if it is asked for.
    unasked = not segment.features and entry.stream in (segment.condition_stream, SENSING)
    return entry.is_among(segment.features) and not unasked


def _in_segment(entry: Declared, name: str, segment: Segment) -> Declared:
    limits = {"in the hours": segment.hours, "on a": segment.days, "when": segment.when}
    words = ", ".join(f"{word} {value}" for word, value in limits.items() if value)
    feature = replace(
        entry.feature,
        name=f"{entry.feature.name}_{name}",
        description=f"{entry.feature.description} Only {words.replace('_', ' ')}.",
        days_a_week=len(WEEK_PARTS[segment.days]) if segment.days else 7,
    )
    return Declared(entry.stream, feature, entry.feature.name, segment=name)


def _segment_variants(declared: Sequence[Declared], time: Time) -> Iterator[Declared]:
    streams = {entry.stream for entry in declared}
    # Some features have weekday and weekend forms of their own.
    by_week = {
        name
        for entry in declared
        for part in WEEK_PARTS
        if entry.feature.name.endswith(f"_{part}")
        for name in (entry.feature.name, entry.feature.name.removesuffix(f"_{part}"))
    }
    for name, segment in time.segments.items():
        if segment.condition_stream in (None, *streams):
            for entry in declared:
                if _fits(entry, segment) and not (segment.days and entry.feature.name in by_week):
                    yield _in_segment(entry, name, segment)


def _scaled_variants(declared: Sequence[Declared], time: Time) -> Iterator[Declared]:
    for method in dict.fromkeys(time.scaling):
        unit, words = _SCALED[method]
        for entry in declared:
            unasked = entry.stream == SENSING and not time.scaled_features
            if entry.is_among(time.scaled_features) and not unasked:
                base = entry.feature.name
                feature = replace(
                    entry.feature,
                    name=f"{base}_{method}",
                    unit=unit,
                    description=f"{base}, {words}.",
                    pooling="mean",
                )
                circular = entry.feature.pooling == "circular"
                yield Declared(entry.stream, feature, base, scaling=method, circular=circular)


def with_variants(declared: Sequence[Declared], time: Time) -> list[Declared]:
    """The features, then those of the segments, then the scaled ones."""
    entries = [*declared, *_segment_variants(declared, time)]
    entries += list(_scaled_variants(entries, time))
    names = pd.Index([entry.feature.name for entry in entries])
    if names.has_duplicates:
        raise InputError(
            f"Two features would be called '{names[names.duplicated()][0]}'. Rename the segment, "
            "the kind or the column that gives one of them."
        )
    return entries


def scaled(values: pd.Series, method: str, min_days: int, *, circular: bool = False) -> Floats:
    """By the person's values up to each day, sorted as they are. 0 while none has differed."""
    if circular:
        person = pd.factorize(values.index.get_level_values("participant"))[0]
        values = pd.Series(on_line_so_far(values.to_numpy(), person), values.index)
    people = values.groupby(level="participant", sort=False)
    low, high = people.cummin().to_numpy(), people.cummax().to_numpy()
    so_far = people.expanding()
    if method == "zscore":
        result = ratio(values - so_far.mean().to_numpy(), so_far.std().to_numpy() * (high > low), 0)
    else:
        result = ratio(values - low, high - low, 0)
    return np.where(values.notna() & (so_far.count().to_numpy() >= min_days), result, np.nan)
