"""A questionnaire or ready-made features for a bucket of people; of zones, only the count."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

from moodtrace.arrays import Array
from moodtrace.features.dated_table import DatedTable
from moodtrace.localtime import as_days
from moodtrace.readers.streams import PersonData
from moodtrace.steps.features.reading import PART, Dropped, Reading
from moodtrace.steps.runtime.step import Job
from moodtrace.storage import write_parquet

if TYPE_CHECKING:
    from moodtrace.steps.study.cohort import CohortPlan


class ReadTable(Reading):
    writes = {"table": f"{PART}.parquet", "rows": f"{PART}.rows.parquet"}

    @classmethod
    def planned(cls, cohort: "CohortPlan") -> Iterator[Self]:
        for kind, name in cohort.keys:
            if kind != "stream" or name not in cohort.sensors:
                yield from cls.by_bucket(cohort, (kind, name), [])

    def run(self, job: Job) -> None:
        def process(data: PersonData) -> tuple[dict[str, Array], Dropped]:
            columns = {} if self.kind == "stream" else data.frame
            return {str(name): values.to_numpy() for name, values in columns.items()}, {}

        table = DatedTable()
        for who, columns in self.processed(job, process):
            table.add(who, as_days(columns.pop("date")), columns)
        write_parquet(table.frame(), job.output("table"))
