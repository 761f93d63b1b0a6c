"""What an analysis found, in words and as a row of a table."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import isclose

import pandas as pd

from moodtrace.counting import counted
from moodtrace.report.claim import ALPHA, is_claimed, primary_row, withheld_by
from moodtrace.report.description import (
    baseline_words,
    context_words,
    features_words,
    metric_words,
    note_words,
    outcome_words,
    selected_words,
)
from moodtrace.report.limits import limits
from moodtrace.report.run import AnalysisRun
from moodtrace.report.words import LEAST_P, estimate, number, p_value, paragraph, participants
from moodtrace.statistics.coverage import coverage_warning

_OF_COMPARISON = [
    "protocol",
    "outcome_name",
    "feature_set",
    "metric",
    "estimate",
    "baseline",
    "baseline_estimate",
    "gain",
    "low",
    "high",
]
COLUMNS = ["analysis", "claimed", *_OF_COMPARISON, "p", "permutations", "people", "rows"]


@dataclass(frozen=True)
class Finding:
    claimed: bool
    verdict: str
    evidence: str
    limits: list[str]
    warning: str
    """That coverage goes with the outcome, if it does."""
    advice: list[str]
    """Settings to change. They are for the analyst, and stay out of the manuscript."""


def gain_digits(row: pd.Series) -> int:
    """Enough to show on which side of 0 the interval starts."""
    return next((each for each in (2, 3) if round(row["low"], each) or not row["low"]), 4)


def _gain(row: pd.Series) -> str:
    return f"The gain was {estimate(row, 'gain', gain_digits(row))}."


def _against(run: AnalysisRun, row: pd.Series) -> str:
    return f"against {number(row['baseline_estimate'])} for {baseline_words(run, row['baseline'])}"


def selected_scores(run: AnalysisRun, row: pd.Series, performance: str, key: str) -> str:
    """For a row of comparisons, and its table of scores."""
    same = {name: row[name] for name in ("outcome_name", "feature_set", "metric", key)}
    own = run.rows(performance, model="selected", **same)
    score = estimate(own.iloc[0]) if len(own) else number(row["estimate"])
    return (
        f"{selected_words(run)} had {metric_words(run, row)} of {score}, {_against(run, row)}. "
        + _gain(row)
    )


def _primary_scores(run: AnalysisRun, row: pd.Series) -> str:
    sample = f"In {participants(run.people_scored)},"
    if not run.has("primary_scores"):
        return f"{sample} {selected_scores(run, row, 'performance', 'protocol')}"
    both, context, behaviour = (each for _, each in run.table("primary_scores").iterrows())
    return paragraph(
        f"Context consisted of {context_words(run)}.",
        f"{sample} behaviour and context together gave {metric_words(run, row)} of "
        f"{estimate(both)}, {_against(run, row)}.",
        _gain(row),
        f"Behaviour alone gave {estimate(behaviour)}"
        + (
            "."
            if row["baseline"] == "baseline_context"
            else f", and context alone {number(context['estimate'])}."
        ),
    )


def _is_least(test: pd.Series) -> bool:
    return isclose(test["p"], 1 / (test["permutations"] + 1)) and test["p"] > LEAST_P


def _test_sentence(run: AnalysisRun, test: pd.Series | None) -> str:
    if not run.settings.claim_permutations:
        return "No permutation test was made, so the conclusion rests on the interval alone."
    if test is None:
        return "The permutation test could not be made."
    done = counted(test["permutations"], "permutation")
    if _is_least(test):
        return f"The permutation test gave {p_value(test['p'])}, the smallest that {done} allow."
    if test["permutations"] < run.settings.claim_permutations:
        done = f"stopped early, after {done}"
    return f"The permutation test gave {p_value(test['p'])} ({done})."


def _verdict(run: AnalysisRun, row: pd.Series, claimed: bool) -> str:
    if names := withheld_by(row):
        return (
            "The claim was withheld, because these predictors agreed with the outcome so closely "
            f"that they may be the outcome in disguise: {features_words(run, names.split(', '))}."
        )
    added = "behaviour added to context"
    if run.settings.rolling:
        added = "the features beat the best baseline without sensor data"
    whom = "participants whom the model had not seen"
    if row["protocol"] == "forecast":
        whom = "later answers of participants whom the model knew"
    return (
        f"For {whom}, {'' if claimed else 'these data did not show that '}{added} in predicting "
        f"{outcome_words(run)}."
    )


def _advice(run: AnalysisRun, row: pd.Series, test: pd.Series | None) -> Iterator[str]:
    if withheld_by(row):
        yield (
            "Leave the suspect predictors out of the feature set or, if they were measured apart "
            "from the outcome, list them in `vouched_for`."
        )
    if len(run.rows("primary_predictors", role="left out as a self-report")):
        yield "To count a seeming self-report as behaviour, list it in `vouched_for`."
    if test is not None and _is_least(test):
        more = 10 * (run.settings.claim_permutations + 1) - 1
        yield f"To allow a smaller p-value, raise `permutation_test.claim`, say to {more}."


def _why_none(run: AnalysisRun) -> str:
    if not (run.has("flow") and (run.settings.models or run.settings.rolling)):
        return "No prediction model was fitted."
    if run.settings.protocols == ["published"]:
        return "The published procedure alone cannot support one."
    causes = [*run.notes.get("primary_scores", []), *run.notes.get("comparisons", [])]
    cause = next((note for note in causes if note.startswith("No ")), "")
    return note_words(run, cause) or "No model could be scored."


def finding(run: AnalysisRun) -> Finding:
    warning = note_words(run, coverage_warning(run.table("coverage_differences")))
    if (row := run.primary) is None:
        return Finding(
            False, "No primary claim was made.", _why_none(run), limits(run), warning, []
        )
    tests = run.table("permutation_tests") if run.settings.claim_permutations else None
    claimed, test = is_claimed(run.table("comparisons"), tests), primary_row(tests)
    evidence = paragraph(
        _primary_scores(run, row),
        _test_sentence(run, test),
        row["high"] < 0 and "The model did worse than its baseline.",
        not row["low"] > 0
        and test is not None
        and test["p"] <= ALPHA
        and "That was not enough alone, as the interval of the gain also had to lie above 0.",
        row["low"] <= 0 < row["high"] and "The interval does not rule out a gain.",
        row["low"] > 0
        and not (claimed or withheld_by(row))
        and "A claim also needed a p-value of 0.05 or less.",
    )
    advice = list(_advice(run, row, test))
    return Finding(claimed, _verdict(run, row, claimed), evidence, limits(run), warning, advice)


def findings_table(runs: list[AnalysisRun], findings: dict[str, Finding]) -> pd.DataFrame:
    rows = []
    for run in runs:
        found, test = findings[run.name], primary_row(run.table("permutation_tests"))
        rows.append(
            {"analysis": run.name, "claimed": found.claimed}
            | ({} if run.primary is None else run.primary[[*_OF_COMPARISON, "model"]].to_dict())
            | ({} if test is None else test[["p", "permutations"]].to_dict())
            | {"people": run.people, "rows": len(run.windows), "synthetic": run.synthetic}
            | {"finding": paragraph(found.verdict, found.evidence)}
            | {"limits": paragraph(found.warning, *found.limits)}
        )
    return pd.DataFrame(rows, columns=[*COLUMNS, "synthetic", "finding", "limits", "model"])
