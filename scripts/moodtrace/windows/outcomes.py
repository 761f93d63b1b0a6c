"""The outcomes of an analysis: a row a survey, or a row a person."""

import pandas as pd

from moodtrace.config.analysis import Outcome
from moodtrace.errors import InputError, suggestion
from moodtrace.windows.attributes import attribute_name
from moodtrace.windows.flow import Flow

_YES = {"1", "yes", "true", "y"}


def _labelled(outcomes: pd.DataFrame, settings: Outcome) -> pd.DataFrame:
    if settings.cutoff is None:
        return outcomes
    # A prorated or mean score must not miss the cut-off by a rounding error.
    return outcomes.assign(label=(outcomes["outcome"].round(9) >= settings.cutoff).astype(int))


def _one_a_person(outcomes: pd.DataFrame, settings: Outcome) -> pd.DataFrame:
    groups = outcomes.groupby("participant", sort=True)
    if settings.per_person in ("first", "last"):
        return _labelled(groups.nth(0 if settings.per_person == "first" else -1), settings)
    scores = outcomes.select_dtypes("number").columns
    means = _labelled(groups.agg({"date": "last", **dict.fromkeys(scores, "mean")}), settings)
    if settings.per_person == "commonest":
        labels = _labelled(outcomes, settings).groupby("participant", sort=True)["label"]
        means["label"] = (
            (labels.mean() > 0.5).where(labels.mean() != 0.5, labels.first()).astype(int)
        )
    return means.reset_index()


def survey_outcomes(
    answers: pd.DataFrame, settings: Outcome, flow: Flow, *, skip_first: bool = False
) -> pd.DataFrame:
    """`answers` has `participant`, `date`, `wave`, `outcome` and any further scores."""
    outcomes = answers.sort_values(["participant", "date"])
    flow.start("answers", outcomes)
    if skip_first:
        outcomes = flow.keep(
            "answers", "used for the factor model", outcomes, outcomes["participant"].duplicated()
        )
    if settings.waves:
        waves = outcomes["wave"].str.casefold()
        for wave in settings.waves:
            if len(outcomes) and wave.casefold() not in set(waves):
                hint = suggestion(wave, sorted(set(outcomes["wave"]) - {""}))
                raise InputError(f"outcome.waves: no answer is of the wave '{wave}'.{hint}")
        outcomes = flow.keep(
            "answers",
            "of another wave",
            outcomes,
            waves.isin([w.casefold() for w in settings.waves]),
        )
    outcomes = flow.keep(
        "answers", "items of the score skipped", outcomes, outcomes["outcome"].notna()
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
        {" ".join(word.casefold().split()) for word in listed}
        for listed in (settings.positive, settings.negative)
    )
    positive |= _YES if positive & _YES else set()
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


def column_outcomes(
    people: pd.DataFrame, last_days: pd.Series, settings: Outcome, flow: Flow
) -> pd.DataFrame:
    """A diagnosis or score from the participant table, dated the day after the last data."""
    name = attribute_name(str(settings.column), people, "outcome.column")
    values = people[name].dropna()
    is_number = pd.api.types.is_numeric_dtype(values)
    if settings.positive:
        values = _classes(values.map("{:g}".format) if is_number else values, settings)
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
    outcomes = flow.keep("answers", "in neither class", outcomes, outcomes["outcome"].notna())
    return (
        outcomes.assign(label=outcomes["outcome"].astype(int))
        if settings.positive
        else _labelled(outcomes, settings)
    )
