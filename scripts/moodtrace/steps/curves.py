"""Scores against the people trained on, and against the days in a window."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from moodtrace.config.evaluation import Planning
from moodtrace.config.rows import Window
from moodtrace.errors import NotPossible
from moodtrace.models.evaluate import fit_models
from moodtrace.models.evidence.power import with_fewer_people
from moodtrace.models.scoring.results import gather
from moodtrace.models.validation.design import Design
from moodtrace.steps.cohort_data import assembly
from moodtrace.steps.designs import designs
from moodtrace.steps.job import Job

COLUMNS = [
    "protocol",
    "outcome_name",
    "varies",
    "amount",
    "model",
    "metric",
    "estimate",
    "low",
    "high",
]


def _with_fewer_days(job: Job, design: Design, days: int) -> Design:
    """The same rows and folds. Of a whole study, each person's first days are kept."""
    window, making, sample = (
        Window(**job.settings["window"]),
        assembly(job, job.settings["cohorts"]),
        design.sample,
    )
    least = max(1, round(window.least_days * min(days / window.days, 1)))
    if window.span == "study":
        daily = making.cohort.daily
        first = making.cohort.observed_days.groupby("participant")["date"].min()
        since = daily["date"] - first.reindex(daily["participant"]).to_numpy()
        making.cohort = replace(making.cohort, daily=daily[since.dt.days < days])
    making.cleaning = type(making.cleaning)()
    shorter = making.of_days(window.model_copy(update={"days": days, "min_days": least})).rows
    # A column's outcome is dated by the last day with features, which has just moved.
    keys = ["participant"] if making.outcome.column else ["participant", "date"]
    rows = sample.rows.drop(columns=sample.features).merge(
        shorter[[*keys, *sample.features]], "left", keys
    )
    return Design(replace(sample, rows=rows), design.feature_sets, design.procedure, design.outer)


def _variants(job: Job, design: Design, notes: list[str]) -> Iterator[tuple[str, float, Design]]:
    planning, window = Planning(**job.settings["planning"]), Window(**job.settings["window"])
    for share in sorted(set(planning.shares)):
        try:
            fewer = with_fewer_people(design, share)
            people = np.mean(
                [len(np.unique(design.sample.person[train])) for train, _ in fewer.outer]
            )
            yield "people", round(people), fewer
        except NotPossible as reason:
            notes.append(f"There is no learning curve at a share of {share:g}: {reason}.")
    if window.rows == "day" or window.span == "same_day":
        notes.append("Each row is one day, so there is no curve against days.")
        return
    whole = set() if window.span == "study" else {window.days}
    for days in sorted(
        {days for days in planning.days if days <= min(whole, default=days)} | whole
    ):
        yield "days", days, _with_fewer_days(job, design, days)


def run(job: Job) -> None:
    settings, tables = job.settings, []
    notes: list[str] = []
    for outcome, design in list(designs(job, []).items())[:1]:
        design.feature_sets = dict(list(design.feature_sets.items())[:1])
        for varies, amount, variant in _variants(job, design, notes):
            fitted = fit_models(variant, [settings["model"]], settings["grids"], settings["tune"])
            scores = gather(
                variant.test_rows(),
                *fitted,
                classes=design.sample.has_classes,
                pooled=design.procedure.pooled,
            ).performance
            scores = scores[(scores["model"] != "selected") & scores["metric"].isin(["auc", "mae"])]
            tables.append(
                scores.assign(
                    protocol=settings["protocol"],
                    outcome_name=outcome,
                    varies=varies,
                    amount=amount,
                )[COLUMNS]
            )
    job.write_table("table", tables, COLUMNS)
    job.write_notes(notes)
