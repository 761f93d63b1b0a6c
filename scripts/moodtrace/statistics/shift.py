"""How the features differ between two groups of people, such as two cohorts."""

import numpy as np
import pandas as pd


def feature_shift(
    reference: pd.DataFrame, other: pd.DataFrame, features: list[str]
) -> pd.DataFrame:
    """People's means in `other` minus those in `reference`, in the two groups' mean SD."""
    first, second = (rows.groupby("participant")[features].mean() for rows in (reference, other))
    spread = np.sqrt((first.var() + second.var()) / 2)
    shift = (second.mean() - first.mean()) / spread.where(spread > 0)
    sizes = first.count(), second.count()
    half = 1.96 * np.sqrt(
        (first.var() / sizes[0] + second.var() / sizes[1]) / spread**2 + shift**2 / (2 * sum(sizes))
    )
    table = {
        "shift": shift,
        "low": shift - half,
        "high": shift + half,
        "mean_reference": first.mean(),
        "mean": second.mean(),
        "missing_reference": reference[features].isna().mean(),
        "missing": other[features].isna().mean(),
    }
    return pd.DataFrame(table).rename_axis("feature").reset_index()
