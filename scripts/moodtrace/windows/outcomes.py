"""The outcomes of an analysis: a row a survey, or a row a person."""

from collections.abc import Collection
from itertools import pairwise

import numpy as np
import pandas as pd

from moodtrace.config.rows import Outcome, Window
from moodtrace.errors import InputError, suggestion
from moodtrace.readers.discovery.attributes import as_code, as_word
from moodtrace.windows.attributes import attribute_name
from moodtrace.windows.flow import Flow
from moodtrace.windows.sample import commonest

YES = {"1", "yes", "true", "y"}
_LEAST_FOR_SD = 3


def _labelled(outcomes: pd.DataFrame, settings: Outcome) -> pd.DataFrame:
    if not settings.cutoffs:
        return outcomes
    # A prorated or mean score must not miss the cut-off by a rounding error.
    return outcomes.assign(label=np.digitize(outcomes["outcome"].round(9), settings.cutoffs))


def class_names(settings: Outcome) -> list[str]:
    """In the order of their labels; none unless there are more than two."""
    if len(edges := settings.cutoffs) < 2:
        return list(dict.fromkeys(settings.classes))
    middle = [f"{low:g} to under {high:g}" for low, high in pairwise(edges)]
    return [f"under {edges[0]:g}", *middle, f"{edges[-1]:g} and over"]


def _relative(outcomes: pd.DataFrame, reference: str, flow: Flow) -> pd.DataFrame:
    earlier = outcomes.groupby("participant")["outcome"].shift().groupby(outcomes["participant"])
    so_far = {
        "previous": lambda scores: scores,
        "first": lambda scores: scores.iloc[1:2].reindex(scores.index).ffill(),
        "earlier_median": lambda scores: scores.expanding().median(),
    }.get(reference, lambda scores: scores.expanding().mean())
    change = outcomes["outcome"] - earlier.transform(so_far)
    step = "no earlier score"
    if reference == "earlier_z":
        spread = earlier.transform(lambda scores: scores.expanding(_LEAST_FOR_SD).std())
        change, step = change / spread.where(spread > 1e-9), "too few earlier scores that differ"
    return flow.keep("answers", step, outcomes.assign(outcome=change), change.notna())


def _one_a_day(outcomes: pd.DataFrame, flow: Flow) -> pd.DataFrame:
    scores = outcomes.columns.difference(["participant", "date", "time", "hour", "wave"])
    days = outcomes.groupby(["participant", "date"], as_index=False).agg(
        {"wave": "last"} | dict.fromkeys(scores, "mean")
    )
    flow.record("answers", "folded into the day's mean", outcomes, days)
    return days


def _one_a_person(outcomes: pd.DataFrame, settings: Outcome) -> pd.DataFrame:
    groups = outcomes.groupby("participant", sort=True)
    if settings.per_person in ("first", "last"):
        return _labelled(groups.nth(0 if settings.per_person == "first" else -1), settings)
    scores = outcomes.select_dtypes("number").columns
    means = _labelled(groups.agg({"date": "last", **dict.fromkeys(scores, "mean")}), settings)
    if settings.per_person == "commonest":
        means["label"] = commonest(_labelled(outcomes, settings))
    return means.reset_index()


def survey_outcomes(
    answers: pd.DataFrame,
    settings: Outcome,
    flow: Flow,
    *,
    skip_first: Collection[str] = (),
    by_moment: bool = False,
) -> pd.DataFrame:
    """`answers` has `participant`, `date`, `wave`, `outcome` and any further scores.

    Those of a momentary survey, which have `time` and `hour`, stay apart only `by_moment`.
    """
    outcomes = answers.sort_values(["participant", "time" if "time" in answers else "date"])
    flow.start("answers", outcomes)
    if skip_first:
        unused = outcomes["participant"].duplicated() | ~outcomes["participant"].isin(skip_first)
        outcomes = flow.keep("answers", "used for the factor model", outcomes, unused)
    outcomes = flow.keep(
        "answers", "items of the score skipped", outcomes, outcomes["outcome"].notna()
    )
    if "time" in outcomes and not by_moment:
        outcomes = _one_a_day(outcomes, flow)
    if settings.relative_to:
        outcomes = _relative(outcomes, settings.relative_to, flow)
    if settings.waves:
        waves = outcomes["wave"].str.casefold()
        for wave in settings.waves:
            if len(answers) and wave.casefold() not in set(answers["wave"].str.casefold()):
                hint = suggestion(wave, sorted(set(answers["wave"]) - {""}))
                raise InputError(f"outcome.waves: no answer is of the wave '{wave}'.{hint}")
        outcomes = flow.keep(
            "answers",
            "of another wave",
            outcomes,
            waves.isin([w.casefold() for w in settings.waves]),
        )
    outcomes = outcomes.drop(columns="wave")
    if not settings.per_person:
        return _labelled(outcomes, settings)
    combined = _one_a_person(outcomes, settings)
    flow.record("answers", f"folded into the person's {settings.per_person}", outcomes, combined)
    return combined


