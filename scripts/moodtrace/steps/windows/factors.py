"""The factors of a questionnaire, from each person's first answers."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

import pandas as pd

from moodtrace.config.methods import Factors
from moodtrace.errors import NotPossible
from moodtrace.steps.runtime.step import AnalysisStep, Job, Key
from moodtrace.storage import read_parquet, write_json

if TYPE_CHECKING:
    from moodtrace.steps.study.analysis import AnalysisPlan


class FindFactors(AnalysisStep):
    writes = {"scoring": "analyses/{analysis}/scoring.json"}
    notes_beside = "factor_items"
    cohort: str
    factor_survey: str
    factors: Factors

    @classmethod
    def planned(cls, plan: "AnalysisPlan") -> Iterator[Self]:
        if plan.settings.factors:
            yield cls.of(plan, cohort=plan.cohort.name)

    def takes(self, name: str, key: Key) -> bool:
        return (key["cohort"], key["kind"], key["stream"]) == (
            self.cohort,
            "survey",
            self.factor_survey,
        )

    def run(self, job: Job) -> None:
        from moodtrace.surveys.factors.analysis import analyse_factors

        answers = pd.concat(map(read_parquet, job.inputs("answers")))
        first = answers.sort_values(["participant", "date"]).drop_duplicates("participant")
        complete = first.filter(like="item_").dropna().reset_index(drop=True)
        notes = [
            f"The factors are of {len(complete):,} people's first {self.factor_survey}; "
            f"{len(first) - len(complete):,} more lack items."
        ]
        try:
            if complete.empty:
                raise NotPossible(
                    "Factor analysis needs the answers to each item, and there are none."
                )
            result = analyse_factors(
                complete,
                factors=self.factors.counts,
                thresholds=self.factors.thresholds,
                split=self.factors.split,
                seed=self.seed,
            )
            notes += result.notes
        except NotPossible as reason:
            result = None
            notes.append(str(reason))
        for name in job.columns:
            job.write_table(name, [getattr(result, name.removeprefix("factor_"))] if result else [])
        write_json(
            result.scoring if result else {"means": {}, "weights": {}}, job.output("scoring")
        )
        job.write_notes(notes)
