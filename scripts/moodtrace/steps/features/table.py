"""A questionnaire or ready-made features for a bucket of people; of zones, only the count."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd

from moodtrace.arrays import Array
from moodtrace.readers.streams import PersonData
from moodtrace.steps.features.reading import PART, Dropped, Reading
from moodtrace.steps.runtime.step import Job
from moodtrace.storage import write_parquet

if TYPE_CHECKING:
    from moodtrace.steps.study.cohort import CohortPlan


def _joined(people: dict[str, dict[str, Array]]) -> pd.DataFrame:
    sizes = [len(columns["date"]) for columns in people.values()]
    table = {
        "participant": pd.array(np.repeat(np.array(list(people), object), sizes), "str"),
        "date": np.array([], "datetime64[s]"),
    }
    for name in dict.fromkeys(name for columns in people.values() for name in columns):
        table[name] = np.concatenate(
            [
                columns.get(name, np.full(size, np.nan))
                for columns, size in zip(people.values(), sizes, strict=True)
            ]
        )
    return pd.DataFrame(table)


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

        write_parquet(_joined(dict(self.processed(job, process))), job.output("table"))
