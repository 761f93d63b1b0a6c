"""The table that sets a preset's paper beside this study's results."""

import pandas as pd

from moodtrace.report.papers import side_by_side
from moodtrace.report.tables import read_result
from moodtrace.steps.job import Job


def run(job: Job) -> None:
    tables = {path.stem: read_result(path) for path in job.inputs("tables")}
    figures = pd.DataFrame(job.settings["figures"]).fillna("")
    job.write_table("table", [side_by_side(figures, tables, job.settings["protocols"])])
