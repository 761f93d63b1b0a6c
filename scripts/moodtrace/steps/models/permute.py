"""Some permutations of one model's test."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Self

import numpy as np

from moodtrace.errors import NotPossible
from moodtrace.models import models_behind
from moodtrace.steps.models.designing import Designing, Grids, learners_of
from moodtrace.steps.models.permutations import Permutations
from moodtrace.steps.runtime.step import Job

if TYPE_CHECKING:
    from moodtrace.models.validation.design import Design
    from moodtrace.steps.study.analysis import AnalysisPlan


class Permute(Permutations, Designing):
    outcome_name: str
    models: list[str]
    grids: Grids
    tune: str

    @classmethod
    def planned(cls, plan: "AnalysisPlan") -> Iterator[Self]:
        settings, asked = plan.settings, plan.settings.permutation_test
        for protocol in settings.protocols if settings.models else []:
            for model in plan.among_models("permutation_test", asked.models):
                models = models_behind(model, settings.models or [])
                grids = {name: grid for name, grid in settings.grids.items() if name in models}
                test = asked.model_copy(update={"claim": 0, "models": []})
                about = {"test": test, "models": models, "grids": grids}
                for part in range(test.jobs + 1):
                    yield cls.under(protocol, plan, model=model, part=part, **about)

    def uses(self) -> list[str]:
        return learners_of(*self.models)

    def _score(self, real: "Design", number: int) -> float:
        from moodtrace.models.evaluate import held_out_score
        from moodtrace.models.scoring.permutation import permuted, shifted
        from moodtrace.models.validation.design import Design

        design, sample, split = real, real.sample, real.procedure.split
        try:
            if number and split == "time":
                design = Design(
                    shifted(sample, self.seed, number), real.feature_sets, real.procedure
                )
            elif number:
                design = real.with_outcomes_of(
                    permuted(sample, split == "people", self.seed, number)
                )
            score = held_out_score(design, self.models, self.grids, self.tune)
        except NotPossible:
            return np.nan
        # Among people with unequal rows, moved outcomes change a constant's error too.
        scale = 1 if sample.has_classes else real.error_of_the_mean() / design.error_of_the_mean()
        return score * scale

    def run(self, job: Job) -> None:
        scorers = {}
        for outcome, design in self.designs(job, []):
            name = self.outcome_name if design.sample.classes else outcome
            first = next(iter(design.feature_sets))
            design.feature_sets = {first: design.feature_sets[first]}
            scorers[name, first] = partial(self._score, design)
            if design.sample.classes:
                break
        self.run_part(job, scorers)
