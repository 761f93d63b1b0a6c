"""Windows drawn directly, for checking the statistics over thousands of studies."""

import numpy as np
import pandas as pd

from moodtrace.windows.sample import Sample


def draw_sample(
    people: int,
    rows_each: int,
    features: int,
    effect: float,
    seed: int,
    *,
    prevalence: float | None = 0.26,
    linked: int = 1,
    stable_share: float = 1,
) -> Sample:
    """People with strong habits and skewed features, and a skewed outcome.

    `stable_share` of depression is the person's, and the rest is chance in each row. The
    person's part shifts the first `linked` features by `effect` SDs between people, on their log
    scale. With no `prevalence` there are no classes.
    """
    random = np.random.default_rng(seed)
    depression = random.normal(size=people)
    habits = random.normal(size=(people, features))
    habits[:, :linked] += effect * depression[:, None]
    person = np.repeat(np.arange(people), rows_each)
    names = [f"feature_{number}" for number in range(1, features + 1)]
    rows = pd.DataFrame(
        np.exp(0.8 * habits[person] + 0.3 * random.normal(size=(len(person), features))),
        columns=names,
    )
    rows["participant"] = [f"SYN{number:05}" for number in person]
    rows["date"] = np.datetime64("2024-03-04", "s") + np.tile(
        np.arange(rows_each), people
    ) * np.timedelta64(1, "D")
    felt = np.sqrt(stable_share) * depression[person] + np.sqrt(1 - stable_share) * random.normal(
        size=len(person)
    )
    rows["outcome"] = np.exp(1.6 + 0.7 * felt)
    if prevalence:
        rows["label"] = (felt >= np.sort(felt)[-round(people * prevalence) * rows_each]).astype(int)
    return Sample(rows, names)