def _classes(words: pd.Series, settings: Outcome) -> pd.Series:
    """1 and 0, and NaN for words that are listed as neither."""
    positive, negative = (
        set(map(as_word, listed)) for listed in (settings.positive, settings.negative)
    )
    positive |= YES if positive & YES else set()
    if not positive & set(words):
        hint = suggestion(settings.positive[0], sorted(set(words)))
        raise InputError(
            f"outcome.positive: nobody's {words.name} is '{settings.positive[0]}'.{hint}"
        )
    others = sorted(set(words) - positive)
    if not negative and len(others) > 1:
        raise InputError(
            f"outcome.negative: {words.name} also holds {', '.join(others[:10])}. List the words "
            "that mean a control; people with any other are left out."
        )
    return (
        words.isin(positive).astype(float).where(words.isin(positive | (negative or set(others))))
    )


def _many_classes(words: pd.Series, settings: Outcome) -> pd.Series:
    labels = {as_word(word): label for label, word in enumerate(class_names(settings))}
    for word in sorted(set(labels) - set(words)):
        hint = suggestion(word, sorted(set(words)))
        raise InputError(f"outcome.classes: nobody's {words.name} is '{word}'.{hint}")
    return words.map(labels).astype(float)


def column_outcomes(
    people: pd.DataFrame, last_days: pd.Series, settings: Outcome, flow: Flow
) -> pd.DataFrame:
    """A diagnosis or score from the participant table, dated the day after `last_days`."""
    name = attribute_name(str(settings.column), people, "outcome.column")
    values = people[name].dropna()
    is_number = pd.api.types.is_numeric_dtype(values)
    if by_word := bool(settings.positive or settings.classes):
        words = values.map(as_code) if is_number else values
        values = (_many_classes if settings.classes else _classes)(words, settings)
    elif not is_number:
        raise InputError(
            f"outcome.column: '{name}' holds words. Add `positive: [...]` to say which count."
        )
    dates = last_days.reindex(values.index).fillna(pd.Timestamp(0)) + pd.Timedelta(days=1)
    outcomes = (
        pd.DataFrame({"date": dates.astype("datetime64[s]"), "outcome": values})
        .rename_axis("participant")
        .reset_index()
    )
    flow.start("answers", outcomes)
    outcomes = flow.keep(
        "answers",
        "in none of the classes" if settings.classes else "in neither class",
        outcomes,
        outcomes["outcome"].notna(),
    )
    return (
        outcomes.assign(label=outcomes["outcome"].astype(int))
        if by_word
        else _labelled(outcomes, settings)
    )


def unknown_outcomes(observed: pd.DataFrame, window: Window) -> pd.DataFrame:
    """Dates at which to predict where no outcome was recorded: whole windows, back to back."""
    days = observed[["participant", "date"]]
    dates = days.groupby("participant")["date"]
    if window.span == "after":
        anchor, direction = dates.transform("min") - pd.Timedelta(days=1), 1
    else:
        anchor = dates.transform("max") + pd.Timedelta(days=int(window.span != "same_day"))
        direction = -1
    if window.span in ("before", "after"):
        windows = ((days["date"] - anchor).dt.days.abs() - 1) // window.days
        anchor += pd.to_timedelta(direction * windows * window.days, "D")
    when = days["date"] if window.span == "same_day" else anchor
    return days.assign(date=when.astype("datetime64[s]"), outcome=np.nan).drop_duplicates()


def outcome_name(outcome: Outcome) -> str:
    score = "" if outcome.score in (None, "total") else f"_{outcome.score}"
    change = "_change" if outcome.relative_to else ""
    return f"{outcome.column or outcome.survey}{score}{change}"
