"""The prepared folds of one protocol, which all models share."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple, Self

import pandas as pd

from moodtrace.progress import progress
from moodtrace.steps.models.designing import Designing
from moodtrace.steps.runtime.step import Job
from moodtrace.storage import write_pickles

if TYPE_CHECKING:
    from moodtrace.steps.study.analysis import AnalysisPlan


class Prepared(NamedTuple):
    """What later steps need to know of the folds."""

    protocol: str
    pooled: bool
    classes: list[str]
    feature_sets: Mapping[str, tuple[list[str], list[str]]]
    rows: dict[str, pd.DataFrame]
    """By outcome, the held-out rows."""
    counts: Counter[str]
    """By feature set, the folds of this part."""
    notes: list[str]


class PrepareFolds(Designing):
    wildcards = ("analysis", "protocol", "part")
    writes = {
        "folds": "analyses/{analysis}/folds/{protocol}/{part}.pickle",
        "rows": "analyses/{analysis}/folds/{protocol}/{part}.rows.pickle",
    }
    part: int

    @classmethod
    def planned(cls, plan: "AnalysisPlan") -> Iterator[Self]:
        for protocol in plan.settings.protocols if plan.settings.models else []:
            for part in range(plan.settings.folds.jobs):
                yield cls.under(protocol, plan, part=part)

    def run(self, job: Job) -> None:
        notes: list[str] = []
        designs, counts = dict(self.designs(job, notes)), Counter[str]()
        for design in designs.values():
            counts.update(
                dict.fromkeys(design.feature_sets, len(design.outer[self.part :: self.folds.jobs]))
            )
        folds = (
            (outcome, fold)
            for outcome, design in designs.items()
            for fold in design.prepared_folds(self.part, self.folds.jobs)
        )
        write_pickles(progress(folds, "preparing folds", counts.total()), job.output("folds"))
        first = next(iter(designs.values()), None)
        summary = Prepared(
            self.protocol,
            self.procedure().pooled,
            first.sample.classes if first else [],
            first.feature_sets if first else {},
            {outcome: design.test_rows() for outcome, design in designs.items()},
            counts,
            notes,
        )
        write_pickles([summary], job.output("rows"))
