"""The factors of a questionnaire, from each person's first answers."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

from moodtrace.config.methods import Factors
from moodtrace.errors import NotPossible
from moodtrace.steps.runtime.step import AnalysisStep, Job, Key
from moodtrace.storage import read_parts, write_json

if TYPE_CHECKING:
    from moodtrace.steps.study.analysis import AnalysisPlan


class FindFactors(AnalysisStep):
    writes = {"scoring": "analyses/{analysis}/scoring.json"}
    notes_beside = "factor_items"
    factor_surveys: dict[str, str]
    factors: Factors

    @classmethod
    def planned(cls, plan: "AnalysisPlan") -> Iterator[Self]:
        if plan.settings.factors:
            yield cls.of(plan)

    def takes(self, name: str, key: Key) -> bool:
        return key["kind"] == "survey" and key["stream"] == self.factor_surveys.get(key["cohort"])

    def run(self, job: Job) -> None:
        from moodtrace.surveys.factors.analysis import analyse_factors
        from moodtrace.surveys.factors.cohorts import copied_in_one, first_answers

        by_cohort = {
            cohort: read_parts(job.inputs("answers", cohort=cohort))
            for cohort in self.factor_surveys
        }
        complete, notes = first_answers(by_cohort, self.factor_surveys)
        try:
            if complete.empty:
                raise NotPossible(
                    "Factor analysis needs the answers to each item, and there are none."
                )
            result = analyse_factors(
                complete.reset_index(drop=True),
                factors=self.factors.counts,
                thresholds=self.factors.thresholds,
                split=self.factors.split,
                seed=self.seed,
                faulty=copied_in_one(complete),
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
