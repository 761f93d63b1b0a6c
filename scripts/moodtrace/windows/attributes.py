"""Columns of the participant table, made ready for analysis."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from moodtrace.errors import InputError, suggestion
from moodtrace.readers.cells import snake_case

_GENDERS = {"f": "female", "w": "female", "woman": "female", "m": "male", "man": "male"}
# Numbers in these are codes, not amounts.
_CODED = re.compile(
    "gender|sex|cohort|site|centre|center|clinic|country|race|ethnicity|arm|group|occupation|marital"
)


def people_frame(attributes: Mapping[str, Mapping[str, str | float]]) -> pd.DataFrame:
    frame = pd.DataFrame(list(attributes.values()), index=pd.Index(list(attributes), dtype="str"))
    return as_text_where_mixed(frame)


def as_text_where_mixed(frame: pd.DataFrame) -> pd.DataFrame:
    """Two sources may give one column as numbers and as words."""
    return frame.astype(dict.fromkeys(frame.select_dtypes("object", exclude="str").columns, "str"))


def attribute_name(name: str, people: pd.DataFrame, setting: str) -> str:
    key = snake_case(name)
    if key == "gender" and key not in people and "sex" in people:
        return "sex"
    if key not in people:
        hint = suggestion(key, people.columns)
        raise InputError(f"{setting}: the participant table has no column '{name}'.{hint}")
    return key


def _banded(values: pd.Series, edges: Sequence[float]) -> pd.Series:
    bounds = [-np.inf, *sorted(set(edges)), np.inf]
    names = [f"{low:g} to under {high:g}" for low, high in pairwise(bounds)]
    names[0], names[-1] = f"0 to under {bounds[1]:g}", f"{bounds[-2]:g} and over"
    return pd.cut(values, bounds, right=False, labels=names).astype("str")


def _is_coded(name: str) -> bool:
    return any(map(_CODED.fullmatch, name.split("_")))


def _tidied(values: pd.Series, name: str, bands: Mapping[str, Sequence[float]]) -> pd.Series:
    if pd.api.types.is_numeric_dtype(values):
        if name == "age" and (odd := (values < 0) | (values > 120)).any():
            raise InputError(
                f"In the participant table, '{odd.idxmax()}' has the age {values[odd].iloc[0]:g}. "
                "Leave the cell empty if it is not known."
            )
        if bands.get(name):
            return _banded(values, bands[name])
        return (
            values.map("{:g}".format, na_action="ignore").astype("str")
            if _is_coded(name)
            else values
        )
    numeric = values.dropna().str.fullmatch(r"[-+]?[\d.,]+")
    if numeric.mean() > 0.5 and not _is_coded(name):
        who = numeric.idxmin()
        raise InputError(
            f"In the participant table, '{name}' is a column of numbers, but '{who}' has "
            f"'{values[who]}'. Write a plain number, or leave the cell empty."
        )
    return values.replace(_GENDERS) if name in ("gender", "sex") else values


def chosen_attributes(
    people: pd.DataFrame,
    names: Sequence[str],
    bands: Mapping[str, Sequence[float]],
    setting: str,
    *,
    required: bool,
) -> pd.DataFrame:
    """The named columns. Unless they are required, those that the table lacks are passed over."""
    columns = {}
    for name in names:
        try:
            key = attribute_name(name, people, setting)
        except InputError:
            if required:
                raise
            continue
        if people[key].notna().any() or required:
            columns[key] = _tidied(people[key], key, bands)
    return pd.DataFrame(columns, index=people.index)
