"""The files of the jobs that read raw data, for those who use them outside Snakemake."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from moodtrace.plan.study import Plan
from moodtrace.readers.discovery.inventory import Key


@dataclass(frozen=True)
class ReadingJob:
    cohort: str
    key: Key
    spec: Path
    table: Path
    rows: Path

    @property
    def is_done(self) -> bool:
        """Its outputs were made from the spec as it stands on disk."""
        try:
            planned, *made = (
                each.stat().st_mtime_ns for each in (self.spec, self.table, self.rows)
            )
        except FileNotFoundError:
            return False
        return min(made) >= planned


def reading_jobs(plan: Plan) -> Iterator[ReadingJob]:
    for name, cohort in plan.cohorts.items():
        for key, buckets in cohort.buckets.items():
            is_sensor = key[0] == "stream" and key[1] in cohort.sensors
            outputs = zip(buckets, cohort.parts([key]), cohort.parts([key], ".rows"), strict=True)
            for bucket, table, rows in outputs:
                spec = (
                    plan.specs.path("sensor", name, key[1], bucket)
                    if is_sensor
                    else plan.specs.path("table", name, *key, bucket)
                )
                yield ReadingJob(name, key, Path(spec), Path(table), Path(rows))
