"""The limits of an analysis's finding. Each is said only where the run has it."""

from collections.abc import Iterator

import pandas as pd

from moodtrace.counting import counted
from moodtrace.report.claim import withheld_by
from moodtrace.report.description import features_words, note_words, selected_words
from moodtrace.report.run import AnalysisRun
from moodtrace.report.words import estimate, participants, quoted
from moodtrace.windows.flow import empty_days, many_empty_days, many_people_lost
from moodtrace.windows.stages import stages

FEW_PEOPLE = 100
FEW_IN_CLASS = 30
_SELF_REPORTS = ("mood_", "ema_")


def empty_days_sentence(run: AnalysisRun) -> str:
    lost, due, reason = empty_days(run.table("flow"))
    return (
        f"Of the {due:,} days between participants' first and last data, {lost:,} "
        f"({lost / due:.1%}) had no features from any source; the most frequent reason was "
        f"{quoted(note_words(run, reason))}."
        if lost
        else ""
    )


def _losses(run: AnalysisRun) -> Iterator[str]:
    if many_people_lost(flow := run.table("flow")):
        found = stages(flow)
        count, reason = max((count, why) for each in found for why, count in each.lost.items())
        yield (
            f"Only {run.people:,} of {participants(found[0].people)} were analysed, and the others "
            f"may have differed from them; the most frequent reason was "
            f"{quoted(note_words(run, reason))} (n = {count:,})."
        )
    if many_empty_days(flow):
        yield empty_days_sentence(run)


def _of_the_sample(run: AnalysisRun) -> Iterator[str]:
    if run.synthetic:
        yield "The data were synthetic, so the result says nothing about people."
    if not run.people:
        return
    rarer = FEW_IN_CLASS
    if run.has_classes:
        by_class = run.windows.groupby("label")["participant"].nunique()
        rarer = by_class.min() if len(by_class) > 1 else 0
    if run.people < FEW_PEOPLE or rarer < FEW_IN_CLASS:
        rarest = "rarest" if run.many_classes else "rarer"
        ever = "ever " * (len(run.windows) > run.people)
        in_class = f", {rarer} of them {ever}in the {rarest} class" * run.has_classes
        size = participants(run.people) + in_class
        yield f"The sample was small ({size}), so the estimates are unstable."
    yield from _losses(run)
    if run.settings.outcome.survey:
        yield "The outcome came from a rating scale, and was not a diagnosis."
    if run.settings.window.span in ("after", "study", "same_day") and not run.by_moment:
        yield (
            "Behaviour could be recorded after the outcome was measured, so the result does not "
            "show that it gives early warning."
        )


def _of_the_predictors(run: AnalysisRun, primary: pd.Series) -> Iterator[str]:
    settings = run.settings
    if (wanted := settings.claimed_set) != primary["feature_set"]:
        name = quoted(run.labels.feature_set(wanted))
        yield f"The data had no feature of the set {name}, so another set took its place."
    used = list(run.rows("feature_sets", feature_set=primary["feature_set"])["feature"])
    if len(left_out := run.rows("primary_predictors", role="left out as a self-report")):
        used = [name for name in used if name not in set(left_out["predictor"])]
        names = features_words(run, left_out["predictor"], 4)
        yield f"The primary model left out what seemed to be self-reports ({names})."
    if reported := [name for name in used if name.startswith(_SELF_REPORTS)]:
        yield (
            f"The predictors included self-reports ({features_words(run, reported, 4)}), so the "
            "result does not show what sensors alone can do."
        )
    suspects = [
        name
        for name in run.table("suspect_predictors").get("predictor", [])
        if name.partition(": ")[0] in used and name not in reported
    ]
    if suspects and not withheld_by(primary):
        names = features_words(run, suspects, 4)
        yield f"These predictors may be the outcome in disguise: {names}."
    if primary["protocol"] == "forecast":
        yield (
            "The models knew each participant's earlier answers, so the result does not apply to "
            "new people."
        )
    elif run.rows("performance", model="baseline_demographics").empty:
        yield "Context included no demographics, so behaviour may have stood in for age or gender."
    if primary["protocol"] == "participant" and settings.folds.leave_out == "participant":
        yield (
            "The exploratory scores pooled folds of one participant each, which can bias an AUC or "
            "a correlation downwards."
        )


def _of_the_validation(run: AnalysisRun, primary: pd.Series) -> Iterator[str]:
    if not run.has("external_comparisons"):
        group = run.settings.folds.leave_out
        if primary["protocol"] == "participant" and group not in (None, "participant"):
            each = features_words(run, [str(group)])
            yield f"Each {each} was held out in turn, but there was no external validation."
        else:
            yield "There was no external validation, so the result may not hold in other samples."
    if not run.has("audit"):
        if len(run.windows) > run.people:
            yield "No audit of leakage was made."
    elif run.table("audit_verdict")["inflated"].any() and len(
        run.rows("audit", protocol="published")
    ):
        yield (
            "The published procedure's scores were inflated by recognising participants. The "
            "primary claim did not use them."
        )
    same = {key: primary[key] for key in ("protocol", "outcome_name", "feature_set")}
    slopes = run.rows(
        "calibration", model="selected", predictions="recalibrated", metric="slope", **same
    )
    for _, slope in slopes.iterrows():
        if slope["low"] > 1 or slope["high"] < 1:
            yield (
                f"The probabilities from {selected_words(run)} were poorly calibrated, with a "
                f"slope of {estimate(slope)} where 1 is ideal."
            )
    if len(small := run.rows("subgroups", protocol=primary["protocol"], too_small=True)):
        count = counted(len(small[["variable", "level"]].drop_duplicates()), "subgroup")
        yield f"Fairness could not be judged in {count} with too few participants."


def limits(run: AnalysisRun) -> list[str]:
    found = list(_of_the_sample(run))
    if run.primary is not None:
        found += [*_of_the_predictors(run, run.primary), *_of_the_validation(run, run.primary)]
    return found
