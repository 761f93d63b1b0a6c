"""The tables of an analysis's models."""

import pandas as pd

from moodtrace.models.results import COMPARISON_COLUMNS, gather
from moodtrace.steps.job import Job
from moodtrace.storage import read_pickles

_KEYS = ["protocol", "feature_set", "model"]
COLUMNS = {
    "performance": [*_KEYS, "metric", "estimate", "low", "high"],
    "predictions": [*_KEYS, "fold", "participant", "date", "observed", "predicted"],
    "folds": [*_KEYS, "fold"],
    "comparisons": ["protocol", *COMPARISON_COLUMNS, "primary"],
}


def run(job: Job) -> None:
    settings = job.settings
    fits = [fit for path in job.inputs("fits") if (fit := next(read_pickles(path)))]
    places = {
        name: place
        for key in ("feature_sets", "models")
        for place, name in enumerate(settings[key])
    }
    tables: dict[str, list[pd.DataFrame]] = {name: [] for name in COLUMNS}
    notes = []
    summaries = [next(read_pickles(path)) for path in job.inputs("rows")]
    for summary in summaries:
        protocol = summary["protocol"]
        notes += summary["notes"]
        for number, (outcome, rows) in enumerate(summary["rows"].items()):
            keys = {"protocol": protocol, "outcome_name": outcome}
            predicted, tuning = (
                pd.concat(fit[name] for fit in fits)
                .merge(pd.DataFrame([keys]))
                .drop(columns=list(keys))
                .sort_values("fold", kind="stable")
                .sort_values(
                    ["feature_set", "model"],
                    key=lambda names: names.map(places),
                    kind="stable",
                    ignore_index=True,
                )
                for name in ("predicted", "tuning")
            )
            results = gather(
                rows,
                predicted,
                tuning,
                classes=settings["classes"],
                in_time=summary["in_time"],
                baselines=tuple(settings["baselines"]),
                seed=settings["seed"],
            )
            sets = list(results.comparisons["feature_set"])
            claimed = settings["primary_set"] if settings["primary_set"] in sets else sets[0]
            results.comparisons["primary"] = (results.comparisons["feature_set"] == claimed) & (
                protocol == settings["headline"] and number == 0
            )
            for name, pieces in tables.items():
                pieces.append(getattr(results, name).assign(**keys))
    for name, pieces in tables.items():
        job.write_table(name, pieces, COLUMNS[name])
    members = [
        (name, column)
        for name, kinds in summaries[0]["feature_sets"].items()
        for kind in kinds
        for column in kind
    ]
    job.write_table("feature_sets", [pd.DataFrame(members, columns=["feature_set", "feature"])])
    job.write_notes(notes)
