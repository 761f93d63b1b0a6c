"""Models trained on all of an analysis's rows, and applied to another cohort."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np
import pandas as pd

from moodtrace.models import DEMOGRAPHICS, DEMOGRAPHICS_BASELINES
from moodtrace.models.evaluate import Grids, Predictors, fit_models
from moodtrace.models.evidence.usefulness import calibration
from moodtrace.models.scoring.results import gather, with_calls, with_selected
from moodtrace.models.validation.design import Design, Procedure
from moodtrace.windows.attributes import as_text_where_mixed
from moodtrace.windows.sample import Sample

# Keeps apart two cohorts' people of the same id.
_MARK = "\t"


def _with_gender_as(people: pd.DataFrame, home: pd.DataFrame) -> pd.DataFrame:
    for ours, theirs in permutations(("gender", "sex")):
        if ours in home and ours not in people:
            people = people.rename(columns={theirs: ours})
    return people


def joined(home: Sample, other: Sample) -> Sample:
    """The other cohort's rows follow, with the columns of the first alone."""
    rows = other.rows.reindex(columns=home.rows.columns).assign(
        participant=_MARK + other.rows["participant"]
    )
    people = (
        _with_gender_as(other.people, home.people)
        .reindex(columns=home.people.columns)
        .rename(index=lambda who: _MARK + who)
    )
    return replace(
        home,
        rows=pd.concat([home.rows, rows], ignore_index=True),
        people=as_text_where_mixed(pd.concat([home.people, people.dropna(axis=1, how="all")])),
    )


@dataclass(frozen=True)
class Transfer:
    both: Sample
    """From `joined`."""
    training_rows: int
    procedure: Procedure
    grids: Grids
    tune: str

    def design(self, name: str, predictors: Predictors) -> Design:
        train, test = np.split(np.arange(len(self.both.rows)), [self.training_rows])
        return Design(self.both, {name: predictors}, self.procedure, [(train, test)])

    def lacking(self, columns: list[str]) -> list[str]:
        """The participant columns that nobody of the other cohort has."""
        theirs = self.both.people.reindex(self.both.rows["participant"].iloc[self.training_rows :])
        return [name for name in columns if theirs[name].isna().all()]

    def baseline(self, model: str, demographics: list[str]) -> pd.DataFrame:
        design = self.design(DEMOGRAPHICS, ([], demographics))
        predicted, _ = fit_models(design, [model], self.grids, self.tune)
        return predicted.assign(model=DEMOGRAPHICS_BASELINES[0])

    def check_training_cohort(self) -> None:
        """Raises if it is too small to tune on."""
        own = replace(self.both, rows=self.both.rows.iloc[: self.training_rows])
        folds = self.procedure.folds.model_copy(update={"leave_out": None})
        Design(own, {}, replace(self.procedure, folds=folds))

    def tables(
        self, design: Design, models: list[str], baselines: list[pd.DataFrame], *, labelled: bool
    ) -> Iterator[tuple[str, pd.DataFrame]]:
        predicted, tuning = with_selected(*fit_models(design, models, self.grids, self.tune))
        rows, classes = (
            design.test_rows().drop(columns="repeat", errors="ignore"),
            self.both.has_classes,
        )
        rows["participant"] = rows["participant"].str.removeprefix(_MARK)
        if not labelled:
            predicted = predicted.merge(rows[["row", "participant", "date", "observed"]])
            predicted = with_calls(predicted) if classes else predicted
            yield "external_predictions", predicted.drop(columns=["row", "fold"])
            return
        predicted = pd.concat([predicted, *baselines])
        results = gather(rows, predicted, tuning, classes=classes, pooled=True, crossed=False)
        selected = results.predictions[results.predictions["model"] == "selected"]
        calibrated = calibration(selected, "predicted", classes).query("metric != 'brier'")
        calibrated = calibrated.replace("slope", "calibration_slope")
        yield "external_performance", results.performance.drop(columns=["fold_mean", "fold_sd"])
        yield (
            "external_performance",
            calibrated.assign(feature_set=next(iter(design.feature_sets)), model="selected"),
        )
        yield "external_predictions", results.predictions.drop(columns="fold")
        yield "external_comparisons", results.comparisons
