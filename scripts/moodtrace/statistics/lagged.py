"""Whether a feature predicts a person's next answer given their last, and the reverse.

Beside a level for each person, a lagged outcome biases every slope in a short series (Nickell
1981). So the level is removed by subtracting the mean of the person's later pairs, and each
predictor is instrumented by its departure from the mean of their earlier ones.
"""

import numpy as np
import pandas as pd

from moodtrace.arrays import Bools, Floats, Ints, run_starts
from moodtrace.errors import NotPossible
from moodtrace.statistics.clustered import COLUMNS, LEAST_PEOPLE, people_who_vary, slope_test
from moodtrace.statistics.multiplicity import adjust
from moodtrace.statistics.request import Request
from moodtrace.statistics.trend import centred, days_of, departures, trend_columns
from moodtrace.windows.sample import Sample

FORWARD, REVERSE = "feature to next answer", "answer to next feature"
LEAST_ANSWERS = 4
_LONGEST_IN_USUAL_GAPS = 2
_ROUNDING_DAYS = 1e-6


def _following(person: Ints, days: Floats, least_days: float) -> tuple[Ints, Floats]:
    """For each answer, the first that is so much later, and the days to it: NaN if none is."""
    place = person * (np.ptp(days) + least_days + 1) + (days - days.min())
    later = np.searchsorted(place, place + least_days - _ROUNDING_DAYS)
    found = np.append(person, -1)[later] == person
    later = np.where(found, later, 0)
    return later, np.where(found, days[later] - days, np.nan)


def _from_earlier(values: Floats, person: Ints) -> tuple[Floats, Bools]:
    """Each row less the mean of the person's earlier ones, at its own variance; which have any."""
    first = np.flatnonzero(run_starts(person))
    start = np.repeat(first, np.diff(first, append=len(person)))
    earlier = (np.arange(len(person)) - start)[:, None]
    values = values - values[start]
    before = values.cumsum(axis=0) - values
    mean = (before - before[start]) / np.maximum(earlier, 1)
    return (values - mean) * np.sqrt(earlier / (earlier + 1)), earlier[:, 0] > 0


def _first_slope(target: Floats, predictors: Floats, person: Ints) -> dict[str, float]:
    """Of the first predictor. The pairs are in order of person and time."""
    instruments, has_earlier = _from_earlier(predictors, person)
    ahead, has_later = _from_earlier(np.column_stack([target, predictors])[::-1], person[::-1])
    used = has_earlier & has_later[::-1]
    instruments, ahead, person = instruments[used], ahead[::-1][used], person[used]
    if len(np.unique(person)) < LEAST_PEOPLE:
        return {}
    moments = instruments.T @ ahead[:, 1:]
    rank = np.linalg.matrix_rank(moments, rtol=1e-9)
    if rank == np.linalg.matrix_rank(moments[1:, 1:], rtol=1e-9) or not ahead[:, 0].any():
        return {}
    weights = np.linalg.pinv(moments, rtol=1e-9) @ instruments.T
    slopes = weights @ ahead[:, 0]
    residuals = ahead[:, 0] - ahead[:, 1:] @ slopes
    return slope_test(slopes[0], weights[0], residuals, person, len(person) - int(rank))


def _standard_departures(values: Floats, trend: Floats, person: Ints) -> Floats:
    """From the person's level and the shared trend, in SDs of those departures."""
    known, scores = np.isfinite(values), np.full(len(values), np.nan)
    if people_who_vary(values, person) >= LEAST_PEOPLE:
        left, df = departures(values[known, None], trend[known], person[known])
        if df > 0 and left.any():
            scores[known] = left[:, 0] * np.sqrt(df) / np.linalg.norm(left)
    return scores


def _series(sample: Sample, request: Request) -> tuple[pd.DataFrame, Floats, Floats]:
    """Every answer of the sample's people in order, with its features and covariates, or NaN."""
    answers = request.answers_of(sample)
    keys = ["participant", "time" if "time" in sample.rows else "date"]
    answers = answers[answers["participant"].isin(sample.rows["participant"])].sort_values(keys)
    # Two answers at one moment have no order, and share their features.
    answers = answers.groupby(keys, as_index=False)["outcome"].mean()
    own = np.hstack([sample.values(sample.usable), request.adjustment(sample)])
    table = pd.DataFrame(own, pd.MultiIndex.from_frame(sample.rows[keys]))
    values = table[~table.index.duplicated()].reindex(pd.MultiIndex.from_frame(answers[keys]))
    features, covariates = np.hsplit(values.to_numpy(), [len(sample.usable)])
    return answers, features, covariates


def _window_days(sample: Sample, request: Request) -> float:
    window = request.window
    if "time" in sample.rows:
        return 1 / 24
    if window.span == "same_day":
        return 1
    if window.span == "study" or window.rows == "day":
        raise NotPossible("each answer needs a window of its own, before it, after it or that day")
    return window.days


def lagged(sample: Sample, protocol: str, request: Request) -> pd.DataFrame:
    sample.require_rows(LEAST_PEOPLE)
    least_days = _window_days(sample, request)
    answers, features, covariates = _series(sample, request)
    person = pd.factorize(answers["participant"])[0]
    later, gap = _following(person, days_of(answers), least_days)
    longest = _LONGEST_IN_USUAL_GAPS * pd.Series(gap).median()
    paired = (gap <= longest + _ROUNDING_DAYS) & np.isfinite(covariates).all(axis=1)
    if (enough := (np.bincount(person, paired) >= LEAST_ANSWERS - 1).sum()) < LEAST_PEOPLE:
        raise NotPossible(
            f"it needs {LEAST_PEOPLE} people with {LEAST_ANSWERS} answers whose windows do not "
            f"overlap, and there are {enough}"
        )
    if distant := int((gap > longest + _ROUNDING_DAYS).sum()):
        request.notes.append(
            f"The lagged slopes leave out {distant} pairs of answers that are over "
            f"{longest:.3g} days apart, which is twice the usual gap."
        )
    trend = trend_columns(answers, answers)
    varies = centred(covariates[paired], person[paired]).any(axis=0)
    controls = [_standard_departures(each, trend, person) for each in covariates.T[varies]]
    controls = [each for each in controls if np.isfinite(each).any()]
    y = _standard_departures(answers["outcome"].to_numpy(float), trend, person)
    found: dict[str, list[dict[str, object]]] = {FORWARD: [], REVERSE: []}
    for name, values in zip(sample.usable, features.T, strict=True):
        x = _standard_departures(values, trend, person)
        for effect, cause, own in ((FORWARD, x, y), (REVERSE, y, x)):
            pairs = np.column_stack([own[later], cause, own, *controls])
            used = paired & np.isfinite(pairs).all(axis=1)
            used &= (np.bincount(person, used) >= LEAST_ANSWERS - 1)[person]
            row = {"effect": effect, "feature": name, "people": len(np.unique(person[used]))}
            row |= {"pairs": used.sum(), "days_ahead": pd.Series(gap[used]).median()}
            slope = _first_slope(pairs[used, 0], pairs[used, 1:], person[used])
            found[effect].append(row | dict.fromkeys(COLUMNS, np.nan) | slope)
    tables = map(pd.DataFrame, found.values())
    table = pd.concat(each.assign(p_bh=adjust(each["p"].to_numpy(), "fdr_bh")) for each in tables)
    if lacking := table["feature"][table["p"].isna()].nunique():
        request.notes.append(
            f"{lacking} features lack a lagged slope: too few people have them for "
            f"{LEAST_ANSWERS} answers, or they do not change."
        )
    return table
