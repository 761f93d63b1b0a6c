"""Synthetic studies that might fool the primary claim, and some in which it should be made."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from moodtrace.simulate.windows import draw_sample
from moodtrace.windows.sample import Sample

Draw = Callable[[int, np.random.Generator], Sample]


@dataclass(frozen=True)
class Kind:
    draw: Draw
    people: int
    protocol: str = "participant"


def _drawn(people: int, rows: int, random: np.random.Generator, effect: float = 0) -> Sample:
    seed = int(random.integers(2**31))
    stable = 1 if rows == 1 else 0.75
    return draw_sample(people, rows, 20, effect, seed, linked=3, stable_share=stable)


def _felt(sample: Sample) -> np.ndarray:
    """The standard normal from which the skewed outcome was made."""
    return (np.log(sample.rows["outcome"].to_numpy()) - 1.6) / 0.7


def _with(sample: Sample, felt: np.ndarray, times: np.ndarray | float = 1, **people) -> Sample:
    """With this outcome, and the first ten features multiplied."""
    rows = sample.rows.assign(outcome=np.exp(1.6 + 0.7 * felt), label=1 * (felt > 0.65))
    rows[sample.features[:10]] = rows[sample.features[:10]].mul(times, axis=0)
    return replace(sample, rows=rows, people=pd.DataFrame(people, rows["participant"].unique()))


def noise(rows: int, effect: float = 0) -> Draw:
    return lambda people, random: _drawn(people, rows, random, effect)


def platform(effect: float = 0) -> Draw:
    def draw(people: int, random: np.random.Generator) -> Sample:
        sample, ios = _drawn(people, 1, random, effect), random.random(people) < 0.5
        felt = 0.85 * _felt(sample) + ios - 0.5
        return _with(sample, felt, 4.0**ios, platform=np.where(ios, "ios", "android"))

    return draw


def age_and_site(people: int, random: np.random.Generator) -> Sample:
    """The young and the old score high, and so do some of eight sites."""
    sample, age = _drawn(people, 1, random), random.uniform(18, 80, people)
    site = random.integers(8, size=people)
    shift = 1.5 * ((age - 49) / 31) ** 2 - 0.5 + random.normal(0, 0.4, 8)[site]
    named = [f"site {each}" for each in site]
    return _with(sample, 0.8 * _felt(sample) + shift, np.exp(shift), age=age, site=named)


def copy_of_outcome(people: int, random: np.random.Generator) -> Sample:
    sample = _drawn(people, 1, random)
    copy = _felt(sample) + 0.2 * random.standard_normal(people)
    return replace(sample, rows=sample.rows.assign(feature_20=copy))


def row_counts(people: int, random: np.random.Generator) -> Sample:
    """The depressed answer 1 or 2 of 12 times, and the well nearly always."""
    sample = _drawn(people, 12, random)
    usual = pd.Series(_felt(sample)).groupby(sample.person).transform("mean")
    kept = sample.rows.groupby("participant").cumcount() < np.maximum(6 - 4 * usual, 1)
    return replace(sample, rows=sample.rows[kept].reset_index(drop=True))


def drift(people: int, random: np.random.Generator) -> Sample:
    """Scores fall over eight visits while features rise, and people join at any time."""
    sample, visit = _drawn(people, 8, random), np.tile(np.arange(8), people)
    days = 14 * visit + random.integers(60, size=people)[sample.person]
    sample.rows["date"] = np.datetime64("2024-03-04", "s") + days * np.timedelta64(1, "D")
    return _with(sample, 0.8 * _felt(sample) + 0.9 - 0.25 * visit, np.exp(0.3 * visit))


def sensing(people: int, random: np.random.Generator) -> Sample:
    """The depressed are sensed less, which lowers ten totals and empties other features."""
    sample = _drawn(people, 1, random)
    share = 1 / (1 + np.exp(_felt(sample) + 0.6 * random.standard_normal(people) - 1))
    sample = _with(sample, _felt(sample), share**2)
    others = sample.features[10:]
    sample.rows[others] = sample.rows[others].where(random.random((people, 10)) < share[:, None])
    rows = sample.rows.assign(sensing_hours=24 * share)
    return replace(sample, rows=rows, coverage_features=["sensing_hours"])


def skewed_link(people: int, random: np.random.Generator) -> Sample:
    """One of 20 features has a Pearson correlation of 0.36 with a score that is often 0."""
    sample = _drawn(people, 1, random)
    score = np.floor(random.gamma(0.9, 5.5, people)).clip(max=27)
    linked = 0.36 * (score - 4.4) / 5 + np.sqrt(1 - 0.36**2) * random.standard_normal(people)
    rows = sample.rows.assign(outcome=score, label=1 * (score >= 10), feature_1=linked)
    return replace(sample, rows=rows)


NULLS = {
    "noise, 38 people, classes": Kind(noise(1), 38),
    "platform, 600 people, classes": Kind(platform(), 600),
    "platform, 60 people, score": Kind(platform(), 60),
    "age and site, 600 people, score": Kind(age_and_site, 600),
    "a copy of the outcome, 100 people, score": Kind(copy_of_outcome, 100),
    "row counts, 60 people, score": Kind(row_counts, 60),
    "drift, 60 people, score": Kind(drift, 60),
    "drift, 60 people, forecast, classes": Kind(drift, 60, "forecast"),
    "sensing, 200 people, classes": Kind(sensing, 200),
    "sensing, 200 people, score": Kind(sensing, 200),
}
LINKS = {
    "skewed link, 629 people, score": Kind(skewed_link, 629),
    "link, 38 people, classes": Kind(noise(1, 1), 38),
    "link, 60 people x 4 rows, score": Kind(noise(4, 1), 60),
    "link and platform, 200 people, classes": Kind(platform(0.6), 200),
}
