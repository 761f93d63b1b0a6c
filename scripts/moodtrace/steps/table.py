"""A questionnaire or ready-made features for a bucket of people; of zones, only the count."""

import numpy as np
import pandas as pd

from moodtrace.arrays import Array
from moodtrace.readers.streams import PersonData
from moodtrace.steps.job import Job
from moodtrace.steps.reading import Dropped, processed
from moodtrace.storage import write_parquet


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


def run(job: Job) -> None:
    def process(data: PersonData) -> tuple[dict[str, Array], Dropped]:
        if job.settings["key"][0] == "stream":
            return {}, {}
        return {str(name): values.to_numpy() for name, values in data.frame.items()}, {}

    write_parquet(_joined(dict(processed(job, process))), job.output("table"))
