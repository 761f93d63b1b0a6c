"""Some permutations of the test of rolling forecasts."""

from moodtrace.models.rolling.scoring import quick_score
from moodtrace.models.scoring.permutation import shifted
from moodtrace.steps.job import Job
from moodtrace.steps.permuting import run_part
from moodtrace.steps.roll import series_of
from moodtrace.steps.samples import load_sample


def run(job: Job) -> None:
    settings, (sample, _) = job.settings, load_sample(job)

    def score(number: int) -> float:
        turned = shifted(sample, settings["seed"], number) if number else sample
        return quick_score(series_of(turned, settings, "forecast"), settings["seed"])

    possible = len(sample.rows) and len(series_of(sample, settings, "forecast").scored())
    run_part(job, {(next(iter(sample.outcomes)), settings["set_name"]): score} if possible else {})
