"""The scores of every questionnaire that was read."""

import pandas as pd

from moodtrace.steps.job import Job
from moodtrace.storage import read_parquet


def run(job: Job) -> None:
    tables, cohorts = [], []
    for (cohort, survey), path in zip(
        job.settings["answers_of"], job.inputs("answers"), strict=True
    ):
        if len(answers := read_parquet(path)):
            scores = answers.melt(
                ["participant", "date", "wave"],
                answers.filter(like="score:").columns,
                "scale",
                "score",
            )
            tables.append(
                scores.assign(survey=survey, scale=scores["scale"].str.removeprefix("score:"))
            )
            cohorts.append(cohort)
    keys = ["participant", "date", "survey", "scale"]
    order = ["cohort", *keys] if job.settings["named"] else keys
    pieces = [pd.concat(job.by_cohort(tables, cohorts)).sort_values(order)] if tables else []
    job.write_table("scores", pieces, [*keys, "score", "wave"])
