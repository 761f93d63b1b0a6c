"""The table of an analysis's Bayesian models."""

from moodtrace.steps.job import Job
from moodtrace.storage import read_pickles

COLUMNS = [
    "outcome_name",
    "feature",
    "effect",
    "median",
    "low",
    "high",
    "probability_of_direction",
    "finding",
    "status",
]


def run(job: Job) -> None:
    by_place = {
        place: table for path in job.inputs("slopes") for place, table in read_pickles(path)
    }
    tables = [by_place[place] for place in sorted(by_place)]
    job.write_table("table", tables, COLUMNS)
    failed = sum((table["status"] == "failed diagnostics").any() for table in tables)
    note = (
        f"{failed} of {len(tables)} Bayesian models fail their diagnostics, and give no finding. "
        "More bayesian.draws may mend that."
    )
    job.write_notes(
        [note] if failed else [] if tables else ["There is no feature for the Bayesian models."]
    )
