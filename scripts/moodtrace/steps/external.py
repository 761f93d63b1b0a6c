"""Models trained on all of an analysis's rows, and applied to other cohorts."""

from dataclasses import replace
from itertools import permutations

import numpy as np
import pandas as pd

from moodtrace.config.rows import Window
from moodtrace.errors import NotPossible
from moodtrace.models import DEMOGRAPHICS_BASELINES
from moodtrace.models.evaluate import fit_models
from moodtrace.models.evidence.usefulness import calibration
from moodtrace.models.scoring.results import COMPARISON_COLUMNS, gather, with_selected
from moodtrace.models.validation.design import Design
from moodtrace.models.validation.folds import DEMOGRAPHICS
from moodtrace.models.validation.splits import Fold
from moodtrace.statistics.shift import feature_shift
from moodtrace.steps.cohort_data import assembly
from moodtrace.steps.designs import procedure_of
from moodtrace.steps.job import Job
from moodtrace.steps.samples import load_sample, set_features
from moodtrace.storage import read_pickles
from moodtrace.windows.attributes import as_text_where_mixed
from moodtrace.windows.sample import Sample

_KEYS = ["cohort", "feature_set", "model"]
COLUMNS = {
    "external_performance": [*_KEYS, "metric", "estimate", "low", "high"],
    "external_predictions": [*_KEYS, "participant", "date", "observed", "predicted"],
    "external_comparisons": ["cohort", *COMPARISON_COLUMNS],
    "external_flow": ["cohort", "unit", "step"],
    "external_shift": ["cohort", "feature", "shift", "low", "high"],
}
# Keeps apart two cohorts' people of the same id.
_MARK = "\t"


def _with_gender_as(people: pd.DataFrame, home: pd.DataFrame) -> pd.DataFrame:
    for ours, theirs in permutations(("gender", "sex")):
        if ours in home and ours not in people:
            people = people.rename(columns={theirs: ours})
    return people


def _joined(home: Sample, other: Sample) -> Sample:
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


def _apply(
    job: Job, home: Sample, other: Sample, labelled: bool, notes: list[str]
) -> dict[str, pd.DataFrame]:
    settings = job.settings
    both, columns = load_sample(job, _joined(home, other))
    procedure, demographics = procedure_of(settings, "participant"), columns["demographics"]
    own = replace(both, rows=both.rows.iloc[: len(home.rows)])
    # Raises if the training cohort is too small to tune on.
    Design(
        own, {}, replace(procedure, folds=procedure.folds.model_copy(update={"leave_out": None}))
    )
    fold: list[Fold] = [(np.arange(len(home.rows)), np.arange(len(home.rows), len(both.rows)))]
    chosen = settings["feature_set"]
    sets = {
        settings["set_name"]: (set_features(home, chosen), demographics * chosen["demographics"])
    }
    design = Design(both, sets, procedure, fold)
    predicted, tuning = with_selected(
        *fit_models(design, settings["models"], settings["grids"], settings["tune"])
    )
    theirs = both.people.reindex(both.rows["participant"].iloc[len(home.rows) :])
    if lacking := [name for name in demographics if theirs[name].isna().all()]:
        notes.append(
            f"An external cohort lacks {', '.join(lacking)}, so it has no demographics baseline."
        )
    elif demographics and labelled:
        alone = Design(both, {DEMOGRAPHICS: ([], demographics)}, procedure, fold)
        baseline, _ = fit_models(
            alone, [settings["demographics_model"]], settings["grids"], settings["tune"]
        )
        predicted = pd.concat([predicted, baseline.assign(model=DEMOGRAPHICS_BASELINES[0])])
    rows = design.test_rows().drop(columns="repeat", errors="ignore")
    rows["participant"] = rows["participant"].str.removeprefix(_MARK)
    if not labelled:
        return {
            "external_predictions": predicted.merge(
                rows[["row", "participant", "date", "observed"]]
            ).drop(columns=["row", "fold"])
        }
    results = gather(rows, predicted, tuning, classes=home.has_classes, pooled=True, crossed=False)
    calibrated = calibration(
        results.predictions[results.predictions["model"] == "selected"],
        "predicted",
        home.has_classes,
    )
    calibrated = calibrated[calibrated["metric"] != "brier"].replace("slope", "calibration_slope")
    return {
        "external_performance": pd.concat(
            [
                results.performance.drop(columns=["fold_mean", "fold_sd"]),
                calibrated.assign(feature_set=settings["set_name"], model="selected"),
            ]
        ),
        "external_predictions": results.predictions.drop(columns="fold"),
        "external_comparisons": results.comparisons,
    }


def run(job: Job) -> None:
    settings = job.settings
    home: Sample = next(read_pickles(job.input("sample")))
    home = home.with_outcome(home.leading_outcome)
    tables: dict[str, list[pd.DataFrame]] = {name: [] for name in COLUMNS}
    notes: list[str] = []
    for name, files in settings["cohorts"].items():
        making = assembly(job, {name: files})
        labelled = making.has_outcomes
        other = making.of_days(Window(**settings["window"]), labelled=labelled)
        other = other.with_times_on_a_line(like=home)
        found = {"external_flow": making.flow.table()}
        target = other.rows["label" if home.has_classes else "outcome"] if labelled else pd.Series()
        scorable = target.nunique() > 1 and other.rows["participant"].nunique() > 1
        used = set_features(home, settings["feature_set"])
        rows = other.rows.reindex(columns=["participant", *used])
        try:
            if rows[used].isna().all(axis=None):
                raise NotPossible("it has no window with any of the features")
            found |= _apply(job, home, other, scorable, notes) | {
                "external_shift": feature_shift(home.rows, rows, used)
            }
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
        if not settings["synthetic"] and (
            shared := set(home.rows["participant"]) & set(rows["participant"])
        ):
            notes.append(
                f"{len(shared)} ids are in both cohorts. If they are the same people, {name} is no "
                "external test."
            )
        for table, piece in found.items():
            tables[table].append(piece.assign(cohort=name, outcome_name=home.leading_outcome))
    for table, pieces in tables.items():
        job.write_table(table, pieces, COLUMNS[table])
    job.write_notes(notes)
