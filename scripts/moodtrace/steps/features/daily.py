"""A cohort's streams joined into one table of days, by when each device was watching."""

import heapq
import resource
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Self

import pandas as pd

from moodtrace.config.observed import Observed
from moodtrace.config.time import Time
from moodtrace.features import SENSORS
from moodtrace.features.feature import Feature
from moodtrace.features.joining import join_people
from moodtrace.features.measured import Measured
from moodtrace.features.sensing import KEYS, JoinedStreams
from moodtrace.features.variants import Declared, with_variants
from moodtrace.localtime import as_days
from moodtrace.steps.runtime.step import Job, Key, Step
from moodtrace.storage import read_parts, read_pickles, write_parquet
from moodtrace.undated import NO_DAY

if TYPE_CHECKING:
    from moodtrace.steps.study.cohort import CohortPlan

_DESCRIBED_BY = ["unit", "description", "source", "pooling", "family", "days_a_week", "coverage"]


def _by_person(paths: list[Path]) -> Iterator[tuple[str, list[Measured]]]:
    """Each file has its people in order, so only one person is in memory at a time."""
    # A large study has more files than macOS lets a process open unasked.
    usual, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (usual + len(paths), most))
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


class JoinDays(Step):
    wildcards = ("cohort",)
    writes = {
        name: f"cohorts/{{cohort}}/{name}.parquet"
        for name in ("daily", "hourly", "coverage", "dictionary", "in_week")
    }
    cohort: str
    sensors: list[str]
    base_features: list[Declared]
    time: Time
    observed: Observed
    with_weeks: bool = False

    @classmethod
    def planned(cls, cohort: "CohortPlan") -> Iterator[Self]:
        study = cohort.settings
        asking = (name for name, each in study.analyses.items() if each.regularity_in_week)
        yield cls.of(
            cohort, with_weeks=any(cohort.name in study.cohorts_of(each) for each in asking)
        )

    def uses(self) -> list[str]:
        return [SENSORS[name] for name in self.sensors]

    def takes(self, name: str, key: Key) -> bool:
        return super().takes(name, key) and (name == "measured" or key["kind"] == "daily")

    def run(self, job: Job) -> None:
        ready_made = [
            (stream, table)
            for stream, paths in job.grouped("ready_made", "stream").items()
            if len(table := read_parts(paths))
        ]
        measured = _by_person(job.inputs("measured"))
        people = join_people(measured, self.observed, with_weeks=self.with_weeks)
        joined = JoinedStreams(*people, ready_made)
        declared = self.base_features + [one for each in ready_made for one in _ready_made(*each)]
        entries = with_variants(declared, self.time)
        daily = joined.daily(entries, self.time)
        dictionary = pd.DataFrame(
            [
                (each.name, stream, *(getattr(each, key) for key in _DESCRIBED_BY), each.rule)
                for stream, each, *_ in entries
                if each.name in daily
            ],
            columns=["feature", "stream", *_DESCRIBED_BY, "needs"],
        ).astype({"days_a_week": int, "coverage": bool})
        write_parquet(daily, job.output("daily"))
        write_parquet(joined.hourly(declared), job.output("hourly"))
        write_parquet(joined.coverage(), job.output("coverage"))
        write_parquet(people[0].in_week.frame(), job.output("in_week"))
        write_parquet(dictionary, job.output("dictionary"))
