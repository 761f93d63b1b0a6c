"""An analysis's Bayesian models: one for each outcome and feature."""

from collections.abc import Iterator
from itertools import product
from typing import TYPE_CHECKING, Self

from moodtrace.config.methods import Bayesian
from moodtrace.progress import progress
from moodtrace.steps.runtime.step import AnalysisStep, Job
from moodtrace.steps.windows.sample import OnSample
from moodtrace.storage import write_pickles

if TYPE_CHECKING:
    from moodtrace.steps.study.analysis import AnalysisPlan


class FitBayesian(OnSample):
    wildcards = ("analysis", "part")
    writes = {"slopes": "analyses/{analysis}/bayesian/{part}.pickle"}
    part: int
    bayesian: Bayesian

    @classmethod
    def planned(cls, plan: "AnalysisPlan") -> Iterator[Self]:
        if bayesian := plan.settings.bayesian:
            own = bayesian.covariates, bayesian.covariates != Bayesian().covariates
            attributes = {
                "bayesian.covariates": own,
                "covariates": (plan.settings.covariates, True),
            }
            for part in range(bayesian.jobs):
                yield cls.of(plan, part=part, attributes=attributes)

    def run(self, job: Job) -> None:
        from moodtrace.statistics.bayesian import slopes

        sample, _ = self.sample(job)
        chosen, tables = sample.named(self.bayesian.features), []
        pairs = product(sample.outcomes, [name for name in sample.usable if name in chosen])
        own = list(enumerate(pairs))[self.part :: self.bayesian.jobs]
        for place, (outcome, feature) in progress(own, "Bayesian models"):
            rows = sample.with_outcome(outcome)
            table = slopes(rows, feature, list(sample.people), self.bayesian, self.seed)
            tables.append((place, table.assign(outcome_name=outcome)))
        write_pickles(tables, job.output("slopes"))


class GatherBayesian(AnalysisStep):
    notes_beside = "bayesian"

    @classmethod
    def planned(cls, plan: "AnalysisPlan") -> Iterator[Self]:
        if plan.settings.bayesian:
            yield cls.of(plan)

    def run(self, job: Job) -> None:
        by_place = dict(job.pickles("slopes"))
        tables, notes = [by_place[place] for place in sorted(by_place)], []
        job.write_table("bayesian", tables)
        if failed := sum((table["status"] == "failed diagnostics").any() for table in tables):
            notes.append(
                f"{failed} of {len(tables)} Bayesian models fail their diagnostics, and give no "
                "finding. More bayesian.draws may mend that."
            )
        job.write_notes(notes if tables else ["There is no feature for the Bayesian models."])
