"""Calibration, decision curves, scores by subgroup, and what sensors add to demographics."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

from moodtrace.config.methods import FeatureSet
from moodtrace.errors import NotPossible
from moodtrace.steps.models.designing import Fitting, Grids, learners_of
from moodtrace.steps.runtime.step import Job
from moodtrace.storage import read_result

if TYPE_CHECKING:
    from moodtrace.steps.study.analysis import AnalysisPlan

_KEYS = ["protocol", "outcome_name", "feature_set", "model"]


class Judging(Fitting):
    """For steps that fit models of their own on the set of the primary claim."""

    claimed_set: str
    feature_set: FeatureSet
    demographics_model: str
    grids: Grids
    tune: str

    def uses(self) -> list[str]:
        return learners_of(self.demographics_model)


class JudgeUsefulness(Judging):
    @classmethod
    def planned(cls, plan: "AnalysisPlan") -> Iterator[Self]:
        if "predictions" in plan.tables:
            # With no protocol, what sensors add is not measured.
            protocol = "" if plan.settings.rolling else plan.settings.headline or ""
            yield cls.of(
                plan, protocol=protocol, attributes=plan.attributes | plan.columns("subgroups")
            )

    def run(self, job: Job) -> None:
        from moodtrace.models.evidence.usefulness import added_value, usefulness_tables

        (sample, columns), pieces = self.sample(job), []
        predictions, groups = (
            read_result(job.input("predictions")),
            sample.people[columns["subgroups"]],
        )
        for key, rows in predictions.groupby(_KEYS, sort=False) if len(predictions) else []:
            about = dict(zip(_KEYS, key, strict=True))
            claimed = (about["feature_set"], about["model"]) == (self.claimed_set, "selected")
            for name, table in usefulness_tables(rows, groups, claimed=claimed):
                pieces.append(
                    (
                        name,
                        table.assign(**{each: about[each] for each in about if each not in table}),
                    )
                )
        if self.protocol and (demographics := columns["demographics"]):
            predictors = sample.of_set(self.feature_set), demographics
            try:
                added = added_value(
                    sample,
                    predictors,
                    self.procedure(),
                    self.demographics_model,
                    self.grids,
                    self.tune,
                )
                pieces.append(("added_value", added))
            except NotPossible as reason:
                job.log([f"What sensors add cannot be measured: {reason}."])
        job.write_tables(pieces)
