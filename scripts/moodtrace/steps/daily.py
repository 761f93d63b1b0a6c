"""A cohort's streams joined into one table of days, with how much of each day was sensed."""

import pandas as pd

from moodtrace.config.time import Time
from moodtrace.features.segments import HOUR_OF_DAY, SEGMENT
from moodtrace.features.sensing import KEYS, JoinedStreams
from moodtrace.features.sensor import HOURS_SEEN, PHONE, Feature
from moodtrace.features.variants import Declared, with_variants
from moodtrace.steps.job import Job
from moodtrace.storage import read_parquet, write_parquet

_DESCRIBED_BY = ["unit", "description", "source", "pooling", "family", "days_a_week"]


def run(job: Job) -> None:
    buckets: dict[tuple[str, str], list[pd.DataFrame]] = {}
    for (kind, stream), path in zip(job.settings["keys"], job.inputs("parts"), strict=True):
        if len(part := read_parquet(path)):
            buckets.setdefault((kind, stream), []).append(part)
    parts = [(stream, pd.concat(tables)) for (_, stream), tables in buckets.items()]
    declared = [Declared(each.pop("stream"), Feature(**each)) for each in job.settings["declared"]]
    for stream, part in parts:
        known = [HOURS_SEEN, PHONE, SEGMENT, HOUR_OF_DAY, *(each.feature.name for each in declared)]
        for name in sorted(part.columns.difference([*KEYS, *known])):
            description = "A ready-made feature from the study's own table."
            feature = Feature(name, "as supplied", description, whole_days=True)
            declared.append(Declared(stream, feature))
    time, joined = Time(**job.settings["time"]), JoinedStreams(parts)
    entries = with_variants(declared, time)
    daily = joined.daily(entries, time)
    dictionary = pd.DataFrame(
        [
            (feature.name, stream, *(getattr(feature, key) for key in _DESCRIBED_BY))
            for stream, feature, *_ in entries
            if feature.name in daily
        ],
        columns=["feature", "stream", *_DESCRIBED_BY],
        dtype="str",
    ).astype({"days_a_week": int})
    tables = {"daily": daily, "coverage": joined.coverage(), "dictionary": dictionary}
    if "output:hourly" in job.files:
        tables["hourly"] = joined.hourly(declared)
    for name, table in tables.items():
        write_parquet(table, job.output(name))
