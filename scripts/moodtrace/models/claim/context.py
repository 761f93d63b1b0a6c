"""What is known of a row without any behaviour: who, where, when, and how much was sensed."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from moodtrace.errors import NotPossible
from moodtrace.features.joining import SENSING_HOURS
from moodtrace.localtime import as_days
from moodtrace.models.claim.disguise import BY_NAME, disguised_outcomes
from moodtrace.streams import STREAMS
from moodtrace.windows.sample import Sample
from moodtrace.windows.selection import behavioural

DISGUISED, SELF_REPORT = "the outcome in disguise", "left out as a self-report"

# Ready-made tables do not say which of their columns are no behaviour.
_NAMES_CONTEXT = re.compile(
    r"(^|_)((data_?yield|coverage|sensed|(non_?)?wear_?time|non_?wear|worn"
    r"|valid_(days|hours|minutes))(_|$)|(age|gender|sex|platform|site|cohort)(_window_\w+)?$)"
)


class Predictors(NamedTuple):
    behaviour: pd.DataFrame
    context: pd.DataFrame


def _earlier_outcomes(sample: Sample) -> dict[str, pd.Series]:
    """A forecast is made on the day, when the answers of all earlier days are known."""
    keys, target = ["participant", "date"], sample.target
    by_day = sample.rows.groupby(keys)[list(dict.fromkeys([target, "outcome"]))].mean()
    last = by_day.groupby("participant").shift()
    mean = last.groupby("participant").expanding().mean().droplevel(0)
    known = pd.concat([last.add_prefix("last "), mean.add_prefix("mean earlier ")], axis=1)
    return dict(sample.rows[keys].join(known, on=keys).drop(columns=keys).items())


def _of_time(rows: pd.DataFrame) -> pd.DataFrame:
    date = pd.Series(as_days(rows["date"].to_numpy()), rows.index)
    first = date.groupby(rows["participant"]).transform("min")
    return pd.DataFrame({"date": date, "days since the first outcome": date - first})


def _of_sensing(sample: Sample, behaviour: pd.DataFrame, *, forecast: bool) -> pd.DataFrame:
    rows, who = sample.rows, sample.rows["participant"]
    columns = {name: rows[name] for name in sample.coverage_features if name in rows}
    streams = (STREAMS[name] for name in set(sample.streams.values()) if name in STREAMS)
    if {each.logs for each in streams if each.from_phone} == {"events"}:
        # The hours with a row are then the hours of use. The observed hours stand in for them.
        columns.pop(SENSING_HOURS, None)
    if "days" in rows:
        columns["days with features"] = rows["days"]
    for stream, missing in behaviour.isna().T.groupby(_streams(sample, list(behaviour))):
        columns[f"{stream}: share of features missing"] = missing.mean()
    # On the day of a forecast, a person's whole coverage is not yet known.
    if not forecast:
        columns["number of outcomes"] = who.groupby(who).transform("size")
        for (stream, measure), values in sample.coverage.items():
            columns[f"{stream}: {measure}"] = who.map(values)
    return pd.DataFrame(columns)


def _streams(sample: Sample, features: list[str]) -> dict[str, str]:
    return {name: sample.streams.get(name) or "features" for name in features}


def _behaviour(sample: Sample, names: list[str], vouched_for: Sequence[str]) -> pd.DataFrame:
    """The role of each."""
    doubted = sample.rows[[name for name in names if name not in vouched_for]]
    reasons = disguised_outcomes(sample, doubted).set_index("predictor")["reason"]
    roles = (reasons == BY_NAME).map({True: SELF_REPORT, False: DISGUISED})
    kinds = pd.Series(_streams(sample, names), dtype="str")
    return pd.DataFrame({"role": roles.reindex(names, fill_value="behaviour"), "kind": kinds})


def split_predictors(
    sample: Sample,
    features: list[str],
    as_context: Sequence[str],
    vouched_for: Sequence[str],
    *,
    forecast: bool,
) -> tuple[Predictors, pd.DataFrame]:
    """Also a table of each column's `role` and `kind`.

    `as_context` names features. All the sample's participant columns are context too.
    """
    rows, own = sample.rows, behavioural(_streams(sample, features), sample.coverage_features)
    by_name = [name for name in own if _NAMES_CONTEXT.search(name) and name not in vouched_for]
    as_context = [*as_context, *by_name]
    roles = _behaviour(sample, [name for name in own if name not in as_context], vouched_for)
    behaviour = rows[roles.index[roles["role"] != SELF_REPORT]].astype(float)
    if not behaviour.nunique().gt(1).any():
        raise NotPossible(
            "the features are self-reports; to count them as behaviour, list them in vouched_for"
            if len(roles) > behaviour.shape[1]
            else "no feature of behaviour varies"
        )
    others = {*features, *as_context} - {*roles.index, *sample.coverage_features}
    parts = {str(name): sample.attributes([name]) for name in sample.people}
    for name in filter(others.__contains__, rows):
        kind = name if name in as_context else sample.streams.get(name, name)
        parts[kind] = parts.get(kind, rows[[]]).join(rows[name])
    parts["time"] = _of_time(rows)
    parts["how much was sensed"] = _of_sensing(sample, behaviour, forecast=forecast)
    if forecast:
        parts["earlier outcomes"] = pd.DataFrame(_earlier_outcomes(sample))
    context = pd.concat(parts, axis=1).astype(float)
    contents = pd.Index([column.tobytes() for column in context.to_numpy().T])
    context = context.loc[:, (context.nunique() > 1).to_numpy() & ~contents.duplicated()]
    kinds, context = context.columns.get_level_values(0), context.droplevel(0, axis=1)
    of_context = pd.DataFrame({"role": "context", "kind": kinds}, context.columns)
    table = pd.concat([roles, of_context]).rename_axis("predictor").reset_index()
    return Predictors(behaviour, context), table
