"""The daily and hourly features of all cohorts, and their dictionary."""

import pandas as pd

from moodtrace.steps.job import Job
from moodtrace.storage import read_parquet


def run(job: Job) -> None:
    keys = ["participant", "date", *(["cohort"] if job.settings["named"] else [])]
    job.write_table("daily", job.by_cohort(map(read_parquet, job.inputs("daily"))), keys)
    if hourly := job.inputs("hourly"):
        keys.insert(2, "hour")
        job.write_table("hourly", job.by_cohort(map(read_parquet, hourly)), keys)
    dictionary = pd.concat(map(read_parquet, job.inputs("dictionary")))
    job.write_table("dictionary", [dictionary.drop_duplicates("feature")])
