"""Columns of the participant table, made ready for analysis."""

from collections.abc import Container, Mapping, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from moodtrace.errors import InputError, suggestion
from moodtrace.readers.discovery.attributes import as_code, is_coded
from moodtrace.readers.text.cells import DOUBT, snake_case

GENDERS = {"f": "female", "w": "female", "woman": "female", "m": "male", "man": "male"}
_DASHES, _AT_LEAST = "\u2013\u2014", "\u2265"
_YEARS = r"(?: ?(?:y|yrs?|years?)(?: old)?)?"
_CLOSED_BAND = rf"^(\d+) ?(?:[-{_DASHES}]|to) ?(\d+){_YEARS}$"
_BAND_FROM = (
    rf"^(?:(\d+){_YEARS} ?(?:\+|(?:and|or) (?:over|older|above))"
    rf"|(?:>=?|{_AT_LEAST}|over|above) ?(\d+)){_YEARS}$"
)
_BAND_UNDER = rf"^(?:<|under|below) ?(\d+){_YEARS}$"


def people_frame(attributes: Mapping[str, Mapping[str, str | float]]) -> pd.DataFrame:
    frame = pd.DataFrame(list(attributes.values()), index=pd.Index(list(attributes), dtype="str"))
    return as_text_where_mixed(frame)


def as_text_where_mixed(frame: pd.DataFrame) -> pd.DataFrame:
    """Two sources may give one column as numbers and as words."""
    return frame.astype(dict.fromkeys(frame.select_dtypes("object", exclude="str").columns, "str"))


def attribute_key(name: str, people: Container[str]) -> str:
    key = snake_case(name)
    return "sex" if key == "gender" and key not in people and "sex" in people else key


def has_attribute(name: str, people: pd.DataFrame) -> bool:
    return attribute_key(name, people) in people


def attribute_name(name: str, people: pd.DataFrame, setting: str) -> str:
    """The column that a setting names, if it is there and fit to be used."""
    if (key := attribute_key(name, people)) not in people:
        hint = suggestion(key, [each for each in people.columns if not each.startswith(DOUBT)])
        raise InputError(f"{setting}: the participant table has no column '{name}'.{hint}")
    if DOUBT + key in people and len(doubts := people[DOUBT + key].dropna()):
        raise InputError(doubts.iloc[0])
    return key


def _middles(ages: pd.Series) -> pd.Series | None:
    """Of ages given as bands. One with an open end is taken to be as wide as the others."""
    closed = ages.str.extract(_CLOSED_BAND).astype(float)
    widths = (closed[1] - closed[0]).dropna()
    if widths.empty:
        return None
    half = widths.median() / 2
    middles = (
        closed.mean(axis=1)
        .fillna(ages.str.extract(_BAND_FROM).astype(float).max(axis=1) + half)
        .fillna(ages.str.extract(_BAND_UNDER, expand=False).astype(float) - 1 - half)
        .fillna(pd.to_numeric(ages, errors="coerce"))
    )
    if (unread := ages.notna() & middles.isna()).any():
        raise InputError(
            f"In the participant table, '{unread.idxmax()}' has the age '{ages[unread].iloc[0]}', "
            "which is no band such as 35-39. Mend it, or list it in `missing` under `participants`."
        )
    return middles


def _banded(values: pd.Series, edges: Sequence[float]) -> pd.Series:
    bounds = [-np.inf, *sorted(set(edges)), np.inf]
    names = [f"{low:g} to under {high:g}" for low, high in pairwise(bounds)]
    names[0], names[-1] = f"0 to under {bounds[1]:g}", f"{bounds[-2]:g} and over"
    return pd.cut(values, bounds, right=False, labels=names).astype("str")


def _tidied(values: pd.Series, name: str, bands: Mapping[str, Sequence[float]]) -> pd.Series:
    if pd.api.types.is_numeric_dtype(values):
        if name == "age" and (odd := (values < 0) | (values > 120)).any():
            raise InputError(
                f"In the participant table, '{odd.idxmax()}' has the age {values[odd].iloc[0]:g}. "
                "Leave the cell empty if it is not known."
            )
        if bands.get(name):
            return _banded(values, bands[name])
        return values.map(as_code, na_action="ignore").astype("str") if is_coded(name) else values
    numeric = values.dropna().str.fullmatch(r"[-+]?[\d.,]+")
    if numeric.mean() > 0.5 and not is_coded(name):
        who = numeric.idxmin()
        raise InputError(
            f"In the participant table, '{name}' is a column of numbers, but '{who}' has "
            f"'{values[who]}'. Write a plain number, or leave the cell empty."
        )
    return values.replace(GENDERS) if name in ("gender", "sex") else values


def chosen_attributes(
    people: pd.DataFrame,
    names: Sequence[str],
    bands: Mapping[str, Sequence[float]],
    setting: str,
    *,
    required: bool,
    described: bool = False,
) -> pd.DataFrame:
    """The named columns. Unless they are required, those that the table lacks are passed over.

    Ages that were recorded in bands are `described` as such, and otherwise are the bands' middles.
    """
    columns = {}
    for name in names:
        key = attribute_key(name, people)
        if required or (key in people and people[key].notna().any()):
            values = people[attribute_name(name, people, setting)]
            is_words = not pd.api.types.is_numeric_dtype(values)
            middles = _middles(values) if key == "age" and is_words else None
            if middles is not None and described:
                columns["age_band"] = values
            else:
                columns[key] = _tidied(values if middles is None else middles, key, bands)
    return pd.DataFrame(columns, index=people.index)
