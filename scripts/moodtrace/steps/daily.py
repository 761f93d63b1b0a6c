"""A cohort's streams joined into one table of days, by when each device was watching."""

import heapq
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import pandas as pd

from moodtrace.config.observed import Observed
from moodtrace.config.time import Time
from moodtrace.features.feature import Feature
from moodtrace.features.joining import join_people
from moodtrace.features.measured import Measured
from moodtrace.features.sensing import KEYS, JoinedStreams
from moodtrace.features.variants import Declared, with_variants
from moodtrace.localtime import as_days
from moodtrace.steps.job import Job
from moodtrace.storage import read_parquet, read_pickles, write_parquet
from moodtrace.undated import NO_DAY

_DESCRIBED_BY = ["unit", "description", "source", "pooling", "family", "days_a_week", "coverage"]


def _by_person(paths: list[Path]) -> Iterator[tuple[str, list[Measured]]]:
    """Each file has its people in order, so only one person is in memory at a time."""
    merged = heapq.merge(*map(read_pickles, paths), key=itemgetter(0))
    for who, streams in groupby(merged, itemgetter(0)):
        yield who, [measured for _, measured in streams]


def _ready_made(stream: str, table: pd.DataFrame) -> Iterator[Declared]:
    sums_up_people = (as_days(table["date"].to_numpy()) == NO_DAY).all()
    for name in sorted(table.columns.difference(KEYS)):
        feature = Feature(
            name,
            "as supplied",
            "A ready-made feature from the study's own table.",
            needs="nothing",
            whole_days=True,
            days_a_week=0 if sums_up_people else 7,
        )
        yield Declared(stream, feature)


def run(job: Job) -> None:
    measured, buckets = [], dict[str, list[pd.DataFrame]]()
    for (kind, stream), path in zip(job.settings["keys"], job.inputs("parts"), strict=True):
        if kind == "stream":
            measured.append(path)
        elif len(part := read_parquet(path)):
            buckets.setdefault(stream, []).append(part)
    ready_made = [(stream, pd.concat(tables)) for stream, tables in buckets.items()]
    declared = [Declared(each.pop("stream"), Feature(**each)) for each in job.settings["declared"]]
    people = join_people(_by_person(measured), Observed(**job.settings["observed"]))
    time, joined = Time(**job.settings["time"]), JoinedStreams(*people, ready_made)
    declared += [entry for each in ready_made for entry in _ready_made(*each)]
    entries = with_variants(declared, time)
    daily = joined.daily(entries, time)
    dictionary = pd.DataFrame(
        [
            (each.name, stream, *(getattr(each, key) for key in _DESCRIBED_BY), each.rule)
            for stream, each, *_ in entries
            if each.name in daily
        ],
        columns=["feature", "stream", *_DESCRIBED_BY, "needs"],
    ).astype({"days_a_week": int, "coverage": bool})
    tables = {"daily": daily, "coverage": joined.coverage(), "dictionary": dictionary}
    if "output:hourly" in job.files:
        tables["hourly"] = joined.hourly(declared)
    for name, table in tables.items():
        write_parquet(table, job.output(name))
