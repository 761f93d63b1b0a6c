"""Who was analysed, how much they gave, and how their features are distributed."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from moodtrace.arrays import Bools, Ints
from moodtrace.errors import NotPossible
from moodtrace.labels import NOT_KNOWN
from moodtrace.statistics.groups import LEAST_IN_GROUP, compare_groups
from moodtrace.statistics.request import Request
from moodtrace.windows.sample import Sample

_DAYS_A_BAND = 14


def _chi_square(counts: Ints, protocol: str, request: Request) -> dict[str, Any]:
    """Phi, or Cramér's V past two levels. Only `published` uses Yates's correction."""
    if min(counts.shape) < 2:
        return {}
    test = stats.chi2_contingency(counts, correction=protocol == "published")
    p = test.pvalue
    if protocol != "published":
        tables = stats.random_table(counts.sum(axis=1), counts.sum(axis=0)).rvs(
            request.resamples.permutations, random_state=request.seed
        )
        by_chance = ((tables - test.expected_freq) ** 2 / test.expected_freq).sum(axis=(1, 2))
        p = (1 + (by_chance >= test.statistic - 1e-9).sum()) / (1 + len(tables))
    return {
        "test": "chi_square",
        "statistic": test.statistic,
        "p": p,
        "effect": "phi",
        "size": np.sqrt(test.statistic / counts.sum()),
    }


def _categories(
    values: pd.Series, positive: Bools | None, protocol: str, request: Request
) -> pd.DataFrame:
    levels = values.fillna(NOT_KNOWN)
    table = levels.value_counts().sort_index().to_frame("n")
    table["percent"] = 100 * table["n"] / len(values)
    if positive is not None:
        for name, group in (("positive", positive), ("negative", ~positive)):
            table[f"n_{name}"] = levels[group].value_counts().reindex(table.index, fill_value=0)
            table[f"percent_{name}"] = 100 * table[f"n_{name}"] / group.sum()
        table = table.assign(
            **_chi_square(pd.crosstab(values, positive).to_numpy(), protocol, request)
        )
    return table.rename_axis("level").reset_index()


def _amounts(values: pd.Series, units: Sample, protocol: str, request: Request) -> pd.DataFrame:
    row = {
        "n": values.count(),
        "mean": values.mean(),
        "sd": values.std(),
        "min": values.min(),
        "max": values.max(),
        "median": values.median(),
    }
    if (
        units.has_classes
        and units.rows["label"].value_counts().reindex([0, 1]).min(skipna=False) >= LEAST_IN_GROUP
    ):
        by_unit, positive = units.attributes([str(values.name)]), units.rows["label"].to_numpy(bool)
        test = compare_groups(
            by_unit, positive, np.ones((len(positive), 1)), protocol, request
        ).iloc[0]
        row |= {"test": "mann_whitney", "statistic": test["u"], "effect": "d", "size": test["d"]}
        row |= test[["p", "low", "high", "mean_positive", "mean_negative"]].to_dict()
    return pd.DataFrame([row])


def demographics(sample: Sample, protocol: str, request: Request) -> pd.DataFrame:
    """Counts are of people. Under `published`, amounts are compared between classes over rows."""
    people = sample.by_person().rows
    if not request.described or people.empty:
        raise NotPossible("there are no people, or the participant table has none of its columns")
    positive = people["label"].to_numpy(bool) if sample.has_classes else None
    tables = []
    for name in request.described:
        values = sample.people[name].reindex(people["participant"]).reset_index(drop=True)
        if pd.api.types.is_numeric_dtype(values):
            table = _amounts(values, sample.units(protocol), protocol, request)
        else:
            table = _categories(values, positive, protocol, request)
        tables.append(table.assign(variable=name))
    return pd.concat(tables)


def _distribution(quantity: str, values: pd.Series, levels: pd.Series) -> pd.DataFrame:
    counts = values.groupby(levels).agg(["size", "min"]).sort_values("min")["size"].to_frame("n")
    counts["percent"] = 100 * counts["n"] / len(values)
    counts.loc["all", ["n", "mean", "sd", "min", "max", "total"]] = [
        len(values),
        *values.agg(["mean", "std", "min", "max", "sum"]),
    ]
    return counts.rename_axis("level").reset_index().assign(quantity=quantity)


def participation(sample: Sample, protocol: str, request: Request) -> pd.DataFrame:
    if sample.rows.empty:
        raise NotPossible("there are no rows")
    by_person = sample.rows.groupby("participant")
    rows, days = by_person.size(), by_person["new_days"].sum()
    last = -(-days // _DAYS_A_BAND) * _DAYS_A_BAND
    classes = (
        sample.rows["label"].map({0: "negative", 1: "positive"})
        if sample.has_classes
        else pd.Series("all", sample.rows.index)
    )
    return pd.concat(
        [
            _distribution("rows a person", rows, rows.astype("str")),
            _distribution(
                "days a person",
                days,
                (last - _DAYS_A_BAND + 1).astype("str") + " to " + last.astype("str"),
            ),
            _distribution("outcome", sample.rows["outcome"], classes),
        ]
    )


def normality(sample: Sample, protocol: str, request: Request) -> pd.DataFrame:
    """Shapiro and Wilk's test of each feature."""
    units = sample.units(protocol)
    units.require_rows(3)
    rows = []
    for feature in units.usable:
        values = units.rows[feature].dropna()
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*N > 5000")
            test = (
                stats.shapiro(values)
                if len(values) >= 3 and values.nunique() > 1
                else (np.nan, np.nan)
            )
        rows.append((feature, *test, len(values)))
    if len(units.rows) > 5000:
        request.notes.append("Shapiro-Wilk p-values are approximate past 5,000 rows.")
    return pd.DataFrame(rows, columns=["feature", "w", "p", "n"])


def missingness(sample: Sample, protocol: str, request: Request) -> pd.DataFrame:
    missing = sample.rows[sample.features].isna()
    table = {
        "stream": pd.Series(sample.streams, dtype="str"),
        "share_of_rows": missing.mean(),
        "people_without": missing.groupby(sample.rows["participant"]).all().sum(),
    }
    return pd.DataFrame(table, index=pd.Index(sample.features, name="feature")).reset_index()
