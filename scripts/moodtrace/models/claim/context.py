"""What is known of a row without any behaviour: who, where, when, and how much was sensed."""

from typing import NamedTuple

import pandas as pd

from moodtrace.localtime import as_days
from moodtrace.windows.sample import Sample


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


def split_predictors(
    sample: Sample, features: list[str], as_context: list[str], *, forecast: bool
) -> Predictors:
    """`as_context` names features. All the sample's participant columns are context too."""
    rows, who = sample.rows, sample.rows["participant"]
    not_behaviour = [name for name in rows if name in {*as_context, *sample.coverage_features}]
    behaviour = rows[[name for name in features if name not in not_behaviour]]
    date = pd.Series(as_days(rows["date"].to_numpy()), rows.index)
    columns = {"date": date, "days since the first outcome": date - date.groupby(who).transform("min")}
    if "days" in rows:
        columns["days with features"] = rows["days"]
    streams = {name: sample.streams.get(name) or "features" for name in behaviour}
    for stream, missing in behaviour.isna().T.groupby(streams):
        columns[f"{stream}: share of features missing"] = missing.mean()
    if forecast:
        columns |= _earlier_outcomes(sample)
    else:
        columns["number of outcomes"] = who.groupby(who).transform("size")
        for (stream, measure), values in sample.coverage.items():
            columns[f"{stream}: {measure}"] = who.map(values)
    attributes = sample.attributes(list(sample.people))
    context = pd.concat([attributes, pd.DataFrame(columns), rows[not_behaviour]], axis=1)
    context = context.loc[:, context.nunique() > 1].astype(float)
    return Predictors(behaviour.astype(float), context.loc[:, ~context.T.duplicated().to_numpy()])
