"""The power table of a planned study."""

import pandas as pd

from moodtrace.config.evaluation import Power
from moodtrace.models.evidence.power import power_rows
from moodtrace.progress import progress
from moodtrace.steps.job import Job


def run(job: Job) -> None:
    settings, classes = Power(**job.settings["power"]), job.settings["classes"]
    rows = progress(
        power_rows(settings, classes, job.settings["seed"]),
        "simulating",
        len(settings.people) * len(settings.correlations),
    )
    job.write_table("table", [pd.DataFrame(rows).assign(metric="auc" if classes else "mae")])
