"""What is known of a row without any behaviour: who, where, when, and how much was sensed."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from moodtrace.errors import NotPossible
from moodtrace.localtime import as_days
from moodtrace.models.claim.disguise import BY_NAME, disguised_outcomes
from moodtrace.windows.sample import Sample
from moodtrace.windows.selection import behavioural


class Predictors(NamedTuple):
    behaviour: pd.DataFrame
    context: pd.DataFrame


def _earlier_outcomes(sample: Sample) -> dict[str, pd.Series]:
    """A forecast is made on the day, when the answers of all earlier days are known."""
    keys, target = ["participant", "date"], "label" if sample.has_classes else "outcome"
    by_day = sample.rows.groupby(keys)[list(dict.fromkeys([target, "outcome"]))].mean()
    last = by_day.groupby("participant").shift()
    mean = last.groupby("participant").expanding().mean().droplevel(0)
    known = pd.concat([last.add_prefix("last "), mean.add_prefix("mean earlier ")], axis=1)
    return dict(sample.rows[keys].join(known, on=keys).drop(columns=keys).items())


def _context(sample: Sample, behaviour: pd.DataFrame, *, forecast: bool) -> pd.DataFrame:
    """Time and coverage."""
    rows, who = sample.rows, sample.rows["participant"]
    date = pd.Series(as_days(rows["date"].to_numpy()), rows.index)
    first = date.groupby(who).transform("min")
    columns = {"date": date, "days since the first outcome": date - first}
    if "days" in rows:
        columns["days with features"] = rows["days"]
    for stream, missing in behaviour.isna().T.groupby(_streams(sample, list(behaviour))):
        columns[f"{stream}: share of features missing"] = missing.mean()
    if forecast:
        # A person's count of rows and whole coverage are not yet known on the day.
        return pd.DataFrame(columns | _earlier_outcomes(sample))
    columns["number of outcomes"] = who.groupby(who).transform("size")
    for (stream, measure), values in sample.coverage.items():
        columns[f"{stream}: {measure}"] = who.map(values)
    return pd.DataFrame(columns)


def _streams(sample: Sample, features: list[str]) -> dict[str, str]:
    return {name: sample.streams.get(name) or "features" for name in features}


def split_predictors(
    sample: Sample,
    features: list[str],
    as_context: Sequence[str],
    vouched_for: Sequence[str],
    *,
    forecast: bool,
) -> tuple[Predictors, list[str], list[str]]:
    """Also those that are the outcome in disguise, and the self-reports, which are left out.

    `as_context` names features. All the sample's participant columns are context too.
    """
    rows, own = sample.rows, behavioural(_streams(sample, features), sample.coverage_features)
    others = {*features} - {*own} | {*as_context, *sample.coverage_features}
    behaviour = rows[[name for name in features if name not in others]].astype(float)
    suspects = disguised_outcomes(sample, behaviour.drop(columns=vouched_for, errors="ignore"))
    by_name = suspects["reason"] == BY_NAME
    disguised, reports = (list(suspects["predictor"][each]) for each in (~by_name, by_name))
    behaviour = behaviour.drop(columns=reports)
    if not behaviour.nunique().gt(1).any():
        raise NotPossible(
            "the features are self-reports; to count them as behaviour, list them in vouched_for"
            if reports
            else "no feature of behaviour varies"
        )
    parts = [
        sample.attributes(list(sample.people)),
        _context(sample, behaviour, forecast=forecast),
        rows[[name for name in rows if name in others]],
    ]
    context = pd.concat(parts, axis=1).astype(float)
    contents = pd.Index([column.tobytes() for column in context.to_numpy().T])
    distinct = (context.nunique() > 1).to_numpy() & ~contents.duplicated()
    return Predictors(behaviour, context.loc[:, distinct]), disguised, reports
