"""How models and features carry over to other cohorts and sites."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

import pandas as pd

from moodtrace.errors import NotPossible
from moodtrace.steps.evidence.usefulness import Judging
from moodtrace.steps.models.designing import learners_of
from moodtrace.steps.runtime.step import Job
from moodtrace.steps.windows.assembling import Assembling
from moodtrace.steps.windows.sample import OnSample
from moodtrace.windows.sample import Sample

if TYPE_CHECKING:
    from moodtrace.steps.study.analysis import AnalysisPlan


class ValidateExternally(Assembling, Judging):
    notes_beside = "external_performance"
    models: list[str]

    @classmethod
    def planned(cls, plan: "AnalysisPlan") -> Iterator[Self]:
        if plan.external:
            yield cls.of(
                plan,
                protocol="participant",
                cohort_names=plan.external,
                models=plan.models_of(plan.settings.claimed_set),
                attributes=plan.columns("demographics"),
            )

    def uses(self) -> list[str]:
        return learners_of(*self.models, self.demographics_model)

    def _applied(
        self, job: Job, home: Sample, other: Sample, labelled: bool, notes: list[str]
    ) -> Iterator[tuple[str, pd.DataFrame]]:
        from moodtrace.models.evidence.external import Transfer, joined

        both, columns = self.sample(job, joined(home, other))
        demographics, baselines = columns["demographics"], []
        transfer = Transfer(both, len(home.rows), self.procedure(), self.grids, self.tune)
        transfer.check_training_cohort()
        predictors = (
            home.of_set(self.feature_set),
            demographics if self.feature_set.demographics else [],
        )
        design = transfer.design(self.claimed_set, predictors)
        if lacking := transfer.lacking(demographics):
            notes.append(
                f"An external cohort lacks {', '.join(lacking)}, so it has no demographics "
                "baseline."
            )
        elif demographics and labelled:
            baselines.append(transfer.baseline(self.demographics_model, demographics))
        return transfer.tables(design, self.models, baselines, labelled=labelled)

    def _of_cohort(
        self, job: Job, home: Sample, name: str, notes: list[str]
    ) -> Iterator[tuple[str, pd.DataFrame]]:
        from moodtrace.statistics.shift import feature_shift

        making, used = self.assembly(job, name), home.of_set(self.feature_set)
        labelled = making.has_outcomes
        other = making.of_days(self.window, labelled=labelled).with_times_on_a_line(like=home)
        yield "external_flow", making.flow.table()
        target = other.rows[home.target] if labelled else pd.Series()
        scorable = target.nunique() > 1 and other.rows["participant"].nunique() > 1
        rows = other.rows.reindex(columns=["participant", *used])
        try:
            if rows[used].isna().all(axis=None):
                raise NotPossible("it has no window with any of the features")
            yield from self._applied(job, home, other, scorable, notes)
            yield "external_shift", feature_shift(home.rows, rows, used)
            if absent := [each for each in used if rows[each].isna().all() and each in home.usable]:
                notes.append(
                    f"The cohort {name} lacks these features, which are imputed: "
                    f"{', '.join(absent)}."
                )
        except NotPossible as reason:
            notes.append(f"The models cannot be applied to {name}: {reason}.")
        if not scorable:
            cause = "too few people or outcomes that differ" if labelled else "no outcomes"
            notes.append(f"The cohort {name} has {cause}, so it gets predictions and no scores.")
        shared = set(home.rows["participant"]) & set(rows["participant"])
        if shared and not self.synthetic:
            notes.append(
                f"{len(shared)} ids are in both cohorts. If they are the same people, {name} is no "
                "external test."
            )

    def run(self, job: Job) -> None:
        home, notes = next(job.pickles("sample")), list[str]()
        home = home.with_outcome(home.leading_outcome)
        pieces = [
            (table, piece.assign(cohort=name, outcome_name=home.leading_outcome))
            for name in self.cohort_names
            for table, piece in self._of_cohort(job, home, name, notes)
        ]
        job.write_tables(pieces)
        job.write_notes(notes)


class MeasureShift(OnSample):
    @classmethod
    def planned(cls, plan: "AnalysisPlan") -> Iterator[Self]:
        if "folds.leave_out" in plan.attributes:
            yield cls.of(plan)

    def run(self, job: Job) -> None:
        from moodtrace.statistics.shift import feature_shift

        sample, columns = self.sample(job)
        group = sample.rows["participant"].map(sample.people[columns["folds.leave_out"][0]])
        tables = [
            feature_shift(sample.rows[group != name], own, sample.usable).assign(left_out=name)
            for name, own in sample.rows.groupby(group)
        ]
        job.write_table("feature_shift", tables)
