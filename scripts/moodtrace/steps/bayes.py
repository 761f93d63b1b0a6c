"""Some of an analysis's Bayesian models: one for each outcome and feature."""

from itertools import product

from moodtrace.config.methods import Bayesian
from moodtrace.progress import progress
from moodtrace.statistics.bayesian import slopes
from moodtrace.steps.job import Job
from moodtrace.steps.samples import load_sample
from moodtrace.storage import write_pickles


def run(job: Job) -> None:
    settings = Bayesian(**job.settings["bayesian"])
    sample, _ = load_sample(job)
    chosen = sample.named(settings.features)
    pairs = list(
        enumerate(product(sample.outcomes, [name for name in sample.usable if name in chosen]))
    )
    tables = (
        (
            place,
            slopes(
                sample.with_outcome(outcome),
                feature,
                list(sample.people),
                settings,
                job.settings["seed"],
            ).assign(outcome_name=outcome),
        )
        for place, (outcome, feature) in progress(
            pairs[job.settings["part"] :: settings.jobs], "Bayesian models"
        )
    )
    write_pickles(tables, job.output("slopes"))
