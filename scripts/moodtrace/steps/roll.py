"""Some steps' rolling forecasts under one protocol."""

from typing import Any

from moodtrace.config.evaluation import Rolling
from moodtrace.models.rolling.forecast import forecast
from moodtrace.models.rolling.series import Series, with_gaps_filled
from moodtrace.steps.job import Job
from moodtrace.steps.samples import load_sample, with_private
from moodtrace.storage import write_pickles
from moodtrace.windows.sample import Sample


def series_of(sample: Sample, settings: dict[str, Any], protocol: str) -> Series:
    if protocol == "published" and len(sample.unanswered):
        sample = with_gaps_filled(sample, settings["seed"])
    return Series.of(
        sample,
        with_private(sample, settings["feature_set"]),
        Rolling(**settings["rolling"]),
        causal=protocol != "published",
    )


def run(job: Job) -> None:
    settings, (sample, _) = job.settings, load_sample(job)
    made = []
    if len(sample.rows):
        series = series_of(sample, settings, settings["protocol"])
        rows = series.scored()
        rows = rows[series.step[rows] % series.settings.jobs == settings["part"]]
        made = [forecast(series, rows, settings["seed"])] if len(rows) else []
    write_pickles(made, job.output("forecasts"))
