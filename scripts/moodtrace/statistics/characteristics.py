"""A paper's Table 1: the people analysed, in all and by class."""

import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

from moodtrace.labels import NOT_KNOWN
from moodtrace.statistics.request import Request
from moodtrace.windows.classes import people_by_class
from moodtrace.windows.sample import Sample

EVERYONE = "all"


def _amount(values: pd.Series) -> dict[str, Any]:
    quartiles = values.astype(float).quantile([0.25, 0.5, 0.75])
    return {"n": values.count(), "mean": values.mean(), "sd": values.std()} | dict(
        zip(("lower_quartile", "median", "upper_quartile"), quartiles, strict=True)
    )


def _in_order(level: object) -> tuple[bool, list[str]]:
    """Bands of numbers go from low to high."""
    parts = re.split(r"(\d+)", str(level))
    return not parts[0].startswith(("under", "<")), [
        each.zfill(9) if each.isdigit() else each for each in parts
    ]


def _summaries(values: pd.Series, members: pd.Index) -> Iterator[dict[str, Any]]:
    """Every group gets the same levels, with a count of 0 where it has nobody."""
    counts = {}
    if pd.api.types.is_numeric_dtype(values):
        yield _amount(values[members])
    else:
        levels = sorted(values.dropna().unique(), key=_in_order)
        counts = {level: (values[members] == level).sum() for level in levels}
    if values.isna().any():
        counts[NOT_KNOWN] = values[members].isna().sum()
    for level, count in counts.items():
        yield {"level": level, "n": count, "percent": 100 * count / len(members)}


def characteristics(sample: Sample, protocol: str, request: Request) -> pd.DataFrame:
    """A person counts once, with the mean of their outcomes. Nothing is tested or weighted."""
    if sample.rows.empty:
        return pd.DataFrame()
    by_person = sample.rows.groupby("participant")
    of_rows = {
        "outcome": by_person["outcome"].mean(),
        "rows": by_person.size(),
        "days": by_person["new_days"].sum(),
    }
    everyone = of_rows["rows"].index
    columns = {
        ("people", name): sample.people[name].reindex(everyone) for name in request.described
    }
    columns |= {("rows", name): values for name, values in of_rows.items()}
    groups = {EVERYONE: everyone} | people_by_class(sample)
    return pd.DataFrame(
        {"source": source, "variable": name, "group": group, "people": len(members)} | summary
        for (source, name), values in columns.items()
        for group, members in groups.items()
        if len(members)
        for summary in _summaries(values, members)
    )
