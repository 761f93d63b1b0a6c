"""The features of all cohorts, and their dictionary."""

import pandas as pd

from moodtrace.steps.runtime.step import Job, Step
from moodtrace.storage import read_parquet


class OverCohorts(Step):
    names_cohorts: bool

    def marked(self, table: pd.DataFrame, cohort: str) -> pd.DataFrame:
        return table.assign(cohort=cohort) if self.names_cohorts else table


class GatherFeatures(OverCohorts):
    hourly: bool

    def unwritten(self) -> list[str]:
        return [] if self.hourly else ["hourly"]

    def run(self, job: Job) -> None:
        for name in ("daily", "hourly") if self.hourly else ("daily",):
            if self.names_cohorts:
                job.columns[name].append("cohort")
            paths = job.grouped(name, "cohort").items()
            job.write_table(
                name, [self.marked(read_parquet(at), cohort) for cohort, (at,) in paths]
            )
        dictionary = pd.concat(map(read_parquet, job.inputs("dictionary")))
        job.write_table("dictionary", [dictionary.drop_duplicates("feature")])
