"""What is left of a variable after each person's own level and the trend that all share."""

import numpy as np
import pandas as pd
from scipy.interpolate import CubicSpline

from moodtrace.arrays import Floats, Ints
from moodtrace.statistics.association import basis_of

_MOST_KNOTS = 10
_REPEATS_A_STUDY_KNOT = 15
_REPEATS_A_CALENDAR_KNOT = 40
_SECONDS_A_DAY = 86_400


def days_of(rows: pd.DataFrame) -> Floats:
    """Since 1970, with the time of day where the rows have one."""
    seconds = (
        rows["time"].to_numpy(float) / 1000
        if "time" in rows
        else rows["date"].to_numpy().astype("datetime64[s]").astype(np.int64)
    )
    days: Floats = seconds / _SECONDS_A_DAY
    return days


def study_days(rows: pd.DataFrame, answers: pd.DataFrame) -> Floats:
    """Since each person's first answer, which may have no window and so no row."""
    first = pd.Series(days_of(answers)).groupby(answers["participant"].to_numpy()).min()
    days: Floats = days_of(rows) - first[rows["participant"]].to_numpy()
    return days


def _spline(days: Floats, count: int, crowding: float) -> Floats:
    """A natural cubic spline without its constant. With knots enough, each day has a level."""
    knots, count = np.unique(days), min(count, _MOST_KNOTS)
    if len(knots) > count:
        knots = np.unique(np.quantile(days, np.linspace(0, 1, count) ** crowding).round(6))
    if len(knots) < 2:
        return np.zeros((len(days), 1))
    columns: Floats = CubicSpline(knots, np.eye(len(knots))[:, 1:], bc_type="natural")(days)
    return columns


def trend_columns(rows: pd.DataFrame, answers: pd.DataFrame) -> Floats:
    """Curves in time in the study and in the calendar, as supple as the repeated rows allow."""
    repeats = int(rows["participant"].duplicated().sum())
    # Scores change fastest at the start of a study, so the knots are closer there.
    study = _spline(study_days(rows, answers), 2 + repeats // _REPEATS_A_STUDY_KNOT, 1.5)
    return np.hstack([study, _spline(days_of(rows), repeats // _REPEATS_A_CALENDAR_KNOT, 1)])


def sums_by_person(values: Floats, person: Ints) -> Floats:
    return np.column_stack([np.bincount(person, column) for column in values.T])


def centred(values: Floats, person: Ints) -> Floats:
    """Less each person's mean; exactly zero where a person's values are all the same."""
    _, first, person, size = np.unique(
        person, return_index=True, return_inverse=True, return_counts=True
    )
    values = values - values[first][person]
    departures: Floats = values - (sums_by_person(values, person) / size[:, None])[person]
    return departures


def departures(values: Floats, controls: Floats, person: Ints) -> tuple[Floats, int]:
    """The residuals from a level a person and the controls, and their degrees of freedom.

    A column of which only rounding error is left becomes zero.
    """
    basis, left = basis_of(centred(controls, person)), centred(values, person)
    left = left - basis @ (basis.T @ left)
    varies = np.linalg.norm(left, axis=0) > 1e-10 * np.linalg.norm(values, axis=0)
    return left * varies, len(person) - len(np.unique(person)) - basis.shape[1]


def time_terms(rows: pd.DataFrame, answers: pd.DataFrame, covariates: Floats) -> Floats:
    """What a multilevel model needs beside its covariates to set time apart.

    These are the trend within people, each person's mean time in the study, and the part within
    people of each covariate that varies. They are orthonormal, and none if nobody has two rows.
    """
    if rows["participant"].is_unique:
        return np.empty((len(rows), 0))
    person = pd.factorize(rows["participant"])[0]
    days = study_days(rows, answers)[:, None]
    mean_day = days - centred(days, person)
    within = centred(np.hstack([trend_columns(rows, answers), covariates]), person)
    return basis_of(np.hstack([within, (mean_day - mean_day.mean()).round(6)]))
