"""Imputed copies of an analysis's features, for inference."""

from moodtrace.statistics.imputation import impute_multilevel
from moodtrace.steps.job import Job
from moodtrace.steps.samples import load_sample
from moodtrace.storage import write_pickles

_SWEEPS = 10


def run(job: Job) -> None:
    sample, _ = load_sample(job)
    copies = job.settings["resamples"]["imputations"]
    values, outcome = sample.values(sample.usable), sample.values(["outcome"])
    imputed = (
        impute_multilevel(values, outcome, sample.person, copies, _SWEEPS, job.settings["seed"])
        if values.size
        else values[None]
    )
    write_pickles([imputed], job.output("imputations"))
