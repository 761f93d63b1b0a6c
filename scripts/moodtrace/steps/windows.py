"""An analysis's rows: its outcomes with their days' features, or with their hour's."""

from moodtrace.config.rows import Window
from moodtrace.statistics.coverage import COLUMNS, coverage_differences, coverage_warning
from moodtrace.steps.cohort_data import assembly
from moodtrace.steps.job import Job
from moodtrace.storage import read_pickles, with_readable_times, write_csv, write_pickles


def run(job: Job) -> None:
    making = assembly(job, job.settings["cohorts"])
    if job.inputs("moments"):
        sample = making.of_moments(*next(read_pickles(job.input("moments"))))
    else:
        sample = making.of_days(Window(**job.settings["window"]))
    write_pickles([sample], job.output("sample"))
    first = ["participant", "date", "outcome", "days"]
    rest = sample.rows.columns.difference([*first, "new_days", *sample.private], sort=False)
    write_csv(with_readable_times(sample.rows[[*first, *rest]]), job.output("windows"))
    job.write_table("flow", [making.flow.table()])
    differences = coverage_differences(making.coverage, making.everyone, job.settings["seed"])
    job.write_table("coverage_differences", [differences], COLUMNS)
    job.write_notes(filter(None, [coverage_warning(differences), *making.notes]))
