"""One statistic of an analysis, for each outcome and protocol."""

from pkgutil import resolve_name

from moodtrace.config.methods import Resamples
from moodtrace.errors import NotPossible
from moodtrace.statistics import STATISTICS
from moodtrace.statistics.request import Request
from moodtrace.steps.job import Job
from moodtrace.steps.samples import load_sample
from moodtrace.storage import read_pickles


def run(job: Job) -> None:
    settings, statistic = job.settings, STATISTICS[job.settings["statistic"]]
    sample, columns = load_sample(job, described=("demographics", "describe"))
    request = Request(
        settings["seed"],
        settings.get("correlations", []),
        columns.get("covariates", []),
        list(dict.fromkeys(columns.get("demographics", []) + columns.get("describe", []))),
        Resamples(**settings.get("resamples", {})),
        next((copies for path in job.inputs("imputations") for copies in read_pickles(path)), None),
    )
    pieces = []
    by_outcome = statistic.needs_classes if sample.classes else statistic.by_outcome
    for outcome in list(sample.outcomes) if by_outcome else [sample.leading_outcome]:
        for protocol in settings["protocols"][: None if "protocol" in statistic.columns else 1]:
            try:
                table = resolve_name(statistic.function)(
                    sample.with_outcome(outcome), protocol, request
                )
            except NotPossible as reason:
                request.notes.append(
                    f"The table {statistic.table} cannot be made under {protocol}: {reason}."
                )
                continue
            keys = {"protocol": protocol} if "protocol" in statistic.columns else {}
            pieces.append(table.assign(**keys, outcome_name=outcome))
    job.write_table("table", pieces, statistic.columns)
    job.write_notes(request.notes)
