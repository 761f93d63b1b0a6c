"""How the features of each left-out cohort or site differ from those of the rest."""

from moodtrace.statistics.shift import feature_shift
from moodtrace.steps.job import Job
from moodtrace.steps.samples import load_sample


def run(job: Job) -> None:
    sample, columns = load_sample(job)
    group = sample.rows["participant"].map(sample.people[columns["folds.leave_out"][0]])
    tables = [
        feature_shift(sample.rows[group != name], own, sample.usable).assign(left_out=name)
        for name, own in sample.rows.groupby(group)
    ]
    job.write_table("table", tables, ["left_out", "feature", "shift", "low", "high"])
