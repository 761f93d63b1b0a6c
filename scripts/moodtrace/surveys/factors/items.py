"""What each item looks like, and which items a factor model cannot use."""

from itertools import combinations

import numpy as np
import pandas as pd

from moodtrace.arrays import ratio


def describe_items(answers: pd.DataFrame) -> pd.DataFrame:
    """Skewness is the third central moment over the cube of the sample SD, as in R's psych."""
    values = answers.to_numpy(dtype=float)
    mean = values.mean(axis=0)
    # Rounding would give a constant such as 0.1 a tiny SD, and then any skewness.
    sd = np.where(np.ptp(values, axis=0) > 0, values.std(axis=0, ddof=1), 0.0)
    skewness = ratio(((values - mean) ** 3).mean(axis=0), sd**3)
    return pd.DataFrame(
        {"item": answers.columns, "n": len(values), "mean": mean, "sd": sd, "skewness": skewness}
    )


def identical_items(answers: pd.DataFrame) -> list[tuple[str, str]]:
    """Pairs that agree in every row, which usually means that an export copied a column."""
    columns = dict(zip(answers.columns, answers.to_numpy(dtype=float).T, strict=True))
    return [
        (first, second)
        for first, second in combinations(columns, 2)
        if np.array_equal(columns[first], columns[second], equal_nan=True)
    ]


def unusable_items(answers: pd.DataFrame) -> dict[str, str]:
    """The reason for each item that would make the correlation matrix singular."""
    reasons = {item: "never varies" for item in answers.columns if answers[item].nunique() == 1}
    for first, second in identical_items(answers):
        reasons.setdefault(second, f"is identical to {first} in every row")
    return reasons
