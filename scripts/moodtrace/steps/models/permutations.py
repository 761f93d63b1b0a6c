"""Permutation tests: which permutations fall to a job, when to stop, and their p-values."""

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from moodtrace.config.methods import PermutationTest
from moodtrace.progress import progress
from moodtrace.steps.runtime.step import AnalysisStep, Job, Key
from moodtrace.storage import write_pickles

if TYPE_CHECKING:
    from moodtrace.steps.study.analysis import AnalysisPlan

_FIRST_PART_TIMES_STOP = 3
CLAIM = "claim"
Scorers = Mapping[tuple[str, str], Callable[[int], float]]
"""By outcome and feature set, the score of a numbered permutation. Number 0 is the real data."""


class Permutations(AnalysisStep):
    """Part 0 goes first, and ends most tests of noise."""

    wildcards = ("analysis", "protocol", "model", "part")
    writes = {"scores": "analyses/{analysis}/permutations/{protocol}/{model}/{part}.pickle"}
    protocol: str
    model: str
    """Or CLAIM, for that of rolling forecasts."""
    part: int
    test: PermutationTest

    def takes(self, name: str, key: Key) -> bool:
        if name == "first_part":
            return (
                self.part > 0
                and super().takes(name, {**key, "part": str(self.part)})
                and key["part"] == "0"
            )
        return super().takes(name, key)

    def run_part(self, job: Job, scorers: Scorers) -> None:
        from moodtrace.models.scoring.permutation import run_permutations

        test, primary = self.test, self.model == CLAIM
        first, numbers = _FIRST_PART_TIMES_STOP * test.stop_after, range(1, test.most + 1)
        numbers = numbers[first:][self.part - 1 :: test.jobs] if self.part else numbers[:first]
        earlier, scores = dict(job.pickles("first_part")), []
        for about, score in scorers.items():
            key = (
                primary,
                test.stop_after,
                self.protocol,
                "selected" if primary else self.model,
                *about,
            )
            wanted = progress(numbers, f"permuting {about[0]} for {key[3]}")
            scores.append(
                (key, run_permutations(score, wanted, earlier.get(key, {}), test.stop_after))
            )
        write_pickles(scores, job.output("scores"))


class GatherPermutations(AnalysisStep):
    has_classes: bool

    @classmethod
    def planned(cls, plan: "AnalysisPlan") -> Iterator[Self]:
        settings = plan.settings
        others = settings.models and plan.among_models(
            "permutation_test", settings.permutation_test.models
        )
        claim = settings.headline and settings.claim_permutations
        if others or (claim and (settings.models or settings.rolling)):
            yield cls.of(plan)

    def run(self, job: Job) -> None:
        from moodtrace.models.scoring.permutation import sequential_p

        tests: dict[tuple[Any, ...], dict[int, float]] = {}
        for key, scores in job.pickles("scores"):
            tests.setdefault(key, {}).update(scores)
        metric = "auc" if self.has_classes else "mae"
        rows = [
            (*key, metric, abs(scores[0]), *sequential_p(scores, stop_after), primary)
            for (primary, stop_after, *key), scores in tests.items()
        ]
        table = pd.DataFrame(rows, columns=job.columns["permutation_tests"])
        claim = [row for name, row in job.pickles("claim") if name == "permutation_tests"]
        job.write_table("permutation_tests", [each for each in (*claim, table) if len(each)])
