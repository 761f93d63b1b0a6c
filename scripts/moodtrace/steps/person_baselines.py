"""The baselines scored on one row a person, as a paper that models days may have scored them."""

from dataclasses import replace

from moodtrace.config.evaluation import Folds
from moodtrace.config.preprocessing import Preprocessing
from moodtrace.errors import NotPossible
from moodtrace.models.evaluate import cross_validate
from moodtrace.models.validation.design import Procedure
from moodtrace.steps.job import Job
from moodtrace.steps.samples import load_sample


def run(job: Job) -> None:
    settings, model = job.settings, job.settings["demographics_model"]
    sample, columns = load_sample(job)
    procedure = Procedure(
        folds=Folds(**settings["folds"]),
        preprocessing=Preprocessing(**settings["preprocessing"]),
        seed=settings["seed"],
    )
    pieces = []
    try:
        results = cross_validate(
            replace(sample.with_outcome(sample.leading_outcome), classes=[]).by_person(),
            [model],
            procedure,
            settings["grids"],
            settings["tune"],
            predictors=([], columns["demographics"]),
            baselines=tuple(settings["baselines"]),
        )
        table = results.performance[results.performance["model"] != "selected"].drop(
            columns="feature_set"
        )
        table = table if columns["demographics"] else table[table["model"] != model]
        pieces.append(table.replace({"model": {model: "baseline_demographics"}}))
    except NotPossible as reason:
        job.log([f"The baselines cannot be scored over people: {reason}."])
    job.write_table("table", pieces, ["model", "metric", "estimate", "low", "high"])
