"""The raw files of a synthetic cohort."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

from moodtrace.config.simulation import Simulation
from moodtrace.steps.runtime.step import Job, Step

if TYPE_CHECKING:
    from moodtrace.steps.study.cohort import CohortPlan


class Simulate(Step):
    wildcards = ("cohort",)
    writes = {"raw": "cohorts/{cohort}/raw"}
    cohort: str
    seed: int
    simulation: Simulation
    timezone: str | None

    @classmethod
    def planned(cls, cohort: "CohortPlan") -> Iterator[Self]:
        if cohort.synthetic:
            source = cohort.sources[0]
            yield cls.of(cohort, simulation=source.simulate, timezone=source.timezone)

    def run(self, job: Job) -> None:
        from moodtrace.simulate.study import write_study

        # Cohorts of one study must not be the same people.
        seed = [self.seed, *self.cohort.encode()]
        write_study(self.simulation, seed, job.output("raw"), self.timezone)
