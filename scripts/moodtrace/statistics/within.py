"""Whether the outcome changes when a person's feature does, apart from time in the study."""

import numpy as np
import pandas as pd

from moodtrace.errors import NotPossible
from moodtrace.statistics.association import by_missing_pattern
from moodtrace.statistics.clustered import COLUMNS, LEAST_PEOPLE, people_who_vary, slope_test
from moodtrace.statistics.multiplicity import adjust
from moodtrace.statistics.request import Request
from moodtrace.statistics.trend import departures, trend_columns
from moodtrace.windows.sample import Sample


def within_slopes(sample: Sample, request: Request) -> pd.DataFrame:
    """A row a usable feature, from the rows that have it. A slope is for one SD over those rows.

    Nothing is imputed: a value filled in from the outcome would bring a link of its own.
    """
    values, outcome = sample.values(sample.usable), sample.values(["outcome"])
    trend = trend_columns(sample.rows, request.answers_of(sample))
    controls, everyone = np.hstack([request.adjustment(sample), trend]), sample.person
    found: dict[int, dict[str, float]] = {}
    for rows, columns in by_missing_pattern(values, np.isfinite(controls).all(axis=1)):
        repeats = np.bincount(everyone, rows) > 1
        rows = rows & repeats[everyone]
        person, counts = everyone[rows], {"people": repeats.sum(), "rows": rows.sum()}
        found |= dict.fromkeys(columns, counts)
        if repeats.sum() < LEAST_PEOPLE:
            continue
        both = np.hstack([outcome[rows], values[rows][:, columns]])
        left, df = departures(both, controls[rows], person)
        y, *features = left.T
        for column, x in zip(columns, features, strict=True):
            if (
                x.any()
                and y.any()
                and people_who_vary(values[rows, column], person) >= LEAST_PEOPLE
            ):
                x = x / np.nanstd(values[:, column], ddof=1)
                weights = x / (x @ x)
                slope = float(weights @ y)
                found[column] = counts | slope_test(slope, weights, y - slope * x, person, df - 1)
    table = pd.DataFrame(
        [found[column] for column in sorted(found)], columns=[*COLUMNS, "people", "rows"]
    )
    return table.assign(feature=sample.usable)


def within_person(sample: Sample, protocol: str, request: Request) -> pd.DataFrame:
    """Empty, with nothing said, where there is no change to explain: it is made by default."""
    changing = people_who_vary(sample.values(["outcome"])[:, 0], sample.person)
    if not (changing and sample.usable):
        return pd.DataFrame()
    if changing < LEAST_PEOPLE:
        raise NotPossible(
            f"it needs {LEAST_PEOPLE} people whose outcome changes, and there are {changing}"
        )
    table = within_slopes(sample, request)
    if lacking := int(table["p"].isna().sum()):
        request.notes.append(
            f"{lacking} features have no slope within people: they change in under "
            f"{LEAST_PEOPLE} people, or time and the covariates explain all change."
        )
    return table.assign(p_bh=adjust(table["p"].to_numpy(float), "fdr_bh"))
