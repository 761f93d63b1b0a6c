"""The tables of an analysis's models."""

import pandas as pd

from moodtrace.models.scoring.many_classes import over_classes
from moodtrace.models.scoring.results import COMPARISON_COLUMNS, gather
from moodtrace.steps.job import Job
from moodtrace.storage import read_pickles

_KEYS = ["protocol", "feature_set", "model"]
COLUMNS = {
    "performance": [*_KEYS, "metric", "estimate", "low", "high"],
    "predictions": [*_KEYS, "fold", "participant", "date", "observed", "predicted"],
    "folds": [*_KEYS, "fold"],
    "comparisons": ["protocol", *COMPARISON_COLUMNS, "primary"],
    "paired_differences": [*_KEYS, *COMPARISON_COLUMNS[1:]],
}


def _confusion(predictions: pd.DataFrame) -> pd.DataFrame:
    names = {True: "positive", False: "negative"}
    calls = predictions.assign(
        observed=(predictions["observed"] > 0).map(names),
        called=(predictions["uncalibrated"] > 0.5).map(names),
    )
    counts = calls.groupby([*_KEYS, "outcome_name", "observed", "called"], sort=False).size()
    return (counts / (calls["repeat"].nunique() if "repeat" in calls else 1)).reset_index(
        name="rows"
    )


def run(job: Job) -> None:
    settings = job.settings
    fits = [fit for path in job.inputs("fits") if (fit := next(read_pickles(path)))]
    places = {
        name: place
        for key in ("feature_sets", "models")
        for place, name in enumerate(settings[key])
    }
    tables: dict[str, list[pd.DataFrame]] = {name: [] for name in (*COLUMNS, "confusion")}
    notes = []
    summaries = [next(read_pickles(path)) for path in job.inputs("rows")]
    for summary in summaries:
        protocol = summary["protocol"]
        notes += summary["notes"]
        by_outcome = {}
        for outcome, rows in summary["rows"].items():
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
            by_outcome[outcome] = gather(
                rows,
                predicted,
                tuning,
                classes=settings["classes"],
                pooled=summary["pooled"],
                baselines=tuple(settings["baselines"]),
                seed=settings["seed"],
            )
        found = {outcome: vars(results) for outcome, results in by_outcome.items()}
        if summary["classes"]:
            found = {settings["outcome_name"]: over_classes(by_outcome, summary["pooled"])} | found
        for number, (outcome, own) in enumerate(found.items()):
            sets = own["comparisons"]["feature_set"]
            claimed = settings["primary_set"] if settings["primary_set"] in set(sets) else sets[0]
            own["comparisons"]["primary"] = (sets == claimed) & (
                protocol == settings["headline"] and number == 0
            )
            for name in own.keys() & tables.keys():
                tables[name].append(own[name].assign(protocol=protocol, outcome_name=outcome))
    for name, columns in COLUMNS.items():
        job.write_table(name, tables[name], columns)
    confusion = tables["confusion"] or list(
        map(_confusion, tables["predictions"] if settings["classes"] else [])
    )
    job.write_table("confusion", confusion, [*_KEYS, "observed", "called", "rows"])
    members = [
        (name, column)
        for name, kinds in max((each["feature_sets"] for each in summaries), key=bool).items()
        for kind in kinds
        for column in kind
    ]
    job.write_table("feature_sets", [pd.DataFrame(members, columns=["feature_set", "feature"])])
    job.write_notes(notes)
