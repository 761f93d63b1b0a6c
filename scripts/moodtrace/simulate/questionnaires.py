"""A person's answers, which follow their depression over the two weeks before."""

from functools import cache

import numpy as np

from moodtrace.arrays import Array, Floats
from moodtrace.simulate.moments import ratings
from moodtrace.simulate.person import Person
from moodtrace.surveys.scales import SCALES

_RECALL_DAYS = 14
_STEPS = np.array([0, 0.9, 1.6])
_SYMPTOM_GROUPS = 3


def _answers(
    random: np.random.Generator, depression: Floats, items: int, threshold: float
) -> Array:
    """Items share depression and, in three groups, something more."""
    group = np.arange(items) * _SYMPTOM_GROUPS // items
    shared = random.normal(size=(len(depression), _SYMPTOM_GROUPS))[:, group]
    felt = 0.75 * depression[:, None] + 0.45 * shared + 0.48 * random.normal(size=shared.shape)
    return np.searchsorted(threshold + _STEPS, felt)


@cache
def _threshold(survey: str, prevalence: float) -> float:
    scale = SCALES[survey]
    cutoff = min(scale.cutoffs.values(), key=lambda value: abs(value - 10))
    low, high = -4.0, 4.0
    for _ in range(12):
        random, middle = np.random.default_rng(0), (low + high) / 2
        answers = _answers(random, random.normal(size=2000), scale.items, middle)
        share = (next(iter(scale.score(answers.astype(float)).values())) >= cutoff).mean()
        low, high = (middle, high) if share > prevalence else (low, middle)
    return low


def answer_on(person: Person, survey: str, days: Array) -> dict[str, Array]:
    """The item columns for these days, counted from the person's first."""
    recent = np.array(
        [person.depression[max(0, day - _RECALL_DAYS) : max(day, 1)].mean() for day in days]
    )
    threshold = _threshold(survey, person.simulation.prevalence)
    answers = _answers(person.random(survey), recent, SCALES[survey].items, threshold)
    return {f"item_{number}": column for number, column in enumerate(answers.T, start=1)}


def questionnaire(person: Person, survey: str) -> dict[str, Array]:
    if SCALES[survey].momentary:
        return ratings(person)
    every = person.simulation.survey_every_days
    days = np.arange(0 if person.simulation.baseline_survey else every, len(person.days), every)
    return {
        "timestamp": person.instants(days, np.full(len(days), 18.0)),
        **answer_on(person, survey, days),
    }
