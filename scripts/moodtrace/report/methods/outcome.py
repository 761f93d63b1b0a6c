"""The methods of an analysis's outcome, windows and sample."""

from collections.abc import Iterator

import pandas as pd

from moodtrace.counting import counted
from moodtrace.report.description import (
    class_words,
    classes_of,
    outcome_words,
)
from moodtrace.report.limits import empty_days_sentence
from moodtrace.report.run import AnalysisRun
from moodtrace.report.words import listed, paragraph, quoted, was
from moodtrace.statistics.coverage import PERMUTATIONS

_PRESETS = {
    "asare2021": "Opoku Asare et al. 2021",
    "asare2022": "Opoku Asare et al. 2022",
    "holstein": "Holstein et al.",
    "jacobson2020": "Jacobson and Chung 2020",
}
_SCALES = {
    "phq9": "the nine-item Patient Health Questionnaire (PHQ-9; Kroenke et al. 2001)",
    "phq8": "the eight-item Patient Health Questionnaire (PHQ-8; Kroenke et al. 2009)",
    "phq2": "the two-item Patient Health Questionnaire (PHQ-2; Kroenke et al. 2003)",
    "gad7": "the seven-item Generalized Anxiety Disorder scale (GAD-7; Spitzer et al. 2006)",
    **dict.fromkeys(
        ("dass21", "dass14"), "the Depression Anxiety Stress Scales (Lovibond and Lovibond 1995)"
    ),
}
_PER_PERSON = {
    "first": "their first",
    "last": "their last",
    "mean": "the mean of their answers",
    "commonest": "their most frequent class",
}
_POOLS = {
    "sd": "SD",
    "slope": "slope per day",
    "autocorrelation": "lag-1 autocorrelation (corrected for the days observed)",
    "successive_difference": "mean absolute change between adjacent days",
}


def _outcome(run: AnalysisRun) -> Iterator[str]:
    outcome, labels = run.settings.outcome, run.labels
    if source := _PRESETS.get(run.settings.preset or ""):
        yield f"The analysis was modelled on that of {source.rstrip('.')}."
    if scale := _SCALES.get(outcome.survey or ""):
        yield f"Symptoms were measured with {scale}."
    if run.many_classes:
        classes = listed((quoted(labels.class_(name)) for name in classes_of(run)), joint="or")
        yield f"The outcome was {outcome_words(run)}: {classes}."
    elif outcome.positive:
        yield (f"The outcome was {class_words(run)}, as against {class_words(run, 'negative')}.")
    else:
        yield f"The outcome was {outcome_words(run)}."
    if waves := outcome.waves:
        noun = "waves" if waves[1:] else "wave"
        yield f"Only answers from the {noun} {listed(map(quoted, waves))} were used."
    if outcome.per_person:
        yield f"Each participant had one outcome, {_PER_PERSON[outcome.per_person]}."


def _pooling(run: AnalysisRun, used: pd.DataFrame) -> Iterator[str]:
    window, kinds = run.settings.window, set(used["pooling"])
    pools = listed(_POOLS.get(name, name) for name in window.pool)
    yield f"Each feature was summarised over those days by its {pools}."
    if "pooled_sd" in kinds and "mean" in window.pool:
        yield "For features that were SDs, the mean was the root of the mean daily variance."
    if "circular" in kinds:
        yield "Times of day that could lie on either side of midnight were treated as circular."
    if "last" in kinds:
        yield "Cumulative features took their last value in the period."
    if window.least_days > 1:
        fewer = ", or proportionally fewer for one of weekdays or weekends alone" * any(
            days in range(1, 7) for days in used["days_a_week"]
        )
        yield f"A feature was missing unless it had at least {window.least_days} days{fewer}."


def _window(run: AnalysisRun, used: pd.DataFrame) -> Iterator[str]:
    if run.by_moment:
        yield "Each answer was one observation, with the features of the hour before it."
        yield "An answer was left out if nothing had been observed in that hour."
        return
    window = run.settings.window
    answer, length = "each answer", counted(window.days, "day")
    if len(run.windows) == run.people:
        answer = "the answer"
    days = {
        "before": f"the {length} before the day of {answer}",
        "after": f"the {length} after the day of {answer}",
        "study": "all of a participant's days in the study",
        "same_day": f"the day of {answer}",
    }[window.span]
    yield f"Features were taken from {days}."
    if window.rows == "day":
        one_each = run.settings.outcome.per_person or run.settings.outcome.column
        whose = "the participant's outcome" if one_each else "the outcome of the nearest answer"
        yield f"Each day was one observation, with {whose}."
    elif window.span != "same_day":
        yield from _pooling(run, used)
    skipped = [
        f"{quoted(run.labels.feature(name))} was {side} {value:,g} {run.labels.unit(name)}".strip()
        for limits, side in ((window.skip_days_from, "at least"), (window.skip_days_under, "under"))
        for name, value in limits.items()
        if not any(f"lack {name}," in note for note in run.notes.get("flow", []))
    ]
    if skipped:
        yield f"A day was left out if {' or '.join(skipped)}."
    if run.settings.regularity_in_week:
        yield (
            "Under the published procedure, a day's regularity of screen, network and app use was "
            "measured against all other days of its week, including later ones."
        )


def _cleaning(run: AnalysisRun) -> Iterator[str]:
    cleaning = run.settings.cleaning
    lacks = [
        f"data in fewer than {cleaning.min_person_weeks} weeks" * (cleaning.min_person_weeks > 1),
        f"fewer than {cleaning.min_person_rows} observations" * (cleaning.min_person_rows > 1),
        f"outcomes with an interquartile range under {cleaning.min_person_iqr:g}"
        * bool(cleaning.min_person_iqr),
    ]
    if any(lacks):
        yield f"Participants were excluded if they had {listed(filter(None, lacks), joint='or')}."
    if (most := cleaning.max_row_missing) < 1:
        start = "After that, an" if any(lacks) else "An"
        yield f"{start} observation was excluded if over {most:.0%} of its features were missing."


def _losses(run: AnalysisRun) -> Iterator[str]:
    flow = run.table("flow")
    yield empty_days_sentence(run)
    features = flow[flow["unit"] == "features"]
    if len(features) and (dropped := features["dropped"].sum()) and run.people:
        yield (
            f"Of {counted(features['left'].max(), 'candidate feature')}, {dropped:,} "
            f"{was(dropped)} left out of the statistics for having too few values or no variance."
        )


def _coverage(run: AnalysisRun) -> Iterator[str]:
    table = run.table("coverage_differences")
    if len(table) and table["p"].notna().any():
        yield (
            "To check for informative missingness, each participant's coverage by each stream "
            f"({listed(table['measure'])}) was related to their "
            f"{'class' if run.has_classes else 'mean score'} by a rank test, with "
            f"{PERMUTATIONS:,} permutations and Holm's correction (Holm 1979)."
        )


def outcome_paragraphs(run: AnalysisRun, used: pd.DataFrame, *, among_cohorts: bool) -> list[str]:
    if not run.has("flow"):
        return [paragraph(*_outcome(run))]
    cohorts = [quoted(run.labels.cohort(name)) for name in run.cohorts]
    return [
        paragraph(
            f"The cohorts {listed(cohorts)} were pooled."
            if cohorts[1:]
            else among_cohorts and f"The cohort {listed(cohorts)} was analysed.",
            *_outcome(run),
            *_window(run, used),
        ),
        paragraph(*_cleaning(run), *_losses(run), *_coverage(run)),
    ]
