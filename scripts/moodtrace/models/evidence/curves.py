"""A study's own folds with fewer people to train on, or fewer days in each window."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from moodtrace.config.evaluation import Planning
from moodtrace.config.rows import Cleaning, Window
from moodtrace.errors import NotPossible
from moodtrace.models.validation.design import Design
from moodtrace.models.validation.splits import LEAST_IN_CLASS, most_folds
from moodtrace.windows.assemble import Assembly


def with_fewer_people(design: Design, share: float) -> Design:
    """The same test rows, after training on a share of the people of each class."""
    person, classes = design.sample.person, design.sample.has_classes
    draw = pd.Series(np.random.default_rng(design.procedure.seed).random(person.max() + 1))
    stratum = (np.bincount(person, design.y) / np.bincount(person) > 0.5) & classes
    outer = []
    for train, test in design.outer:
        people = np.unique(person[train])
        place = draw[people].groupby(stratum[people]).rank(pct=True)
        kept = train[np.isin(person[train], people[place <= share + 1e-9])]
        if most_folds(design.y[kept], person[kept], 2 * classes) < LEAST_IN_CLASS - 1:
            raise NotPossible("too few people are left to train on")
        outer.append((kept, test))
    return Design(design.sample, design.feature_sets, design.procedure, outer)


def with_fewer_days(design: Design, making: Assembly, window: Window, days: int) -> Design:
    """The same rows and folds. Of a whole study, each person's first days are kept."""
    sample = design.sample
    least = max(1, round(window.least_days * min(days / window.days, 1)))
    if window.span == "study":
        daily = making.cohort.daily
        first = making.cohort.observed_days.groupby("participant")["date"].min()
        since = daily["date"] - first.reindex(daily["participant"]).to_numpy()
        making.cohort = replace(making.cohort, daily=daily[since.dt.days < days])
    making.cleaning = Cleaning()
    shorter = making.of_days(window.model_copy(update={"days": days, "min_days": least})).rows
    # A column's outcome is dated by the last day with features, which has just moved.
    keys = ["participant"] if making.outcome.column else ["participant", "date"]
    rows = sample.rows.drop(columns=sample.features).merge(
        shorter[[*keys, *sample.features]], "left", keys
    )
    return Design(replace(sample, rows=rows), design.feature_sets, design.procedure, design.outer)


def smaller_designs(
    design: Design,
    planning: Planning,
    window: Window,
    assembly: Callable[[], Assembly],
    notes: list[str],
) -> Iterator[tuple[str, float, Design]]:
    """What varies, its amount, and the design."""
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
        yield "days", days, with_fewer_days(design, assembly(), window, days)
