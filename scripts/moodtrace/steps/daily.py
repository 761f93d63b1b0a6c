"""A cohort's streams joined into one table of days, with how much of each day was sensed."""

import pandas as pd

from moodtrace.features.sensing import join_streams
from moodtrace.features.sensor import HOURS_SEEN, PHONE, Feature
from moodtrace.steps.job import Job
from moodtrace.storage import read_parquet, write_parquet


def run(job: Job) -> None:
    buckets: dict[tuple[str, str], list[pd.DataFrame]] = {}
    for (kind, stream), path in zip(job.settings["keys"], job.inputs("parts"), strict=True):
        if len(part := read_parquet(path)):
            buckets.setdefault((kind, stream), []).append(part)
    parts = [(stream, pd.concat(tables)) for (_, stream), tables in buckets.items()]
    stream_of = {entry["name"]: entry.pop("stream") for entry in job.settings["declared"]}
    declared = {entry["name"]: Feature(**entry) for entry in job.settings["declared"]}
    for stream, part in parts:
        for name in sorted(
            part.columns.difference(["participant", "date", HOURS_SEEN, PHONE, *declared])
        ):
            stream_of[name] = stream
            declared[name] = Feature(
                name, "as supplied", "A ready-made feature from the study's own table."
            )
    daily, coverage = join_streams(parts, declared)
    entries = [
        (name, stream_of[name], each.unit, each.description, each.source, each.pooling)
        for name, each in declared.items()
        if name in daily
    ]
    dictionary = pd.DataFrame(
        entries,
        columns=["feature", "stream", "unit", "description", "source", "pooling"],
        dtype="str",
    )
    for name, table in (("daily", daily), ("coverage", coverage), ("dictionary", dictionary)):
        write_parquet(table, job.output(name))
